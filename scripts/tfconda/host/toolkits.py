"""Finds the CUDA and cuDNN that are already installed."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tfkit.system_files import text_of
from tfkit.toolkit import cuda_version

_SYSTEM_PREFIXES = ("usr", "usr/local/cuda*", "opt/cuda*")
_INCLUDES = ("include", "include/*-linux-gnu", "targets/*/include")


class Toolkit(NamedTuple):
    name: str
    version: str
    folder: Path


def installed_toolkits(root: Path = Path("/")) -> list[Toolkit]:
    folders = {folder.resolve() for prefix in _prefixes(root) for each in _INCLUDES for folder in prefix.glob(each)}
    found = []
    for folder in sorted(folders):
        if cuda := cuda_version(folder / "cuda.h"):
            found.append(Toolkit("CUDA", cuda, folder))
        # cuDNN 8 moved its version out of cudnn.h.
        headers = [*sorted(folder.glob("cudnn_version*.h")), *sorted(folder.glob("cudnn_v[0-9].h")), folder / "cudnn.h"]
        versions = (_macros(header, "CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL") for header in headers)
        found += [Toolkit("cuDNN", ".".join(map(str, cudnn)), folder) for cudnn in versions if cudnn]
    return list(dict.fromkeys(found))


def _prefixes(root: Path) -> Iterator[Path]:
    for pattern in _SYSTEM_PREFIXES:
        yield from root.glob(pattern)
    for name in ("CUDA_HOME", "CUDA_PATH", "CUDNN_HOME", "CUDNN_PATH", "CUDNN_ROOT", "CONDA_PREFIX"):
        if folder := os.environ.get(name):
            yield Path(folder)
    for folder in filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
        yield Path(folder).parent
    if nvcc := shutil.which("nvcc"):
        yield Path(nvcc).resolve().parents[1]
    for environment in filter(None, (os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX"), sys.prefix)):
        yield from Path(environment).glob("lib/python3*/site-packages/nvidia/*")


def _macros(header: Path, *names: str) -> list[int]:
    text = text_of(header)
    matches = [re.search(rf"#define\s+{name}\s+(\d+)", text) for name in names]
    return [int(match[1]) for match in matches if match] if all(matches) else []
