"""Runs one action, and records what it cost."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

import commands
import depfile
import ledger
import object_cache
import precompiled
from commands import Compilation
from settings import ROOT

_NVCC_ID = "external/local_config_cuda/cuda/nvcc.id"
_IN_GENERATOR = "TFCONDA_IN_GENERATOR"
# A compiler fills gigabytes with small objects: glibc grows its heap in large steps, and in huge pages where it can.
_MALLOC = {"hugetlb": 1, "top_pad": 64 << 20, "mmap_threshold": 32 << 20, "tcache_count": 1000}


def main(arguments: list[str]) -> int:
    try:
        if arguments[0] == "--generator":
            _generate(arguments[1:])
        elif "-c" in arguments:
            _compile(Compilation(arguments))
        else:
            subprocess.run(commands.link(arguments), check=True)
            words = Path(arguments[0].removeprefix("@")).read_text().split("\n")
            ledger.record("link", words[words.index("-o") + 1])
    except subprocess.CalledProcessError as failure:
        if failure.returncode < 0:
            print(f"{Path(failure.cmd[0]).name}: terminated by signal {-failure.returncode}")
        return 1
    return 0


def _generate(command: list[str]) -> None:
    subprocess.run(command, check=True, env=os.environ | {_IN_GENERATOR: "1"})
    # One that another runs is part of that one's cost.
    if _IN_GENERATOR not in os.environ:
        ledger.record("generator", re.findall(r"[\w./-]*/[\w.-]+", " ".join(command))[-1])


def _compile(job: Compilation) -> None:
    kind = "nvcc" if job.is_cuda else "clang"
    command = commands.nvcc(job) if job.is_cuda else commands.clang(job)
    identities = [f"{ROOT}/clang.id", *([_NVCC_ID] if job.is_cuda else [])]
    key = object_cache.key(command, [*map(object_cache.digest, [*identities, job.source])], job.source)
    if hit := object_cache.fetch(key, job.output):
        files = list(hit["files"])
        ledger.record(kind, job.source, first_cost=hit["cost"])
    else:
        files = _run_compiler(command, job)
        object_cache.store(key, job.output, files, ledger.cost())
        ledger.record(kind, job.source)
    if job.depfile:
        depfile.write(job.depfile, job.output, files)


def _run_compiler(command: list[str], job: Compilation) -> list[str]:
    """Returns the files that the compiler read."""
    os.environ["GLIBC_TUNABLES"] = ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items())
    files: list[str] = []
    flags = commands.nvcc_search_flags(job) if job.is_cuda else job.search_flags()
    if job.is_cxx and not job.is_cuda:
        use_flags, files = precompiled.use(command, job)
        flags += use_flags
    listing = Path(job.output + ".read")
    flags += ["-MD", "-MF", str(listing), "-c", job.source, "-o", job.output]
    subprocess.run(command + flags, check=True)
    files += depfile.read(listing)
    listing.unlink()
    return list(dict.fromkeys(files))
