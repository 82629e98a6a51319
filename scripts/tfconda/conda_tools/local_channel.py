"""Keeps channels whose indexes tfconda writes itself: the mirror's copies of conda-forge, and empty ones."""

import json
from collections.abc import Iterator
from pathlib import Path

from tfconda.files import write_atomically
from tfkit.origins import sha256

SUBDIRS = ("linux-64", "noarch")
SECTIONS = ("packages", "packages.conda")


def damaged(channel: Path) -> Iterator[Path]:
    """Yield the archives that are missing, or differ from what the index records."""
    for path in channel.glob("*/repodata.json"):
        index = json.loads(path.read_bytes())
        for section in SECTIONS:
            for name, record in index[section].items():
                archive = path.with_name(name)
                if not archive.exists() or sha256(archive) != record["sha256"]:
                    yield archive


def remove(archive: Path) -> None:
    archive.unlink(missing_ok=True)
    path = archive.with_name("repodata.json")
    index = json.loads(path.read_bytes())
    for section in SECTIONS:
        index[section].pop(archive.name, None)
    write_atomically(path, json.dumps(index))


def write_index(folder: Path, records: dict[str, object]) -> None:
    """List conda-forge's own records by file name, because they correct the dependencies that the files state."""
    new = {name: record for name, record in records.items() if name.endswith(".conda")}
    old = {name: record for name, record in records.items() if name not in new}
    index = {"info": {"subdir": folder.name}, "packages": old, "packages.conda": new}
    write_atomically(folder / "repodata.json", json.dumps(index))


def create_empty(channel: Path) -> None:
    for subdir in SUBDIRS:
        if not (channel / subdir / "repodata.json").exists():
            write_index(channel / subdir, {})
