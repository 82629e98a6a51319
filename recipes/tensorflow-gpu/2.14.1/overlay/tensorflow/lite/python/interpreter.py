# mypy: allow-untyped-decorators
"""Hands tf.lite's interpreter to upstream's LiteRT, which is imported on first use."""

from __future__ import annotations

import enum
from typing import Any

from tensorflow.lite.python.litert import packages
from tensorflow.python.util.tf_export import tf_export


@tf_export("lite.experimental.OpResolverType")
class OpResolverType(enum.Enum):
    """Chooses the kernels: the optimized ones, the reference ones, or the optimized ones without XNNPACK."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


@tf_export("lite.experimental.load_delegate")
def load_delegate(library: str, options: dict[str, Any] | None = None) -> Any:
    """Load a delegate from its shared library."""
    return packages.module("ai_edge_litert.interpreter").load_delegate(library, options)


@tf_export("lite.Interpreter")
class Interpreter:
    """Runs a .tflite model. It has the arguments and methods of ai_edge_litert.interpreter.Interpreter."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        litert = packages.module("ai_edge_litert.interpreter")

        def theirs(value: Any) -> Any:
            return litert.OpResolverType[value.name] if isinstance(value, OpResolverType) else value

        self._litert = litert.Interpreter(*map(theirs, args), **{name: theirs(each) for name, each in kwargs.items()})

    def __getattr__(self, name: str) -> Any:
        if name == "_litert":
            raise AttributeError(name)
        return getattr(self._litert, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self._litert)]
