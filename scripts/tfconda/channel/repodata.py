"""Adds records to the index of a channel that others keep too, and changes none that is there."""

import bz2
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from tfconda.channel import permissions
from tfconda.channel.listing import SECTIONS
from tfconda.conda_tools import tools
from tfconda.home import Home
from tfkit.errors import UserError

SHARDS = "repodata_shards.msgpack.zst"
_INDEXES = ("repodata_from_packages.json", "current_repodata.json", "repodata.json")


def removed(subdir: Path) -> set[str]:
    """The files that the channel's keepers have yanked."""
    indexes = [_read(subdir / name) for name in _INDEXES if (subdir / name).exists()]
    return {file for index in indexes for file in index.get("removed") or ()}


def extend(home: Home, subdir: Path, staged: Path) -> None:
    """Adds the records of a staged, indexed folder to each form of the index that the channel has."""
    new = _read(staged / "repodata.json")
    if (subdir / "repodata.json").exists() and not any(new[section] for section in SECTIONS):
        return
    # Clients prefer shards, which would hide the new packages. Without them they read repodata.json.
    (subdir / SHARDS).unlink(missing_ok=True)
    for path in (subdir / name for name in _INDEXES):
        if not path.exists() and path.name != "repodata.json":
            continue
        index = _read(path) if path.exists() else new
        for section in SECTIONS:
            index[section] = (index.get(section) or {}) | new[section]
        content = json.dumps(index, separators=(",", ":")).encode()
        _write(path, content)
        if (packed := subdir / f"{path.name}.bz2").exists():
            _write(packed, bz2.compress(content))
        if (packed := subdir / f"{path.name}.zst").exists():
            zstd = [str(tools.conda(home).with_name("zstd")), f"--stream-size={len(content)}"]
            _write(packed, subprocess.check_output(zstd, input=content))


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Restore it, or index that channel again, and then publish.") from None


def _write(path: Path, content: bytes) -> None:
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    if path.exists():
        # For its access control list. Web servers tell a change by the time, so that must be new.
        shutil.copystat(path, draft)
        os.utime(draft)
    permissions.take_after(draft, path if path.exists() else path.parent)
    draft.replace(path)
