"""Makes a model that takes any batch size out of conversions for fixed ones, since XLA has only fixed shapes.

What differs between two conversions is the batch. The result is run against a third before it is trusted.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from tensorflow.lite.python.litert import packages

_FIRST, _SECOND = 3, 7
# What stands for the batch in each op's operand of sizes. A tensor with one row is broadcast by the op that reads it.
_ANY_SIZE = {("RESHAPE", 1): -1, ("SLICE", 2): -1, ("BROADCAST_TO", 1): 1, ("STRIDED_SLICE", 2): 2**31 - 1}


def _constant(model: Any, tensor: Any) -> Any:
    data = model.buffers[tensor.buffer].data
    return None if data is None or not len(data) else np.frombuffer(bytes(data), "uint8")


def _general(ours: Any, theirs: Any, sizes: Any, other_sizes: Any, uses: set[tuple[str, int]]) -> Any:
    """Return the bytes of a constant that serves every batch size, or None."""
    if not np.array_equal(sizes, other_sizes):
        rows = ours.reshape(*sizes, -1)
        first = rows[tuple(slice(None if a == b else 1) for a, b in zip(sizes, other_sizes, strict=True))]
        return first.ravel() if (rows == first).all() else None
    numbers = {_ANY_SIZE.get(use) for use in uses}
    if len(numbers) != 1 or None in numbers:
        return None
    dtype = f"<i{ours.size // sizes[0]}"
    return np.where(ours.view(dtype) == theirs.view(dtype), ours.view(dtype), numbers.pop()).astype(dtype).view("uint8")


def _outline(model: Any, graph: Any) -> list[Any]:
    return [(packages.op_name(model, op), list(op.inputs), list(op.outputs)) for op in graph.operators]


def _generalize(model: Any, other: Any) -> bool:
    """Edit the first model, and return whether the two differed in ways that it can cover."""
    for graph, other_graph in zip(model.subgraphs, other.subgraphs, strict=True):
        outline = _outline(model, graph)
        if outline != _outline(other, other_graph) or len(graph.tensors) != len(other_graph.tensors):
            return False
        for index, (tensor, twin) in enumerate(zip(graph.tensors, other_graph.tensors, strict=True)):
            sizes, other_sizes = (
                np.array([] if each.shape is None else each.shape, "int32") for each in (tensor, twin)
            )
            ours, theirs = _constant(model, tensor), _constant(other, twin)
            if len(sizes) != len(other_sizes) or (ours is None) != (theirs is None):
                return False
            tensor.shape = np.where(sizes == other_sizes, sizes, np.maximum(sizes // _FIRST, 1))
            if ours is None:
                tensor.shapeSignature = np.where(sizes == other_sizes, sizes, -1)
            elif not np.array_equal(ours, theirs):
                uses = {(name, at) for name, inputs, _ in outline for at, each in enumerate(inputs) if each == index}
                model.buffers.append(packages.schema().BufferT())
                model.buffers[-1].data = _general(ours, theirs, sizes, other_sizes, uses)
                tensor.buffer, tensor.shape = len(model.buffers) - 1, np.where(sizes == other_sizes, sizes, 1)
                if model.buffers[-1].data is None:
                    return False
    return True


def _agree(general: bytes, fixed: bytes) -> bool:
    interpreters = [
        packages.module("ai_edge_litert.interpreter").Interpreter(model_content=each) for each in (general, fixed)
    ]
    random = np.random.default_rng(0)
    for key in interpreters[1].get_signature_list():
        ours, theirs = (each.get_signature_runner(key) for each in interpreters)
        inputs = {
            name: np.asarray(2 * random.random(each["shape"]), each["dtype"])
            for name, each in theirs.get_input_details().items()
        }
        results = ours(**inputs)
        for name, expected in theirs(**inputs).items():
            bound = 1e-4 * np.abs(np.nan_to_num(expected.astype(float))).max(initial=0)
            if results[name].shape != expected.shape or not np.allclose(
                results[name], expected, 0, bound, equal_nan=True
            ):
                return False
    return True


def convert(for_batch: Callable[[int], bytes]) -> tuple[bytes, bool]:
    """Return the model, and whether it takes any batch size. If not, it takes batches of 1."""
    model, second, single = packages.parsed(for_batch(_FIRST)), for_batch(_SECOND), for_batch(1)
    if _generalize(model, packages.parsed(second)):
        general = packages.serialized(model)
        try:
            if _agree(general, second) and _agree(general, single):
                return general, True
        except (RuntimeError, ValueError):
            pass  # The interpreter refuses the shapes of an op that does not broadcast.
    return single, False
