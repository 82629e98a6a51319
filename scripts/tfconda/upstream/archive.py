"""Unpacks TensorFlow's tests from the mirror, and chooses among them."""

import fnmatch
import shutil
from collections.abc import Sequence
from pathlib import Path

from tfconda import suite
from tfconda.files import replaced_folder
from tfconda.home import Home
from tfconda.locks import locked
from tfconda.plan import matrix
from tfconda.plan.catalog import sources_of
from tfconda.sources import mirror
from tfkit.errors import UserError

_TESTS = "tensorflow/python/"


def unpacked(home: Home) -> Path:
    """The root of TensorFlow's sources."""
    sources = sources_of(suite.RECIPES / "tensorflow-gpu", matrix.load_matrix())
    source = next(source for source in sources if source.name == "tensorflow")
    folder = home.cache / f"tensorflow-{source.version}"
    with locked(home, "upstream"):
        if not folder.exists():
            mirror.fill(home, [source], print)
            with replaced_folder(folder) as draft:
                archives = (home.mirror / origin.file for origin in source.origins)
                shutil.unpack_archive(next(filter(Path.exists, archives)), draft)
    return next(folder.iterdir())


def test_files(tree: Path, patterns: Sequence[str]) -> list[str]:
    """Paths under tensorflow/python that contain a match for any of the patterns, which may include that folder."""
    names = [str(path.relative_to(tree)) for path in (tree / _TESTS).rglob("*_test.py")]
    chosen: set[str] = set()
    for pattern in patterns:
        if not (matches := fnmatch.filter(names, f"*{pattern}*")):
            raise UserError(f"no test file matches {pattern!r}. Give part of a path, such as kernel_tests/nn_ops.")
        chosen.update(matches)
    return sorted(name.removeprefix(_TESTS) for name in chosen)
