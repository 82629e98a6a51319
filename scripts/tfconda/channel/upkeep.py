"""Keeps a folder's or a bucket's indexes, sub-channels and web page in step with its packages."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tfconda.channel import builds, choosing, page, repodata
from tfconda.channel.labels import LABELS, label_folder, label_of
from tfconda.channel.listing import Entry, builds_named, entries_of
from tfconda.channel.stores import Store
from tfconda.conda_tools.local_channel import SUBDIRS
from tfkit.errors import UserError


def list_packages(store: Store, records: Mapping[Entry, repodata.Json]) -> None:
    """List stored packages, each after what it depends on, and complete any edit of an index that was killed."""
    for label in ("", *reversed(LABELS)):
        folders = [label_folder(label) + subdir for subdir in reversed(SUBDIRS)]
        if not label or any(entry.label == label for entry in records) or repodata.read(store, folders[0]):
            for folder in folders:
                new = {entry.file: record for entry, record in records.items() if entry.folder == folder}
                repodata.edit(store, folder, new)


def misplaced(store: Store) -> list[Entry]:
    """Return the patched and site builds that an older tfconda listed where solvers take them unasked."""
    listed = [entry for subdir in SUBDIRS for entry in entries_of(repodata.read(store, subdir), subdir)]
    return [entry for entry in listed if entry.by_name_only and not entry.withdrawn]


def tidy(store: Store, scratch: Path) -> None:
    """Move misplaced builds to their sub-channels, and write the web page. Their old files stay, for lock files."""
    if old := misplaced(store):
        moved = {entry: replace(entry, label=label_of(entry.file), base_url="") for entry in old}
        for entry, placed in moved.items():
            if store.has(store.key_of(entry)):
                with store.fetch(entry, scratch).open("rb") as file:
                    store.put(store.key_of(placed), file)
        list_packages(store, {placed: placed.record for placed in moved.values() if store.has(store.key_of(placed))})
        set_withdrawn(store, old, withdrawn=True)
    builds.store_changes(store, scratch)
    page.write(store, scratch)


def set_withdrawn(store: Store, entries: Sequence[Entry], *, withdrawn: bool) -> None:
    for folder in {entry.folder for entry in entries}:
        files = [entry.file for entry in entries if entry.folder == folder]
        repodata.set_withdrawn(store, folder, files, withdrawn=withdrawn)


def packages_named(listed: Sequence[Entry], name: str, *, withdrawing: bool) -> list[Entry]:
    """Return a build's packages, or the one package of another kind whose file has this name.

    A build's libtensorflow serves its other Pythons too, so it is withdrawn only by a name that states no Python.
    """
    if others := [entry for entry in listed if entry.file == name and entry.name not in choosing.FAMILY]:
        return others
    named = builds_named(listed, name)
    libraries = _libraries(named, listed)
    if withdrawing:
        staying = [
            each for each in listed if each.name == "tensorflow-gpu" and not each.withdrawn and each not in named
        ]
        kept = libraries if re.search(r"py\d+_", name) else _libraries(staying, listed)
        libraries = [library for library in libraries if library not in kept]
    return [*choosing.with_aliases(named, listed), *libraries]


def _libraries(users: Sequence[Entry], listed: Sequence[Entry]) -> list[Entry]:
    return list(dict.fromkeys(library for user in users for library in builds.libraries_of(user, listed)))


def change_withdrawal(store: Store, name: str, scratch: Path, *, withdrawn: bool) -> list[Entry]:
    """Withdraw or restore a build, and return its packages."""
    if not (listed := store.entries()):
        raise UserError(f"{store} is no conda channel, or lists nothing. Give the channel with --channel.")
    packages_named(listed, name, withdrawing=withdrawn)  # a wrong name changes nothing
    with store.writing():
        if misplaced(store):
            tidy(store, scratch)
        packages = packages_named(store.entries(), name, withdrawing=withdrawn)
        set_withdrawn(store, packages, withdrawn=withdrawn)
        tidy(store, scratch)
    return packages
