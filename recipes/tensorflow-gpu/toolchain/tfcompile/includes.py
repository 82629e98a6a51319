"""A quick look at what a file includes, to choose its precompiled header.

It reads no conditions but the ones that are always false here. Should it name a header that
the target does not declare, Bazel stops with that header's name.
"""

from __future__ import annotations

import functools
import re
from pathlib import Path

_DIRECTIVE = re.compile(rb"^#\s*(include|define|if\w*|elif|else|endif)\b[ \t]*(.*)", re.MULTILINE)
_NEVER = re.compile(
    rb"(defined)?\(?\s*(TENSORFLOW_USE_ROCM|ENABLE_MKL|PLATFORM_GOOGLE|IS_MOBILE_PLATFORM"
    rb"|GOOGLE_TENSORRT|_WIN32|__APPLE__|__ANDROID__|TF_GPU_USE_PJRT|AMD_ZENDNN)\b[^|]*$"
)
_EIGEN_TENSOR = "third_party/eigen3/unsupported/Eigen/CXX11/Tensor"
# Macros that may stand above the includes without changing a precompiled header.
_HARMLESS = {"EIGEN_USE_THREADS", "EIGEN_USE_GPU", "_USE_MATH_DEFINES"}


@functools.cache
def _directives(path: str) -> list[tuple[bytes, bytes]]:
    """Empty for a header that is generated, and so not at this path."""
    return _DIRECTIVE.findall(Path(path).read_bytes()) if Path(path).exists() else []


class Includes:
    def __init__(self, *sources: str) -> None:
        self.headers: set[str] = set()
        self.eigen_uses_gpu = False
        # What the source defines above one of its includes.
        self.early_macros: set[str] = set()
        for source in sources:
            self._read(source, is_source=True)

    def _read(self, path: str, is_source: bool = False) -> None:
        skipped: list[bool] = []
        macros: set[str] = set()
        for name, rest in _directives(path):
            if name.startswith(b"if"):
                skipped.append(name != b"ifndef" and bool(_NEVER.match(rest)))
            elif name in (b"elif", b"else") and skipped:
                skipped[-1] = bool(_NEVER.match(rest))
            elif name == b"endif" and skipped:
                skipped.pop()
            elif any(skipped) or not rest:
                continue
            elif name == b"define":
                macro = rest.split()[0].decode()
                if is_source and macro not in _HARMLESS:
                    macros.add(macro.partition("(")[0])
                self.eigen_uses_gpu |= macro == "EIGEN_USE_GPU" and not self._has_eigen()
            elif name == b"include":
                self.early_macros |= macros
                self._follow(rest.split()[0][1:-1].decode())

    def _has_eigen(self) -> bool:
        return _EIGEN_TENSOR in self.headers

    def _follow(self, header: str) -> None:
        if header not in self.headers:
            self.headers.add(header)
            if header.startswith("tensorflow/"):
                self._read(header)
