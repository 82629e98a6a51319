"""Keeps conda's package cache small, and damaged packages out of a build. conda itself would link them."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from tfconda import space
from tfconda.conda_tools.conda_settings import PLAIN_BUILD_LOCK
from tfconda.files import remove_tree
from tfconda.home import Home
from tfconda.locks import locked
from tfkit.errors import UserError
from tfkit.origins import sha256

# conda writes it last.
_RECORD = "info/repodata_record.json"


def mend_package_cache(home: Home, say: Callable[[str], None]) -> None:
    """Removes each unpacked package that is half written or altered; conda unpacks it again when it is needed."""
    with unpacking(home):
        for folder in home.conda_packages.glob("*-*-*"):
            if folder.is_dir() and not _is_whole(folder):
                say(f"The cached copy of {folder.name} is damaged, and will be unpacked again.")
                remove_tree(folder)


def drop_unpacked_archives(home: Home) -> None:
    """conda keeps each download beside its unpacked copy, and reads only the copy."""
    with unpacking(home):
        for suffix in (".conda", ".tar.bz2"):
            for archive in home.conda_packages.glob(f"*{suffix}"):
                if (archive.with_name(archive.name.removesuffix(suffix)) / _RECORD).exists():
                    archive.unlink()


@contextmanager
def no_copies_of_channel_left(home: Home) -> Iterator[None]:
    """Afterwards drops what was unpacked from the channel meanwhile, unless an environment shares its files."""
    # An environment of before may have symbolic links into those.
    before = set(home.conda_packages.glob("*"))
    yield
    # A plain `conda build` that is running may be about to link one.
    with suppress(UserError), locked(home, PLAIN_BUILD_LOCK, wait=False), unpacking(home):
        for folder in {home.conda_packages / package.stem for package in home.channel.glob("*/*.conda")} - before:
            if folder.exists() and space.freed_by_removing([folder]) == space.used(folder):
                # Without that, conda takes no half-removed folder for a package.
                remove_tree(folder / "info")
                remove_tree(folder)


def unpacking(home: Home) -> AbstractContextManager[None]:
    """Held while conda may unpack outside a build, since a package looks damaged until that ends."""
    return locked(home, "unpacking")


def _is_whole(folder: Path) -> bool:
    try:
        # Only a file that is newer can have been edited.
        unpacked = (folder / _RECORD).stat().st_mtime_ns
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
