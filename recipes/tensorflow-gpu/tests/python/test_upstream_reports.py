"""The wrong results and crashes that upstream's reports name, and others of their kinds, are gone."""

import numpy as np
import pytest
import scipy.special
import tensorflow as tf

Dataset = tf.data.Dataset


@pytest.mark.parametrize(
    ("dtype", "ends"),
    [
        ("int32", (1136033460, -2110457150, -1849827689)),
        ("int32", (-(2**31), 2**31 - 1, 2**30)),
        ("int32", (3, 3, -1)),
        ("int64", (-(2**63), 2**63 - 1, 2**62)),
        ("int64", (2**63 - 1, -(2**63), -(2**63))),
    ],
)
def test_a_wide_range_is_pythons(dtype, ends):
    expected = list(range(*ends))

    def inputs():
        return [tf.constant(end, dtype) for end in ends]

    assert tf.range(*inputs()).numpy().tolist() == expected
    assert tf.function(lambda: tf.range(*inputs())).get_concrete_function().output_shapes == [len(expected)]
    assert tf.ragged.range(*inputs()).to_list() == [expected]
    assert list(Dataset.range(*ends).take(9).as_numpy_iterator()) == expected
    assert Dataset.range(*ends).cardinality() == len(expected)


def test_a_ragged_range_of_floats_does_not_drift():
    np.testing.assert_allclose(tf.ragged.range(0.0, 1e4, 0.1).flat_values, np.arange(100_000) / 10, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_nans_leave_the_numbers_in_order(dtype):
    values = np.random.default_rng(0).integers(-9, 9, 100).astype(dtype)
    values[[3, 50, 51]] = np.nan
    order = np.argsort(-np.nan_to_num(values, nan=99), kind="stable")
    with tf.device("CPU"):
        np.testing.assert_array_equal(tf.sort(values), np.sort(values))
        for k in (1, 10, 100):
            np.testing.assert_array_equal(tf.math.top_k(values, k).indices, order[:k])


def test_a_shuffle_buffer_may_be_larger_than_the_memory():
    shuffled = Dataset.range(20).shuffle(2**40, seed=1).repeat(2)
    iterator = iter(shuffled)
    first = [int(next(iterator)) for _ in range(25)]
    assert sorted(first[:20]) == list(range(20)) != first[:20]


@pytest.mark.parametrize("size", [1, 7, 50, tf.data.UNKNOWN_CARDINALITY])
def test_a_shuffle_resumes_from_a_checkpoint(size, tmp_path):
    iterator = iter(Dataset.range(20).shuffle(size, seed=1).repeat(2))
    first = [int(next(iterator)) for _ in range(5)]
    checkpoint = tf.train.Checkpoint(iterator=iterator)
    saved = checkpoint.write(str(tmp_path / "shuffle"))
    rest = [int(each) for each in iterator]
    checkpoint.read(saved)
    assert [int(each) for each in iterator] == rest
    assert sorted(first + rest) == sorted(2 * list(range(20)))


def test_a_long_fft_keeps_single_precision():
    signal = np.random.default_rng(0).normal(size=44_100).astype("float32")
    spectrum = np.fft.fft(signal.astype("float64"))
    np.testing.assert_allclose(tf.signal.fft(signal.astype("complex64")), spectrum, atol=1e-3)
    np.testing.assert_allclose(tf.signal.rfft(signal), spectrum[:22_051], atol=1e-3)
    np.testing.assert_allclose(tf.signal.irfft(spectrum[:22_051].astype("complex64")), signal, atol=1e-5)


def test_norms_in_float16_do_not_overflow():
    x = tf.constant([3000, 4000], "float16")
    np.testing.assert_allclose([tf.norm(x), tf.linalg.global_norm([x[0], x[1]])], 5000, rtol=1e-3)
    for unit in (tf.math.l2_normalize(x), tf.clip_by_norm(x, 1.0), tf.clip_by_global_norm([x], 1.0)[0][0]):
        assert unit.dtype == tf.float16
        np.testing.assert_allclose(unit, [0.6, 0.8], rtol=2e-3)
    assert tf.math.l2_normalize(0 * x).numpy().tolist() == [0, 0]


def test_gelu_keeps_its_negative_tail():
    x = np.array([-10.0, -6, -1, 0, 3])
    np.testing.assert_allclose(tf.nn.gelu(x), x * scipy.special.ndtr(x), rtol=1e-12)
    np.testing.assert_allclose(tf.nn.gelu(np.float32(x[1:])), (x * scipy.special.ndtr(x))[1:], rtol=1e-4)


@pytest.mark.parametrize(("dtype", "angle", "error"), [("float32", 7.0, 5e-6), ("float64", 9.0, 1e-13)])
def test_a_matrix_exponential_scales_its_matrix_enough(dtype, angle, error):
    cos, sin = np.cos(angle), np.sin(angle)
    with tf.device("CPU"):
        rotation = tf.linalg.expm(tf.constant([[0, angle], [-angle, 0]], dtype))
    np.testing.assert_allclose(rotation, [[cos, sin], [-sin, cos]], rtol=0, atol=error)


def test_a_constant_polynomial_has_a_value_for_each_point():
    assert tf.math.polyval([2.0], [1.0, 5.0]).numpy().tolist() == [2, 2]


def test_a_ragged_variance_survives_a_large_mean():
    assert tf.math.reduce_variance(tf.ragged.constant([[10_001.0, 10_003], [1]]), 1).numpy().tolist() == [1, 0]


@pytest.mark.parametrize("function", [lambda x: tf.roll(x, 1, -1), lambda x: tf.roll(x, x[0, 1], -2)])
def test_a_vectorized_map_counts_negative_axes_from_the_end(function):
    batch = tf.reshape(tf.range(24), (2, 3, 4))
    np.testing.assert_array_equal(tf.vectorized_map(function, batch), [function(each) for each in batch])


def test_central_crop_keeps_the_same_pixels_when_sizes_are_unknown():
    crop = tf.function(lambda x: tf.image.central_crop(x, 0.6), input_signature=[tf.TensorSpec([None, None, 1])])
    assert crop(tf.ones([5, 5, 1])).shape == (3, 3, 1)
