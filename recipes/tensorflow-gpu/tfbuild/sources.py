"""Checks the archives in the mirror and unpacks them.

meta.yaml cannot list them: their origins differ in hash, and a recipe that looks at any file to choose
makes conda-build unpack every source each time that it is rendered.
"""

from __future__ import annotations

import hashlib
import shutil
import tempfile
from pathlib import Path

from tfkit.errors import UserError

from .context import Context


def mirrored(context: Context) -> dict[str, dict[str, str]]:
    """By name, each source's version and license, with the file and sha256 of its first origin in the mirror."""
    mirror = context.home / "mirror"
    sources = {}
    for name, source in context.plan["sources"].items():
        origins = source["origins"]
        origin = next((origin for origin in origins if (mirror / origin["file"]).is_file()), None)
        if not origin:
            last = origins[-1]
            by_hand = f"save {last.get('url') or 'the wheel of ' + last['pip']} as {mirror / last['file']}"
            raise UserError(f"The mirror has no {name}. Run `tfconda sources`, or {by_hand}.")
        sources[name] = {key: (source | origin)[key] for key in ("version", "license", "file", "sha256")}
    return sources


def unpack(context: Context) -> None:
    for name, source in mirrored(context).items():
        archive = context.home / "mirror" / source["file"]
        if hashlib.sha256(archive.read_bytes()).hexdigest() != source["sha256"]:
            raise UserError(f"{archive} is damaged: its sha256 is not the listed one. Run `tfconda sources`.")
        for folder in context.plan["sources"][name].get("folders", [f"wheels/{name}"]):
            _unpack(archive, context.work / folder)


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
