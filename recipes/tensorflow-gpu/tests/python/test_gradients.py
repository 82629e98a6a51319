"""Gradients at zeros, at singular matrices and of complex numbers agree with finite differences."""

import numpy as np
import pytest
import tapes
import tensorflow as tf

tnp = tf.experimental.numpy
RNG = np.random.default_rng(0)
Z, W = RNG.normal(size=(2, 3)) + 1j * RNG.normal(size=(2, 3))
COMPLEX_MATRIX = RNG.normal(size=(3, 3)) + 1j * RNG.normal(size=(3, 3))
ZEROS = [[2.0, 0, 3, 4], [0, 2, 0, 3], [2, 3, 4, 0]]
MATRICES = [np.arange(1.0, 10).reshape(3, 3), np.ones((3, 3)), np.zeros((3, 3)), np.eye(3), RNG.normal(size=(3, 3))]

CASES = {
    **{f.__name__: (f, [0.0, 2], [3.0, 0.25]) for f in (tf.math.xlogy, tf.math.xlog1py, tf.math.xdivy)},
    **{f"complex {f.__name__}": (f, Z * [0, 1, 1], W) for f in (tf.math.xlogy, tf.math.xlog1py, tf.math.xdivy)},
    "cumprod": (lambda x: tf.math.cumprod(x, -1), ZEROS),
    "exclusive cumprod, reversed": (lambda x: tf.math.cumprod(x, 1, exclusive=True, reverse=True), ZEROS),
    "complex cumprod": (tf.math.cumprod, Z),
    "product": (lambda x: tf.reduce_prod(x, 1), ZEROS),
    "complex segment product": (lambda x: tf.math.segment_prod(x, [0, 0, 1]), Z),
    "complex unsorted segment product": (lambda x: tf.math.unsorted_segment_prod(x, [1, 0, 1], 2), Z),
    "complex multiply_no_nan": (tf.math.multiply_no_nan, Z, W),
    "complex squared difference": (tf.math.squared_difference, Z, W),
    "complex sign": (tf.sign, Z),
    "powers of zero": (lambda x: x[:, None] ** tf.range(4, dtype=x.dtype), [0.0, 2]),
    "bessel_i1": (tf.math.bessel_i1, [0.0, 2]),
    "softsign": (tf.nn.softsign, [-0.5, 2]),
    "Euclidean norm": (lambda x: tf.math.reduce_euclidean_norm(x, 0), Z),
    "mean": (lambda x: tf.reduce_mean(x * x, 1), ZEROS),
    "determinant": (tf.linalg.det, MATRICES),
    "determinant of an invertible matrix": (tf.linalg.det, MATRICES[-1]),
    "determinant of a number": (tf.linalg.det, [[0.0]]),
    "complex determinant": (tf.linalg.det, [COMPLEX_MATRIX, COMPLEX_MATRIX[[0, 1, 1]]]),
    "complex slogdet": (lambda x: tf.stack(tf.linalg.slogdet(x)), COMPLEX_MATRIX),
    "hypot": (tnp.hypot, [0.0, 3], [2.0, -3]),
    "logaddexp": (tnp.logaddexp, [1.0, 2], [1.0, -3]),
    "logaddexp2": (tnp.logaddexp2, [1.0, 2], [1.0, -3]),
    "sinc": (tnp.sinc, [0.0, 0.3]),
}


def random_like(value):
    real, imaginary = (tf.random.stateless_normal(tf.shape(value), (seed, 0), dtype="float64") for seed in (1, 2))
    return tf.complex(real, imaginary) if value.dtype.is_complex else real


def inner(a, b):
    return tf.reduce_sum(tf.math.real(tf.math.conj(a) * b))


