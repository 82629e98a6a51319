"""The command line."""

import importlib
import sys
from contextlib import nullcontext
from io import TextIOWrapper
from typing import Annotated

import typer

from tfconda import __version__
from tfconda.errors import reported
from tfconda.home import Home
from tfconda.locks import running_in

COMMANDS = (
    "check",
    "build",
    "install",
    "setup",
    "sources",
    "matrix",
    "verify",
    "test",
    "builds",
    "publish",
    "withdraw",
    "restore",
    "wheel",
    "explain",
    "ci",
    "clean",
    "patch",
)
_HIDDEN = ("admit", "job", "prerequisites")  # conda and Slurm call these
# These leave the home's files alone, or lock it themselves.
_UNLOCKED = ("check", "explain", "matrix", "builds", "clean")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tfconda {__version__}")
        raise typer.Exit


def _overview(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print tfconda's version.")
    ] = False,
) -> None:
    """Build TensorFlow with CUDA from source into conda packages, without root."""


def main() -> None:
    # Logs, tools and file names bring characters that the locale may lack.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(callback=_overview, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    # Importing only the command that runs keeps `check` and `explain` quick.
    chosen = [name for name in sys.argv[1:2] if name in (*COMMANDS, *_HIDDEN)]
    for name in chosen or (() if sys.argv[1:2] == ["--version"] else COMMANDS):
        command = getattr(importlib.import_module(f"tfconda.commands.{name}"), name)
        app.command(hidden=name in _HIDDEN)(command)
    with reported(), running_in(Home.locate()) if chosen and chosen[0] not in _UNLOCKED else nullcontext():
        app(prog_name="tfconda")
