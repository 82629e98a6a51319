"""Prints, for each model named, how far a compiled step's loss and gradients are from the ordinary executor's."""

import json
import os
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

sys.path.append(str(Path(__file__).parents[3] / "benchmarks"))
import models


def nudge(weights, random):
    """Move each weight to a neighbouring float."""
    return np.nextafter(weights, weights * random.choice(np.float32([0, 2]), weights.shape))


def differences(name):
    keras.utils.set_random_seed(0)
    if name[0].isupper():
        model, (inputs, labels) = models.application(name, side=96, size=16)
    else:
        model, (inputs, labels) = getattr(models, name)()
    for layer in model._flatten_layers():
        if isinstance(layer, keras.layers.Dropout):
            layer.rate = 0  # the two draw different numbers

    def step(inputs, labels):
        with tf.GradientTape() as tape:
            logits = model(inputs, training=True)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
        return [loss], [*map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_weights))]

    def distance(first, second):
        norm = tf.linalg.global_norm
        return [float(norm([*map(tf.subtract, a, b)]) / norm(b)) for a, b in zip(first, second, strict=True)]

    ordinary, compiled = (tf.function(step, jit_compile=each) for each in (False, True))
    reference = ordinary(inputs, labels)
    measured = distance(compiled(inputs, labels), reference)

    # Rounding alone can flip a ReLU or a maximum, and so change a gradient by far more than it changes the loss.
    weights, random, nudged = model.get_weights(), np.random.default_rng(0), []
    for _ in range(3):
        model.set_weights([nudge(each, random) for each in weights])
        nudged.append(distance(ordinary(inputs, labels), reference))
    return {"compiled": measured, "nudged": np.max(nudged, axis=0).tolist()}


os.environ["TFCONDA_XLA_FALLBACK"] = "0"
tf.config.experimental.enable_tensor_float_32_execution(False)
print(json.dumps({name: differences(name) for name in sys.argv[1:]}))
