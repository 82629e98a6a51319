"""onednn_cases.py FILE: saves what the ops that oneDNN replaces give on the CPU, eagerly and as a fused graph."""

import pickle
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.util import _pywrap_util_port

nn = tf.nn
IMAGES, VOLUMES, CHANNELS = (2, 7, 6, 8), (2, 4, 5, 3, 8), (8,)
FILTER, FILTER_3D = (3, 2, 8, 8), (2, 3, 2, 8, 8)


def convolution(**options):
    return lambda x, w: nn.convolution(x, w, **options)


def widely_padded(data_format):
    """Some windows lie wholly in the padding."""
    padding = [[0, 0], [3, 0], [1, 3]]
    padding.insert(data_format.index("C"), [0, 0])
    return lambda x, w: nn.conv2d(x, w, 1, padding, data_format)


def fused(activation, operation):
    return lambda x, w, bias: activation(nn.bias_add(operation(x, w), bias))


def batch_norm(training, activation=tf.identity):
    def function(x, scale, offset):
        moments = {} if training else {"mean": tf.ones(8), "variance": tf.ones(8) * 2}
        y, *_ = tf.compat.v1.nn.fused_batch_norm(x, scale, offset, is_training=training, **moments)
        return activation(y)

    return function


# The function, then its inputs' shapes. The first input's first dimension is a batch.
CASES = {
    "conv": (convolution(), IMAGES, FILTER),
    "strided conv": (convolution(strides=2, padding="SAME"), IMAGES, FILTER),
    "dilated conv": (lambda x, w: nn.conv2d(x, w, 1, "SAME", dilations=2), IMAGES, FILTER),
    "padded conv": (lambda x, w: nn.conv2d(x, w, 1, [[0, 0], [1, 2], [0, 1], [0, 0]]), IMAGES, FILTER),
    "widely padded": (widely_padded("NHWC"), IMAGES, FILTER),
    "widely padded, channels first": (widely_padded("NCHW"), (2, 8, 7, 6), FILTER),
    "pad, then conv": (lambda x, w: nn.convolution(tf.pad(x, [[0, 0], [1, 2], [2, 1], [0, 0]]), w), IMAGES, FILTER),
    "grouped conv": (convolution(), IMAGES, (3, 2, 4, 6)),
    "channels first": (convolution(data_format="NCHW"), (2, 8, 7, 6), FILTER),
    "transposed conv": (lambda x, w: nn.conv2d_transpose(x, w, [x.shape[0], 14, 12, 8], 2), IMAGES, FILTER),
    "depthwise conv": (lambda x, w: nn.depthwise_conv2d(x, w, [1] * 4, "SAME"), IMAGES, (3, 3, 8, 2)),
    "3D conv": (convolution(padding="SAME"), VOLUMES, FILTER_3D),
    "3D conv with a deep filter": (convolution(strides=2, padding="SAME"), (2, 7, 3, 3, 3), (7, 2, 2, 3, 20)),
    "fused 3D conv of a slice": (fused(nn.relu, convolution(padding="SAME")), (2, 1, 5, 3, 8), FILTER_3D, CHANNELS),
    "grouped 3D conv": (convolution(), VOLUMES, (2, 3, 2, 4, 6)),
    "fused 3D conv": (fused(nn.relu, nn.convolution), VOLUMES, FILTER_3D, CHANNELS),
    "fused grouped 3D conv": (fused(nn.relu, nn.convolution), VOLUMES, (2, 3, 2, 4, 8), CHANNELS),
    "fused grouped conv": (fused(nn.relu, nn.convolution), IMAGES, (3, 2, 4, 8), CHANNELS),
    "residual conv": (lambda x, w, b: nn.relu(nn.conv2d(x, w, 1, "SAME") + b + x), IMAGES, FILTER, CHANNELS),
    "batch matmul": (tf.matmul, (3, 2, 5, 8), (2, 8, 4)),
    "einsum": (lambda x, y: tf.einsum("bik,jk->bji", x, y), (3, 5, 8), (4, 8)),
    "max pool": (lambda x: nn.max_pool(x, 3, 2, "SAME"), IMAGES),
    "3D max pool": (lambda x: nn.max_pool3d(x, 2, 1, "VALID"), VOLUMES),
    "average pool": (lambda x: nn.avg_pool(x, 3, 2, "SAME"), IMAGES),
    # oneDNN orders the sizes of these as it does those of the poolings above, and keeps its primitives by their sizes.
    "average pool, channels first": (lambda x: nn.avg_pool(x, 3, 2, "SAME", "NCHW"), (2, 8, 7, 6)),
    "max pool, channels first": (lambda x: nn.max_pool(x, 3, 2, "SAME", "NCHW"), (2, 8, 7, 6)),
    "3D average pool": (lambda x: nn.avg_pool3d(x, 2, 1, "SAME"), VOLUMES),
    "batch norm": (batch_norm(True), IMAGES, CHANNELS, CHANNELS),
    "batch norm with relu": (batch_norm(True, nn.relu), IMAGES, CHANNELS, CHANNELS),
    "frozen batch norm with relu": (batch_norm(False, nn.relu), IMAGES, CHANNELS, CHANNELS),
    "softmax": (nn.softmax, IMAGES),
    "swish": (lambda x: x * tf.sigmoid(x), IMAGES),
    "mish": (lambda x: x * tf.tanh(nn.softplus(x)), IMAGES),
    "transpose": (lambda x: tf.transpose(x, (2, 0, 3, 1)), IMAGES),
    "concat": (lambda x: tf.concat([x, x * 2], 2), IMAGES),
}
for activation in (tf.identity, nn.relu, nn.relu6, nn.elu, nn.leaky_relu, tf.tanh, tf.sigmoid, nn.gelu):
    CASES[f"conv with {activation.__name__}"] = (fused(activation, nn.convolution), IMAGES, FILTER, CHANNELS)
    CASES[f"matmul with {activation.__name__}"] = (fused(activation, tf.matmul), (5, 8), (8, 8), CHANNELS)


