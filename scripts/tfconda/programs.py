"""Runs a program for what it says."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Answer = subprocess.CompletedProcess[str]


def ask(command: Sequence[str | Path], env: Mapping[str, str] | None = None, text: str = "", **options: Any) -> Answer:
    """Run a program with `text` as its input, and return its status and output."""
    return subprocess.run(command, env=env, input=text, capture_output=True, text=True, errors="replace", **options)


def last_words(answer: Answer) -> str:
    said = (answer.stderr.strip() or answer.stdout.strip()).splitlines()
    return f"status {answer.returncode}" + (f": {said[-1]}" if said else "")
