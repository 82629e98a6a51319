"""Installs a build into a conda environment."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from tfconda import conda_settings, tools
from tfconda.building import offline
from tfconda.channel.choosing import Build
from tfconda.channel.listing import Entry, without_credentials
from tfconda.compatibility.machine import Machine
from tfconda.errors import UserError
from tfconda.files import write_atomically
from tfconda.home import Home
from tfconda.variant import parse_cpu_level

_HISTORY = "conda-meta/history"


def target_prefix(home: Home, name: str | None, prefix: Path | None) -> Path:
    if name is not None and prefix:
        raise UserError("--name and --prefix both say where to install. Give one of them.")
    if name is not None and (not re.fullmatch(r"\w[\w.+-]*", name) or name in ("base", "root")):
        raise UserError(f"{name!r} cannot name an environment. Choose another name, or give a path with --prefix.")
    target = (
        prefix.expanduser().resolve() if prefix else home.environments / (name or conda_settings.DEFAULT_ENVIRONMENT)
    )
    # `conda create --yes` would delete what is there.
    if target.exists() and not _is_environment(target) and (target.is_file() or any(target.iterdir())):
        raise UserError(f"{target} exists and is no conda environment. Give a new or empty folder.")
    return target


def python_of(prefix: Path) -> str | None:
    versions = (re.match(r"python-(\d+\.\d+)\.", path.name) for path in prefix.glob("conda-meta/python-*.json"))
    return next((version[1] for version in versions if version), None)


def install_build(
    home: Home,
    build: Build,
    channel_url: str,
    listed: list[Entry],
    prefix: Path,
    machine: Machine,
    from_mirror: bool = False,
) -> None:
    conda = tools.conda(home)
    conda_settings.write_activation(home, conda)
    variables = tools.variables(home, conda)
    if from_mirror:
        # The mirror knows the CPU level that it was gathered for, which this machine may exceed.
        level = parse_cpu_level(str(build.cpu_level))
        variables |= offline.variables_for_install(home) | conda_settings.cpu_variables(level)
    if not machine.graphics.driver:
        # A cluster's login node has no driver, and TensorFlow runs on the CPU without one.
        variables = {"CONDA_OVERRIDE_CUDA": str(build.cuda)} | variables
    channels = ["--override-channels", f"--channel={channel_url}", "--channel=conda-forge"]

    def run(action: str, where: Path, *arguments: str) -> None:
        try:
            status = subprocess.call([conda, action, "--yes", f"--prefix={where}", *arguments], env=variables)
        finally:
            _drop_password_from_history(where, channel_url)
        if status:
            raise UserError(
                f"conda could not install {build.spec} in {prefix}; its reason is above. "
                "If other packages there conflict with it, install into a new environment with --name."
            )

    run("install" if _is_environment(prefix) else "create", prefix, *channels, build.spec)
    if rebuilt := _rebuilt_since_installed(prefix, listed):
        # --force-reinstall would link the old copies again. Downloading first lets a failure remove nothing.
        with tempfile.TemporaryDirectory() as scratch:
            run("create", Path(scratch, "unused"), *channels, "--download-only", "--no-deps", *rebuilt)
        run("remove", prefix, "--force-remove", *rebuilt)
        run("install", prefix, *channels, *rebuilt)


def _rebuilt_since_installed(prefix: Path, listed: list[Entry]) -> list[str]:
    """A package that is built again keeps its name, so conda takes the old one for it."""
    records = [json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")]
    installed = {record.get("fn"): record.get("sha256") for record in records}
    return [
        f"{entry.name}={entry.version}={entry.build}"
        for entry in listed
        if entry.file in installed and installed[entry.file] != entry.sha256
    ]


def _drop_password_from_history(prefix: Path, channel_url: str) -> None:
    """conda records its command line in the environment, which others may read."""
    plain = without_credentials(channel_url)
    if plain != channel_url and _is_environment(prefix):
        write_atomically(prefix / _HISTORY, (prefix / _HISTORY).read_text(encoding="utf-8").replace(channel_url, plain))


def _is_environment(prefix: Path) -> bool:
    return (prefix / _HISTORY).exists()
