"""Sums of thousands of 16-bit terms, against the same op in float64. They run on the GPU if there is one."""

import numpy as np
import pytest
import tensorflow as tf

TERMS, COLUMNS = 6000, 4
IDS = np.repeat([0, 2], TERMS // 2)
SUMS = {
    "cumsum": tf.cumsum,
    "cumsum backwards": lambda x: tf.cumsum(x, exclusive=True, reverse=True),
    "cumulative_logsumexp": tf.math.cumulative_logsumexp,
    "segment_sum": lambda x: tf.math.segment_sum(x, IDS),
    "segment_mean": lambda x: tf.math.segment_mean(x, IDS),
    "unsorted_segment_sum": lambda x: tf.math.unsorted_segment_sum(x, IDS[::-1], 4),
    "reduce_euclidean_norm": lambda x: tf.math.reduce_euclidean_norm(x, 0),
    "avg_pool": lambda x: tf.nn.avg_pool2d(tf.reshape(x, (1, 60, 100, COLUMNS)), (60, 100), 1, "VALID"),
}

pytestmark = pytest.mark.parametrize(("dtype", "tolerance"), [(tf.float16, 2**-9), (tf.bfloat16, 2**-6)])


def wide(tensor):
    return tf.cast(tensor, tf.float64)


@pytest.mark.parametrize("name", SUMS)
def test_a_long_sum_loses_no_terms(name, dtype, tolerance):
    terms = tf.cast(np.random.default_rng(0).uniform(0.5, 1, (TERMS, COLUMNS)), dtype)
    result = SUMS[name](terms)
    assert result.dtype == dtype
    np.testing.assert_allclose(wide(result), SUMS[name](wide(terms)), rtol=tolerance)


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
