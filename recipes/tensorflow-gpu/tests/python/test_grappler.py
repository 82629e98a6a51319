"""Grappler's rewrites leave a tf.function with the results of eager code."""

import numpy as np
import pytest
import tensorflow as tf

NAN, INF = np.nan, np.inf
CASES = {
    "times zero": (lambda x: x * 0.0, [1.0, INF, NAN]),
    "matrix times zero": (lambda x: x @ tf.zeros((2, 2)), [[1.0, NAN]]),
    "an epsilon": (lambda x: (1 - x) + 1e-8, [1.0, 0.5]),
    "two large factors": (lambda x: (x * 1e30) * 1e30, [1e-30, 2e-30]),
    "an epsilon that is no constant": (lambda x, a, b: (x + a) + b, [1.0, 1.0], -1.0, 1e-8),
    "factors in float16": (lambda x, a, b: (x * a) * b, np.float16([0.001, 0.002]), np.float16(300), np.float16(300)),
    "two reciprocals": (lambda x: tf.math.reciprocal(tf.math.reciprocal(x)), [7.0, 3e38]),
    "one over": (lambda x: -(1 / x), [1.0, 2.0] * 16),
    "the power -1": (lambda x: -(x**-1.0), [1.0, 2.0] * 16),
    "division by a constant": (lambda x: tf.floor(x / 41.0), [41.0, 82.0]),
    "division by a root": (lambda x: tf.floor(x / tf.sqrt(x * x)), np.arange(1.0, 101, dtype="float32")),
    "not less": (lambda x, y: tf.cast(~(x < y), "int32"), [NAN, 1.0], [1.0, 2.0]),
    "a power that broadcasts": (lambda x: tf.pow(x, [2.0, 2.0, 2.0]) * 1.5, [3.0]),
    "truncated by one": (lambda x: tf.truncatediv(x, 1.0), [2.5]),
    "truncated by a root": (lambda x, y: tf.truncatediv(x, tf.sqrt(y)), [5.0], [4.0]),
    "a squared difference in int8": (lambda x, y: tf.square(x - y), np.int8([5]), np.int8([2])),
    "no leaky ReLU": (lambda x: tf.maximum(x, x * 2.0) + 1, [-1.0, 3.0]),
    "a slice of a stack with a new axis": (lambda x, y: tf.stack([x, y])[1:, None] + 1, [1.0, 2.0], [3.0, 4.0]),
    "inverted padding": (lambda x: ~tf.space_to_batch(~x, [2], [[1, 1]]), [[[1], [2]]]),
}


@pytest.mark.parametrize("name", CASES)
def test_a_function_gives_the_eager_result(name):
    function, *inputs = CASES[name]
    inputs = [tf.constant(each) for each in inputs]
    assert repr(tf.function(function, autograph=False)(*inputs).numpy()) == repr(function(*inputs).numpy())
