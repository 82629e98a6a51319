"""What one variant takes from a release's manifest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tfkit.manifest import holds

Rows = dict[str, dict[str, Any]]


def resolve(manifest: Mapping[str, Any], config: Mapping[str, str]) -> Plan:
    """Leaves out each row, at any depth, whose `when` the variant does not meet."""

    def kept(rows: Any) -> Any:
        if not isinstance(rows, Mapping):
            return rows
        return {
            name: kept(row)
            for name, row in rows.items()
            if name != "when" and (not isinstance(row, Mapping) or holds(row.get("when", {}), config))
        }

    return Plan(kept(manifest))


@dataclass(frozen=True)
class Plan:
    sections: dict[str, Any]

    def __getitem__(self, section: str) -> Any:
        return self.sections[section]

    def libraries(self, *uses: str) -> Rows:
        """By conda package, with `environment` filled in. With no argument, those of every use."""
        return {
            name: {"environment": "build" if row["use"] == "private" else "host"} | row
            for name, row in self["libraries"].items()
            if not uses or row["use"] in uses
        }

    @property
    def repositories(self) -> Rows:
        """The libraries whose headers make a Bazel repository, by its name."""
        return {row["repository"]: row for row in self.libraries().values() if "repository" in row}

    @property
    def linked(self) -> dict[str, str]:
        """The file of each shared library that ours link, by the conda package that holds it."""
        rows = self.libraries("shared")
        return {row.get("package", name): row["files"] for name, row in rows.items() if "files" in row}

    @property
    def wheels(self) -> Rows:
        """The sources that are pure Python, and are packaged apart."""
        return {name: row for name, row in self["sources"].items() if "repackaged_as" in row}

    def specs(self, environment: str, *uses: str) -> list[str]:
        """conda's specs of the libraries in conda-build's "build" or "host" environment."""
        return [
            f"{name} {row['version']}"
            for name, row in self.libraries(*uses).items()
            if "version" in row and row["environment"] == environment
        ]
