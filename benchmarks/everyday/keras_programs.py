"""Keras programs for any backend, in float32 on NumPy arrays, with the progress bar and every other default."""

import itertools
import time
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from keras import layers

# Runs so many rounds, and returns each one's seconds a step.
Rounds = Callable[[int], list[float]]
random = np.random.default_rng(0)


def _fit(model: Any, x: Any, y: Any, batch: int) -> Rounds:
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])

    def rounds(count: int) -> list[float]:
        times: list[float] = []

        def note_time(*_: object) -> None:
            times.append(time.perf_counter())

        clock = keras.callbacks.LambdaCallback(on_train_begin=note_time, on_epoch_end=note_time)
        # The first epoch also sets the input up, so it is left out.
        model.fit(x, y, batch_size=batch, epochs=count + 1, callbacks=[clock])
        return [(end - start) * batch / len(x) for start, end in itertools.pairwise(times[1:])]

    return rounds


def whole_calls(call: Callable[[], object], steps: int) -> Rounds:
    """Time a call that returns when the GPU is done."""

    def seconds() -> float:
        started = time.perf_counter()
        call()
        return (time.perf_counter() - started) / steps

    return lambda count: [seconds() for _ in range(count or 1)]


def _examples(count: int, shape: tuple[int, ...], classes: int, labels: tuple[int, ...] = ()) -> tuple[Any, Any]:
    return random.random((count, *shape), "float32"), random.integers(0, classes, (count, *labels), "int32")


def dense() -> Rounds:
    hidden = [layers.Dense(128, "relu"), layers.Dropout(0.2), layers.Dense(64, "relu")]
    return _fit(keras.Sequential([keras.Input((30,)), *hidden, layers.Dense(3)]), *_examples(32 * 600, (30,), 3), 32)


def convnet() -> Rounds:
    blocks = [layer for width in (32, 64) for layer in (layers.Conv2D(width, 3, activation="relu"), layers.MaxPool2D())]
    head = [layers.Flatten(), layers.Dropout(0.5), layers.Dense(10)]
    return _fit(
        keras.Sequential([keras.Input((28, 28, 1)), *blocks, *head]), *_examples(128 * 450, (28, 28, 1), 10), 128
    )


def lstm() -> Rounds:
    count, length = 64 * 30, 200
    is_kept = np.arange(length) < random.integers(20, length + 1, (count, 1))
    tokens = random.integers(1, 20000, (count, length), "int32") * is_kept
    stack = [layers.Embedding(20000, 128, mask_zero=True), layers.Bidirectional(layers.LSTM(64)), layers.Dense(2)]
    return _fit(keras.Sequential([keras.Input((length,), dtype="int32"), *stack]), tokens, tokens[:, 0] % 2, 64)


def transformer() -> Rounds:
    width, vocabulary, length = 512, 8000, 256
    tokens = keras.Input((length,), dtype="int32")
    x = layers.Embedding(vocabulary, width)(tokens)
    for _ in range(4):
        attended = layers.MultiHeadAttention(8, width // 8)(x, x, use_causal_mask=True)
        x = layers.LayerNormalization()(x + layers.Dropout(0.1)(attended))
        x = layers.LayerNormalization()(x + layers.Dense(width)(layers.Dense(4 * width, "gelu")(x)))
    text = random.integers(0, vocabulary, (32 * 50, length + 1), "int32")
    return _fit(keras.Model(tokens, layers.Dense(vocabulary)(x)), text[:, :-1].copy(), text[:, 1:].copy(), 32)


def _unet(shape: tuple[int, ...], widths: tuple[int, ...], batch: int) -> Rounds:
    convolve, pool, widen = (
        getattr(layers, name.format(len(shape) - 1)) for name in ("Conv{}D", "MaxPool{}D", "Conv{}DTranspose")
    )

    def block(x: Any, width: int) -> Any:
        for _ in range(2):
            x = convolve(width, 3, padding="same", activation="relu")(x)
        return x

    x = images = keras.Input(shape)
    skips = []
    for width in widths[:-1]:
        skips.append(block(x, width))
        x = pool(2)(skips[-1])
    x = block(x, widths[-1])
    for skip in reversed(skips):
        x = block(layers.concatenate([widen(skip.shape[-1], 2, strides=2)(x), skip]), skip.shape[-1])
    return _fit(keras.Model(images, convolve(3, 1)(x)), *_examples(batch * 50, shape, 3, shape[:-1]), batch)


def unet() -> Rounds:
    return _unet((256, 256, 3), (32, 64, 128, 256), 16)


def unet_3d() -> Rounds:
    return _unet((64, 64, 64, 1), (16, 32, 64), 4)


def augmented() -> Rounds:
    shape = (160, 160, 3)
    changes = [layers.RandomFlip("horizontal"), layers.RandomRotation(0.1), layers.RandomZoom(0.1)]
    network = keras.applications.MobileNetV2(shape, weights=None, classes=10, classifier_activation=None)
    return _fit(keras.Sequential([keras.Input(shape), *changes, network]), *_examples(32 * 40, shape, 10), 32)


def predict() -> Rounds:
    model, (images, _) = keras.applications.ResNet50(weights=None), _examples(32 * 100, (224, 224, 3), 1000)
    return whole_calls(lambda: model.predict(images), 100)


def evaluate() -> Rounds:
    model, examples = keras.applications.ResNet50(weights=None), _examples(32 * 100, (224, 224, 3), 1000)
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    return whole_calls(lambda: model.evaluate(*examples), 100)


def first_step() -> None:
    """Train ResNet-50 for one step, as a script starts."""
    model = keras.applications.ResNet50(weights=None)
    model.compile("adam", "sparse_categorical_crossentropy")
    model.fit(*_examples(32, (224, 224, 3), 1000), verbose=0)