def slope(function):
    """Return the function's derivative along one random direction, by its gradient."""

    def derivative(*inputs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            total = function(*inputs)
        gradients = tape.gradient(total, inputs, unconnected_gradients="zero")
        return sum(inner(gradient, random_like(gradient)) for gradient in gradients)

    return derivative


@pytest.mark.parametrize("name", CASES)
def test_the_first_two_derivatives_are_the_finite_differences(name):
    operation, *inputs = CASES[name]
    inputs = [tf.constant(np.array(each)) for each in inputs]

    def total(*inputs):
        result = operation(*inputs)
        return inner(result, random_like(result))

    for function in (total, slope(total)):
        up, down = (function(*[x + step * random_like(x) for x in inputs]) for step in (1e-6, -1e-6))
        np.testing.assert_allclose(slope(function)(*inputs), (up - down) / 2e-6, rtol=1e-5, atol=1e-7)
    np.testing.assert_allclose(tf.function(slope(total), autograph=False)(*inputs), slope(total)(*inputs), atol=1e-12)


def gradients(function, *values):
    inputs = [tf.constant(value) for value in values]
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        result = function(*inputs)
    return [gradient.numpy() for gradient in tape.gradient(result, inputs)]


@pytest.mark.parametrize(
    ("function", "y"), [(tf.math.xlogy, [0.0, -1]), (tf.math.xlog1py, [-1.0, -2]), (tf.math.xdivy, [0.0, np.nan])]
)
def test_a_zero_still_masks_a_factor_that_is_not_finite(function, y):
    np.testing.assert_array_equal(gradients(function, [0.0, 0.0], y), 0)


def test_a_euclidean_norm_is_flat_at_zero():
    np.testing.assert_array_equal(gradients(tf.math.reduce_euclidean_norm, [0.0, 0.0]), 0)


def test_igamma_has_the_slope_of_an_exponential_distribution():
    assert gradients(lambda x: tf.math.igamma(1.0, x), 0.0) == [1]


def test_a_long_mean_in_float16_has_a_gradient():
    (gradient,) = gradients(lambda x: tf.reduce_mean(x) * 1024, np.ones(100_000, np.float16))
    np.testing.assert_allclose(gradient, 1024 / 100_000, rtol=1e-3)


def test_the_jacobian_of_determinants_in_float32_holds_their_cofactors():
    matrices = tf.constant([[[2.0, 6], [1, 3]], [[1, 2], [3, 4]]])
    with tf.GradientTape() as tape:
        tape.watch(matrices)
        determinants = tf.linalg.det(matrices)
    cofactors = tf.reduce_sum(tape.jacobian(determinants, matrices), 0)
    np.testing.assert_allclose(cofactors, [[[3, -1], [-6, 2]], [[4, -3], [-2, 1]]], rtol=1e-5)


def test_adjusting_contrast_has_the_gradients_of_its_formula():
    def formula(x, factor):
        mean = tf.reduce_mean(x, [1, 2], keepdims=True)
        return (x - mean) * factor + mean

    images = RNG.normal(size=(2, 3, 4, 3)).astype("float32")
    actual = gradients(lambda *inputs: tf.image.adjust_contrast(*inputs) * images, images, 1.5)
    expected = gradients(lambda *inputs: formula(*inputs) * images, images, 1.5)
    for pair in zip(actual, expected, strict=True):
        np.testing.assert_allclose(*pair, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("dtype", ["float16", "float64"])
def test_an_antialiased_resize_has_a_gradient_in_the_image_s_type(dtype):
    def resize(x):
        return tf.image.resize(x, (2, 3), "lanczos3", antialias=True)

    (actual,), (expected,) = (gradients(resize, np.ones((1, 5, 4, 1), each)) for each in (dtype, "float32"))
    np.testing.assert_array_equal(actual, expected.astype(dtype), strict=True)


@pytest.mark.parametrize("function", [tf.image.rgb_to_hsv, lambda x: tf.image.resize(x, [3, 2], "bicubic")])
def test_an_image_in_float16_has_the_gradient_of_float32(function):
    gradients = []
    for dtype in ("float16", "float32"):
        dark = tf.cast(tf.constant([[[0.01, 0.012, 0.011], [0.02, 0.01, 0.015]]], "float16"), dtype)
        with tf.GradientTape() as tape:
            tape.watch(dark)
            result = function(dark)
        gradients.append(tape.gradient(result, dark))
    np.testing.assert_allclose(*gradients, rtol=2e-3)


def test_each_empty_index_of_gather_nd_adds_to_the_whole_gradient():
    x = tf.Variable([1.0, 2.0])
    for source in (x, tf.identity(x)):
        with tf.GradientTape() as tape:
            tape.watch(source)
            copies = tf.gather_nd(source, tf.zeros([3, 0], "int32")) * [1, 10]
        assert tape.gradient(copies, source).numpy().tolist() == [3, 30]


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("fill_mode", ["CONSTANT", "REFLECT", "WRAP", "NEAREST"])
@pytest.mark.parametrize(("interpolation", "transform_count"), [("BILINEAR", 2), ("NEAREST", 1)])
def test_the_gradient_of_a_warp_is_its_adjoint(interpolation, transform_count, fill_mode, jit_compile):
    zoom, shear = [0.41, 0, -0.83, 0, 0.41, 1.13, 0, 0], [1.7, 0.31, -2.1, -0.4, 1.3, 0.2, 0.01, 0.02]
    options = {"interpolation": interpolation, "fill_mode": fill_mode, "fill_value": 0.0, "output_shape": [6, 7]}

    def warp(images):
        return tf.raw_ops.ImageProjectiveTransformV3(
            images=images, transforms=[zoom, shear][:transform_count], **options
        )

    of_warp = tf.function(tapes.gradient, jit_compile=True, autograph=False) if jit_compile else tapes.gradient
    # Each channel holds one pixel, so their warps are the map's matrix.
    matrix = warp(np.float32([np.eye(20).reshape(4, 5, 20)] * 2))
    upstream = np.random.default_rng(0).normal(size=(2, 6, 7, 3)).astype(np.float32)
    expected = np.einsum("bhwp,bhwc->bpc", matrix, upstream).reshape(2, 4, 5, 3)
    np.testing.assert_allclose(of_warp(warp, tf.zeros([2, 4, 5, 3]), tf.constant(upstream)), expected, atol=1e-4)


@pytest.mark.parametrize("index_type", ["int16", "int64"])
def test_top_k_has_its_gradient_with_any_index_type(index_type):
    x = tf.Variable([[1.0, 3, 2]])
    with tf.GradientTape() as tape:
        values = tf.math.top_k(x, 2, index_type=index_type).values
    np.testing.assert_array_equal(tape.gradient(values, x), [[0, 1, 1]])
