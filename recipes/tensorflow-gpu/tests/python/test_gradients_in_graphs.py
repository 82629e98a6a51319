"""Gradients that once were wrong only where a graph reuses memory, XLA folds constants, or a result is empty."""

import numpy as np
import pytest
import tensorflow as tf

RANDOM = np.random.default_rng(0)


def gradient_of(function):
    def gradient(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = function(x)
        return tape.gradient(y, x, tf.cast(tf.reshape(tf.range(tf.size(y)), tf.shape(y)) % 7 + 1, y.dtype))

    return gradient


def twice(function):
    return gradient_of(gradient_of(lambda x: function(x) ** 2))


FILTER = RANDOM.normal(size=(2, 3, 4, 3))
CASES = {
    "resizing": (gradient_of(lambda x: tf.image.resize(x, [6, 6])), (2, 4, 4, 3), "f4"),
    "pooling twice": (twice(lambda x: tf.nn.max_pool2d(x, 2, 1, "SAME")), (2, 3, 4, 2), "f4"),
    "pooling volumes twice": (twice(lambda x: tf.nn.max_pool3d(x, 2, 1, "SAME")), (2, 3, 3, 3, 2), "f4"),
    "a filter wider than the result": (
        gradient_of(lambda x: tf.nn.conv2d(x, FILTER, [1, 2, 1, 1], [[0, 0], [1, 1], [0, 0], [0, 0]])),
        (2, 4, 4, 4),
        "f8",
    ),
    "a norm of nothing": (gradient_of(lambda x: tf.math.l2_normalize(x[:1], 1)), (4, 5, 0), "f4"),
    "singular values": (lambda x: tf.linalg.svd(x, compute_uv=False), (3, 4, 3), "f8"),
    "eigenvalues": (lambda x: tf.linalg.eigvalsh(x + tf.linalg.adjoint(x)), (2, 4, 4), "c16"),
}


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_a_function_gives_the_eager_result(name, jit_compile):
    function, shape, dtype = CASES[name]
    x = tf.constant(RANDOM.normal(size=shape).astype(dtype))
    spec = tf.TensorSpec([None, *shape[1:]], x.dtype)
    traced = tf.function(function, [spec], autograph=False, jit_compile=jit_compile)
    np.testing.assert_allclose(traced(x), function(x), atol=1e-4 if dtype == "f4" else 1e-10)


@pytest.mark.parametrize(
    ("function", "shape"),
    [
        (lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID"), [2, 4, 1, 4]),
        (lambda x: tf.nn.conv2d(tf.ones([1, 4, 1, 4]), x, 1, "VALID"), [2, 2, 4, 3]),
        (lambda x: tf.nn.conv3d(tf.ones([2, 4, 1, 1, 4]), x, [1, 2, 2, 2, 1], "VALID"), [3, 3, 1, 4, 2]),
        (lambda x: tf.compat.v1.nn.fused_batch_norm(x, [1.0], [0.0], data_format="NDHWC")[0], [2, 2, 0, 0, 1]),
    ],
)
def test_an_empty_result_gives_a_gradient_of_zeros(function, shape):
    np.testing.assert_array_equal(gradient_of(function)(tf.ones(shape)), np.zeros(shape, "f4"), strict=True)


def test_a_session_may_feed_a_constant_exponent():
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        x, y = tf.constant(0.0), tf.constant(2.0)
        assert session.run(tf.gradients(x**y, x), {y: 0}) == [0]
