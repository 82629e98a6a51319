"""Keeps each build's compiled work beside the channel, as a manifest and files that are named for their content."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tfconda.channel.stores import Folder, Source, Store, make_folder
from tfconda.home import Home
from tfkit.compiled import CompiledWork, manifest_in
from tfkit.origins import sha256

FOLDER = "compiled"


def manifest_key(build_string: str) -> str:
    return f"{FOLDER}/{build_string}.json"


def object_key(digest: str) -> str:
    return f"{FOLDER}/objects/{digest[:2]}/{digest}"


def read_manifest(channel: Source, build_string: str) -> CompiledWork | None:
    """Return None for a build that has none. Raise ValueError for one that cannot be read."""
    content = channel.read(manifest_key(build_string))
    return None if content is None else CompiledWork.from_json(content)


def read_object(channel: Source, digest: str) -> bytes | None:
    """Return None if the file is missing or has other bytes."""
    content = channel.read(object_key(digest))
    return content if content is not None and hashlib.sha256(content).hexdigest() == digest else None


def admit(home: Home, build_strings: Iterable[str]) -> None:
    """Give the home's channel the work of these builds. Hard links keep it from taking room twice."""
    channel = Folder(home.channel)
    for name in build_strings:
        if not (manifest := manifest_in(home.root, name)).exists():
            continue
        for path, digest in CompiledWork.from_json(manifest.read_bytes()).entries.items():
            entry, target = manifest.parent / path, home.channel / object_key(digest)
            if not target.exists() and entry.exists() and sha256(entry) == digest:
                make_folder(target.parent)
                with suppress(OSError):
                    os.link(entry, target)
                with entry.open("rb") as file:
                    channel.put(object_key(digest), file)
        with manifest.open("rb") as file:
            channel.put(manifest_key(name), file, replace=True)


def unpublished(sources: list[Path], destination: Store, build_strings: Iterable[str]) -> dict[str, Path]:
    """Return the files that the destination lacks, by key, with each manifest after its objects."""
    files: dict[str, Path] = {}
    for name in build_strings:
        for folder in () if destination.has(manifest_key(name)) else sources:
            with suppress(ValueError):
                if manifest_key(name) not in files and (work := read_manifest(Folder(folder), name)):
                    paths = {digest: folder / object_key(digest) for digest in work.entries.values()}
                    files |= {object_key(d): path for d, path in paths.items() if path.is_file() and sha256(path) == d}
                    files[manifest_key(name)] = folder / manifest_key(name)
    return files


def publish(files: dict[str, Path], destination: Store) -> None:
    with destination.writing():
        for key, path in files.items():
            if not destination.has(key):
                with path.open("rb") as file:
                    destination.put(key, file)
