"""Reads what a channel and its sub-channels list."""

import hashlib
import io
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from tfconda.channel.labels import LABELS, label_folder, labels_of
from tfconda.channel.services import service_name
from tfconda.conda_tools.condarc import Condarc
from tfconda.conda_tools.local_channel import SECTIONS, SUBDIRS
from tfconda.credentials import Address
from tfconda.home import CHANNEL_NAME, Home
from tfconda.sources import web
from tfkit.errors import UserError
from tfkit.origins import sha256

# conda-index's mark of a revoked package: a dependency that no solver can meet.
REVOKED = "package_has_been_revoked"
_FILE_NAME = re.compile(r"[^/]+\.(conda|tar\.bz2)")
# A bucket that may not be listed answers 403 for a missing file.
_ABSENT = re.compile(r"HTTP error (400|403|404)|No such file|Not a directory")


@dataclass(frozen=True)
class Entry:
    """One package file, as a channel's index lists it."""

    subdir: str
    file: str
    name: str
    version: str
    build: str
    build_number: int
    timestamp: int
    depends: tuple[str, ...]
    sha256: str  # empty in an old record
    md5: str
    label: str = ""  # the sub-channel that lists it
    base_url: str = ""  # where its index says that the files are (CEP 15)
    record: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def labels(self) -> list[str]:
        return labels_of(self.name, self.build)

    @property
    def by_name_only(self) -> bool:
        """Whether it may be taken only when it is named. An older channel lists such builds outside a sub-channel."""
        return bool(self.label or self.labels)

    @property
    def spec(self) -> str:
        return f"{self.name}={self.version}={self.build}"

    @property
    def withdrawn(self) -> bool:
        return REVOKED in self.depends

    @property
    def folder(self) -> str:
        """The path of its index's folder within the channel."""
        return label_folder(self.label) + self.subdir

    def path_in(self, channel: Path) -> Path:
        return channel / self.folder / self.file

    def url_in(self, channel_url: str) -> str:
        return f"{urljoin(f'{channel_url}/{self.folder}/', self.base_url).rstrip('/')}/{quote(self.file)}"

    def describes(self, package: Path) -> bool:
        """Return whether a file has the bytes that the record states."""
        if self.sha256:
            return sha256(package) == self.sha256
        return not self.md5 or hashlib.md5(package.read_bytes(), usedforsecurity=False).hexdigest() == self.md5


def locate_channel(home: Home, text: str) -> Address:
    """Find a channel that the user gives as a URL, a folder, a bucket, a hosted channel or a name that conda knows."""
    if not Path(text).is_dir() and (name := service_name(text)):
        return name.address
    if re.match(r"(?i)(https?|file)://", text.strip()):
        address = Address.parse(text)
        if not address.url.startswith("file:") and re.search(r"[?#\s]|://[^/\[]*:(?!\d+(/|$))", address.url):
            raise UserError(
                "a channel's URL has a host, perhaps a port, and a path, but no ?query. "
                "Write a token as https://HOST/t/TOKEN/NAME, and put a password in ~/.netrc."
            )
        return address
    folder = Path(text).expanduser()
    if not folder.exists():
        if re.search(r"^[^/]*[:@]|\?|/t/", text):
            raise UserError("the channel is no folder, and no URL that begins with https://, http:// or file://.")
        if text == CHANNEL_NAME:
            folder = home.channel
        elif re.fullmatch(r"\w[\w.-]*", text) and (named := Condarc.load().channel(text)):
            return named
    return Address(folder.resolve().as_uri())


def entries(channel: Path | Address, *, with_withdrawn: bool = False, may_be_new: bool = False) -> list[Entry]:
    """Return the packages of a channel and of its sub-channels. One that may be new need not have an index yet."""
    address = Address(channel.resolve().as_uri()) if isinstance(channel, Path) else channel
    try:
        listed = entries_from(lambda path: read_file(address, path, may_lack=may_be_new or path.startswith("label/")))
    except (web.DownloadError, ValueError, TypeError, AttributeError) as error:
        raise UserError(
            f"{channel if isinstance(channel, Path) else address.url} is no readable conda channel ({error}). "
            "Give the folder or URL that holds linux-64/ and noarch/."
        ) from None
    return [entry for entry in listed if with_withdrawn or not entry.withdrawn]


