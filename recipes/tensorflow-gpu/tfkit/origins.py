"""Chooses among the places that have a source."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

# conda-build leaves a download of an unknown kind packed. It measures its work folder every two seconds.
PACKED = ".packed"


def chosen_origin(source: Mapping[str, Any], mirror: Path) -> dict[str, str]:
    """The first that is in the mirror; else upstream's URL; else the last, which is a wheel."""
    origins = source["origins"]
    mirrored = [origin for origin in origins if (mirror / origin["file"]).is_file()]
    return dict((mirrored or [origin for origin in origins if "url" in origin] or origins[-1:])[0])
