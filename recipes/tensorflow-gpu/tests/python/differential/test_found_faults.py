"""The right results for the faults that the suite has found in upstream's code."""

import numpy as np
import pytest
import tensorflow as tf

NAN = float("nan")


@pytest.fixture(autouse=True)
def on_the_cpu():
    with tf.device("CPU"):
        yield


def gradient(function, x):
    x = tf.constant(x)
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = function(x)
    return tf.convert_to_tensor(tape.gradient(y, x)).numpy()


def dirty_the_heap():
    return [tf.fill([size], NAN).shape for size in (4, 8, 16, 64) * 8]


# oneDNN has no float64, so this reaches Eigen's kernels.
VOLUME = np.arange(8.0**3).reshape(1, 8, 8, 8, 1)
STRIDES = [1, 4, 1, 4, 1]


@pytest.mark.parametrize(
    "pick",
    [
        lambda x: tf.nn.conv3d(x, np.ones((1, 1, 1, 1, 1)), STRIDES, "SAME"),
        lambda x: tf.nn.max_pool3d(tf.cast(x, tf.float32), 1, STRIDES, "SAME"),
        lambda x: tf.nn.avg_pool3d(tf.cast(x, tf.float32), 1, STRIDES, "SAME"),
        lambda x: tf.extract_volume_patches(x, [1] * 5, STRIDES, "SAME"),
    ],
)
def test_a_stride_past_the_window_starts_at_the_first_element(pick):
    np.testing.assert_array_equal(pick(VOLUME), VOLUME[:, ::4, :, ::4])


def test_dynamic_stitch_gives_zeros_where_no_index_points():
    dirty_the_heap()
    np.testing.assert_array_equal(tf.dynamic_stitch([[3]], [[1.0]]), [0, 0, 0, 1])


def test_dynamic_stitch_gives_no_gradient_to_an_overwritten_value():
    found = gradient(lambda x: tf.dynamic_stitch([[0, 1], [1]], [x[:2], x[2:]]), np.ones((3, 2)))
    np.testing.assert_array_equal(found, [[1, 1], [0, 0], [1, 1]])


def test_an_array_gathered_twice_at_one_index_adds_the_gradients():
    gather = tf.function(lambda x: tf.TensorArray(x.dtype, 3).unstack(x).gather([2, 0, 2]), autograph=False)
    np.testing.assert_array_equal(gradient(gather, np.ones(3)), [1, 0, 2])


def test_a_bias_along_the_rows_is_not_fused_into_the_channels():
    def layer(x):
        return tf.nn.bias_add(tf.nn.conv2d(x, tf.zeros([1, 1, 2, 2]) + 1, 1, "SAME"), [10.0, 20.0], "NCHW")

    found = tf.function(layer, autograph=False)(tf.ones([1, 2, 1, 2]))
    np.testing.assert_array_equal(found, [[[[12, 12]], [[22, 22]]]])


def test_a_lookup_of_nothing_has_a_gradient_of_zeros():
    dirty_the_heap()
    none = tf.zeros([0], tf.int32)
    found = tf.raw_ops.SparseSegmentMeanGrad(grad=tf.zeros([0, 4]), indices=none, segment_ids=none, output_dim0=4)
    np.testing.assert_array_equal(found, np.zeros((4, 4)))


def test_weighted_cross_entropy_has_its_gradient_at_a_logit_of_zero():
    assert gradient(lambda x: tf.nn.weighted_cross_entropy_with_logits([1.0], x, 3.0), [0.0]) == pytest.approx(-1.5)


def test_the_order_of_neighbours_does_not_wrap_around():
    assert not tf.math.is_non_decreasing(np.array([2, 1], np.uint8))
    assert tf.math.is_strictly_increasing(np.array([-100, 100], np.int8))


@pytest.mark.parametrize(
    ("by_matrix", "by_number"),
    [
        (lambda z: tf.linalg.sqrtm(tf.linalg.diag(z))[0, 0], lambda z: tf.sqrt(z[0])),
        (lambda z: tf.linalg.tridiagonal_solve(tf.stack([0 * z, z, 0 * z]), z * z)[0], lambda z: z[0]),
    ],
)
def test_a_solver_conjugates_its_gradient(by_matrix, by_number):
    z = np.array([1 + 2j, 3 - 1j])
    np.testing.assert_allclose(gradient(by_matrix, z), gradient(by_number, z), atol=1e-12)


def test_the_gradient_of_an_empty_gather_has_the_inputs_shape():
    indices = np.zeros((0, 5), np.int32)
    assert gradient(lambda x: tf.gather(x, indices, batch_dims=1), np.ones((0, 4, 3))).shape == (0, 4, 3)


def test_a_real_fft_pads_an_empty_input_with_zeros():
    dirty_the_heap()
    np.testing.assert_array_equal(tf.signal.rfft(tf.zeros([2, 0]), [6]), np.zeros((2, 4)))


@pytest.mark.parametrize(("transform", "dtype", "kept"), [(tf.signal.rfft, float, 4), (tf.signal.irfft, complex, 3)])
def test_a_real_fft_that_cuts_its_input_has_the_gradient_of_the_cut(transform, dtype, kept):
    x = np.arange(7).astype(dtype) ** 2
    expected = gradient(lambda x: abs(transform(x[:kept], [4])), x)
    np.testing.assert_allclose(gradient(lambda x: abs(transform(x, [4])), x), expected, atol=1e-6)


