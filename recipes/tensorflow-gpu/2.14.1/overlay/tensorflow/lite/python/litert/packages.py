"""Finds upstream's LiteRT packages, which hold all of TensorFlow Lite's native code, and are optional."""

from __future__ import annotations

import importlib
from typing import Any

_FOR_RUNNING = "ai-edge-litert"
_FOR_CONVERTING = '"litert-converter==0.5.*" "ai-edge-quantizer==0.10.*"'


def module(name: str) -> Any:
    """Import a module of theirs, or say how to install it."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        wanted = _FOR_RUNNING if name == "ai_edge_litert.interpreter" else _FOR_CONVERTING
        raise ImportError(f"TensorFlow Lite needs upstream's LiteRT ({error}). Run: pip install {wanted}") from None


def schema() -> Any:
    return module("ai_edge_litert.schema_py_generated")


def parsed(model: bytes) -> Any:
    """Return the model as objects that can be edited."""
    return module("ai_edge_litert.tools.flatbuffer_utils").convert_bytearray_to_object(bytearray(model))


def serialized(model: Any) -> bytes:
    return bytes(module("ai_edge_litert.tools.flatbuffer_utils").convert_object_to_bytearray(model))


def op_name(model: Any, op: Any) -> str:
    return str(module("ai_edge_litert.tools.flatbuffer_utils").opcode_to_name(model, op.opcodeIndex))
