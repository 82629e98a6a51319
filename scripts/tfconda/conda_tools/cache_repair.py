"""Keeps damaged packages in conda's cache out of a build. conda itself links them, at most with a warning."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from tfconda.files import remove_tree
from tfconda.home import Home
from tfconda.locks import locked
from tfkit.origins import sha256


def mend_package_cache(home: Home, say: Callable[[str], None]) -> None:
    """Removes each unpacked package that is half written or altered; conda unpacks it again when it is needed."""
    with unpacking(home):
        for folder in home.conda_packages.glob("*-*-*"):
            if folder.is_dir() and not _is_whole(folder):
                say(f"The cached copy of {folder.name} is damaged, and will be unpacked again.")
                remove_tree(folder)


def unpacking(home: Home) -> AbstractContextManager[None]:
    """Held while conda may unpack outside a build, since a package looks damaged until that ends."""
    return locked(home, "unpacking")


def _is_whole(folder: Path) -> bool:
    try:
        # conda writes its record last, so only a file that is newer can have been edited.
        unpacked = (folder / "info/repodata_record.json").stat().st_mtime_ns
        for entry in json.loads((folder / "info/paths.json").read_bytes())["paths"]:
            if entry["path_type"] != "hardlink":
                continue
            path = folder / entry["_path"]
            file = path.stat()
            if file.st_size != entry["size_in_bytes"] or (
                file.st_mtime_ns > unpacked and sha256(path) != entry["sha256"]
            ):
                return False
    except (FileNotFoundError, KeyError, ValueError):
        return False
    return True
