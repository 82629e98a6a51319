"""A call that a tf.function has seen before takes a short path, and gives what the general path gives."""

import contextlib
import copy
import itertools
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.eager import context, execute
from tensorflow.python.eager.polymorphic_function import known_calls, tracing_compilation

ONE, TWO, ROW = tf.constant(1.0), tf.constant(2.0), tf.constant([1.0, 2.0, 3.0])


def outcomes(make_function, calls):
    """Return each call's result, the number of traces, and how many calls took the general path."""
    function = make_function()
    with mock.patch.object(tracing_compilation, "call_function", wraps=tracing_compilation.call_function) as general:
        results = [repr(call(function)) for _ in range(3) for call in calls]
    return results, function.experimental_get_tracing_count(), general.call_count


def describe(a, b=2, *rest, scale=1.0, **named):
    leaves = [each for each in tf.nest.flatten((a, b, rest, named)) if tf.is_tensor(each)]
    weighted = [(index + 1) * scale * tf.reduce_sum(tf.cast(each, "float32")) for index, each in enumerate(leaves)]
    return sum(weighted), str(tf.nest.map_structure(lambda each: getattr(each, "shape", each), (a, b, rest, named)))


def taped(function):
    with tf.GradientTape() as tape:
        tape.watch(ONE)
        value = function(ONE)[0]
    return tape.gradient(value, ONE)


def inside(scope):
    def call(function):
        with scope():
            return function(ONE)

    return call


CALLS = [
    lambda f: f(ONE),
    lambda f: f(TWO),
    lambda f: f(ROW),
    lambda f: f(ROW[:2]),
    lambda f: f(tf.constant(1)),
    lambda f: f(ONE, ONE),
    lambda f: f(ONE, TWO),
    lambda f: f(b=ONE, a=TWO),
    lambda f: f({"x": ONE, "y": TWO}),
    lambda f: f({"y": ONE, "x": TWO}),
    lambda f: f(ONE, z=TWO, y=ROW),
    lambda f: f([ONE, (TWO, None)]),
    lambda f: f((ONE, [TWO, None])),
    lambda f: f(ONE, 3),
    lambda f: f(ONE, "3"),
    lambda f: f(ONE, scale=0.5),
    lambda f: f(np.ones(2, "f4")),
    taped,
    inside(lambda: tf.device("CPU")),
    inside(lambda: tf.distribute.OneDeviceStrategy("CPU").scope()),
]


@pytest.mark.parametrize("options", [{}, {"reduce_retracing": True}], ids=str)
def test_results_and_traces_are_the_general_paths(options, monkeypatch):
    def make():
        return tf.function(describe, autograph=False, **options)

    *short, general_calls = outcomes(make, CALLS)
    monkeypatch.setattr(known_calls.KnownCalls, "find", lambda *_: None)
    *expected, all_calls = outcomes(make, CALLS)
    assert short == expected
    assert general_calls < all_calls - 10


def test_a_default_that_changes_is_traced_again():
    factors = [2]
    function = tf.function(lambda x, factors=factors: x * factors[0], autograph=False)
    assert [float(function(ONE)) for _ in range(3)] == [2] * 3
    factors[0] = 5
    assert function(ONE) == 5


def test_an_input_signature_still_converts_and_checks():
    function = tf.function(lambda x, y: x - y, input_signature=[tf.TensorSpec([])] * 2, autograph=False)
    assert [float(function(TWO, y)) for y in (1, 1, 1, 5, ONE, ONE)] == [1, 1, 1, -3, 1, 1]
    with pytest.raises(TypeError):
        function(ROW, ONE)


def test_running_eagerly_and_copying_still_work():
    function = tf.function(lambda x: tf.constant(tf.executing_eagerly()), autograph=False)
    assert not any(function(ONE) for _ in range(3))
    assert copy.deepcopy(function._known_calls)._traces == {}
    with contextlib.ExitStack() as stack:
        stack.callback(tf.config.run_functions_eagerly, False)
        tf.config.run_functions_eagerly(True)
        assert function(ONE)


@pytest.mark.parametrize("element", [(1, [2.0]), {"a": 1}, ((1, 2), 3), (tf.ragged.constant([[1], []]), 2)], ids=repr)
def test_an_optional_holds_the_next_element(element):
    dataset = tf.data.Dataset.from_tensors(element)
    iterator = iter(dataset)
    assert repr(iterator.get_next_as_optional().get_value()) == repr(next(iter(dataset)))
    assert not iterator.get_next_as_optional().has_value()


@pytest.mark.parametrize("is_deferred", [False, True])
def test_captures_that_are_all_tensors_are_those_that_flattening_gives(is_deferred):
    variable, constant = tf.Variable(2.0), tf.constant([3.0] * 200)

    def total():
        graph = tf.compat.v1.get_default_graph()
        late = graph.capture_call_time_value(lambda: constant, tf.TensorSpec([200])) if is_deferred else constant
        return variable + tf.reduce_sum(late)

    function = tf.function(total, autograph=False).get_concrete_function()
    flattened = tf.nest.flatten([x() if callable(x) else x for x in function._captured_inputs], expand_composites=True)
    assert list(map(id, function.captured_inputs)) == list(map(id, flattened))
    assert len(flattened) == 2
    assert function() == 602


@pytest.mark.parametrize("make_second", [tf.constant, tf.Variable])
def test_an_op_gets_the_inputs_that_converting_each_gives(make_second):
    inputs, attributes = (ROW, make_second(2.0)), ("T", tf.float32.as_datatype_enum)
    [result] = execute.execute(b"Sub", 1, inputs, attributes, context.context())
    assert result.numpy().tolist() == tf.subtract(*map(tf.convert_to_tensor, inputs)).numpy().tolist() == [-1, 0, 1]


def test_shapes_are_compatible_where_their_dimensions_are():
    shapes = [tf.TensorShape(sizes) for rank in range(3) for sizes in itertools.product([None, 0, 2], repeat=rank)]
    for a, b in itertools.product(shapes, repeat=2):
        by_dimension = a.rank == b.rank and all(map(tf.compat.v1.Dimension.is_compatible_with, a.dims, b.dims))
        assert a.is_compatible_with(b) == by_dimension
        assert a.is_compatible_with(None) and tf.TensorShape(None).is_compatible_with(b)


def test_tracing_still_names_the_allowed_types():
    with pytest.raises(TypeError, match=r"bool not in list of allowed values: .*float32"):
        tf.function(lambda: tf.raw_ops.Sqrt(x=tf.constant(True)), autograph=False)()
