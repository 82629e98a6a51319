"""What an install would do to the packages of an environment."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name
from rattler import Version

from tfconda.display.columns import table
from tfconda.installing.environment import pip_packages
from tfkit.errors import UserError


class Package(NamedTuple):
    version: str
    build: str
    noarch: bool = False

    def __str__(self) -> str:
        return f"{self.version} {self.build}"


@dataclass(frozen=True)
class Change:
    name: str
    old: Package | None
    new: Package | None

    @property
    def kind(self) -> str:
        if not self.old or not self.new:
            return "remove" if self.old else "add"
        old, new = Version(self.old.version), Version(self.new.version)
        return "replace" if old == new else "upgrade" if old < new else "downgrade"

    @property
    def loses_something(self) -> bool:
        if self.name == "python" and self.old and self.new and self.kind == "upgrade":
            # Another Python finds none of the packages that pip installed.
            return self.old.version.split(".")[:2] != self.new.version.split(".")[:2]
        return self.kind in ("remove", "downgrade")


def changes_in(actions: Mapping[str, Any]) -> list[Change]:
    """Reads the actions of `conda install --dry-run --json`. Losses come last, next to the question."""
    old, new = (
        {
            each["name"]: Package(each["version"], each["build_string"], each["platform"] == "noarch")
            for each in actions.get(key, ())
        }
        for key in ("UNLINK", "LINK")
    )
    changes = [Change(name, old.get(name), new.get(name)) for name in old | new]
    return sorted(changes, key=lambda change: (change.loses_something, change.kind, change.name))


def describe(changes: Sequence[Change]) -> str:
    rows = [(change.kind, change.name, str(change.old or ""), str(change.new or "")) for change in changes]
    return table(("Change", "Package", "From", "To"), rows) if rows else "No package changes."


def refuse_to_overwrite_pips(prefix: Path, changes: Sequence[Change]) -> None:
    """conda would write over part of such a package, and leave a mixture that neither can remove."""
    incoming = {
        canonicalize_name(change.name.removeprefix("python-"))
        for change in changes
        if change.new and (change.new.noarch or "py" in change.new.build)
    }
    clashes = [name for name, info in sorted(pip_packages(prefix).items()) if name in incoming or _is_tensorflow(info)]
    if clashes:
        uninstall = shlex.join([str(prefix / "bin/python"), "-m", "pip", "uninstall", *clashes])
        raise UserError(
            f"conda would overwrite what pip installed in {prefix}: {', '.join(clashes)}. Nothing was changed. "
            f"Install into a new environment with --name, or first run:\n    {uninstall}"
        )


def _is_tensorflow(info: Path) -> bool:
    """It comes under many names, such as tensorflow-cpu and tf-nightly."""
    record = info / "RECORD"
    return record.exists() and bool(re.search(rb"(?m)^tensorflow/__init__\.py,", record.read_bytes()))
