"""Lets what plain `conda build` has made and tested into the channel, once it is verified."""

import fcntl
import json
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from conda import CondaError, plugins
from conda.plugins.types import CondaPostCommand, CondaPreCommand

from .handover import REMOTE_CACHE, remote_cache_variables

_SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_bytes())
_before: dict[Path, int] = {}


def _options() -> Namespace:
    from conda_build.cli.main_build import parse_args

    options: Namespace = parse_args(sys.argv[sys.argv.index("build") + 1 :])[1]
    return options


def _outputs() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in sorted(Path(_SETTINGS["output"]).glob("*/*.conda"))}


def _prepare(_command: str) -> None:
    # Held until conda ends, so that `tfconda clean` does not take the build's folder.
    fcntl.flock(os.open(_SETTINGS["lock"], os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)
    os.environ.update(remote_cache_variables(os.environ.pop(REMOTE_CACHE, "")))
    options = _options()
    builds_here = options.output_folder in (None, _SETTINGS["output"]) and not (options.output or options.test)
    if builds_here and not options.skip_existing:
        # conda-build would look here first for dependencies, and deletes a package before it makes that again.
        for path in _outputs():
            if Path(_SETTINGS["channel"], path.parent.name, path.name).exists():
                path.unlink()
    _before.update(_outputs())


def _admit(_command: str) -> None:
    options, outputs = _options(), _outputs()
    if options.test:
        named = {Path(each).resolve() for each in options.recipe}
        tested = [path for path in outputs if path.resolve() in named]
    else:
        tested = [path for path, changed in outputs.items() if _before.get(path) != changed]
    if tested and options.notest:
        print("Untested packages stay out of the channel. `conda build --test PACKAGE...` lets them in.")
    elif tested and subprocess.call([*_SETTINGS["admit"], *tested], env=os.environ | _SETTINGS["variables"]):
        raise CondaError("The packages stay out of the channel, for the reason above.")


@plugins.hookimpl
def conda_pre_commands() -> Iterator[CondaPreCommand]:
    yield CondaPreCommand("tfconda-prepare", _prepare, {"build"})


@plugins.hookimpl
def conda_post_commands() -> Iterator[CondaPostCommand]:
    yield CondaPostCommand("tfconda-admit", _admit, {"build"})
