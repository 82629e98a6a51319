"""Reads the recipes' lists of sources: a sources.yaml, or `sources` in each release's manifest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from tfkit.errors import UserError
from tfkit.manifest import FILE, holds
from tfkit.variant import Variant

KINDS = ("debian", "pip", "url")


@dataclass(frozen=True)
class Origin:
    kind: str
    locator: str  # Debian's NAME, pip's NAME==VERSION, or the URL
    file: str
    sha256: str
    suites: tuple[str, ...] = ()
    size: int | None = None


@dataclass(frozen=True)
class Source:
    name: str
    version: str
    origins: tuple[Origin, ...]
    when: tuple[tuple[str, str], ...] = ()

    def serves(self, variant: Variant) -> bool:
        return holds(dict(self.when), variant.to_config())

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def sources_of(recipes: Path, variants: Iterable[Variant]) -> list[Source]:
    """What the recipes at or under a folder need for any of the variants."""
    variants = list(variants)
    return [source for source in all_sources(recipes) if any(map(source.serves, variants))]


def all_sources(recipes: Path) -> list[Source]:
    lists = [*sorted(recipes.glob("**/sources.yaml")), *sorted(recipes.glob(f"**/[0-9]*/{FILE}"))]
    return [source for path in lists for source in _read(path)]


def _read(path: Path) -> list[Source]:
    try:
        rows, release = yaml.load(path.read_bytes(), yaml.CBaseLoader), {}
        if path.name == FILE:
            rows, release = rows["sources"], {"tensorflow_version": path.parent.name}
        return [
            Source(
                name,
                row["version"],
                tuple(map(_origin, row["origins"])),
                tuple((row.get("when", {}) | release).items()),
            )
            for name, row in rows.items()
        ]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a list of sources as docs/sources.md describes it: {error!r}") from None


def _origin(entry: Mapping[str, str]) -> Origin:
    kinds = [kind for kind in KINDS if kind in entry]
    if len(kinds) != 1:
        raise ValueError(f"an origin needs exactly one of {', '.join(KINDS)}")
    if "/" in entry["file"]:
        raise ValueError(f"{entry['file']} is not a plain file name")
    size = int(entry["size"]) if "size" in entry else None
    return Origin(kinds[0], entry[kinds[0]], entry["file"], entry["sha256"], tuple(entry.get("suites", ())), size)
