"""Reads the recipes' sources.yaml files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from tfkit.errors import UserError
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
        return all(variant.to_config()[key] == value for key, value in self.when)

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def sources_of(recipes: Path, variants: Iterable[Variant]) -> list[Source]:
    """What the recipes at or under a folder need for any of the variants."""
    variants = list(variants)
    return [source for source in all_sources(recipes) if any(map(source.serves, variants))]


def all_sources(recipes: Path) -> list[Source]:
    return [source for path in sorted(recipes.glob("**/sources.yaml")) for source in _read(path)]


def _read(path: Path) -> list[Source]:
    try:
        return [
            Source(name, entry["version"], tuple(map(_origin, entry["origins"])), tuple(entry.get("when", {}).items()))
            for name, entry in yaml.load(path.read_bytes(), yaml.BaseLoader).items()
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
