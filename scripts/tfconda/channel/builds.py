"""Says what is in each of a channel's builds."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from rattler import Version as CondaVersion
from rattler import VersionSpec

from tfconda.build_strings import read_label
from tfconda.channel.choosing import providers
from tfconda.channel.labels import PATCHED, SITE, label_folder
from tfconda.channel.listing import Entry
from tfconda.channel.stores import Source, Store
from tfconda.compatibility import tables
from tfkit.capability import Capability
from tfkit.inputs import SOURCE_FILE
from tfkit.versions import Version

KERAS_MAJORS = (3, 2)  # the default first
_KERAS = re.compile(r"keras(?![\w.-])\s*(\S*)")
_CPU_LEVEL = re.compile(r"(?:_x86_64-microarch-level\D*|\w+_v(?=\d_))(\d)")
_RECORD = "share/tfconda/tensorflow-gpu/record.json"
_LAST_SECOND = 253402300799  # of the year 9999: conda takes a larger timestamp for milliseconds


@dataclass(frozen=True)
class Build:
    """A tensorflow-gpu package. Only `builds_in` fills the last two fields, which its own record does not give."""

    entry: Entry
    python: Version
    cuda: Version
    capabilities: tuple[Capability, ...]
    xla: bool
    changes: tuple[str, ...] = ()  # the user's own source and patches
    size: int = 0  # in bytes, with its libtensorflow

    @property
    def cudnn(self) -> str:
        return f"{found[1]}.{found[2]}" if (found := re.search(r"_cudnn(\d)(\d+)_", self.entry.build)) else ""

    @property
    def cpu_level(self) -> str:
        """Return the highest level that its name or its dependencies state."""
        texts = (self.entry.build, *self.entry.depends, *(self.entry.record.get("constrains") or ()))
        level = max((found[1] for found in map(_CPU_LEVEL.match, texts) if found), default="1")
        return f"x86-64-v{level}" if level > "1" else "x86-64"

    @property
    def keras_majors(self) -> tuple[int, ...]:
        """Return the major versions that it works with, which are none if it does not depend on Keras."""
        ranges = [match[1] or "*" for match in map(_KERAS.match, self.entry.depends) if match]
        # A range that admits any version of a major admits one that it names, or lies just above one.
        named = re.findall(r"\d+(?:\.\d+)*", " ".join([*ranges, *map(str, KERAS_MAJORS)]))
        admitted = {
            int(version.split(".")[0])
            for version in (*named, *(f"{each}.0.1" for each in named))
            if all(VersionSpec(each).matches(CondaVersion(version)) for each in ranges)
        }
        return tuple(major for major in KERAS_MAJORS if ranges and major in admitted)

    @property
    def site_cuda(self) -> bool:
        return SITE in self.entry.labels

    @property
    def least_driver(self) -> str:
        return str(row.drivers["linux"]) if (row := tables.row_for(tables.cuda(), self.cuda)) else ""

    @property
    def variant(self) -> str:
        """The spec without its hash and build number. Each set of a user's changes is a variant of its own."""
        return self.entry.spec if PATCHED in self.entry.labels else re.sub(r"(_h[0-9a-f]+)?_\d+$", "", self.entry.spec)

    @property
    def made(self) -> float:
        """Return the time of its making, in seconds since 1970."""
        return self.entry.timestamp / (1000 if self.entry.timestamp > _LAST_SECOND else 1)

    @property
    def date(self) -> str:
        return f"{datetime.fromtimestamp(self.made, timezone.utc):%F}" if 0 < self.made < _LAST_SECOND else ""

    @property
    def recency(self) -> tuple[int, float]:
        return self.entry.build_number, self.made

    def is_update_of(self, other: "Build | None") -> bool:
        return other is not None and self.variant == other.variant and self.recency > other.recency

    @property
    def notes(self) -> list[str]:
        """What sets it apart from an ordinary build."""
        return [
            *(["withdrawn"] if self.entry.withdrawn else []),
            *([] if self.xla else ["no XLA"]),
            *(["for one site's CUDA"] if self.site_cuda else []),
            *([f"with {', '.join(self.changes)}"] if self.changes else []),
        ]


def builds_among(entries: Iterable[Entry]) -> list[Build]:
    return [
        Build(entry, Version.of(label.python), Version.of(label.cuda), label.capabilities, label.xla)
        for entry in entries
        if entry.name == "tensorflow-gpu" and (label := read_label(entry.build)) and label.python
    ]


def builds_in(channel: Source, listed: Sequence[Entry], scratch: Path) -> list[Build]:
    """Return the builds among a channel's entries: ordinary ones first, and the newest first."""
    found = []
    for build in builds_among(listed):
        size = sum(each.record.get("size") or 0 for each in (build.entry, *libraries_of(build.entry, listed)[:1]))
        found.append(replace(build, changes=tuple(_changes(channel, build.entry, scratch)), size=size))
    found.sort(key=lambda build: (build.date, build.python, build.made), reverse=True)
    return sorted(found, key=lambda build: (build.entry.withdrawn, build.entry.by_name_only))


def libraries_of(build: Entry, listed: Sequence[Entry]) -> list[Entry]:
    """Return the libtensorflow packages that a build can be installed with."""
    libraries = [entry for entry in listed if entry.name == "libtensorflow"]
    return [library for spec in build.depends for library in providers(build, spec, libraries)]


def store_changes(store: Store, scratch: Path) -> None:
    """Keep each patched build's list of changes in a file of its own, so that a listing downloads no package."""
    for entry in store.entries():
        if entry.name == "tensorflow-gpu" and entry.label == PATCHED and not store.has(_changes_key(entry)):
            with suppress(Exception):  # as in _changes
                store.create(_changes_key(entry), json.dumps(_changes_in(store.fetch(entry, scratch))).encode())


def _changes_key(entry: Entry) -> str:
    return f"{label_folder(PATCHED)}changes/{entry.file}.json"


def _changes(channel: Source, entry: Entry, scratch: Path) -> list[str]:
    if PATCHED not in entry.labels:
        return []
    try:
        stored = channel.read(_changes_key(entry))
        changes = json.loads(stored) if stored else _changes_in(channel.fetch(entry, scratch))
        return list(map(str, changes)) or ["changes that it does not name"]
    except Exception:  # each layer of compression has its own errors, and one bad file must not hide the other builds
        return ["changes that could not be read"]


def _changes_in(package: Path) -> list[str]:
    from conda_package_streaming.package_streaming import stream_conda_component

    with package.open("rb") as file:
        for archive, member in stream_conda_component(package, file):
            if member.name == _RECORD:
                record = json.load(archive.extractfile(member))
                source = ["its own source" for each in record["sources"] if each.get("file") == SOURCE_FILE]
                names = [each["name"] for each in record["patches"]]
                return source + [name.removeprefix("own/") for name in names if name.startswith("own/")]
    return []
