"""Finds and reads the releases' manifests: RECIPE/VERSION/release.yaml."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from tfkit.errors import UserError
from tfkit.versions import Span, Version

FILE = "release.yaml"


def releases(recipe: Path) -> list[str]:
    """Newest first."""
    return sorted((path.parent.name for path in recipe.glob(f"[0-9]*/{FILE}")), key=Version.of, reverse=True)


@cache
def read_manifest(recipe: Path, release: str) -> dict[str, Any]:
    if release not in releases(recipe):
        raise UserError(
            f"the recipes have TensorFlow {', '.join(releases(recipe))}, not {release}. Choose one of those."
        )
    path = recipe / release / FILE
    try:
        # The base loader keeps every value as text, so 3.10 is not 3.1.
        return dict(yaml.load(path.read_bytes(), yaml.CBaseLoader))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a YAML mapping. Repair it: {error}") from None


def holds(when: Mapping[str, str], config: Mapping[str, str]) -> bool:
    """Whether a variant meets a row's `when`. A key that `config` lacks does not count against it.

    >>> holds({"python": "3.11-", "cuda_compiler_version": "13"}, {"python": "3.13", "cuda_compiler_version": "13.1"})
    True
    """
    return all(key not in config or _matches(wanted, config[key]) for key, wanted in when.items())


def _matches(wanted: str, value: str) -> bool:
    is_version = value.replace(".", "").isdecimal()
    return value == wanted or (is_version and Span.of(wanted).may_hold(Version.of(value)))
