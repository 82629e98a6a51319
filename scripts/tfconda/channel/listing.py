"""Reads a channel's index."""

import io
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfconda.conda_tools.condarc import Condarc
from tfconda.credentials import Address
from tfconda.home import CHANNEL_NAME, Home
from tfconda.sources import web
from tfkit.errors import UserError

SUBDIRS = ("linux-64", "noarch")
SECTIONS = ("packages", "packages.conda")
_FILE_NAME = re.compile(r"[^/]+\.(conda|tar\.bz2)")


@dataclass(frozen=True)
class Entry:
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

    def path_in(self, channel: Path) -> Path:
        return channel / self.subdir / self.file


def locate_channel(home: Home, text: str) -> Address:
    """A channel as the user gives it: a URL, a folder, or a name that conda would know."""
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


def entries(channel: Path | Address) -> list[Entry]:
    address = Address(channel.resolve().as_uri()) if isinstance(channel, Path) else channel
    try:
        return [entry for subdir in SUBDIRS for entry in _entries(address, subdir)]
    except (web.DownloadError, ValueError, TypeError, AttributeError) as error:
        raise UserError(
            f"{channel if isinstance(channel, Path) else address.url} is no readable conda channel ({error}). "
            "Give the folder or URL that holds linux-64/ and noarch/."
        ) from None


def _entries(channel: Address, subdir: str) -> list[Entry]:
    content = io.BytesIO()
    web.download_from(channel, f"{subdir}/repodata.json", content)
    index = json.loads(content.getvalue())
    records = {file: record for section in SECTIONS for file, record in (index.get(section) or {}).items()}
    for file in records:
        if not _FILE_NAME.fullmatch(file):
            raise ValueError(f"its index lists {file}, which is no package's file name")
    return [_entry(subdir, file, record) for file, record in sorted(records.items())]


def _entry(subdir: str, file: str, record: dict[str, Any]) -> Entry:
    """Other people's records may lack any field."""
    return Entry(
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
    )
