"""Runs inside the recipe. Plain is the same compilers with no precompiled header, group or compile-time patch."""

from __future__ import annotations

import functools
import json
import os
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tfbuild import bazel, files, patches
from tfbuild.context import Context

from tfkit import allowance

SAMPLE_SIZE = 60
SEED = 0


class File(NamedTuple):
    name: str
    command: tuple[str, ...]  # of the action that compiles it
    group_size: int

    @property
    def kind(self) -> str:
        if "cuda" in self.command:
            return "nvcc"
        return "clang, kernels" if "/kernels/" in self.name else "clang, the rest"


def after(smoke: Callable[[Context], None], table: str) -> Callable[[Context], None]:
    def run(context: Context) -> None:
        smoke(context)
        bazel.build(context, "//tfconda:package")
        Path(table).write_text(compare(context))

    return run


def compare(context: Context) -> str:
    root = context.outputs.parents[2]
    by_kind = defaultdict(list)
    for file in _files(context, root):
        by_kind[file.kind].append(file)
    share = SAMPLE_SIZE / sum(map(len, by_kind.values()))
    samples = {kind: random.Random(SEED).sample(found, int(share * len(found)) + 1) for kind, found in by_kind.items()}
    chosen = [file for sample in samples.values() for file in sample]

    toolchain = context.repositories / "toolchain"
    commands = list(dict.fromkeys(file.command for file in chosen))
    # A whole build makes each precompiled header once for hundreds of files, so a first pass makes them here.
    _seconds(context, root, [command for command in commands if "cuda" not in command])
    ours = dict(zip(commands, _seconds(context, root, commands), strict=True))

    settings = json.loads((toolchain / "settings.json").read_text())
    files.write(toolchain / "settings.json", json.dumps(settings | {"precompiled_headers": []}))
    for patch in reversed(patches.of_tensorflow(context)):
        if patch.parent.name == "compile-time":
            subprocess.run(["patch", "-p1", "--silent", "--reverse", "-i", patch], cwd=context.tree, check=True)
    alone = [_with(file.command, "-c", file.name) for file in chosen]
    plain = dict(zip(chosen, _seconds(context, root, alone), strict=True))

    rows = {
        kind: [len(by_kind[kind]), len(sample), sum(map(plain.__getitem__, sample)),
               sum(ours[file.command] / file.group_size for file in sample)]
        for kind, sample in sorted(samples.items())
    }  # fmt: skip
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    return "| Kind | Files | Sampled | Plain | Ours | Faster |\n|---|---|---|---|---|---|\n" + "".join(
        f"| {kind} | {count} | {sampled} | {slow:.0f} s | {quick:.0f} s | {slow / quick:.2f} times |\n"
        for kind, (count, sampled, slow, quick) in rows.items()
    )


def _files(context: Context, root: Path) -> list[File]:
    query = ["aquery", "mnemonic(CppCompile, deps(//tfconda:package))", "--output=jsonproto", "--noinclude_artifacts"]
    answer = subprocess.check_output([*bazel.startup(context), *query], cwd=context.tree, env=bazel.variables(context))
    found = []
    for command in (tuple(action["arguments"]) for action in json.loads(answer)["actions"]):
        source = command[command.index("-c") + 1]
        is_group = source.startswith("bazel-out/") and source.endswith(".cu.cc")
        members = re.findall(r'#include "(.+)"', (root / source).read_text()) if is_group else [source]
        found += [File(member, command, len(members)) for member in members]
    return sorted(found)


def _seconds(context: Context, root: Path, commands: list[tuple[str, ...]]) -> list[float]:
    """The CPU time of each command, with an empty cache of objects."""
    scratch = context.work / "sample"
    files.remove_tree(scratch)
    scratch.mkdir()
    files.link(context.repositories / "toolchain/state/objects", scratch)
    files.link(context.repositories / "toolchain/state/actions.jsonl", scratch / "actions.jsonl")
    with ThreadPoolExecutor(allowance.jobs()) as pool:
        outputs = (scratch / f"{number}.o" for number in range(len(commands)))
        return list(pool.map(functools.partial(_compile, root), commands, outputs))


def _compile(root: Path, command: tuple[str, ...], output: Path) -> float:
    command = _with(_with(command, "-o", str(output)), "-MF", f"{output}.d")
    process = subprocess.Popen(command, cwd=root, env={"PATH": os.defpath, "PWD": "/proc/self/cwd"})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_utime + usage.ru_stime


def _with(command: tuple[str, ...], flag: str, value: str) -> tuple[str, ...]:
    at = command.index(flag) + 1
    return (*command[:at], value, *command[at + 1 :])
