"""The channel's Keras 3 is faster than upstream's, and trains as it does."""

import contextlib
import functools
from unittest import mock

import keras
import numpy as np
import pytest
import tensorflow as tf

fused_adam = pytest.importorskip("keras.src.utils.tf_fused_adam", reason="needs the channel's Keras 3")
fused_batch_norm = pytest.importorskip("keras.src.utils.tf_fused_batch_norm")
Adam = keras.optimizers.Adam
needs_gpu = pytest.mark.skipif(not tf.config.list_physical_devices("GPU"), reason="needs a GPU")


class Halving(Adam):
    def assign_sub(self, variable, value):
        super().assign_sub(variable, value / 2)


def with_its_own(name):
    optimizer = Adam(0.1)
    original = getattr(optimizer, name)
    setattr(optimizer, name, functools.wraps(original)(lambda *inputs: (original(*inputs), original(*inputs))))
    return optimizer


def trained(make_optimizer, scope=contextlib.nullcontext, dtype="float32", jit_compile=False, sparse=False):
    """Return the state after an eager step and two in a function, and whether the function has the fused op."""
    rng = np.random.default_rng(0)
    with scope():
        variables = [keras.Variable(rng.normal(size=shape), dtype=dtype) for shape in ((3, 2), (2,), ())]
    optimizer = make_optimizer()
    optimizer.build(variables)

    def step():
        gradients = [tf.sin(3 * variable.value) for variable in variables]
        if sparse:
            gradients = [tf.IndexedSlices(gradients[0][:1], tf.constant([2]), tf.constant([3, 2]))]
        optimizer.apply(gradients, variables[: len(gradients)])

    function = tf.function(step, jit_compile=jit_compile, autograph=False)
    for each in (step, function, function):
        each()
    ops = {op.type for op in function.get_concrete_function().graph.get_operations()}
    return [each.numpy() for each in (*variables, *optimizer.variables)], "ResourceApplyAdam" in ops


@pytest.mark.parametrize(
    ("make_optimizer", "options", "is_fused"),
    [
        (lambda: Adam(0.1), {}, True),
        (lambda: keras.optimizers.AdamW(0.1, weight_decay=0.5, clipnorm=0.5, use_ema=True), {}, True),
        (lambda: Adam(keras.optimizers.schedules.CosineDecay(0.1, 5), beta_1=0.0, epsilon=0.1), {}, True),
        (lambda: Adam(0.1, amsgrad=True), {}, False),
        (lambda: Adam(0.1, beta_2=0.9999999), {}, False),
        (lambda: Halving(0.1), {}, False),
        (lambda: with_its_own("update_step"), {}, False),
        (lambda: with_its_own("assign_add"), {}, False),
        (lambda: Adam(0.1), {"dtype": "float64"}, False),
        (lambda: Adam(0.1), {"jit_compile": True}, False),
        (lambda: Adam(0.1), {"sparse": True}, False),
        pytest.param(lambda: Adam(0.1), {"scope": lambda: tf.device("CPU")}, None, marks=needs_gpu),
    ],
)
def test_adam_gives_the_state_of_separate_ops(make_optimizer, options, is_fused, monkeypatch):
    state, was_fused = trained(make_optimizer, **options)
    assert is_fused in (was_fused, None)
    monkeypatch.setattr(fused_adam, "suits", lambda optimizer: False)
    for actual, expected in zip(state, trained(make_optimizer, **options)[0], strict=True):
        np.testing.assert_allclose(actual, expected, rtol=5e-5, atol=1e-5)


def test_adam_that_is_built_inside_a_function_is_fused_too():
    variable, optimizer = keras.Variable([1.0]), Adam(0.1)
    step = tf.function(lambda: optimizer.apply([tf.ones(1)], [variable]), autograph=False)
    step()
    np.testing.assert_allclose(variable, [0.9], rtol=1e-5)
    assert any(op.type == "ResourceApplyAdam" for op in step.get_concrete_function().graph.get_operations())


def test_a_mirrored_variable_is_left_to_keras_outside_the_scope():
    with tf.distribute.MirroredStrategy().scope():
        mirrored, inside = keras.Variable([1.0]), Adam()
    assert not fused_adam.suits(inside)
    assert not fused_adam._op_takes(tf.ones(1), mirrored.value)


def test_a_variable_past_the_ops_32_bit_sizes_is_left_to_keras():
    with tf.Graph().as_default():
        for size, is_taken in ((2**31 - 1, True), (2**31, False)):
            assert fused_adam._op_takes(tf.compat.v1.placeholder("float32", [size])) == is_taken


