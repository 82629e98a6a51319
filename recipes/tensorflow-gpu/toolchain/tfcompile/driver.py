"""Runs one action, and records what it cost."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

import commands
import compiling
import ledger
import units
from commands import Compilation

_IN_GENERATOR = "TFCONDA_IN_GENERATOR"


def main(arguments: list[str]) -> int:
    try:
        if arguments[0] == "--generator":
            _generate(arguments[1:])
        elif arguments[0] == "--group":
            _compile_group(arguments[1], int(arguments[2]), Path(arguments[3]))
        elif "-c" in arguments:
            compiling.run(Compilation(arguments))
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


def _compile_group(archive: str, size: int, listing: Path) -> None:
    """`listing` has each file's arguments on a line, parted by tabs."""
    waiting = units.partition([Compilation(line.split("\t")) for line in listing.read_text().splitlines()], size)
    objects: list[str] = []
    while waiting:
        unit = waiting.pop(0)
        job = units.join(unit, f"{archive}.{len(objects)}")
        try:
            compiling.run(job)
            objects.append(job.output)
        except compiling.ClashError as clash:
            waiting[:0] = units.split(unit, str(clash))
    Path(archive).unlink(missing_ok=True)
    subprocess.run([*commands.ARCHIVER, archive, *objects], check=True)
    for path in objects:
        Path(path).unlink()
