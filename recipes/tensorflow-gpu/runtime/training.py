"""Trains a small Keras convnet with Keras's defaults, saves it and loads it again."""

from __future__ import annotations

import contextlib
import io
import tempfile

import numpy as np
import tensorflow as tf


def train_save_and_load(policy: str, device: str) -> None:
    tf.keras.utils.set_random_seed(0)
    tf.keras.mixed_precision.set_global_policy(policy)
    layers = tf.keras.layers
    model = tf.keras.Sequential(
        [
            tf.keras.Input((12, 12, 1)),
            layers.Conv2D(8, 3, activation="relu"),
            layers.BatchNormalization(momentum=0.5),
            layers.MaxPool2D(),
            layers.Flatten(),
            layers.Dropout(0.1),
            layers.Dense(4),
            layers.Softmax(dtype="float32"),
        ]
    )
    model.compile("adam", "sparse_categorical_crossentropy")
    tf.keras.mixed_precision.set_global_policy("float32")
    np.testing.assert_equal({weight.handle.device[-len(device) :] for weight in model.weights}, {device})

    # The label says which row is bright.
    labels = np.arange(512) % 4
    images = np.random.default_rng(0).standard_normal((512, 12, 12, 1), dtype=np.float32)
    images[np.arange(512), 3 * labels + 1] += 2
    model.fit(images, labels, epochs=12, verbose=0)
    predictions = model.predict(images, verbose=0)
    np.testing.assert_array_less(0.95, np.mean(predictions.argmax(1) == labels), "it did not learn")

    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model.keras")
        loaded = tf.keras.models.load_model(f"{folder}/model.keras")
        np.testing.assert_allclose(loaded.predict(images, verbose=0), predictions, atol=1e-3)
        with contextlib.redirect_stdout(io.StringIO()):
            model.export(f"{folder}/saved_model")
        exported = tf.saved_model.load(f"{folder}/saved_model")  # it owns the variables
        np.testing.assert_allclose(exported.serve(images), predictions, atol=1e-2)
