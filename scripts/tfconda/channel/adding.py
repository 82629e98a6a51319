"""Adds packages to the home's own channel, which conda-index indexes from its files."""

import os
from collections.abc import Sequence
from pathlib import Path

from tfconda.channel import compiled, page, repodata
from tfconda.channel.labels import LABELS, PATCHED, SITE, label_folder, label_of
from tfconda.channel.listing import entries
from tfconda.channel.stores import Folder, make_folder
from tfconda.conda_tools import local_channel, tools
from tfconda.conda_tools.local_channel import SUBDIRS
from tfconda.files import package_name, remove_tree
from tfconda.home import Home
from tfconda.programs import ask, last_words
from tfconda.sharing import share
from tfkit.errors import UserError

# Other forms of the index. Clients prefer them to repodata.json, so a stale one would hide new packages.
_OTHER_INDEXES = ("repodata.json.zst", "repodata.json.bz2", "current_repodata.json", repodata.SHARDS)
# Where packages are checked. It stays until they are indexed, and so tells of a run that was killed.
_INCOMING = ".incoming"


def place_of(home: Home, package: Path) -> Path:
    """Return where the home's channel keeps a package file, which lies in a folder named for its platform."""
    return home.channel / label_folder(label_of(package.name)) / package.parent.name / package.name


def sub_channels(home: Home, *, patched: bool, site: bool) -> list[Path]:
    """Return the sub-channels that such a build needs ahead of the home's channel. They are created if need be."""
    folders = [home.channel / label_folder(label) for label, used in ((PATCHED, patched), (SITE, site)) if used]
    for folder in folders:
        local_channel.create_empty(folder)
    return folders


def admit_packages(home: Home, packages: Sequence[Path]) -> None:
    """Add verified packages, each in its sub-channel and in place of any namesake. A damaged one keeps all out."""
    channel, incoming = Folder(home.channel), home.channel / _INCOMING
    with channel.writing():
        remove_tree(incoming)
        make_folder(incoming)
        try:
            staged = _staged(home, packages, incoming)
        except BaseException:
            remove_tree(incoming)
            raise
        compiled.admit(
            home, [each.stem.rpartition("-")[2] for each in staged if package_name(each) == "tensorflow-gpu"]
        )
        for package in [*_misplaced(home), *staged]:
            make_folder(place_of(home, package).parent)
            package.replace(place_of(home, package))
        # All of them, since an earlier run may have been killed before this point. What others need goes first.
        for label in ("", *reversed(LABELS)):
            if (home.channel / label_folder(label)).exists():
                index(home, home.channel / label_folder(label))
        channel.delete(page.KEY)  # conda-index has just written its own
        page.write(channel, incoming)
        remove_tree(incoming)
        share(home)


def move_to_sub_channels(home: Home) -> None:
    """Move the patched and site builds that an older tfconda put in the home's channel itself."""
    if (_misplaced(home) or (home.channel / _INCOMING).exists()) and os.access(home.channel, os.W_OK):
        admit_packages(home, [])


def index(home: Home, channel: Path) -> None:
    """Index a channel's folder from its files."""
    for subdir in SUBDIRS:
        make_folder(channel / subdir)
        for name in _OTHER_INDEXES:
            (channel / subdir / name).unlink(missing_ok=True)
    python = tools.conda(home).with_name("python")
    options = ["--no-zst", "--no-bz2", "--no-current-repodata", "--channeldata", "--no-rss", "--threads=1"]
    result = ask([python, "-I", "-m", "conda_index", *options, channel.resolve()], tools.variables(home, python))
    if result.returncode:
        cause = last_words(result)
        raise UserError(f"conda-index could not index {channel}: {cause}. Put that right and run the command again.")


def _misplaced(home: Home) -> list[Path]:
    patterns = [f"{subdir}/*-*-*.{suffix}" for subdir in SUBDIRS for suffix in ("conda", "tar.bz2")]
    return [path for pattern in patterns for path in home.channel.glob(pattern) if label_of(path.name)]


def _staged(home: Home, packages: Sequence[Path], folder: Path) -> list[Path]:
    """Copy packages onto the channel's own disk, and let conda-index read each copy before the channel gets any."""
    copies = {folder / package.parent.name / package.name: package for package in packages}
    for copy, package in copies.items():
        with package.open("rb") as file:
            Folder(folder).put(str(copy.relative_to(folder)), file)
    if copies:
        index(home, folder)
        for copy in copies.keys() - {entry.path_in(folder) for entry in entries(folder)}:
            raise UserError(f"{copies[copy]} is damaged or is no conda package. Nothing was added. Build it again.")
    return list(copies)
