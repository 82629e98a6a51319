"""Carries GELU past XLA, which would turn its error function into ops that cannot be quantized."""

from __future__ import annotations

import math
from typing import Any

from tensorflow.python.eager import wrap_function
from tensorflow.python.framework import dtypes, tensor_util

# XLA keeps this op as one instruction, with the node's name. The name holds the factors of outer * gelu(inner * x).
_CARRIER, _MARK = "XlaOptimizationBarrier", ".gelu_"


def _scalar(tensor: Any) -> float | None:
    if tensor.op.type == "Sqrt":
        square = _scalar(tensor.op.inputs[0])
        return square**0.5 if square and square > 0 else None
    value = tensor_util.constant_value(tensor) if tensor.shape.rank == 0 else None
    return None if value is None else float(value)


def _scaled(tensor: Any) -> tuple[Any, float]:
    """Return the tensor as another times a number."""
    kind, inputs = tensor.op.type, list(tensor.op.inputs)
    for index in {"Neg": [0], "Mul": [0, 1], "RealDiv": [0]}.get(kind, []):
        if number := -1.0 if kind == "Neg" else _scalar(inputs[1 - index]):
            source, rest = _scaled(inputs[index])
            return source, rest / number if kind == "RealDiv" else rest * number
    return tensor, 1.0


def _normal_argument(tensor: Any) -> tuple[Any, float]:
    """Return x and s if the tensor is twice the normal distribution function of s * x, or else (None, 0)."""
    op = tensor.op
    if op.type == "Erfc":
        source, factor = _scaled(op.inputs[0])
        return source, -factor * math.sqrt(2)
    for one, erf in (op.inputs, op.inputs[::-1]) if op.type == "AddV2" else ():
        if erf.op.type == "Erf" and _scalar(one) == 1:
            source, factor = _scaled(erf.op.inputs[0])
            return source, factor * math.sqrt(2)
    return None, 0


def marked(function: Any) -> Any:
    """Return the frozen function with a carrier in place of each GELU in float32."""
    graph = function.graph.as_graph_def()
    for node in [node for node in graph.node if node.op == "Mul" and node.attr["T"].type == dtypes.float32]:
        factors = function.graph.get_operation_by_name(node.name).inputs
        for first, second in (factors, factors[::-1]):
            (x, outer), (argument, inner) = _scaled(first), _normal_argument(second)
            if x is argument:
                name = f"{node.name}{_MARK}{inner:.6g}_{2 * outer / inner:.6g}".replace("+", "")
                graph.node.add(name=name, op=_CARRIER, input=[x.name]).attr["T"].list.type.append(node.attr["T"].type)
                node.op, node.input[:] = "Identity", [name]
                break
    names = ([each.name for each in tensors] for tensors in (function.inputs, function.outputs))
    return wrap_function.function_from_graph_def(graph, *names)


def factors_of(instruction: Any) -> list[float]:
    """Return the inner and the outer factor if the instruction carries a GELU, or else []."""
    _, mark, numbers = instruction.metadata.op_name.rpartition(_MARK)
    return [float(each) for each in numbers.split("_")] if mark else []
