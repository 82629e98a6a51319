"""Inputs and results without elements, on the default device."""

import numpy as np
import pytest
import tensorflow as tf
from tapes import gradient
from tensorflow.python.ops.linalg.sparse import sparse_csr_matrix_ops as csr


def poison_freed_memory():
    return [tf.fill([size], 7.0).shape for size in (4, 8, 16, 64, 256) * 8]


def no_entries(*shape):
    return tf.SparseTensor(np.zeros((0, len(shape)), np.int64), tf.zeros(0), shape)


THIN_VOLUME = (1, 4, 1, 4, 2)
# The function, and the shape of an input for which its result is empty.
EMPTY_RESULTS = {
    "conv3d": (lambda x: tf.nn.conv3d(x, tf.ones([2, 2, 2, 2, 2], x.dtype), [1] * 5, "VALID"), THIN_VOLUME),
    "max_pool3d": (lambda x: tf.nn.max_pool3d(x, 2, 1, "VALID"), THIN_VOLUME),
    "avg_pool3d": (lambda x: tf.nn.avg_pool3d(x, 2, 1, "VALID"), THIN_VOLUME),
    "max_pool3d's gradient": (
        lambda x: gradient(lambda y: tf.nn.max_pool3d(y, 2, 1, "VALID") ** 2, x),
        (0, 2, 2, 2, 1),
    ),
    "patches": (lambda x: tf.image.extract_patches(x, [1, 2, 2, 1], [1] * 4, [1] * 4, "SAME"), (0, 4, 4, 2)),
    "volume patches": (lambda x: tf.extract_volume_patches(x, [1, 2, 2, 2, 1], [1] * 5, "SAME"), (0, 4, 4, 4, 2)),
    "top_k": (lambda x: tf.math.top_k(x, 0).values, (2, 0)),
    "irfft": (lambda x: tf.signal.irfft(tf.complex(x, x)), (2, 0)),
    "sparse times dense": (lambda x: (no_entries(0, 3) * x).values, (0, 3)),
    "sparse sum": (lambda x: tf.sparse.reduce_sum(no_entries(0, 3).with_values(x), 1), (0,)),
}


@pytest.mark.parametrize("name", EMPTY_RESULTS)
def test_an_empty_result_has_a_gradient_of_zeros(name):
    function, shape = EMPTY_RESULTS[name]
    x = tf.ones(shape)
    poison_freed_memory()
    np.testing.assert_array_equal(gradient(function, x), np.zeros(shape, np.float32), strict=True)


def test_an_lstm_without_cells_gives_its_input_no_gradient():
    def lstm(x):
        state, none = tf.zeros([2, 0]), tf.zeros(0)
        weights = {"w": tf.zeros([4, 0]), "wci": none, "wcf": none, "wco": none, "b": none}
        return tf.raw_ops.BlockLSTM(seq_len_max=2, x=x, cs_prev=state, h_prev=state, **weights).h

    with tf.device("CPU"):  # cuBLAS refuses it.
        poison_freed_memory()
        np.testing.assert_array_equal(gradient(lstm, tf.ones([2, 2, 4])), np.zeros((2, 2, 4)))


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("rows", "inner"), [(0, 0), (0, 2), (2, 0)])
def test_a_compressed_matrix_may_be_empty(rows, inner, transposed):
    sparse = no_entries(2, *((inner, rows) if transposed else (rows, inner)))
    matrix = csr.sparse_tensor_to_csr_sparse_matrix(sparse.indices, sparse.values, sparse.dense_shape)
    poison_freed_memory()
    product = csr.sparse_matrix_mat_mul(matrix, tf.ones([2, inner, 3]), transpose_a=transposed)
    np.testing.assert_array_equal(product, np.zeros((2, rows, 3), np.float32), strict=True)


@pytest.mark.parametrize("pivoting", [False, True])
def test_a_tridiagonal_system_may_have_no_right_side(pivoting):
    solved = tf.linalg.tridiagonal_solve(tf.ones([2, 3, 5]), tf.ones([2, 5, 0]), partial_pivoting=pivoting)
    assert solved.shape == (2, 5, 0)


def test_many_updates_to_a_variable_without_rows_are_an_error():
    with tf.device("CPU"), pytest.raises(tf.errors.InvalidArgumentError, match=r"not in \[0, 0\)"):
        tf.Variable(tf.ones([0, 2])).scatter_mul(tf.IndexedSlices(tf.ones([3000, 2]), tf.zeros(3000, "int32")))


def test_rows_without_strings_have_the_fingerprint_of_no_bytes():
    np.testing.assert_array_equal(tf.fingerprint(tf.zeros([2, 0], tf.string)), tf.fingerprint(["", ""]))


def test_compiled_counts_and_integer_means_of_nothing_are_the_eager_ones():
    def statistics(no_rows, no_columns, mask):
        counts = tf.raw_ops.DenseBincount(input=no_rows, size=3, weights=tf.zeros(0))
        return counts, tf.reduce_mean(no_columns, 1), tf.reduce_mean(tf.boolean_mask(tf.range(2), mask))

    inputs = tf.zeros([0, 2], "int32"), tf.zeros([2, 0], "int32"), tf.zeros(2, bool)
    counts, means, masked_mean = tf.function(statistics, jit_compile=True, autograph=False)(*inputs)
    assert (counts.shape, means.numpy().tolist(), int(masked_mean)) == ((0, 3), [0, 0], 0)


def test_the_compiled_gradient_of_an_empty_average_has_the_inputs_shape():
    pooled = tf.function(lambda x: gradient(lambda y: tf.nn.avg_pool2d(y, 2, 2, "SAME"), x), jit_compile=True)
    assert pooled(tf.ones([2, 4, 0, 3])).shape == (2, 4, 0, 3)


def test_a_compiled_convolution_may_have_no_channels(monkeypatch):
    monkeypatch.setenv("TFCONDA_XLA_FALLBACK", "1")
    convolve = tf.function(lambda x, w: tf.nn.depthwise_conv2d(x, w, [1] * 4, "SAME"), jit_compile=True)
    assert convolve(np.ones([2, 3, 3, 0]), np.ones([2, 2, 0, 1])).shape == (2, 3, 3, 0)


@pytest.mark.parametrize("jit_compile", [False, True])
def test_an_empty_batch_gives_a_normalizations_scale_no_gradient(jit_compile):
    @tf.function(jit_compile=jit_compile, autograph=False)
    def of_scale(x, scale):
        return gradient(lambda scale: tf.compat.v1.nn.fused_batch_norm(x, scale, tf.zeros(3))[0], scale)

    np.testing.assert_array_equal(of_scale(tf.ones([0, 2, 2, 3]), tf.ones(3)), [0, 0, 0])
