"""Runs another tfconda command as a program, so that its output can go to the log."""

import sys
from pathlib import Path

import tfconda

_START = "import sys; sys.path[0] = sys.argv.pop(1); from tfconda.cli import main; main()"


def command(*arguments: str | Path) -> list[str]:
    return [sys.executable, "-c", _START, str(Path(tfconda.__file__).parents[1]), *map(str, arguments)]
