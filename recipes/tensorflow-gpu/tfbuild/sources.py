"""Finds each source's archive, checks it and unpacks it."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tfkit.errors import UserError
from tfkit.origins import PACKED, chosen_origin

from .context import Context


def described(context: Context) -> dict[str, dict[str, str]]:
    """By name, each source's version and license, with the file and sha256 of the origin that this build takes."""
    return {
        name: {key: (source | _origin(context, name))[key] for key in ("version", "license", "file", "sha256")}
        for name, source in context.plan["sources"].items()
    }


def unpack(context: Context) -> None:
    for name, source in context.plan["sources"].items():
        origin = _origin(context, name)
        archive = _archive(context, name, origin)
        if hashlib.sha256(archive.read_bytes()).hexdigest() != origin["sha256"]:
            raise UserError(f"{archive} is damaged: its sha256 is not the listed one. Run `tfconda sources`.")
        for folder in source.get("folders", [f"wheels/{name}"]):
            _unpack(archive, context.work / folder)


def _origin(context: Context, name: str) -> dict[str, str]:
    source = context.plan["sources"][name]
    # What conda-build has downloaded comes first, since the mirror may be filled while this build runs.
    downloaded = [origin for origin in source["origins"] if (_downloads(context) / origin["file"]).is_file()]
    return dict(downloaded[0]) if downloaded else chosen_origin(source, context.home / "mirror")


def _downloads(context: Context) -> Path:
    return context.handover / "downloads"


def _archive(context: Context, name: str, origin: dict[str, str]) -> Path:
    mirrored, download = (folder / origin["file"] for folder in (context.home / "mirror", _downloads(context)))
    if mirrored.is_file():
        return mirrored
    if (packed := download.with_name(download.name + PACKED)).is_file():
        packed.rename(download)
    elif "pip" in origin:
        _download_wheel(origin["pip"], download.parent)
    if not download.is_file():
        by_hand = f"save {origin.get('url') or 'the wheel of ' + origin['pip']} as {mirrored}"
        raise UserError(f"The mirror has no {name}. Run `tfconda sources`, or {by_hand}.")
    return download


def _download_wheel(requirement: str, folder: Path) -> None:
    """By name, with the user's pip settings. The listed wheels are for the Python that runs this."""
    variables = {name: value for name, value in os.environ.items() if name != "PIP_NO_INDEX"}  # conda-build sets it
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--dest={folder}"]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, requirement], env=variables, check=False)


def _unpack(archive: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if archive.suffix == ".whl":
        shutil.unpack_archive(archive, destination, "zip")
        return
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        shutil.unpack_archive(archive, scratch)
        first, *others = Path(scratch).iterdir()
        # Most archives have one folder at the top.
        (Path(scratch) if others else first).rename(destination)
