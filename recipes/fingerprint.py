"""Digests of what goes into a recipe's packages. Each meta.yaml puts them in its build string."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

# Variables by which the user hands a recipe their own download.
OWN_SOURCE_VARIABLES = {"cudnn": "CUDNN_SOURCE", "bazel": "BAZEL_SOURCE"}
# Names a folder with their own source or patches for TensorFlow.
CHANGES_VARIABLE = "TENSORFLOW_CHANGES"


def recipe_files(folder: Path) -> list[Path]:
    """The files under a folder, less Python's and editors' leavings."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.endswith(("~", ".swp"))
    )


def own_source(name: str) -> str:
    return os.environ.get(OWN_SOURCE_VARIABLES.get(name, ""), "")


def of_recipe(recipe: Path, release: str = "") -> str:
    """Of the recipe's files, which include its patches and its sources' hashes, less those of other releases."""
    others = {path.parent.name for path in recipe.glob("*/release.yaml")} - {release}
    return _digest(
        bytes(name) + b"\0" + hashlib.sha256(path.read_bytes()).digest()
        for path in recipe_files(recipe)
        if (name := path.relative_to(recipe)).parts[0] not in others
    )


def of_own_source(name: str) -> str:
    """Empty if there is none. It goes by size and time, since a cuDNN has gigabytes and is asked about often."""
    paths = [Path(part).expanduser() for part in own_source(name).split(os.pathsep) if part]
    files = [file for path in paths for file in (recipe_files(path) if path.is_dir() else [path]) if file.exists()]
    stats = [f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}\n".encode() for file in files]
    return _digest(stats) if paths else ""


def of_changes() -> str:
    return of_recipe(Path(folder)) if (folder := os.environ.get(CHANGES_VARIABLE)) else ""


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:8]


if __name__ == "__main__":
    import sys

    import setuptools

    sys.path.insert(0, str(Path(__file__).resolve().parent / "tensorflow-gpu"))
    from tfkit.toolkit import chosen_toolkit

    toolkit = chosen_toolkit()
    setuptools.setup(
        site_cuda=toolkit.digest if toolkit else "",
        site_cuda_version=toolkit.version if toolkit else "",
        recipes={path.parent.name: of_recipe(path.parent) for path in Path(__file__).parent.glob("*/meta.yaml")},
        own_sources={name: of_own_source(name) for name in OWN_SOURCE_VARIABLES},
    )
