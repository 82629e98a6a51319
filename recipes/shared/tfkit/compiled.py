"""Describes one build's compiled work, so that another machine can start from it."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from tfkit.inputs import short_hash
from tfkit.variant import Variant

FORMAT = 1
# Holds JSON: for each toolchain_key, the exact packages of conda-build's "build" and "host" environments.
PINS = "TFCONDA_PINS"
# A manifest comes from elsewhere, and these become paths and lines of a recipe.
_ENTRY, _SHA256 = re.compile(r"[0-9a-f]{40}/[0-9a-f]{40}\.entry"), re.compile(r"[0-9a-f]{64}")
_SPEC = re.compile(r"\w[\w.-]* [\w.!+]+ [\w.+]+", re.ASCII)


@dataclass(frozen=True)
class CompiledWork:
    toolchain: str
    revision: int
    packages: dict[str, list[str]]  # the compilers and headers that the entries' keys hold, by environment
    entries: dict[str, str]  # a path in the cache of objects -> its sha256

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=0)

    @classmethod
    def from_json(cls, content: bytes) -> "CompiledWork":
        """Raise ValueError for anything but a whole manifest of this format."""
        try:
            fields = json.loads(content)
            work = cls(fields["toolchain"], int(fields["revision"]), fields["packages"], fields["entries"])
            is_whole = (
                fields["format"] == FORMAT
                and all(_SPEC.fullmatch(spec) for name in ("build", "host") for spec in work.packages[name])
                and all(_ENTRY.fullmatch(path) and _SHA256.fullmatch(digest) for path, digest in work.entries.items())
            )
        except (KeyError, TypeError, AttributeError):
            is_whole = False
        if not is_whole:
            raise ValueError("it is damaged, or of a later format")
        return work


def manifest_in(home: Path, build_string: str) -> Path:
    """Return where the recipe leaves a build's manifest, until the build enters the channel."""
    return home / "cache/objects" / f"{build_string}.json"


def toolchain_key(variant: Variant) -> str:
    return short_hash(variant.tensorflow, variant.cuda, variant.cudnn, variant.cpu_level, variant.gcc, variant.clang)


def pins_for(variant: Variant, variables: Mapping[str, str]) -> dict[str, list[str]]:
    return dict(json.loads(variables.get(PINS) or "{}").get(toolchain_key(variant), {"build": [], "host": []}))
