"""Edits the indexes of a channel that others may keep too, and changes no record that it was not asked to.

A withdrawn package keeps its file, for lock files, and its record, which gets a dependency that cannot be met. An
indexer that adds unlisted files therefore leaves it alone. The list of them is in patch_instructions.json, which
conda-index applies, and from which each later edit here marks them again.
"""

import bz2
import hashlib
import json
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tfconda.channel.listing import REVOKED
from tfconda.channel.stores import Store
from tfconda.conda_tools.local_channel import SECTIONS
from tfkit.errors import UserError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Json = dict[str, Any]
SHARDS = "repodata_shards.msgpack.zst"
_INDEX = "repodata.json"
_UNPATCHED = "repodata_from_packages.json"
_INSTRUCTIONS = "patch_instructions.json"
_PACKINGS: dict[str, Callable[[bytes], bytes]] = {"bz2": bz2.compress, "zst": zstd.compress}


def record_of(package: Path) -> Json:
    """Return a whole package's record for an index."""
    from conda_package_streaming.package_streaming import stream_conda_info

    digests = {"md5": hashlib.md5(usedforsecurity=False), "sha256": hashlib.sha256()}
    with package.open("rb") as file:
        while block := file.read(1 << 20):
            for digest in digests.values():
                digest.update(block)
        file.seek(0)
        for archive, member in stream_conda_info(package, file):
            if member.name == "info/index.json":
                stated: Json = json.load(archive.extractfile(member))
                sums = {name: digest.hexdigest() for name, digest in digests.items()}
                return stated | sums | {"size": package.stat().st_size}
    raise UserError(f"{package.name} is no conda package: it lacks info/index.json. Build it again.")


def read(store: Store, folder: str, name: str = _INDEX) -> Json:
    """Return one of a folder's JSON files, or {} if it has none."""
    key = f"{folder}/{name}".lstrip("/")
    return _parsed(store, key, store.read(key))


def removed(store: Store, folder: str) -> set[str]:
    """Return the files that the channel's keepers have taken out of a folder's index."""
    return {*(read(store, folder).get("removed") or ()), *(read(store, folder, _INSTRUCTIONS).get("remove") or ())}


def set_withdrawn(store: Store, folder: str, files: Collection[str], *, withdrawn: bool) -> None:
    def change(instructions: Json) -> None:
        others = set(instructions.get("revoke") or ()) - set(files)
        instructions.setdefault("patch_instructions_version", 1)
        instructions["revoke"] = sorted(others.union(files if withdrawn else ()))

    update_json(store, f"{folder}/{_INSTRUCTIONS}", change)
    edit(store, folder, restored=() if withdrawn else files)


def edit(store: Store, folder: str, new: Mapping[str, Json] | None = None, restored: Collection[str] = ()) -> None:
    """Add records to each form of a folder's index, by file name, and complete any edit that was killed."""

    def change(name: str, index: Json) -> None:
        before = json.dumps(index)
        if not index:
            index |= {"info": {"subdir": folder.rpartition("/")[2]}, "repodata_version": 1}
            index |= {section: {} for section in SECTIONS}
        for file, record in (new or {}).items():
            section = SECTIONS[file.endswith(".conda")]
            index[section] = {file: dict(record)} | (index.get(section) or {})
        if name != _UNPATCHED:
            _mark(index, set(read(store, folder, _INSTRUCTIONS).get("revoke") or ()), restored)
        # Clients prefer shards, which would hide the change. Without them they read repodata.json.
        if index != json.loads(before) and store.has(f"{folder}/{SHARDS}"):
            store.delete(f"{folder}/{SHARDS}")

    for name in (_UNPATCHED, "current_repodata.json", _INDEX):
        key = f"{folder}/{name}"
        if name == _INDEX or store.has(key):
            update_json(store, key, partial(change, name))
            for suffix, pack in _PACKINGS.items():
                store.update(f"{key}.{suffix}", partial(_repacked, store, key, pack))


def update_json(store: Store, key: str, change: Callable[[Json], None]) -> None:
    """Let `change` edit a JSON file in place. The file is written only if that changes what it says."""

    def changed(content: bytes | None) -> bytes | None:
        document = _parsed(store, key, content)
        change(document)
        if document == _parsed(store, key, content):
            return content
        return json.dumps(document, separators=(",", ":"), sort_keys=True).encode()

    store.update(key, changed)


def _mark(index: Json, withdrawn: Collection[str], restored: Collection[str]) -> None:
    for section in SECTIONS:
        for file, record in (index.get(section) or {}).items():
            if file in withdrawn or file in restored:
                record["depends"] = [spec for spec in record.get("depends") or () if spec != REVOKED]
                record.pop("revoked", None)
            if file in withdrawn:
                record |= {"depends": [*record["depends"], REVOKED], "revoked": True}


def _repacked(store: Store, key: str, pack: Callable[[bytes], bytes], present: bytes | None) -> bytes | None:
    return None if present is None else pack(store.read(key) or b"")


def _parsed(store: Store, key: str, content: bytes | None) -> Json:
    try:
        return {} if content is None else dict(json.loads(content))
    except (ValueError, TypeError):
        raise UserError(f"{store}/{key} is damaged. Restore it, and run the command again.") from None
