"""Copies packages from channel folders to a channel for other people: first every file, and then the indexes."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from tfconda.build_strings import names_its_inputs
from tfconda.channel import choosing, repodata, upkeep
from tfconda.channel.hosted import Hosted
from tfconda.channel.labels import label_of
from tfconda.channel.listing import Entry, entries_of
from tfconda.channel.stores import Served, Store
from tfconda.conda_tools.local_channel import SUBDIRS
from tfconda.verification.contents import contents
from tfkit.errors import UserError

# The files that a run has begun and not yet listed. Any other unlisted file was taken out of the index on purpose.
_PENDING = ".pending.json"


@dataclass
class Plan:
    """What a run will do. Each entry names its place in the destination."""

    new: dict[Entry, Path] = field(default_factory=dict)
    repairs: dict[Entry, Path] = field(default_factory=dict)  # listed there with our bytes, but damaged or missing
    present: list[Entry] = field(default_factory=list)
    kept_out: list[Entry] = field(default_factory=list)  # withdrawn there, or taken out of the index
    not_named: list[Entry] = field(default_factory=list)
    withholds_cudnn: bool = False


def plan(
    sources: Sequence[Served], destination: Store | Hosted, names: Sequence[str], scratch: Path, *, with_cudnn: bool
) -> Plan:
    """Check everything, and change nothing."""
    if isinstance(destination, Store):
        _refuse_if_no_channel(destination)
    if destination.url in (source.url for source in sources):
        raise UserError(f"{destination} is the channel to be copied. Give another folder.")
    offered = [(entry, source) for source in sources for entry in source.entries()]
    listed = [entry for entry, _ in offered]
    wanted = choosing.choose(listed, names)
    chosen = [entry for entry in wanted if with_cudnn or entry.name != "cudnn"]
    apart = [entry for entry in listed if entry.name == "tensorflow-gpu" and entry.by_name_only and not entry.withdrawn]
    if not chosen or (apart and not any(entry.name == "tensorflow-gpu" for entry in chosen)):
        fix = f"Name one, as in --build {apart[0].build}" if apart else "Run `tfconda build` first."
        raise UserError(f"there is no build to publish{', but for those that must be named' if apart else ''}. {fix}")
    if isinstance(destination, Hosted):
        destination.refuse_what_it_cannot_hold(chosen)

    result = Plan(not_named=[] if names else apart, withholds_cudnn=len(chosen) < len(wanted))
    there = {(entry.subdir, entry.file): entry for entry in destination.entries()}
    first: dict[tuple[str, str], Entry] = {}
    for entry, source in sorted(offered, key=lambda offer: _rank(offer[0])):
        if entry in chosen:
            if (earlier := first.setdefault((entry.subdir, entry.file), entry)) is entry:
                _plan_one(result, entry, source, destination, there.get((entry.subdir, entry.file)), scratch)
            else:
                _refuse_other_bytes(entry, earlier, "another --from channel")
    afterwards = [*there.values(), *result.new]
    named = [entry for entry in result.present if entry.by_name_only]
    choosing.refuse_incomplete([*result.new, *named], afterwards, {entry.name for entry in listed})
    return result


def _plan_one(
    result: Plan, entry: Entry, source: Served, destination: Store | Hosted, there: Entry | None, scratch: Path
) -> None:
    if there and there.withdrawn:
        result.kept_out.append(there)
    elif there:
        _refuse_other_bytes(entry, there, str(destination))
        result.present.append(there)
        if isinstance(destination, Store) and not destination.is_intact(there, scratch):
            _refuse_files_elsewhere(destination, there)
            if not there.describes(package := _checked(entry, source, scratch)):
                raise UserError(
                    f"{destination}/{destination.key_of(there)} is missing or damaged, and this copy has other bytes "
                    "than were published. Nothing was published. Put that file back, by publishing from the machine "
                    "that built it, or withdraw it."
                )
            result.repairs[there] = package
    else:
        placed = replace(entry, label=label_of(entry.file), base_url="")
        if isinstance(destination, Store):
            index = repodata.read(destination, placed.folder)
            placed = replace(placed, base_url=(index.get("info") or {}).get("base_url") or "")
            _refuse_files_elsewhere(destination, placed)
            if _was_taken_out(destination, placed, scratch):
                result.kept_out.append(placed)
                return
        result.new[placed] = _checked(entry, source, scratch)


def _was_taken_out(store: Store, entry: Entry, scratch: Path) -> bool:
    if entry.file in repodata.removed(store, entry.folder):
        return True
    if not store.has(store.key_of(entry)):
        return False
    _record_of_stored(store, entry, scratch)
    # In the order in which another publisher gets there: the file is pending until it is listed.
    if store.key_of(entry) in repodata.read(store, "", _PENDING):
        return False
    index = repodata.read(store, entry.folder)
    return bool(index) and entry.file not in (each.file for each in entries_of(index, entry.subdir))


def _record_of_stored(store: Store, entry: Entry, scratch: Path) -> repodata.Json:
    """Return the record of a file that the destination has and does not list, as a killed run leaves one."""
    package = store.fetch(entry, scratch)
    if next(contents(package), None):
        raise UserError(f"{store}/{store.key_of(entry)} is damaged, and no index lists it. Delete it, and run again.")
    record = repodata.record_of(package)
    _refuse_other_bytes(entry, replace(entry, sha256=record["sha256"], md5=record["md5"]), str(store))
    return record


def _checked(entry: Entry, source: Served, scratch: Path) -> Path:
    package = source.fetch(entry, Path(mkdtemp(dir=scratch)))
    whole = package.is_file() and entry.describes(package)
    if fault := next(contents(package), "") if whole else "it is missing or differs from its channel's index":
        raise UserError(
            f"{package} cannot be published: {fault}. Nothing was published. "
            "Build it again with `tfconda build --rebuild`."
        )
    return package


def _refuse_other_bytes(entry: Entry, other: Entry, where: str) -> None:
    """Two machines that build the same inputs give one name to files whose times differ, and the first copy stays."""
    same = entry.sha256 == other.sha256 if entry.sha256 and other.sha256 else entry.md5 == other.md5
    if not same and not names_its_inputs(entry.build):
        raise UserError(
            f"{where} has {entry.file} with other bytes, and a published file is never replaced. Nothing was "
            "published. Build it again, which gives it a name of its own, or publish to a new folder."
        )


def _refuse_files_elsewhere(store: Store, entry: Entry) -> None:
    """A base_url that leads out of the channel is taken for a way to these same files only if one of them is here."""
    if not entry.base_url or store.key_of(entry) != f"{entry.folder}/{entry.file}":
        return
    listed = entries_of(repodata.read(store, entry.folder), entry.subdir, entry.label)
    beside = entry.url_in(store.url) == replace(entry, base_url="").url_in(store.url)
    if not beside and not any(store.has(store.key_of(each)) for each in listed):
        raise UserError(
            f"the index of {store}/{entry.folder} has a base_url, so clients take its files from {entry.base_url}. "
            "Nothing was published. Publish to the channel that is there, and then make this index again."
        )


def _refuse_if_no_channel(store: Store) -> None:
    names = {name for name in store.top_names() if not name.startswith(".")} - {"lost+found"}
    if names and names.isdisjoint([*SUBDIRS, "label"]):
        raise UserError(
            f"{store} holds other files ({min(names)}) and is no conda channel. "
            f"Give a folder of its own, such as {store}/channel."
        )


def _rank(entry: Entry) -> int:
    """Put what a build needs before it, since a hosted service lists each file as it arrives."""
    last = ("libtensorflow", *choosing.FAMILY)
    return last.index(entry.name) if entry.name in last else -1


def carry_out(planned: Plan, destination: Store | Hosted, scratch: Path) -> Iterator[Entry]:
    """Yield each package that this run adds, as its file arrives."""
    if isinstance(destination, Hosted):
        for number, (entry, package) in enumerate(planned.new.items(), 1):
            size = package.stat().st_size / 1e6
            print(f"Uploading {number} of {len(planned.new)}: {entry.file}, {size:.1f} MB", file=sys.stderr)
            if destination.upload(entry, package):
                yield entry
        return
    keys = dict.fromkeys(map(destination.key_of, planned.new), True)
    with destination.writing():
        for entry, package in planned.repairs.items():
            with _watched(package) as file:
                destination.put(destination.key_of(entry), file, replace=True)
        repodata.update_json(destination, _PENDING, lambda pending: pending.update(keys))
        records = {}
        for entry, package in planned.new.items():
            key = destination.key_of(entry)
            with _watched(package) as file:
                stored = not destination.has(key) and destination.put(key, file)
            records[entry] = repodata.record_of(package) if stored else _record_of_stored(destination, entry, scratch)
            yield entry
        upkeep.list_packages(destination, records)
        repodata.update_json(
            destination, _PENDING, partial(_forget, [*keys, *map(destination.key_of, planned.present)])
        )
        upkeep.tidy(destination, scratch)


def _forget(keys: list[str], pending: repodata.Json) -> None:
    for key in keys:
        pending.pop(key, None)


@contextmanager
def _watched(package: Path) -> Iterator[BinaryIO]:
    """Open a package so that a terminal shows how much of it has been read."""
    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)
    columns = (name, BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        progress.open(package, "rb", description=package.name.rsplit("-", 2)[0]) as file,
    ):
        yield file
