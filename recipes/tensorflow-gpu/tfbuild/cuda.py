"""Configures @local_config_cuda from the variant and the host environment."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from tfkit.cuda_parts import LAZY_LIBRARIES, PARTS
from tfkit.errors import UserError

from . import files
from .context import Context, identity

NVCC_PACKAGES = [
    "cuda-nvcc-tools",
    "cuda-nvvm-tools",
    "cuda-crt-*",
    "site-cuda-dev",
    "gcc_impl_linux-64",
    "gxx_impl_linux-64",
    "binutils_impl_linux-64",
]


def prepare(context: Context) -> None:
    folder = context.repositories / "local_config_cuda"
    headers = folder / "cuda/root/third_party/gpus"
    files.link(headers / "cuda/include", context.cuda / "include")
    files.link(headers / "cuda/extras/CUPTI/include", "../../include")
    files.write(headers / "cuda/cuda_config.h", _config_header(context))
    for header in (context.prefix / "include").glob("cudnn*.h"):
        files.link(headers / "cudnn" / header.name, header)
    files.write(folder / "cuda/nvcc.id", identity(context.build_prefix, NVCC_PACKAGES))
    files.write(folder / "cuda/variant.bzl", _variant_rules(context.capabilities))
    for name in LAZY_LIBRARIES:
        files.write(folder / f"lazy/{name}.S", _trampolines(context, name))


def soname(context: Context, name: str) -> str:
    dynamic = _output(context.tool("readelf"), "-d", _library(context, name))
    return str(re.findall(r"soname: \[(.*)\]", dynamic)[0])


def _library(context: Context, name: str) -> Path:
    # The driver's library comes with the driver; the toolkit has a stub that lists its symbols.
    folder = context.cuda / "lib/stubs" if name == "cuda" else context.prefix / "lib"
    if not (folder / f"lib{name}.so").exists():
        raise UserError(f"The host environment has no CUDA library lib{name}.so.")
    return folder / f"lib{name}.so"


def _output(*command: Path | str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _config_header(context: Context) -> str:
    """Return cuda_config.h. It names no capability, so that another GPU recompiles no host code."""
    names = [part.libraries[0] for part in PARTS if part.has_version_macro]
    versions = {name.upper(): soname(context, name).partition(".so.")[2] for name in names}
    versions["CUDA"] = versions["CUDART"]
    lines = [f'#define TF_{name}_VERSION "{version}"' for name, version in versions.items()]
    return "\n".join(["#pragma once", *lines, '#define TF_CUDA_TOOLKIT_PATH ""', ""])


def gencode_flags(capabilities: list[int]) -> list[str]:
    """Ask nvcc for SASS for each capability, and PTX for the highest."""
    highest = max(capabilities)
    flags = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in capabilities]
    return [*flags, f"-gencode=arch=compute_{highest},code=compute_{highest}"]


def _variant_rules(capabilities: list[int]) -> str:
    return f"CAPABILITIES = {capabilities}\nGENCODE_FLAGS = {gencode_flags(capabilities)}\n"


def _trampolines(context: Context, name: str) -> str:
    """Return assembly with one entry for each function that the library exports, whatever its version."""
    listing = _output(context.tool("nm"), "-D", "--defined-only", _library(context, name))
    functions = sorted(set(re.findall(r" [TW] ((?:cu|nccl)\w+)", listing)))
    lines = ['#include "trampoline.h"', f'library "{soname(context, name)}"']
    return "\n".join([*lines, *(f"trampoline {function}" for function in functions), ""])
