"""The bias, batch normalisation and sums over rows, against NumPy in float64. They run on the GPU if there is one."""

import numpy as np
import pytest
import tensorflow as tf

HAS_GPU = bool(tf.config.list_physical_devices("GPU"))
TOLERANCES = {"float32": 2e-4, "float16": 2e-3, "bfloat16": 2e-2}
# Rows and channels on both sides of a pack, a block and a grid.
SHAPES = [(1, 1, 1, 1), (1, 1, 1, 16), (2, 3, 5, 3), (3, 7, 7, 8), (5, 1, 1, 4099), (2, 9, 11, 136), (9, 30, 30, 24)]
SHAPES += [(40, 100, 100, 64), (70, 60, 90, 1), (3, 30, 30, 2056)] * HAS_GPU
ROWS = (0, 1, 2)
every_case = pytest.mark.parametrize(("shape", "dtype"), [(shape, dtype) for shape in SHAPES for dtype in TOLERANCES])


def noise(shape, dtype="float32", seed=0, mean=0.5):
    return tf.cast(np.random.default_rng(seed).normal(mean, 1, shape), dtype)


def wide(tensor):
    return tensor.numpy().astype(np.float64)


def close(actual, expected, scale=1.0):
    tolerance = TOLERANCES[actual.dtype.name]
    np.testing.assert_allclose(wide(actual), expected, rtol=tolerance, atol=tolerance * scale)


@every_case
def test_bias(shape, dtype):
    x, bias = noise(shape, dtype), noise(shape[-1], dtype, seed=1)
    close(tf.nn.bias_add(x, bias), wide(x) + wide(bias))


@every_case
def test_sums_over_rows(shape, dtype):
    x = noise(shape, dtype) / 16
    close(tf.raw_ops.BiasAddGrad(out_backprop=x), wide(x).sum(ROWS))
    channels_first = tf.transpose(x, (0, 3, 1, 2))
    close(tf.raw_ops.BiasAddGrad(out_backprop=channels_first, data_format="NCHW"), wide(x).sum(ROWS))
    close(tf.reduce_sum(x, ROWS), wide(x).sum(ROWS))
    close(tf.reduce_mean(tf.cast(x, "float32"), ROWS), wide(x).mean(ROWS))
    close(tf.reduce_max(x, ROWS), wide(x).max(ROWS))


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize(("kind", "divisor"), [("Sum", 1), ("Mean", 4), ("SqrtN", 2)])
def test_the_gradient_of_a_row_that_is_looked_up_thousands_of_times(kind, divisor, dtype):
    dy = noise((3000, 5), dtype)
    segments = np.repeat(np.arange(3000, dtype=np.int32), 4)
    gradient = getattr(tf.raw_ops, f"SparseSegment{kind}Grad")
    dx = gradient(grad=dy, indices=np.ones_like(segments), segment_ids=segments, output_dim0=3)
    close(dx, np.outer([0, 4 / divisor, 0], wide(dy).sum(0)))


@every_case
def test_batch_norm_and_its_gradients(shape, dtype):
    x, dy = noise(shape, dtype), noise(shape, dtype, seed=1, mean=0)
    scale, offset, old_mean, old_variance = (noise(shape[-1], seed=seed) for seed in range(2, 6))
    with tf.GradientTape() as tape:
        tape.watch([x, scale, offset])
        y, mean, variance = tf.compat.v1.nn.fused_batch_norm(
            x, scale, offset, old_mean, old_variance, epsilon=0.01, exponential_avg_factor=0.25
        )
    dx, dscale, doffset = tape.gradient(y, [x, scale, offset], dy)

    x, dy, count = wide(x), wide(dy), np.prod(shape[:-1])
    deviation = np.sqrt(x.var(ROWS) + 0.01)
    normal = (x - x.mean(ROWS)) / deviation
    close(y, normal * wide(scale) + wide(offset))
    close(mean, 0.75 * wide(old_mean) + 0.25 * x.mean(ROWS))
    close(variance, 0.75 * wide(old_variance) + 0.25 * x.var(ROWS) * count / max(count - 1, 1))
    close(doffset, dy.sum(ROWS), scale=count**0.5)
    close(dscale, (dy * normal).sum(ROWS), scale=count**0.5)
    close(dx, (dy - dy.mean(ROWS) - normal * (dy * normal).mean(ROWS)) * wide(scale) / deviation)


def test_a_small_variance_survives_a_large_mean():
    x = noise((16, 16, 16, 8), mean=3000)
    _, _, variance = tf.compat.v1.nn.fused_batch_norm(x, tf.ones(8), tf.zeros(8))
    np.testing.assert_allclose(variance, wide(x).var(ROWS, ddof=1), rtol=1e-3)


@pytest.mark.parametrize("spoiler", [np.nan, np.inf])
def test_one_bad_value_spoils_its_channel_alone(spoiler):
    x = noise((4, 9, 9, 8)).numpy()
    x[2, 3, 4, 5] = spoiler
    y, _, _ = tf.compat.v1.nn.fused_batch_norm(x, tf.ones(8), tf.zeros(8))
    assert np.isfinite(y).mean(ROWS).tolist() == [1, 1, 1, 1, 1, 0, 1, 1]
