"""The command line."""

import importlib
import sys

import typer

from tfconda.errors import reported

COMMANDS = (
    "check",
    "build",
    "install",
    "setup",
    "sources",
    "matrix",
    "verify",
    "test",
    "publish",
    "wheel",
    "explain",
    "ci",
    "clean",
    "patch",
)
_HIDDEN = ("admit", "job")  # conda and Slurm call these


def _overview() -> None:
    """Build TensorFlow with CUDA from source into conda packages, without root."""


def main() -> None:
    app = typer.Typer(callback=_overview, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    # Importing only the command that runs keeps `check` and `explain` quick.
    for name in [name for name in sys.argv[1:2] if name in (*COMMANDS, *_HIDDEN)] or COMMANDS:
        command = getattr(importlib.import_module(f"tfconda.commands.{name}"), name)
        app.command(hidden=name in _HIDDEN)(command)
    with reported():
        app(prog_name="tfconda")
