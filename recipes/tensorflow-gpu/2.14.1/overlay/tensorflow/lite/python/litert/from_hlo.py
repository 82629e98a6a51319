"""Turns XLA's HLO into a StableHLO function with no tuples, calls or loops, which is what LiteRT converts best."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from tensorflow.lite.python.litert import gelus, hlo_ops
from tensorflow.lite.python.litert.stablehlo import Type, UnsupportedError, Value, Writer, array_of, integers
from tensorflow.python.util import nest

MOST_STEPS = 2000


@dataclass(frozen=True)
class _Rows:
    """A TensorList that an unrolled loop fills. Writing each row into the whole would take quadratic time."""

    base: Value
    written: dict[int, Value]


class _Translation:
    def __init__(self, module: Any) -> None:
        self.computations = {each.id: each for each in module.computations}
        self.writer = Writer()

    def call(self, number: int, arguments: list[Any]) -> Any:
        """Write a computation in place, and return its result. A tuple is a Python tuple."""
        computation = self.computations[number]
        values: dict[int, Any] = {}
        for op in computation.instructions:
            try:
                operands = [values[each] for each in op.operand_ids]
                if op.opcode == "parameter":
                    values[op.id] = arguments[op.parameter_number]
                elif op.opcode == "or" and computation.name.startswith("minmax_func"):
                    # LiteRT knows an argmax only without the bridge's test for a NaN.
                    values[op.id] = operands[0]
                else:
                    values[op.id] = self._op(op, operands)
            except UnsupportedError as error:
                if op.metadata.op_name and len(error.args) == 1:
                    error.args += (f"{op.metadata.op_type} '{op.metadata.op_name}'",)
                raise
        return values[computation.root_id]

    def tensor(self, value: Value | _Rows) -> Value:
        if isinstance(value, Value):
            return value
        rows = [self._row(value, index) for index in range(value.base.type.sizes[0])]
        return self.writer.op("concatenate", rows, value.base.type, dimension="0 : i64")

    def _op(self, op: Any, operands: list[Any]) -> Any:
        if op.opcode == "tuple":
            return tuple(operands)
        if op.opcode == "get-tuple-element":
            return operands[0][op.tuple_index]
        if op.opcode == "opt-barrier" and (factors := gelus.factors_of(op)):
            return nest.map_structure(lambda x: self._gelu(self.tensor(x), *factors), operands[0])
        if op.opcode in ("copy", "opt-barrier"):
            return operands[0]
        if op.opcode == "call":
            return self.call(op.called_computation_ids[0], operands)
        if op.opcode == "while":
            return self._unrolled(op, operands[0])
        if op.opcode == "conditional":
            return self._branch(op, *operands)
        if op.opcode == "set-dimension-size":
            if operands[1].known != op.shape.dimensions[op.dimensions[0]]:
                raise UnsupportedError("a tensor whose shape depends on values")
            return operands[0]
        if op.opcode == "get-dimension-size":
            sizes = (operands[0].base if isinstance(operands[0], _Rows) else operands[0]).type.sizes
            return self.writer.constant(sizes[op.dimensions[0]], Type.of(op.shape))
        if op.opcode == "constant":
            return self.writer.constant(array_of(op.literal), Type.of(op.shape))
        if op.opcode == "reshape" and isinstance(operands[0], _Rows) and operands[0].base.type == Type.of(op.shape):
            return operands[0]
        if op.opcode in ("dynamic-slice", "dynamic-update-slice") and (rows := self._by_rows(op, operands)):
            return rows
        return self._arithmetic(op, [self.tensor(each) for each in operands])

    def _arithmetic(self, op: Any, operands: list[Value]) -> Any:
        kinds = [Type.of(each) for each in op.shape.tuple_shapes or [op.shape]]
        known = [each.known for each in operands]
        if known and all(each is not None for each in known) and (result := hlo_ops.computed(op, known)) is not None:
            return self.writer.constant(result, kinds[0])
        name, attributes = hlo_ops.name_and_attributes(op)
        results = self.writer.ops(
            name, operands, kinds, [self._region(each) for each in op.called_computation_ids], **attributes
        )
        return tuple(results) if op.shape.tuple_shapes else results[0]

    def _gelu(self, x: Value, inner: float, outer: float) -> Value:
        def times(value: Value, factor: float) -> Value:
            if factor == 1:
                return value
            return self.writer.op(
                "multiply", [value, self.writer.constant(np.full(x.type.sizes, factor), x.type)], x.type
            )

        return times(self.writer.op("tfl.gelu", [times(x, inner)], x.type, approximate="false"), outer)

    def _region(self, number: int) -> str:
        outer, self.writer.lines = self.writer.lines, []
        arguments = self.parameters(number)
        self.writer.ops("return", nest.flatten(self.call(number, arguments)), [])
        lines, self.writer.lines = self.writer.lines, outer
        return "\n".join([f"{{^bb0({declared(arguments)}):", *lines, "}"])

    def parameters(self, number: int) -> list[Value]:
        return [self.writer.new(Type.of(each)) for each in self.computations[number].program_shape.parameters]

    def _unrolled(self, op: Any, state: Any) -> Any:
        body, condition = op.called_computation_ids
        for _ in range(MOST_STEPS + 1):
            goes_on = self.call(condition, [state]).known
            if goes_on is None:
                raise UnsupportedError("a loop whose number of steps depends on values")
            if not goes_on:
                return state
            state = self.call(body, [state])
        raise UnsupportedError(f"a loop of more than {MOST_STEPS} steps")

    def _branch(self, op: Any, choice: Value, *arguments: Any) -> Any:
        branches = list(zip(op.called_computation_ids, arguments, strict=True))
        if choice.type.element != "PRED":
            raise UnsupportedError("a choice among more than two branches")
        if choice.known is not None:
            number, argument = branches[0 if choice.known else 1]
            return self.call(number, [argument])

        def chosen(first: Any, second: Any) -> Value:
            first, second = self.tensor(first), self.tensor(second)
            return self.writer.op("select", [choice, first, second], first.type)

        # A branch has no side effects here, so both may run.
        return nest.map_structure(chosen, *(self.call(number, [argument]) for number, argument in branches))

    def _by_rows(self, op: Any, operands: list[Any]) -> Value | _Rows | None:
        """Read or write one whole row at a known place, or return None."""
        rows = operands[0] if isinstance(operands[0], _Rows) else _Rows(operands[0], {})
        sizes, is_write = rows.base.type.sizes, op.opcode == "dynamic-update-slice"
        update = self.tensor(operands[1]) if is_write else None
        part = update.type.sizes if update else tuple(op.dynamic_slice_sizes)
        if not sizes or part != (1, *sizes[1:]) or (start := operands[1 + is_write].known) is None:
            return None
        index = int(np.clip(start, 0, sizes[0] - 1))
        return _Rows(rows.base, rows.written | {index: update}) if update else self._row(rows, index)

    def _row(self, rows: _Rows, index: int) -> Value:
        if index in rows.written:
            return rows.written[index]
        kind, rest = rows.base.type, rows.base.type.sizes[1:]
        return self.writer.op(
            "slice",
            [rows.base],
            Type(kind.element, (1, *rest)),
            start_indices=integers([index] + [0] * len(rest)),
            limit_indices=integers([index + 1, *rest]),
            strides=integers([1] * len(kind.sizes)),
        )


def declared(values: list[Value]) -> str:
    return ", ".join(f"{each.name}: {each.type}" for each in values)


def function_text(name: str, module: Any) -> str:
    translation = _Translation(module)
    arguments = translation.parameters(module.entry_computation_id)
    results = [
        translation.tensor(each) for each in nest.flatten(translation.call(module.entry_computation_id, arguments))
    ]
    translation.writer.ops("func.return", results, [])
    heading = f"func.func @{name}({declared(arguments)}) -> ({', '.join(str(each.type) for each in results)}) {{"
    return "\n".join([heading, *translation.writer.lines, "}"])
