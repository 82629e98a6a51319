"""Remembers which trace served a call of a tf.function, so that the next such call need not bind and dispatch again."""

from __future__ import annotations

from typing import Any

from tensorflow.python.eager import context, record
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.saved_model import save_context

_MOST_SIGNATURES = 256
_LITERALS = (type(None), bool, int, str)
# The trace type of these holds more than a type and a shape.
_HANDLES = (dtypes.resource.as_datatype_enum, dtypes.variant.as_datatype_enum)


class _UnusualArgumentError(Exception):
    """Only the general path knows this argument's trace type."""


def _signature(value: Any, tensors: list[Any]) -> tuple[Any, ...]:
    """Return all that dispatch sees of the value, and append its tensors to the list."""
    kind = type(value)
    if kind is ops.EagerTensor and (dtype := value._datatype_enum()) not in _HANDLES:
        tensors.append(value)
        return dtype, value._shape_tuple()
    if kind is tuple or kind is list:
        return kind, *[_signature(each, tensors) for each in value]
    if kind is dict and all(type(name) is str for name in value):
        return kind, *[(name, _signature(each, tensors)) for name, each in value.items()]
    if kind in _LITERALS:
        return kind, value
    raise _UnusualArgumentError


class Call:
    """Holds one call's tensors and signature. The signature is None if anything else could decide on the trace."""

    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.tensors: list[Any] = []
        self.signature: tuple[Any, ...] | None = None
        if (
            context.executing_eagerly()
            and not record.could_possibly_record()
            and not ops.get_default_graph()._distribution_strategy_stack
            and not save_context.in_save_context()
        ):
            try:  # noqa: SIM105  # contextlib.suppress would double the cost
                self.signature = _signature((args, kwargs), self.tensors)
            except _UnusualArgumentError:
                pass


class KnownCalls:
    """Maps a signature to its trace, and to the order in which that takes the call's tensors."""

    def __init__(self) -> None:
        self._traces: dict[object, tuple[int, Any, list[int]]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return KnownCalls, ()

    def find(self, call: Call, tracing_count: int) -> tuple[Any, list[Any]] | None:
        """Return the trace and its inputs, unless a later trace might fit the call better."""
        count, trace, order = self._traces.get(call.signature, (None, None, []))
        return (trace, [call.tensors[index] for index in order]) if count == tracing_count else None

    def add(self, call: Call, options: Any, trace: Any, inputs: list[Any]) -> None:
        """Remember the trace, if it took the call's own tensors as they were."""
        positions = {id(tensor): index for index, tensor in enumerate(call.tensors)}
        if (
            call.signature is not None
            and len(positions) == len(call.tensors)
            and all(id(tensor) in positions for tensor in inputs)
            # A capture by reference, or a default that can be changed, may have another type in the next call.
            and not options.function_captures.by_ref_external
            and all(type(default) in (*_LITERALS, float) for default in options.default_values.values())
        ):
            if len(self._traces) >= _MOST_SIGNATURES:
                self._traces.clear()
            order = [positions[id(tensor)] for tensor in inputs]
            self._traces[call.signature] = len(options.function_cache), trace, order
