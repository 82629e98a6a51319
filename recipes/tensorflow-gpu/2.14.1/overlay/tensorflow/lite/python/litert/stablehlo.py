"""Writes StableHLO's text, and knows the values of small constants, so that a loop can be unrolled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tensorflow.compiler.xla import xla_data_pb2

# By XLA's name: StableHLO's name, NumPy's, and the field of a literal.
_TYPES = {
    "PRED": ("i1", "bool", "preds"),
    "S8": ("i8", "int8", "s8s"),
    "S16": ("i16", "int16", "s16s"),
    "S32": ("i32", "int32", "s32s"),
    "S64": ("i64", "int64", "s64s"),
    "U8": ("ui8", "uint8", "u8s"),
    "U32": ("ui32", "uint32", "u32s"),
    "F16": ("f16", "float16", "f16s"),
    "F32": ("f32", "float32", "f32s"),
}


class UnsupportedError(Exception):
    """LiteRT has no way to compute something. The message says what, as a noun."""


@dataclass(frozen=True)
class Type:
    element: str
    sizes: tuple[int, ...] = ()

    @classmethod
    def of(cls, shape: Any) -> Type:
        element = xla_data_pb2.PrimitiveType.Name(shape.element_type)
        if element not in _TYPES:
            raise UnsupportedError(f"a tensor of type {element.lower()}")
        return cls(element, tuple(shape.dimensions))

    @property
    def dtype(self) -> Any:
        return np.dtype(_TYPES[self.element][1])

    def __str__(self) -> str:
        return f"tensor<{'x'.join([*map(str, self.sizes), _TYPES[self.element][0]])}>"


@dataclass(frozen=True)
class Value:
    name: str
    type: Type
    known: Any = None


def array_of(literal: Any) -> Any:
    kind = Type.of(literal.shape)
    stored = getattr(literal, _TYPES[kind.element][2])
    flat = np.frombuffer(stored, kind.dtype) if isinstance(stored, bytes) else np.array(stored, kind.dtype)
    order = list(literal.shape.layout.minor_to_major)[::-1] or list(range(len(kind.sizes)))
    return flat.reshape([kind.sizes[axis] for axis in order]).transpose(np.argsort(order))


def integers(numbers: Sequence[int]) -> str:
    return f"array<i64: {', '.join(map(str, numbers))}>" if len(numbers) else "array<i64>"


def paddings(window: Any) -> str:
    pairs = [[each.padding_low, each.padding_high] for each in window.dimensions]
    return f"dense<{pairs if pairs else ''}> : tensor<{len(pairs)}x2xi64>"


class Writer:
    """Collects the lines of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._count = 0

    def new(self, kind: Type, known: Any = None) -> Value:
        self._count += 1
        return Value(f"%v{self._count}", kind, known)

    def ops(
        self,
        name: str,
        operands: Sequence[Value],
        kinds: Sequence[Type],
        regions: Sequence[str] = (),
        **attributes: Any,
    ) -> list[Value]:
        results, dialect = [self.new(kind) for kind in kinds], "" if "." in name else "stablehlo."
        self.lines.append(
            (f"{', '.join(each.name for each in results)} = " if results else "")
            + f'"{dialect}{name}"({", ".join(each.name for each in operands)})'
            + (f" ({', '.join(regions)})" if regions else "")
            + f" {{{', '.join(f'{key} = {value}' for key, value in attributes.items())}}}"
            + f" : ({', '.join(str(each.type) for each in operands)}) -> ({', '.join(map(str, kinds))})"
        )
        return results

    def op(self, name: str, operands: Sequence[Value], kind: Type, **attributes: Any) -> Value:
        return self.ops(name, operands, [kind], **attributes)[0]

    def constant(self, array: Any, kind: Type) -> Value:
        array = np.asarray(array, kind.dtype).reshape(kind.sizes)
        if not array.size:
            text = ""
        elif kind.element == "PRED":
            text = str(array.tolist()).lower()
        else:
            text = f'"0x{array.tobytes().hex()}"'
        name = self.op("constant", [], kind, value=f"dense<{text}> : {kind}").name
        return Value(name, kind, array if array.dtype.kind != "f" else None)
