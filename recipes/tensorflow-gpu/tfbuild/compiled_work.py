"""Lists the entries of the cache of objects that this build is made of, and the packages that their keys hold.

Bazel's own cache may have answered an action, so what the compile script ran is no guide. An entry is this build's if
the files that it read are today's, and its object is among the outputs.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from tfkit.compiled import CompiledWork, manifest_in, toolchain_key
from tfkit.naming import name_build
from tfkit.origins import sha256

from .context import Context, installed_packages
from .cuda import NVCC_PACKAGES
from .toolchain import CLANG_PACKAGES

_CUDA_HEADERS = ["cccl", "cuda-*", "libcu*-dev", "nccl"]


def _objects_in(outputs: Path) -> Iterator[bytes]:
    for path in outputs.rglob("*.[ao]"):
        content = path.read_bytes()
        if not content.startswith(b"!<arch>\n"):
            yield content
            continue
        # Each member has a heading of 60 bytes with its size, and starts at an even place.
        start = 8
        while start < len(content):
            size = int(content[start + 48 : start + 58])
            yield content[start + 60 : start + 60 + size]
            start += 60 + size + size % 2


def entries_of(cache: Path, execution_root: Path, outputs: Path) -> dict[str, str]:
    # Files that do not compile together have an entry with no object.
    objects = {hashlib.sha256(each).digest() for each in (b"", *_objects_in(outputs))}

    @functools.cache
    def digest(name: str) -> str | None:
        return sha256(execution_root / name) if (execution_root / name).is_file() else None

    def is_used(entry: Path) -> bool:
        try:
            head, _, body = zlib.decompress(entry.read_bytes()).partition(b"\n")
        except (OSError, zlib.error):
            return False
        return hashlib.sha256(body).digest() in objects and all(
            digest(name) == expected for name, expected in json.loads(head)["files"].items()
        )

    return {str(entry.relative_to(cache)): sha256(entry) for entry in sorted(cache.glob("*/*.entry")) if is_used(entry)}


def _exact_packages(context: Context, environment: str) -> list[str]:
    # Our own plugin is named by the recipe, and what is built for one Python would not install beside another.
    rows = context.plan.libraries("shared", "private", "inlined", "provided").values()
    names = [row.name for row in rows if row.environment == environment and row.name != "python"]
    tools = [*CLANG_PACKAGES, *NVCC_PACKAGES] if environment == "build" else _CUDA_HEADERS
    return [
        f"{package['name']} {package['version']} {package['build']}"
        for package in installed_packages(context.environment(environment), [*tools, *names])
        if environment == "build" or not any(spec.startswith("python_abi") for spec in package["depends"])
    ]


def write_manifest(context: Context) -> None:
    """A build with the user's own changes or toolkit gets none, so none of its work can be published."""
    if context.plan.user.changes or context.plan.user.site_cuda:
        return
    path = manifest_in(context.home, name_build(context.plan, os.environ.get("c_stdlib_version", "")).string)  # noqa: SIM112
    packages = {environment: _exact_packages(context, environment) for environment in ("build", "host")}
    entries = entries_of(path.parent, context.execution_root, context.outputs)
    path.unlink(missing_ok=True)  # In a group's home it may be another member's.
    path.write_text(CompiledWork(toolchain_key(context.variant), context.release.revision, packages, entries).to_json())