def test_the_samplers_return_for_parameters_that_are_not_finite():
    poisson = tf.random.stateless_poisson
    assert np.isnan(poisson([1], [1, 2], [NAN], tf.float32))
    assert poisson([2], [1, 2], [NAN, 1e12]).numpy().tolist() == [0, 2**31 - 1]
    counts, probabilities = [NAN, np.inf, 5], [0.3, 0.3, NAN]
    assert np.isnan(tf.random.stateless_binomial([3], [1, 2], counts, probabilities, tf.float32)).all()


def _scatter_into_array():
    return tf.function(lambda: tf.TensorArray(tf.float32, 2).scatter([-1, 0], [1.0, 2.0]).stack())()


def _empty_rows(parse):
    return parse([b""], {"a": tf.io.FixedLenSequenceFeature([0], tf.float32, allow_missing=True)})


def _unvalidated(splits):
    return tf.RaggedTensor.from_row_splits([1.0, 2.0], splits, validate=False).to_tensor()


def _negative_rows():
    indices = np.zeros((0, 2), np.int64)
    return tf.raw_ops.SparseTensorDenseMatMul(
        a_indices=indices, a_values=tf.ones(0), a_shape=[-1, 2], b=tf.ones([2, 2])
    )


MISTAKES = {
    "narrow updates": lambda: tf.Variable(tf.ones([3, 4])).scatter_add(tf.IndexedSlices(tf.ones([1, 2]), [0])),
    "negative bin": lambda: tf.math.bincount([[-1, 2]], axis=-1),
    "negative sparse bin": lambda: tf.math.bincount(tf.sparse.from_dense([[-1, 2]]), axis=-1),
    "negative index of an array": _scatter_into_array,
    "negative index to unravel": lambda: tf.unravel_index([-1], [2, 2]),
    "negative batch size": lambda: list(tf.data.Dataset.range(4).batch(2).rebatch(-1)),
    "negative rows": _negative_rows,
    "negative samples": lambda: tf.audio.decode_wav(tf.audio.encode_wav([[0.0]], 8000), 1, -2),
    "negative window": lambda: tf.raw_ops.AudioSpectrogram(input=tf.ones([9, 1]), window_size=-1, stride=1),
    "splits past the values": lambda: _unvalidated([0, 9]),
    "falling splits": lambda: _unvalidated([0, 2, -1]),
    "axis of a scalar": lambda: tf.reverse(1.0, [0]),
    "axis of quantization": lambda: tf.quantization.quantize(tf.ones([1, 1]), [0.0], [2.0], tf.qint8, axis=-9),
    "channels of a scalar": lambda: tf.quantization.fake_quant_with_min_max_vars_per_channel(1.0, [0.0], [2.0]),
    "no classes": lambda: tf.compat.v1.nn.ctc_loss(tf.sparse.from_dense([[1]]), tf.ones([2, 1, 0]), [2]),
    "empty rows of an example": lambda: _empty_rows(tf.io.parse_example),
    "boxes without a batch": lambda: tf.image.draw_bounding_boxes(tf.ones([4, 4, 3]), tf.ones([1, 1, 4]), None),
    "scores without a batch": lambda: tf.image.combined_non_max_suppression(
        tf.ones([1, 1, 1, 4]), tf.ones([1, 1]), 1, 1
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_raises(name):
    with pytest.raises((tf.errors.InvalidArgumentError, ValueError)):
        MISTAKES[name]()


def test_reciprocals_and_softmaxes_are_exact_where_a_division_is():
    np.testing.assert_array_equal(tf.math.reciprocal([1.0, 4.0] * 16), [1.0, 0.25] * 16)
    np.testing.assert_array_equal(tf.nn.softmax([[0.0, -200.0]] * 32), [[1.0, 0.0]] * 32)
    ones = tf.ones((2, 4, 4, 1), tf.float32)
    np.testing.assert_array_equal(tf.nn.local_response_normalization(ones, 0, beta=1.0), ones / 2)


def test_gather_along_an_unknown_axis_checks_its_batch_dimensions():
    def traced(batch_dims):
        def gather(axis):
            return tf.raw_ops.GatherV2(params=tf.ones((2, 3)), indices=[[0], [1]], axis=axis, batch_dims=batch_dims)

        return tf.function(gather, autograph=False).get_concrete_function(tf.TensorSpec([], tf.int32))

    assert traced(-1).output_shapes.rank == 2
    with pytest.raises(ValueError, match="batch_dims is out of range"):
        traced(100)


@pytest.mark.parametrize("retries", [0, 2])
@pytest.mark.parametrize("column", [[1, 1, 1, 2, 2], [1, np.nan, 3, 4, 5], [1, np.inf, 3, 4, 5]])
def test_k_means_picks_each_point_once_and_follows_its_seed(column, retries):
    points = np.float32(column)[:, None]

    def picked(seed):
        return tf.raw_ops.KmeansPlusPlusInitialization(
            points=points, num_to_sample=len(points), seed=seed, num_retries_per_sample=retries
        )

    for seed in range(10):
        np.testing.assert_array_equal(np.sort(picked(seed), axis=0), np.sort(points, axis=0))
        np.testing.assert_array_equal(picked(seed), picked(seed))
