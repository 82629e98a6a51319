"""Results and errors that once depended on the device, or on XLA."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf

NAN = np.nan
BOXES = [[0.0, 0.0, 1.0, 1.0]]


def ctc_loss(labels, steps, dtype="float32"):
    return tf.nn.ctc_loss(tf.sparse.from_dense(labels), tf.zeros([3, 1, 4], dtype), None, [steps], blank_index=0)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: tf.linalg.det(1.0),
        lambda: tf.linalg.slogdet(1.0),
        lambda: tf.linalg.inv(1.0),
        lambda: tf.linalg.solve(tf.eye(2), 1.0),
        lambda: tf.io.encode_png(tf.zeros([0, 0, 1], "uint8")),
        lambda: tf.raw_ops.NonMaxSuppressionV2(boxes=BOXES, scores=[1.0], max_output_size=-1, iou_threshold=0.5),
        lambda: tf.raw_ops.RaggedFillEmptyRows(value_rowids=[0], values=[1.0], nrows=-1, default_value=0.0),
        lambda: tf.compat.v1.nn.conv2d_backprop_filter(tf.ones([1] * 4), [1] * 4, tf.ones([1] * 4), [], "SAME"),
        lambda: tf.raw_ops.Conv(input=tf.ones([1] * 4), filter=tf.ones([1] * 5), strides=[1] * 4, padding="SAME"),
        lambda: tf.sparse.segment_sum(tf.ones([4, 2]), [4, 1], [0, 0]),
        lambda: tf.sparse.segment_mean(tf.ones([4, 2]), [0, 1, 2], [1, 0, 1]),
        lambda: tf.sparse.segment_sum(tf.ones([4, 2]), [0, 1], [0, 3], num_segments=2),
        lambda: tf.math.segment_sum(tf.ones([3, 2]), [100, 0, 1]),
        lambda: tf.raw_ops.NearestNeighbors(points=BOXES, centers=BOXES, k=-1),
        lambda: tf.sparse.fill_empty_rows(tf.SparseTensor([[0, 0]], [1.0], tf.constant([-1, 1], "int64")), 0.0),
        lambda: tf.raw_ops.SparseTensorToCSRSparseMatrix(indices=[[0, 0, 0]], values=[1.0], dense_shape=[-1, 1, 1]),
        lambda: tf.raw_ops.SparseTensorToCSRSparseMatrix(indices=[[100, 0]], values=[1.0], dense_shape=[3, 3]),
        lambda: tf.nn.dilation2d(tf.ones([1] * 4), tf.ones([1] * 3), [1] * 4, "SAME", "NHWC", [1, 0, 1, 1]),
        lambda: tf.nn.dilation2d(tf.ones([1] * 4), tf.ones([0, 1, 1]), [1] * 4, "SAME", "NHWC", [1] * 4),
        lambda: tf.quantization.quantize_and_dequantize_v2([1.0], [0.0, 0.0], 2.0, range_given=True),
        lambda: tf.raw_ops.QuantizeAndDequantizeV3(input=[1.0], input_min=0.0, input_max=[], num_bits=8),
        lambda: tf.random.experimental.index_shuffle(10, [1, 2], 9),
        lambda: tf.data.Dataset.range(4).batch(2).rebatch(0),
        lambda: ctc_loss([[1, 2]], 100),
        lambda: ctc_loss([[1, 2]], 1),
    ],
)
def test_a_wrong_shape_or_size_raises_on_any_device(mistake):
    with pytest.raises(tf.errors.InvalidArgumentError):
        mistake()


@pytest.mark.parametrize("jit_compile", [False, True])
def test_a_function_gives_these_results_with_and_without_xla(jit_compile):
    def results(x, small):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.nn.selu(x)
        product = tf.matmul(small, small, output_type=tf.int32)
        return tf.raw_ops.ConjugateTranspose(x=x, perm=[1, 0]), tape.gradient(y, x), product

    x, small = np.array([[0, 1], [2, 3]], "f4"), np.arange(-9, 9, dtype="i1").reshape(2, 3, 3) * 9
    transposed, slopes, product = tf.function(results, jit_compile=jit_compile, autograph=False)(x, small)
    np.testing.assert_array_equal(transposed, x.T)
    np.testing.assert_allclose(slopes, np.full((2, 2), 1.050701), rtol=1e-6)
    np.testing.assert_array_equal(product, small.astype("i4") @ small)
    assert tf.raw_ops.ConjugateTranspose(x=2.0, perm=tf.zeros([0], "int32")) == 2


@pytest.mark.parametrize("jit_compile", [False, True])
def test_extremes_keep_a_nan_and_their_positions_skip_it(jit_compile):
    def results(x):
        return tf.reduce_max(x, 1), tf.minimum(x[0], x[1]), tf.argmax(x, 1), tf.argmin(x, 1)

    x = np.array([[1, NAN, 3, 0], [NAN, 1, 3, 2], [1, 3, 0, NAN]], "f4")
    expected = x.max(1), np.minimum(x[0], x[1]), np.nanargmax(x, 1), np.nanargmin(x, 1)
    np.testing.assert_equal([each.numpy() for each in tf.function(results, jit_compile=jit_compile)(x)], expected)


@pytest.mark.parametrize("jit_compile", [False, True])
def test_a_segment_of_infinities_is_infinite(jit_compile):
    def extremes(x):
        return tf.math.unsorted_segment_min(x, [0, 0, 1], 3), -tf.math.unsorted_segment_max(-x, [0, 0, 1], 3)

    results = tf.function(extremes, jit_compile=jit_compile)(tf.constant([np.inf, np.inf, 1]))
    np.testing.assert_array_equal(results, [[np.inf, 1, np.finfo("f4").max]] * 2)


@pytest.mark.parametrize("name", ["min", "max"])
def test_scattered_extremes_keep_a_nan(name):
    start, updates, variable = [NAN, 1.0], [1.0, NAN], tf.Variable([NAN, 1.0])
    getattr(variable, f"scatter_{name}")(tf.IndexedSlices(tf.constant(updates), tf.range(2)))
    assert np.isnan([variable.numpy(), getattr(tf, f"tensor_scatter_nd_{name}")(start, [[0], [1]], updates)]).all()


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize(("function", "power"), [(tf.sqrt, 0.5), (tf.math.rsqrt, -0.5), (tf.math.reciprocal, -1)])
def test_the_gradient_of_a_power_is_conjugated_and_ignores_unused_poles(function, power, jit_compile):
    @tf.function(jit_compile=jit_compile, autograph=False)
    def gradient(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = function(x)[1]
        return tape.gradient(y, x)

    for x in (np.array([0, 4], "f4"), np.array([1, 1 + 2j], "c8")):
        np.testing.assert_allclose(gradient(x), [0, np.conj(power * x[1] ** (power - 1))], rtol=1e-5)


def test_one_element_of_a_pooled_volume_gets_the_gradient():
    x = tf.zeros([1, 2, 2, 2, 1])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = tf.nn.max_pool3d(x, 2, 2, "VALID")
    assert tape.gradient(y, x).numpy().ravel().tolist() == [1] + [0] * 7


@pytest.mark.parametrize("jit_compile", [False, True])
def test_an_empty_slice_and_a_close_maximum_have_their_gradients(jit_compile):
    @tf.function(jit_compile=jit_compile, autograph=False)
    def gradients(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            nothing = x[:, 1:1:2, 1:1:-3]
        window = {"ksize": [1, 2, 2, 1], "strides": [1, 1, 1, 1], "padding": "SAME"}
        maxima = tf.raw_ops.MaxPool(input=x, **window)
        picked = tf.raw_ops.MaxPoolGradGrad(orig_input=x, orig_output=maxima, grad=-x, **window)
        return tape.gradient(nothing, x), picked, maxima

    x = 1 + np.array([0, 3, 1, 2, 5, 4], "f4").reshape(1, 2, 3, 1) / 1e4
    zeros, picked, maxima = gradients(x)
    np.testing.assert_array_equal(zeros, 0 * x, strict=True)
    np.testing.assert_array_equal(picked, -maxima)


def test_batch_normalization_in_inference_returns_the_moving_statistics():
    mean, variance = tf.constant([1.0, 2.0]), tf.constant([3.0, 4.0])
    _, *statistics = tf.compat.v1.nn.fused_batch_norm(
        tf.ones([1, 1, 1, 2]), mean, mean, mean, variance, is_training=False
    )
    np.testing.assert_array_equal(statistics, [mean, variance])


def test_the_ctc_loss_takes_float64():
    np.testing.assert_allclose(ctc_loss([[1]], 1, "float64"), [np.log(4)])


def test_fake_quantization_of_nothing_gives_its_range_no_gradient():
    none = tf.zeros([0, 4])
    _, *gradients = tf.quantization.fake_quant_with_min_max_vars_gradient(none, none, -1.0, 1.0)
    np.testing.assert_array_equal(gradients, [0, 0])


def test_stacking_in_parallel_takes_a_type_without_a_gpu_kernel():
    rows = np.arange(6, dtype="u1").reshape(2, 3)
    np.testing.assert_array_equal(tf.function(lambda a, b: tf.parallel_stack([a, b]), autograph=False)(*rows), rows)


def test_a_target_is_not_among_no_classes():
    assert tf.math.in_top_k([2], tf.zeros([1, 0]), 2).numpy().tolist() == [False]


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_thousands_of_scattered_terms_add_up_in_16_bits(dtype, jit_compile):
    def sums(ones, places):
        return tf.math.unsorted_segment_sum(ones, places, 1), tf.scatter_nd(places[:, None], ones, [1])

    results = tf.function(sums, jit_compile=jit_compile)(tf.ones(4096, dtype), tf.zeros(4096, "int32"))
    assert [float(each[0]) for each in results] == [4096, 4096]


@pytest.mark.parametrize("jit_compile", [False, True])
def test_a_transposed_convolution_of_nothing_has_the_shape_that_was_asked_for(jit_compile):
    def widen(x):
        return tf.nn.conv3d_transpose(x, tf.ones([2, 2, 2, 2, 4]), [2, 8, 0, 12, 2], 2)

    assert tf.function(widen, jit_compile=jit_compile)(tf.ones([2, 4, 0, 6, 4])).shape == (2, 8, 0, 12, 2)


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("rows", [(2, 3), (2, 1, 3), (0, 3)])
def test_a_matrix_that_a_batch_shares_has_the_summed_gradient_of_its_copies(rows, jit_compile):
    @tf.function(jit_compile=jit_compile, autograph=False)
    def gradients(x, matrix, is_copied):
        with tf.GradientTape() as tape:
            tape.watch([x, matrix])
            y = tf.matmul(x, tf.broadcast_to(matrix, [*rows[:-1], 4, 5]) if is_copied else matrix) ** 2
        return tape.gradient(y, [x, matrix])

    x, matrix = (tf.random.stateless_normal(shape, [1, 2], dtype="float64") for shape in ([*rows, 4], [4, 5]))
    for shared, copied in zip(gradients(x, matrix, False), gradients(x, matrix, True), strict=True):
        np.testing.assert_allclose(shared, copied, atol=1e-12)


def test_threads_can_fetch_one_tensor_at_once():
    with ThreadPoolExecutor(4) as threads:
        for number in range(500):
            tensor = tf.fill([1000], float(number))
            reads = [threads.submit(read, tensor) for read in (np.asarray, memoryview, np.asarray, np.asarray)]
            assert [read.result()[-1] for read in reads] == [number] * 4


def test_a_negative_segment_id_is_called_so():
    with pytest.raises(tf.errors.InvalidArgumentError, match="segment ids must be >= 0"):
        tf.math.segment_sum(tf.ones([2, 2]), [0, -1])


def _normalized_with_a_negative_epsilon():
    x, one = tf.ones([1] * 4), tf.ones(1)
    return tf.raw_ops.FusedBatchNorm(
        x=x, scale=one, offset=one, mean=one, variance=one, epsilon=-1.0, is_training=False, data_format="NCHW"
    )


@pytest.mark.parametrize(
    "mistake",
    [
        _normalized_with_a_negative_epsilon,
        lambda: tf.sparse.to_dense(tf.SparseTensor([[2**40, 0]], [1.0], [2, 2]), validate_indices=False),
    ],
)
def test_the_device_still_works_after_a_mistake_that_it_need_not_report(mistake):
    with contextlib.suppress(tf.errors.InvalidArgumentError):
        mistake()
    assert float(tf.reduce_sum(np.float32([1, 2]))) == 3


def test_a_failed_cholesky_decomposition_has_zeros_above_its_nans():
    matrices = -tf.ones([8, 3, 3])
    tf.fill(matrices.shape, 7.0)  # The result takes this memory.
    np.testing.assert_array_equal(tf.linalg.cholesky(matrices), np.tril(np.full((8, 3, 3), NAN)))
