"""Sums of thousands of 16-bit terms, against the same op in float64. They run on the GPU if there is one."""

import numpy as np
import pytest
import tensorflow as tf

TERMS, COLUMNS = 6000, 4
IDS = np.repeat([0, 2], TERMS // 2)
ROWS = IDS[:, None]


def images(x, *sizes):
    return tf.reshape(x, (1, *sizes, COLUMNS))


def updated(method, x, indices=IDS):
    variable = tf.Variable(tf.ones((4, COLUMNS), x.dtype))
    getattr(tf.raw_ops, method)(
        **{"ref" if "Nd" in method else "resource": variable.handle}, indices=indices, updates=x
    )
    return variable.read_value()


def updated_reference(x):
    with tf.Graph().as_default(), tf.compat.v1.Session(config=SOFT_PLACEMENT) as session:
        variable = tf.compat.v1.Variable(tf.ones((4, COLUMNS), x.dtype), use_resource=False)
        session.run(variable.initializer)
        session.run(tf.compat.v1.scatter_add(variable, IDS, x.numpy()))
        result = session.run(variable)
    return tf.constant(result)


def gradient(function, shape, weights):
    """Return the gradient at a tensor whose last element is the largest."""
    point = tf.cast(np.arange(np.prod(shape)).reshape(shape) >= np.prod(shape) - shape[-1], weights.dtype)
    with tf.GradientTape() as tape:
        tape.watch(point)
        output = function(point)
    return tape.gradient(
        output, point, tf.reshape(tf.reshape(weights, [-1])[: output.shape.num_elements()], output.shape)
    )


def filter_gradient(convolve, x, multiplier=1):
    return gradient(lambda w: convolve(images(x, 60, 100), w, [1] * 4, "SAME"), (1, 1, COLUMNS, multiplier), x)


SOFT_PLACEMENT = tf.compat.v1.ConfigProto(allow_soft_placement=True)
SUMS = {
    "cumsum": tf.cumsum,
    "cumsum backwards": lambda x: tf.cumsum(x, exclusive=True, reverse=True),
    "cumulative_logsumexp": tf.math.cumulative_logsumexp,
    "segment_sum": lambda x: tf.math.segment_sum(x, IDS),
    "segment_mean": lambda x: tf.math.segment_mean(x, IDS),
    "unsorted_segment_sum": lambda x: tf.math.unsorted_segment_sum(x, IDS[::-1], 4),
    "reduce_euclidean_norm": lambda x: tf.math.reduce_euclidean_norm(x, 0),
    "avg_pool": lambda x: tf.nn.avg_pool2d(images(x, 60, 100), (60, 100), 1, "VALID"),
    "avg_pool3d": lambda x: tf.nn.avg_pool3d(images(x, 10, 20, 30), (10, 20, 30), 1, "VALID"),
    "avg_pool's gradient": lambda x: gradient(lambda y: tf.nn.avg_pool2d(y, 63, 1, "SAME"), (1, 32, 32, 1), x),
    "avg_pool3d's gradient": lambda x: gradient(lambda y: tf.nn.avg_pool3d(y, 19, 1, "SAME"), (1, 10, 10, 10, 1), x),
    "max_pool's gradient": lambda x: gradient(lambda y: tf.nn.max_pool2d(y, 63, 1, "SAME"), (1, 32, 32, 1), x),
    "max_pool3d's gradient": lambda x: gradient(lambda y: tf.nn.max_pool3d(y, 19, 1, "SAME"), (1, 10, 10, 10, 1), x),
    "resize's gradient": lambda x: tf.raw_ops.ResizeNearestNeighborGrad(grads=images(x, 60, 100), size=(1, 1)),
    "conv2d's gradient": lambda x: filter_gradient(tf.nn.conv2d, x, COLUMNS),
    "depthwise_conv2d's gradient": lambda x: filter_gradient(tf.nn.depthwise_conv2d, x),
    "matmul": lambda x: tf.matmul(x, x, transpose_a=True),
    "einsum": lambda x: tf.einsum("ki,kj->ij", x, x),
    "add_n": lambda x: tf.add_n(tf.unstack(x[:500])),
    "l2_loss": tf.nn.l2_loss,
    "scatter_nd": lambda x: tf.scatter_nd(ROWS, x, (4, COLUMNS)),
    "tensor_scatter_nd_add": lambda x: tf.tensor_scatter_nd_add(x[:4], ROWS, x),
    "tensor_scatter_nd_sub": lambda x: tf.tensor_scatter_nd_sub(x[:4], ROWS, x),
    "scatter_add": lambda x: updated("ResourceScatterAdd", x),
    "scatter_sub": lambda x: updated("ResourceScatterSub", x),
    "scatter_nd_add": lambda x: updated("ResourceScatterNdAdd", x, ROWS),
    "scatter_add to a reference": updated_reference,
}
PRODUCTS = {
    "reduce_prod": lambda x: tf.reduce_prod(x, 0),
    "segment_prod": lambda x: tf.math.segment_prod(x, IDS),
    "unsorted_segment_prod": lambda x: tf.math.unsorted_segment_prod(x, IDS, 4),
    "scatter_mul": lambda x: updated("ResourceScatterMul", x),
    "scatter_div": lambda x: updated("ResourceScatterDiv", x),
}

pytestmark = pytest.mark.parametrize(("dtype", "tolerance"), [(tf.float16, 2**-9), (tf.bfloat16, 2**-6)])


def wide(tensor):
    return tf.cast(tensor, tf.float64)


@pytest.mark.parametrize("name", [*SUMS, *PRODUCTS])
def test_a_long_sum_or_product_loses_no_terms(name, dtype, tolerance):
    if "3d" in name and dtype == tf.float16 and not tf.config.list_logical_devices("GPU"):
        pytest.skip("the CPU has no float16 pooling in three dimensions")
    function, bounds = (SUMS[name], (0.5, 1)) if name in SUMS else (PRODUCTS[name], (0.98, 1.02))
    terms = tf.cast(np.random.default_rng(0).uniform(*bounds, (TERMS, COLUMNS)), dtype)
    result = function(terms)
    assert result.dtype == dtype
    # Poolings in three dimensions have no float64 kernel.
    expected = function(tf.cast(terms, tf.float32 if "3d" in name else tf.float64))
    np.testing.assert_allclose(wide(result), expected, rtol=tolerance)


def test_a_scatter_leaves_an_earlier_read_of_the_variable_alone(dtype, tolerance):
    variable = tf.Variable(tf.ones(3, dtype))
    before = variable.read_value()
    variable.scatter_add(tf.IndexedSlices(tf.ones(2, dtype), [1, 1]))
    assert (wide(before).numpy().tolist(), wide(variable).numpy().tolist()) == ([1, 1, 1], [1, 3, 1])


@pytest.mark.parametrize("labels", ["sparse", "dense", "one row of logits"])
def test_a_cross_entropy_over_many_classes(labels, dtype, tolerance):
    rng = np.random.default_rng(0)
    classes = rng.integers(TERMS, size=COLUMNS)
    logits = tf.cast(rng.normal(size=(1 if labels == "one row of logits" else COLUMNS, TERMS)), dtype)
    one_hot = np.arange(TERMS) == classes[:, None]
    if labels == "sparse":
        loss, gradient = tf.raw_ops.SparseSoftmaxCrossEntropyWithLogits(features=logits, labels=classes)
    else:
        loss, gradient = tf.raw_ops.SoftmaxCrossEntropyWithLogits(features=logits, labels=tf.cast(one_hot, dtype))
    odds = np.broadcast_to(np.exp(wide(logits)), one_hot.shape)
    chances = odds / odds.sum(1, keepdims=True)
    np.testing.assert_allclose(wide(loss), -np.log(chances[one_hot]), rtol=tolerance)
    # The CPU rounds each exponent, and the smallest chances are subnormal in float16.
    np.testing.assert_allclose(wide(gradient), chances - one_hot, rtol=4 * tolerance, atol=1e-7)
