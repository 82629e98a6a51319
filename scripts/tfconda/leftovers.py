"""Lists what tfconda has made in the folders that `clean` empties.

Any of them may be a link to a scratch disk or to ~/.cache, so it also holds files of the user's.
"""

from collections.abc import Iterable
from pathlib import Path

from tfconda import suite
from tfconda.home import Home

_HASH = "[0-9a-f]" * 8
_TIME = f"{'[0-9]' * 8}-{'[0-9]' * 6}"
_CACHE = (
    *(f"bazel/{name}" for name in ("ac", "cas", "tmp")),
    *(f"changes/{name}" for name in (_HASH, "draft-*")),
    *(f"conda/{name}" for name in ("*-*-*", "cache", "urls", "urls.txt")),
    f"objects/{_HASH * 5}*",
    *(f"rattler/{name}" for name in ("packages", "repodata")),
    "tensorflow-[0-9]*/tensorflow-[0-9]*",
    ".tensorflow-[0-9]*.draft",
)
_MIRROR = (".partial", "conda/conda-forge", "conda/gathered", f"tools/conda-{_HASH}", f"tools/python3.*-{_HASH}")
_LOGS = (f"{_TIME}-*.log", f"actions-{_TIME}.jsonl", f"slurm-{_TIME}-*", f"tests-*-[cg]pu-{_HASH}", "benchmark.json")


def leftovers(home: Home, archives: Iterable[str] = ()) -> dict[Path, list[Path]]:
    """For each folder, the files and folders under it that may be deleted. `archives` names the mirror's."""
    builds = [f"{recipe.parent.name}*/" for recipe in suite.RECIPES.glob("*/meta.yaml")]
    patterns = {
        home.work: (*builds, home.plain_builds.name, "gather", "verify-*", "wheel-*"),
        home.cache: _CACHE,
        home.mirror: (*_MIRROR, *archives),
        home.logs: _LOGS,
    }
    return {folder: _matches(folder, each) for folder, each in patterns.items()}


def _matches(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """tfconda makes no links here, so a link and what lies behind it are the user's."""
    found = {path for pattern in patterns for path in folder.glob(pattern)}
    return sorted(path for path in found if path.resolve() == folder.resolve() / path.relative_to(folder))
