"""Finds the modules that `tf.keras` stands for, without importing Keras."""

from __future__ import annotations

import importlib.util
from pathlib import Path

_spec = importlib.util.find_spec("keras")
IS_KERAS_2 = bool(_spec and _spec.origin and Path(_spec.origin).with_name("api").joinpath("_v2").is_dir())


def api(version: int) -> str:
    """The module behind `tf.compat.vVERSION.keras`."""
    return f"keras.api._v{version}.keras" if IS_KERAS_2 else "keras._tf_keras.keras"


def needing_keras_2(module: str) -> str:
    """`module`, or one that explains its absence."""
    return module if IS_KERAS_2 else "tensorflow.tfconda.without_keras_2"
