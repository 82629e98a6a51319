"""Precompiled headers, made on first use for each set of flags and shared between actions."""

from __future__ import annotations

import fcntl
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import depfile
import object_cache
from commands import Compilation
from includes import Includes
from settings import PRECOMPILED_HEADERS, STATE


def use(command: list[str], job: Compilation) -> tuple[list[str], list[str]]:
    """The flags that give `job` a precompiled header, if one suits it, and the files that went into that."""
    found = Includes(*job.members or [job.source])
    if not (text := _prelude(found, job)):
        return [], []
    record = _obtain(text, command, job)
    if _affects(record, found.early_macros):
        return [], []
    # The contents have been compared; clang would compare dates.
    return ["-include-pch", record["binary"], "-Xclang", "-fno-validate-pch"], list(record["files"])


def _prelude(found: Includes, job: Compilation) -> str:
    """The text to precompile: the popular headers that this file includes anyway."""
    for headers in PRECOMPILED_HEADERS:
        if found.headers.issuperset(headers):
            uses_gpu = found.eigen_uses_gpu and "-DGOOGLE_CUDA=1" in job.flags
            macros = "#define EIGEN_USE_GPU\n" if uses_gpu else ""
            return macros + "".join(f'#include "{header}"\n' for header in headers)
    return ""


def _obtain(text: str, command: list[str], job: Compilation) -> dict[str, Any]:
    defines = [flag for flag in job.flags if flag.startswith("-D")]
    # Another target's search path may lack or add folders, yet finds the same files.
    key = object_cache.key(text, [flag for flag in command if flag not in defines])
    folder = STATE / "precompiled" / key
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        records = (json.loads(path.read_text()) for path in folder.glob("*.json"))
        record = next((record for record in records if _fits(record, defines)), None)
        binary = folder / f"{object_cache.key(defines)}.pch"
        return record or _precompile(text, [*command, *job.search_flags()], defines, binary)


def _fits(record: dict[str, Any], defines: list[str]) -> bool:
    """Macros that the headers never mention may differ."""
    different = set(defines) ^ set(record["defines"])
    names = {flag[2:].partition("=")[0] for flag in different}
    return not _affects(record, names) and object_cache.unchanged(record["files"])


def _affects(record: dict[str, Any], macros: set[str]) -> bool:
    # Only capitals are recorded, and not from the system's headers, whose names have an underscore first.
    return any(name.startswith("_") or not name.isupper() or name in record["macros"] for name in macros)


def _precompile(text: str, command: list[str], defines: list[str], binary: Path) -> dict[str, Any]:
    header, listing, record_file = (binary.with_suffix(end) for end in (".h", ".d", ".json"))
    record_file.unlink(missing_ok=True)
    header.write_text(text)
    command += ["-x", "c++-header", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]
    subprocess.run([*command, "-MD", "-MF", listing, "-c", header, "-o", binary], check=True)
    files = depfile.read(listing)
    contents = b"".join(Path(file).read_bytes() for file in files)
    record = {
        "binary": str(binary),
        "defines": defines,
        "files": {file: object_cache.digest(file) for file in files},
        "macros": b" ".join(set(re.findall(rb"[A-Z][A-Z0-9_]+", contents))).decode().split(),
    }
    partial = binary.with_suffix(".partial")
    partial.write_text(json.dumps(record))
    partial.replace(record_file)
    return record
