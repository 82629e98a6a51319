"""Stands in for the parts that this TensorFlow was built without: they import, and raise when used."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable
from typing import NoReturn

_INSTEAD = {
    "DTensor": "Use a tf.distribute strategy instead.",
    "MLIR": "Inspect the graph of get_concrete_function() instead.",
    "TensorFlow Lite": "Use tf.lite.Interpreter or TensorFlow 2's TFLiteConverter instead, which LiteRT serves.",
    "TensorRT": "Write a SavedModel instead, and take it to TensorRT through tf2onnx.",
    "TPU support": "Use tf.distribute.MirroredStrategy on GPUs instead.",
    "XLA": "Install a build with XLA instead.",
    "XLA outside tf.function": "Use tf.function(jit_compile=True) instead.",
}


def refuse(part: str) -> NoReturn:
    # AutoGraph would turn a class of our own into a StagingError.
    raise NotImplementedError(f"This needs {part}, which this TensorFlow was built without. {_INSTEAD[part]}")


@functools.cache
def note_jit_compile() -> None:
    logging.getLogger("tensorflow").warning("This TensorFlow has no XLA: jit_compile=True runs as a plain tf.function.")


def stand_in(part: str) -> Callable[[str], type]:
    """Return a module's __getattr__. It gives classes, since modules subclass them and read members on import."""

    @functools.cache
    def attribute(name: str) -> type:
        if name.startswith("_"):
            raise AttributeError(name)
        return Removed(name, (), {"__new__": lambda *_, **__: refuse(part)})

    class Removed(type):
        def __getattr__(cls, name: str) -> type:
            return attribute(name)

    return attribute
