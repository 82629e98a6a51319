"""Gives each HLO instruction its StableHLO attributes, and computes it where its operands are known integers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from tensorflow.lite.python.litert.stablehlo import UnsupportedError, integers, paddings

_PLAIN = """abs add and atan2 bitcast-convert ceil clamp convert cosine divide dynamic-update-slice exponential
exponential-minus-one floor is-finite log log-plus-one logistic maximum minimum multiply negate not or power remainder
reshape round-nearest-afz round-nearest-even rsqrt select shift-left shift-right-arithmetic shift-right-logical sign
sine sqrt subtract tan tanh xor""".split()  # noqa: SIM905
_COMPARISONS = {
    "EQ": "equal",
    "NE": "not_equal",
    "LT": "less",
    "LE": "less_equal",
    "GT": "greater",
    "GE": "greater_equal",
}
_IN_NUMPY = {"and": "bitwise_and", "or": "bitwise_or", "not": "invert", "select": "where"} | {
    name: name for name in ("add", "subtract", "multiply", "maximum", "minimum")
}


def _listed(fields: Any, name: str) -> str:
    return integers([getattr(each, name) for each in fields])


def _axes(batch: int, feature: int, spatial: Any, names: str) -> str:
    labels = {batch: names[0], feature: names[1]} | {axis: str(index) for index, axis in enumerate(spatial)}
    return f"[{', '.join(labels[axis] for axis in sorted(labels))}]"


def _convolution(op: Any) -> dict[str, str]:
    n, window = op.convolution_dimension_numbers, op.window.dimensions
    if any(each.window_reversal for each in window):
        raise UnsupportedError("a convolution with a reversed window")
    inputs = _axes(n.input_batch_dimension, n.input_feature_dimension, n.input_spatial_dimensions, "bf")
    kernel = _axes(
        n.kernel_input_feature_dimension, n.kernel_output_feature_dimension, n.kernel_spatial_dimensions, "io"
    )
    outputs = _axes(n.output_batch_dimension, n.output_feature_dimension, n.output_spatial_dimensions, "bf")
    return {
        "dimension_numbers": f"#stablehlo.conv<{inputs}x{kernel}->{outputs}>",
        "window_strides": _listed(window, "stride"),
        "padding": paddings(op.window),
        "lhs_dilation": _listed(window, "base_dilation"),
        "rhs_dilation": _listed(window, "window_dilation"),
        "feature_group_count": f"{op.feature_group_count or 1} : i64",
        "batch_group_count": f"{op.batch_group_count or 1} : i64",
    }


def _numbers(kind: str, message: Any) -> str:
    """Write a message of dimension numbers, whose fields StableHLO names alike."""
    fields = {
        field.name.replace("_batch_", "_batching_"): getattr(message, field.name) for field in message.DESCRIPTOR.fields
    }
    texts = (f"{name} = {value if isinstance(value, int) else list(value)}" for name, value in fields.items())
    return f"#stablehlo.{kind}<{', '.join(texts)}>"


_ATTRIBUTES: dict[str, Callable[[Any], dict[str, str]]] = {
    "batch-norm-inference": lambda op: {
        "epsilon": f"{op.epsilon:.9e} : f32",
        "feature_index": f"{op.feature_index} : i64",
    },
    "broadcast": lambda op: {"broadcast_dimensions": integers(op.dimensions)},
    "compare": lambda op: {"comparison_direction": f"#stablehlo<comparison_direction {op.comparison_direction}>"},
    "concatenate": lambda op: {"dimension": f"{op.dimensions[0]} : i64"},
    "convolution": _convolution,
    "dot": lambda op: {"dot_dimension_numbers": _numbers("dot", op.dot_dimension_numbers)},
    "dynamic-slice": lambda op: {"slice_sizes": integers(op.dynamic_slice_sizes)},
    "gather": lambda op: {
        "dimension_numbers": _numbers("gather", op.gather_dimension_numbers),
        "slice_sizes": integers(op.gather_slice_sizes),
    },
    "iota": lambda op: {"iota_dimension": f"{op.dimensions[0]} : i64"},
    "pad": lambda op: {
        name: _listed(op.padding_config.dimensions, name)
        for name in ("edge_padding_low", "edge_padding_high", "interior_padding")
    },
    "reduce": lambda op: {"dimensions": integers(op.dimensions)},
    "reduce-window": lambda op: {
        "window_dimensions": _listed(op.window.dimensions, "size"),
        "window_strides": _listed(op.window.dimensions, "stride"),
        "base_dilations": _listed(op.window.dimensions, "base_dilation"),
        "window_dilations": _listed(op.window.dimensions, "window_dilation"),
        "padding": paddings(op.window),
    },
    "reverse": lambda op: {"dimensions": integers(op.dimensions)},
    "scatter": lambda op: {"scatter_dimension_numbers": _numbers("scatter", op.scatter_dimension_numbers)},
    "slice": lambda op: {
        "start_indices": _listed(op.slice_dimensions, "start"),
        "limit_indices": _listed(op.slice_dimensions, "limit"),
        "strides": _listed(op.slice_dimensions, "stride"),
    },
    "sort": lambda op: {"dimension": f"{op.dimensions[0]} : i64", "is_stable": str(op.is_stable).lower()},
    "transpose": lambda op: {"permutation": integers(op.dimensions)},
}


def name_and_attributes(op: Any) -> tuple[str, dict[str, str]]:
    if op.opcode not in _PLAIN and op.opcode not in _ATTRIBUTES:
        raise UnsupportedError(f"XLA's {op.custom_call_target or op.opcode}")
    name = {"broadcast": "broadcast_in_dim", "dot": "dot_general"}.get(op.opcode, op.opcode.replace("-", "_"))
    return name, _ATTRIBUTES[op.opcode](op) if op.opcode in _ATTRIBUTES else {}


def computed(op: Any, operands: list[Any]) -> Any:
    """Return the result for these arrays of integers, or None if the op is not one that counts a loop's steps."""
    if op.opcode in _IN_NUMPY:
        return getattr(np, _IN_NUMPY[op.opcode])(*operands)
    if op.opcode == "compare":
        return getattr(np, _COMPARISONS[op.comparison_direction])(*operands)
    if op.opcode in ("convert", "reshape"):
        return operands[0]
    if op.opcode == "slice":
        return operands[0][tuple(slice(each.start, each.limit, each.stride) for each in op.slice_dimensions)]
    if op.opcode == "concatenate":
        return np.concatenate(operands, op.dimensions[0])
    if op.opcode == "broadcast" and not operands[0].ndim and np.prod(op.shape.dimensions) <= 8:
        return np.full(op.shape.dimensions, operands[0])
    return None
