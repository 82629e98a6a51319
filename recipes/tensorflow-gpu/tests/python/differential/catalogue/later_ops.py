"""Ops that TensorFlow gained after 2.14, or began to export."""

import base64
from functools import partial

import numpy as np
import tensorflow as tf
from cases import COMPLEX, FLOAT32, FLOATS, STRINGS, WIDE_FLOATS, add, call

from .helpers import raw

WEBP = base64.b64decode("UklGRjAAAABXRUJQVlA4TCQAAAAvAkAAAC8gEEgMAtnfcIlROYfK/Ce2oaZtAzbU+ZdTI/of0ws=")


def _transform(op, d):
    types = {"RFFTND": {"Tcomplex": np.result_type(d.dtype, 1j)}, "IRFFTND": {"Treal": np.finfo(d.dtype).dtype}}
    lengths, axes = d.option(([4, 4], [1, 2]), ([6], [-1]))
    return call(raw(op, **types.get(op, {})), input=d.values(d.size(), 4, 6), fft_length=lengths, axes=axes)


def _sparse_gradient(name, d):
    def through_slices(data, indices, ids):
        return getattr(tf.sparse, name)(data, indices, ids, sparse_gradient=True)

    return call(through_slices, d.values(4, d.size()), d.indices(4, n := d.length()), np.sort(d.integers(0, 3, n)))


def _through_map(key, value):
    table = tf.raw_ops.TensorMapInsert(input_handle=tf.raw_ops.EmptyTensorMap(), key=key, value=value)
    emptied = tf.raw_ops.TensorMapErase(input_handle=table, key=key, value_dtype=value.dtype)
    return (
        tf.raw_ops.TensorMapLookup(input_handle=table, key=key, value_dtype=value.dtype),
        tf.raw_ops.TensorMapStackKeys(input_handle=table, key_dtype=key.dtype),
        tf.raw_ops.TensorMapHasKey(input_handle=emptied, key=key),
        tf.raw_ops.TensorMapSize(input_handle=emptied),
    )


add(COMPLEX, "fourier", **{op: partial(_transform, op) for op in ("FFTND", "IFFTND", "IRFFTND")})
add(WIDE_FLOATS, "fourier", RFFTND=partial(_transform, "RFFTND"))
for kind in ("sum", "mean", "sqrt_n"):
    add(FLOATS, "segments", **{f"sparse_segment_{kind}_slices": partial(_sparse_gradient, f"segment_{kind}")})
add(STRINGS, decode_webp=lambda d: call(tf.io.decode_webp, np.array(WEBP, object), d.option(0, 3, 4)))
add(
    FLOAT32,
    "eager-only",
    tensor_map=lambda d: call(_through_map, d.integers(0, 9), d.integers(0, 9, d.size())),
    NearestNeighbors=lambda d: call(
        raw("NearestNeighbors"), points=d.values(d.size(), n := d.size()), centers=d.values(3, n), k=d.option(1, 2)
    ),
    KmeansPlusPlusInitialization=lambda d: call(
        raw("KmeansPlusPlusInitialization"),
        points=d.values(5, d.size()),
        num_to_sample=2,
        seed=1,
        num_retries_per_sample=d.option(0, 2),
    ),
    KMC2ChainInitialization=lambda d: call(
        raw("KMC2ChainInitialization"), distances=d.between(0, 9, d.size()), seed=d.option(1, 2)
    ),
)
