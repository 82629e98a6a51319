"""Ops that pick boxes, classes or pixels, on the default device."""

import numpy as np
import pytest
import tensorflow as tf

NAN = np.nan
BOXES, NONE = [[0.0, 0.0, 1.0, 1.0]], tf.zeros([0, 4])


@pytest.mark.parametrize(("boxes", "most", "padded"), [(NONE, 2, False), (NONE, 2, True), (BOXES, 0, False)])
def test_suppression_may_keep_no_box(boxes, most, padded):
    kept, count = tf.raw_ops.NonMaxSuppressionV4(
        boxes=boxes,
        scores=tf.ones(len(boxes)),
        max_output_size=most,
        iou_threshold=0.5,
        score_threshold=0.0,
        pad_to_max_output_size=padded,
    )
    assert (kept.numpy().tolist(), int(count)) == ([0] * most * padded, 0)


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("boxes", [0, 8])
def test_suppression_pads_with_zeros_when_no_box_passes(boxes, jit_compile):
    @tf.function(jit_compile=jit_compile, autograph=False)
    def suppress(boxes, scores):
        limits = {"max_output_size": 4, "iou_threshold": 0.5, "score_threshold": 0.5}
        return tf.raw_ops.NonMaxSuppressionV4(boxes=boxes, scores=scores, pad_to_max_output_size=True, **limits)

    inputs = tf.ones([boxes, 4]), tf.zeros([boxes])
    tf.fill([4], 7)  # The result may take this memory.
    kept, count = suppress(*inputs)
    assert (kept.numpy().tolist(), int(count)) == ([0] * 4, 0)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_a_few_largest_of_many_are_found_beside_nans(dtype):
    values = np.random.default_rng(0).permutation(2000).astype(dtype)
    values[:900], values[[950, 1500]] = -NAN, NAN
    largest = 900 + np.argsort(-np.nan_to_num(values[900:], nan=9999), kind="stable")
    np.testing.assert_array_equal(tf.math.top_k(values, 5).indices, largest[:5])


@pytest.mark.parametrize("jit_compile", [False, True])
def test_a_target_out_of_range_or_beside_a_nan_is_no_hit(jit_compile):
    hits = tf.function(lambda *inputs: tf.math.in_top_k(*inputs, 1), jit_compile=jit_compile)
    scores = tf.constant([[-1, -2], [-1, NAN], [-1, -2], [-1, -2]])
    assert hits(tf.constant([0, 0, 2, -1]), scores).numpy().tolist() == [True, False, False, False]


@pytest.mark.parametrize("padding", ["SAME", "VALID"])
@pytest.mark.parametrize(("strides", "rates"), [((1, 1), (1, 1)), ((2, 3), (1, 1)), ((1, 4), (2, 3))])
def test_compiled_patches_hold_the_very_pixels(strides, rates, padding):
    def patches(images):
        return tf.image.extract_patches(images, [1, 3, 2, 1], [1, *strides, 1], [1, *rates, 1], padding)

    images = np.random.default_rng(0).normal(size=(2, 7, 8, 3)).astype(np.float32)
    images[0, 2, 3, 1], images[1, 0, 0, 0] = NAN, np.inf
    np.testing.assert_array_equal(tf.function(patches, jit_compile=True, autograph=False)(images), patches(images))