def with_gradients(function):
    def both(*inputs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            output = function(*inputs)
        return [output, *tape.gradient(output, inputs, tf.sin(output))]

    return both


def in_bfloat16(operation, strides):
    """Whole numbers make the sums exact. The bias invites oneDNN to merge its gradient with the filter's."""

    def results(x, w):
        x, w = (tf.cast(tf.sign(each), tf.bfloat16) for each in (x, w))
        with tf.GradientTape() as tape:
            tape.watch(w)
            y = operation(x, w, strides, "SAME")
            tape.watch(bias := tf.zeros(y.shape[-1], y.dtype))
            y = nn.bias_add(y, bias)
        return [tf.cast(each, tf.float32) for each in (y, *tape.gradient(y, [w, bias]))]

    return results


SMALL_INPUTS = {
    "narrow image": (in_bfloat16(nn.conv2d, 2), (2, 3, 1, 16), (3, 3, 16, 16)),
    "narrow depthwise": (in_bfloat16(nn.depthwise_conv2d, [1, 2, 2, 1]), (2, 4, 1, 20), (3, 5, 20, 2)),
    "shallow volume": (in_bfloat16(nn.conv3d, [1] * 5), (2, 2, 4, 4, 4), (3, 2, 2, 4, 3)),
    "one slice": (in_bfloat16(nn.conv3d, [1] * 5), (2, 1, 4, 4, 1), (3, 2, 2, 1, 16)),
    "deep filter": (in_bfloat16(nn.conv3d, [1] * 5), (2, 4, 4, 4, 16), (7, 2, 2, 16, 16)),
}


def outcomes():
    for name, (function, *shapes) in SMALL_INPUTS.items():
        inputs = [np.random.default_rng(0).standard_normal(shape, np.float32) for shape in shapes]
        for kind, run in ("eager", function), ("graph", tf.function(function, autograph=False)):
            yield f"{name}, {kind}", [each.numpy() for each in run(*inputs)]
    for name, (function, *shapes) in CASES.items():
        rng = np.random.default_rng(0)
        first, *others = (rng.standard_normal(shape, np.float32) for shape in shapes)
        spoilt = first.copy()
        spoilt.flat[first.size // 3] = np.nan
        runs = {
            "eager": (with_gradients(function), first),
            "graph": (tf.function(with_gradients(function), autograph=False), first),
            "no batch": (with_gradients(function), first[:0]),
            "fused": (tf.function(lambda *inputs, function=function: [function(*inputs)], autograph=False), first),
        }
        runs |= {"fused, no batch": (runs["fused"][0], first[:0]), "fused, a NaN": (runs["fused"][0], spoilt)}
        for kind, (run, batch) in runs.items():
            try:
                yield f"{name}, {kind}", [each.numpy() for each in run(*map(tf.constant, [batch, *others]))]
            except tf.errors.OpError as error:
                yield f"{name}, {kind}", error.message


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as file, tf.device("CPU"):
        pickle.dump((_pywrap_util_port.IsMklEnabled(), dict(outcomes())), file)
