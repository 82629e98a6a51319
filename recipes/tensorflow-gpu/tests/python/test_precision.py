"""Results that once had fewer right digits than their type, on the default device."""

import numpy as np
import pytest
import scipy.special
import tensorflow as tf
from tapes import gradient


@pytest.mark.parametrize("jit_compile", [False, True])
def test_zeta_and_polygamma_have_the_digits_of_float64(jit_compile):
    zeta, polygamma = (tf.function(each, jit_compile=jit_compile) for each in (tf.math.zeta, tf.math.polygamma))
    x, q = np.meshgrid([1.1, 2, 3.5, 8], [0.5, 1.3, 5, 40])
    np.testing.assert_allclose(zeta(x, q), scipy.special.zeta(x, q), 1e-13)
    q = np.array([0.5, 3, np.inf])
    np.testing.assert_allclose(polygamma(np.full(3, 2.0), q), [*scipy.special.polygamma(2, q[:2]), 0], 1e-12)


def test_the_ctc_loss_has_the_digits_of_float64():
    logits = np.random.default_rng(0).normal(size=(2, 1, 3))
    (blank_0, label_0, _), (blank_1, label_1, _) = scipy.special.softmax(logits[:, 0], 1)
    loss = tf.nn.ctc_loss(tf.sparse.from_dense([[1]]), logits, None, [2], blank_index=0)
    np.testing.assert_allclose(loss, [-np.log(blank_0 * label_1 + label_0 * blank_1 + label_0 * label_1)], 1e-13)


def test_each_pixel_of_a_huge_image_gets_its_patchs_gradient():
    def patches(image):
        return tf.image.extract_patches(image, [1] * 4, [1] * 4, [1] * 4, "VALID")

    assert (gradient(patches, np.zeros((1, 4097, 4096, 1), np.float32)).numpy() == 1).all()


def test_overlapping_crops_add_all_their_gradients():
    def crops(image):
        return tf.image.crop_and_resize(image, [[0.0, 0, 1, 1]] * 500, [0] * 500, [64, 64], "nearest")

    found = gradient(crops, np.zeros((1, 2, 2, 1), np.float32))
    np.testing.assert_array_equal(found, np.full((1, 2, 2, 1), 500 * 32 * 32))


@pytest.mark.parametrize("shape", [(4, 1), (5, 2), (4, 7), (300, 6)])
def test_the_gradient_of_a_real_fft_is_its_adjoint(shape):
    random = np.random.default_rng(0)
    x = random.normal(size=shape).astype(np.float32)
    spectrum = np.fft.rfft2(x)
    upstream = random.normal(size=(*spectrum.shape, 2)).astype(np.float32).view(np.complex64)[..., 0]
    expected = np.fft.ifft2(upstream.astype(complex), shape).real * x.size
    np.testing.assert_allclose(
        gradient(tf.signal.rfft2d, x, tf.constant(upstream)), expected, atol=2e-6 * abs(expected).max()
    )
