"""XLA's dynamic slices from ordinary ops. As in XLA, a start moves back until the slice fits."""

from __future__ import annotations

import tensorflow as tf


def dynamic_slice(
    input: tf.Tensor, start_indices: tf.Tensor, size_indices: tf.Tensor, name: str | None = None
) -> tf.Tensor:
    with tf.name_scope(name or "DynamicSlice"):
        sizes = tf.cast(size_indices, tf.int64)
        return tf.slice(input, _fitted(start_indices, input, sizes), sizes)


def dynamic_update_slice(input: tf.Tensor, update: tf.Tensor, indices: tf.Tensor, name: str | None = None) -> tf.Tensor:
    with tf.name_scope(name or "DynamicUpdateSlice"):
        input = tf.convert_to_tensor(input)
        update = tf.convert_to_tensor(update, input.dtype)
        sizes = tf.shape(update, tf.int64)
        start = _fitted(indices, input, sizes)
        return tf.raw_ops.TensorStridedSliceUpdate(
            input=input, begin=start, end=start + sizes, strides=tf.ones_like(start), value=update
        )


def _fitted(start: tf.Tensor, whole: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    return tf.maximum(tf.minimum(tf.cast(start, tf.int64), tf.shape(whole, tf.int64) - sizes), 0)
