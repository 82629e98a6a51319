"""Each route of a convolution (cuBLAS for some filters, cuDNN for the rest), against NumPy."""

import numpy as np
import pytest
import tensorflow as tf

# Sides of the image, then of the filter.
SIDES = [
    ((6, 5), (1, 1)),
    ((6, 5), (3, 2)),
    ((3, 4), (3, 4)),
    ((4, 3, 5), (1, 1, 1)),
    ((4, 3, 5), (2, 3, 2)),
    ((2, 3, 2), (2, 3, 2)),
]
# In and out: fewer and more than a tile of 32, and never the same.
CHANNELS = [(3, 5), (40, 72), (64, 32)]


def expected(images, filters, upstream):
    """The output, and the gradients of the images and of the filters."""
    output, by_images, by_filters = np.zeros_like(upstream), np.zeros_like(images), np.zeros_like(filters)
    for place in np.ndindex(filters.shape[:-2]):
        part = (slice(None), *(slice(first, first + side) for first, side in zip(place, upstream.shape[1:])))
        output += images[part] @ filters[place]
        by_images[part] += upstream @ filters[place].T
        by_filters[place] = images[part].reshape(-1, images.shape[-1]).T @ upstream.reshape(-1, upstream.shape[-1])
    return output, by_images, by_filters


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(("inputs", "outputs"), CHANNELS)
@pytest.mark.parametrize(("image", "window"), SIDES)
def test_convolutions_and_their_gradients(image, window, inputs, outputs, dtype):
    rng = np.random.default_rng(0)
    shapes = (2, *image, inputs), (*window, inputs, outputs), (2, *np.subtract(image, window) + 1, outputs)
    # Every type holds sums of these exactly, so a wrong term shows as an error of 1 or more.
    arrays = [rng.integers(-1, 2, shape) for shape in shapes]
    images, filters, upstream = (tf.cast(array, dtype) for array in arrays)
    with tf.GradientTape() as tape:
        tape.watch([images, filters])
        output = tf.nn.convolution(images, filters, data_format="NHWC" if len(image) == 2 else "NDHWC")
    any_rank = tf.raw_ops.Conv(input=images, filter=filters, strides=[1] * images.ndim, padding="VALID")
    right = expected(*arrays)
    actual = any_rank, output, *tape.gradient(output, [images, filters], upstream)
    for ours, numpys in zip(actual, (right[0], *right)):
        np.testing.assert_allclose(ours, numpys, atol=0.4)
