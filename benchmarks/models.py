"""Keras models for any backend, each with one batch of inputs and labels."""

from typing import Any

import keras
import numpy as np
from keras import layers

CLASSES = 100
Workload = tuple[Any, tuple[Any, Any]]


def _with_batch(model: Any, size: int, vocabulary: int = 0) -> Workload:
    random, shape = np.random.default_rng(0), (size, *model.inputs[0].shape[1:])
    inputs = random.integers(0, vocabulary, shape, "int32") if vocabulary else random.random(shape, "float32")
    return model, (inputs, random.integers(0, CLASSES, size, "int32"))


def convnet() -> Workload:
    x = images = keras.Input((32, 32, 3))
    for width in (32, 64, 128):
        x = layers.MaxPool2D()(layers.ReLU()(layers.BatchNormalization()(layers.Conv2D(width, 3, padding="same")(x))))
    return _with_batch(keras.Model(images, layers.Dense(CLASSES)(layers.Flatten()(x))), 128)


def application(name: str, side: int, size: int) -> Workload:
    options = {"weights": None, "input_shape": (side, side, 3), "classes": CLASSES, "classifier_activation": None}
    return _with_batch(getattr(keras.applications, name)(**options), size)


def resnet() -> Workload:
    return application("ResNet50", 224, 128)


def transformer() -> Workload:
    width, vocabulary, dropout = 768, 8000, 0.1
    tokens = keras.Input((128,), dtype="int32")
    x = layers.Embedding(vocabulary, width)(tokens)
    for _ in range(12):
        x = layers.LayerNormalization()(x + layers.Dropout(dropout)(layers.MultiHeadAttention(width // 64, 64)(x, x)))
        wide = layers.Dense(4 * width, activation="gelu")(x)
        x = layers.LayerNormalization()(x + layers.Dropout(dropout)(layers.Dense(width)(wide)))
    return _with_batch(keras.Model(tokens, layers.Dense(CLASSES)(layers.GlobalAveragePooling1D()(x))), 64, vocabulary)