def normalized(shape, dtype="float32", **options):
    """Return a layer's results, its derivatives of each kind, and its statistics, and whether it took the fused op."""
    x, upstream = tf.cast(np.random.default_rng(0).normal(2, size=(2, *shape)), dtype)
    layer = keras.layers.BatchNormalization(momentum=0.5, dtype=dtype.replace("float16", "mixed_float16"), **options)
    with tf.GradientTape() as outer, tf.autodiff.ForwardAccumulator(x, upstream) as forward:
        outer.watch(x)
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            y = layer(x, training=True)
            sums = tf.reduce_sum(tf.reshape(y * y * upstream, [2, -1]), 1)
        gradients = tape.gradient(y, [x, *layer.trainable_variables], upstream)
        square = gradients[0] ** 2
    results = [y, *gradients, outer.gradient(square, x), forward.jvp(y), tape.jacobian(sums, x), *layer.get_weights()]
    graph = tf.function(lambda: layer(x, training=True), autograph=False).get_concrete_function().graph
    return results, any(op.type == "FusedBatchNormV3" for op in graph.get_operations())


@needs_gpu
@pytest.mark.parametrize(
    ("shape", "options", "is_fused"),
    [
        ((4, 3, 5, 2), {}, True),
        ((4, 3, 5, 8), {"dtype": "float16"}, True),
        ((2, 7, 3), {"scale": False, "center": False}, True),
        ((2, 2, 3, 4, 1), {"epsilon": 0.5}, True),
        ((4, 3, 5, 2), {"axis": 1}, False),
        ((1, 1, 1, 2), {}, False),
        ((4, 3, 5, 2), {"dtype": "float64"}, False),
    ],
)
def test_batch_normalization_gives_the_results_of_separate_ops(shape, options, is_fused, monkeypatch):
    results, was_fused = normalized(shape, **options)
    assert was_fused == is_fused
    monkeypatch.setattr(fused_batch_norm, "suits", lambda layer, inputs: False)
    tolerance = 3e-2 if options.get("dtype") == "float16" else 1e-4
    for actual, expected in zip(results, normalized(shape, **options)[0], strict=True):
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


@needs_gpu
def test_batch_normalization_leaves_sizes_that_the_op_might_not_take():
    layer = keras.layers.BatchNormalization()
    layer.build((None, 2, 2, 2))
    with tf.Graph().as_default():
        for shape, suits in (
            ([2**28 - 1, 2, 2, 2], True),
            ([2**28, 2, 2, 2], False),
            ([None, 2, 2, 2], False),
            ([2, 2, 2, 4], False),
        ):
            assert fused_batch_norm.suits(layer, tf.compat.v1.placeholder("float32", shape)) == suits


@pytest.mark.parametrize("way", ["layer", "layer in a function", "op"])
def test_batch_normalization_has_its_gradient_on_another_device(way):
    x = tf.constant(np.random.default_rng(0).normal(size=(4, 3, 3, 2)), "float32")
    layer = keras.layers.BatchNormalization()
    layer.build(x.shape)
    normalize = {
        "layer": lambda x: layer(x, training=True),
        "layer in a function": tf.function(lambda x: layer(x, training=True), autograph=False),
        "op": lambda x: tf.compat.v1.nn.fused_batch_norm(x, tf.ones(2), tf.zeros(2))[0],
    }[way]
    gradients = []
    for scope in (tf.device("CPU"), contextlib.nullcontext()):
        with tf.GradientTape() as tape, scope:
            tape.watch(x)
            y = normalize(x) ** 3
        gradients.append(tape.gradient(y, x))
    np.testing.assert_allclose(*gradients, atol=1e-4)


@pytest.mark.parametrize("name", ["on_batch_end", "on_train_batch_end"])
@pytest.mark.parametrize("disguise", ["subclass", "wrapper", "mock", "lambda"])
def test_every_kind_of_hook_gets_each_steps_logs(name, disguise):
    seen = []

    def hook(batch, logs=None):
        seen.append(logs["loss"])

    callback = keras.callbacks.Callback()
    if disguise == "subclass":
        callback = type("Watching", (keras.callbacks.Callback,), {name: staticmethod(hook)})()
    elif disguise == "wrapper":
        setattr(callback, name, functools.wraps(getattr(callback, name))(hook))
    elif disguise == "mock":
        setattr(callback, name, mock.Mock(side_effect=hook))
    else:
        callback = keras.callbacks.LambdaCallback(**{name: hook})
    callbacks = keras.callbacks.CallbackList([callback])
    callbacks.on_train_begin()
    callbacks.on_train_batch_end(0, {"loss": tf.constant(0.5)})
    callbacks.on_train_end()
    assert seen == [0.5]


def test_logs_that_no_callback_takes_are_not_read():
    callbacks = keras.callbacks.CallbackList([keras.callbacks.EarlyStopping()], add_history=True)
    with mock.patch("keras.src.utils.python_utils.pythonify_logs") as read:
        callbacks._on_train_batch_end(0, {"loss": tf.constant(0.5)})
    read.assert_not_called()