def read_channel(home: Home, text: str | None) -> tuple[Address, list[Entry]]:
    """Return where the named channel or the home's own is, and its packages."""
    ours = home.channel.resolve().as_uri()
    address = locate_channel(home, text or ours)
    return address, [] if address.url == ours and not home.channel.exists() else entries(address)


def read_file(channel: Address, path: str, *, may_lack: bool = True) -> bytes | None:
    """Return the content of a channel's JSON file, or None if it has no such file."""
    content = io.BytesIO()
    try:
        web.download_from(channel, path, content)
    except web.DownloadError as error:
        if not (may_lack and _ABSENT.search(str(error))):
            raise
        return None
    # Some servers answer every unknown path with their front page.
    return None if may_lack and content.getvalue().lstrip().startswith(b"<") else content.getvalue()


def entries_from(read: Callable[[str], bytes | None]) -> list[Entry]:
    """Return what the indexes list, each file once: a build that has moved counts in its sub-channel alone."""
    found: dict[tuple[str, str], Entry] = {}
    for label in ("", *LABELS):
        for subdir in SUBDIRS:
            if content := read(f"{label_folder(label)}{subdir}/repodata.json"):
                found |= {(subdir, entry.file): entry for entry in entries_of(json.loads(content), subdir, label)}
    return list(found.values())


def entries_of(index: dict[str, Any], subdir: str, label: str = "") -> list[Entry]:
    """Return what one index lists. Other people's records may lack any field."""
    records = {file: record for section in SECTIONS for file, record in (index.get(section) or {}).items()}
    for file in records:
        if not _FILE_NAME.fullmatch(file):
            raise ValueError(f"its index lists {file}, which is no package's file name")
    return [
        Entry(
            subdir=subdir,
            file=file,
            name=record.get("name") or "",
            version=record.get("version") or "",
            build=record.get("build") or "",
            build_number=record.get("build_number") or 0,
            timestamp=record.get("timestamp") or 0,
            depends=tuple(record.get("depends") or ()),
            sha256=record.get("sha256") or "",
            md5=record.get("md5") or "",
            label=label,
            base_url=(index.get("info") or {}).get("base_url") or "",
            record=record,
        )
        for file, record in sorted(records.items())
    ]


def builds_named(listed: Iterable[Entry], name: str) -> list[Entry]:
    """Return the tensorflow-gpu packages that a name means, which are several if it leaves the Python open.

    A name is a build string, with or without its Python, or the hash in it. A file name or a spec that ends in one
    serves too.
    """
    wanted = re.split(r"[-= ]", name.strip().removesuffix(".conda").removesuffix(".tar.bz2"))[-1]
    builds = [entry for entry in listed if entry.name == "tensorflow-gpu"]
    if found := [entry for entry in builds if wanted in _names(entry.build)]:
        return found
    raise UserError(f"the channel offers no build named {name!r}. `tfconda builds` lists the names.")


def _names(build: str) -> set[str]:
    hashes = re.findall(r"(?<=_)h[0-9a-f]{7,}(?=_)", build)
    return {build, re.sub(r"^py\d+_", "", build), *hashes, *(each[1:] for each in hashes)}


def channel_urls(channel_url: str, build: Entry, listed: Iterable[Entry]) -> list[str]:
    """Return the channels that a solver needs for a build, in the order of their priority."""
    present = {entry.label for entry in listed}
    labels = [label for label in LABELS if label in present and label in (build.label, *labels_of("", build.build))]
    return [f"{channel_url}/{label_folder(label)}".rstrip("/") for label in (*labels, "")]
