"""The mirror's copy of conda-forge, which lets a variant build with no network."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from tfconda.conda_tools import local_channel, tools
from tfconda.display.log import Log
from tfconda.files import remove_tree, write_atomically
from tfconda.home import Home
from tfconda.locks import locked
from tfconda.plan.steps import Step
from tfkit import toolkit
from tfkit.errors import UserError
from tfkit.origins import sha256

_GATHER_SCRIPT = Path(__file__).with_name("gather_packages.py")


def gather(home: Home, step: Step, log: Log) -> None:
    """Copies the conda packages that a step, and the steps that it needs, will ask for."""
    python = tools.conda(home).with_name("python")
    scratch = home.work / "gather"
    with locked(home, "mirror"):
        shutil.rmtree(scratch, ignore_errors=True)
        write_atomically(scratch / "variant.yaml", json.dumps(step.variant.to_config()))
        recipes = [each.recipe for each in (*step.needs, step)]
        command: Sequence[str | Path] = [python, "-I", _GATHER_SCRIPT, _channel(home), "variant.yaml", *recipes]
        variables = tools.variables(home, python) | step.variables | {"TMPDIR": str(scratch), "CONDA_QUIET": "1"}
        if not log.run(command, scratch, variables):
            raise UserError(f"could not gather the conda packages for {step}. Run: tfconda explain {log.path}")
        for each in (*step.needs, step):
            write_atomically(_marker(home, each), f"{each}\n")
        shutil.rmtree(scratch)


def is_gathered(home: Home, step: Step) -> bool:
    return all(_marker(home, each).exists() for each in (*step.needs, step))


def variables(home: Home, step: Step) -> dict[str, str]:
    """Makes the name conda-forge mean the mirror's copy, if that has what the step needs."""
    return _alias(home) if is_gathered(home, step) else {}


def variables_for_install(home: Home) -> dict[str, str]:
    """Makes the name conda-forge mean the mirror's copy, which must be there and whole."""
    if not (_channel(home) / "noarch/repodata.json").exists():
        raise UserError(f"{home.mirror} has no conda packages. Run `tfconda sources` where there is a network.")
    if archive := next(local_channel.damaged(_channel(home)), None):
        raise UserError(f"{archive} is damaged. Copy the mirror again, or run `tfconda sources`.")
    return _alias(home)


def drop_damaged(home: Home, say: Callable[[str], None]) -> None:
    """conda checks no hash of a file in a local channel, so this does."""
    with locked(home, "mirror"):
        for archive in list(local_channel.damaged(_channel(home))):
            say(f"{archive} is damaged. Until `tfconda sources` replaces it, builds need the network.")
            remove_tree(_markers(home))
            # The package cache may hold a hard link to it.
            (home.conda_packages / archive.name).unlink(missing_ok=True)
            remove_tree(home.conda_packages / archive.name.removesuffix(".conda").removesuffix(".tar.bz2"))
            local_channel.remove(archive)


def _alias(home: Home) -> dict[str, str]:
    """The user's settings may place conda-forge by name. conda reads XDG_CONFIG_HOME's before those."""
    parent, settings = _channel(home).parent.as_uri(), home.tools / "offline-settings"
    text = f"custom_channels: {{conda-forge: {json.dumps(parent)}}}  #!final\ncustom_multichannels: {{}}  #!final\n"
    write_atomically(settings / "conda/condarc", text)
    return {"CONDA_CHANNEL_ALIAS": parent, "XDG_CONFIG_HOME": str(settings)}


def _markers(home: Home) -> Path:
    return _channel(home).with_name("gathered")


def _channel(home: Home) -> Path:
    return home.mirror / "conda" / "conda-forge"


def _marker(home: Home, step: Step) -> Path:
    # meta.yaml may read its requirements from the recipe's other YAML files.
    listings = [sha256(path) for path in step.files if path.suffix == ".yaml"]
    wants = f"{step.variant.to_config()} {bool(step.own_source)} {listings}"
    wants += " site" * bool(os.environ.get(toolkit.VARIABLE))
    return _markers(home) / f"{step.name}-{hashlib.sha256(wants.encode()).hexdigest()[:16]}"
