"""Describes a source and the places that have it, chooses among those, and finds its file."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from tfkit import schema
from tfkit.errors import UserError
from tfkit.variant import KEYS

# conda-build leaves a download of an unknown kind packed. It measures its work folder every two seconds.
PACKED = ".packed"


@dataclass(frozen=True, kw_only=True)
class Origin:
    """One file of a source. Where it comes from is kept out of the repr, and so out of the build hash."""

    file: str
    sha256: str
    version: str = ""  # if it differs from the source's
    debian: str = field(default="", repr=False)
    pip: str = field(default="", repr=False)
    url: str = field(default="", repr=False)
    suites: tuple[str, ...] = field(default=(), repr=False)
    size: int = field(default=0, repr=False)

    def __post_init__(self) -> None:
        if sum(map(bool, (self.debian, self.pip, self.url))) != 1:
            raise ValueError("needs exactly one of debian, pip and url.")
        if "/" in self.file:
            raise ValueError("needs a plain name as its file.")

    @property
    def kind(self) -> str:
        return "debian" if self.debian else "pip" if self.pip else "url"

    @property
    def locator(self) -> str:
        return self.debian or self.pip or self.url

    @property
    def pip_options(self) -> list[str]:
        """Return what makes pip take the listed wheel, and not the one that suits the Python that runs it."""
        python, abi, platforms = self.file.removesuffix(".whl").split("-")[-3:]
        version = [f"--python-version={python[2:]}"] if python.startswith("cp") else ["--ignore-requires-python"]
        tags = [f"--abi={abi}", *(f"--platform={each}" for each in platforms.split("."))]
        return ["--no-deps", "--only-binary=:all:", *tags, *version]


@dataclass(frozen=True, kw_only=True, eq=False)
class Source(schema.Row):
    name: str
    version: str
    origins: tuple[Origin, ...]
    license: str = ""
    folders: tuple[str, ...] = ()  # where it is unpacked
    licence_files: str = ""  # a pattern in the first folder, if its code ends up inside our files
    patches_from_tensorflow: Mapping[str, str] = schema.mapping()  # folder -> a patch in TensorFlow's tree
    needs: Mapping[str, str] = schema.mapping()  # conda package -> the lowest version that it runs with

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def chosen_origin(self, *folders: Path) -> Origin:
        """Return the first origin whose file is in one of the folders, else upstream's URL, else the last."""
        present = [origin for folder in folders for origin in self.origins if (folder / origin.file).is_file()]
        return (present or [origin for origin in self.origins if origin.url] or self.origins[-1:])[0]

    def checked_archive(self, downloads: Path, mirror: Path) -> Path:
        """Return the file from conda-build's downloads, the mirror or pip. The mirror may fill while a build runs."""
        for packed in downloads.glob(f"*{PACKED}"):
            packed.rename(packed.with_suffix(""))
        origin = self.chosen_origin(downloads, mirror)
        downloaded, mirrored = downloads / origin.file, mirror / origin.file
        archive = mirrored if mirrored.is_file() and not downloaded.is_file() else downloaded
        if not archive.is_file() and origin.pip:
            _download_wheel(origin, downloads)
        if not archive.is_file():
            by_hand = f"save {origin.url or 'the file of ' + origin.locator} as {mirrored}"
            raise UserError(f"The mirror has no {self.name}. Run `tfconda sources`, or {by_hand}.")
        if sha256(archive) != origin.sha256:
            raise UserError(f"{archive} is damaged: its sha256 is not the listed one. Run `tfconda sources`.")
        return archive


@dataclass(frozen=True, kw_only=True)
class Change:
    to: str  # a requirement as pip reads it, or nothing
    reason: str = field(repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Wheel(Source):
    """A row of wheels.yaml, whose heading explains the keys."""

    why: str = field(repr=False)
    requires: tuple[str, ...]
    changed: Mapping[str, Change] = schema.mapping()
    other_pythons: tuple[Origin, ...] = ()
    left_out: tuple[str, ...] = ()

    @cached_property
    def sources(self) -> list[Source]:
        """Return one source for each of its files."""
        others = (Source(name=self.name, version=self.version, origins=(each,)) for each in self.other_pythons)
        return [self, *others]

    def patches_in(self, recipe: Path) -> list[Path]:
        return sorted(recipe.glob(f"patches/{self.name}/*.patch"))


@cache
def wheels_in(recipe: Path) -> Mapping[str, Wheel]:
    path = recipe / "wheels.yaml"
    return schema.read(Mapping[str, Wheel], path) if path.exists() else {}


@cache
def own_variants(recipe: Path) -> Mapping[str, tuple[str, ...]]:
    """Return the variant keys that a recipe adds to the matrix, with their values."""
    path = recipe / "conda_build_config.yaml"
    return schema.read(Mapping[str, tuple[str, ...]], path) if path.exists() else {}


@cache
def _listed_sources(recipe: Path) -> Mapping[str, Source]:
    path = recipe / "sources.yaml"
    keys = [*KEYS, *own_variants(recipe)]
    return schema.read(Mapping[str, Source], path, keys) if path.exists() else {}


def sources_in(recipe: Path, config: Mapping[str, str]) -> list[Source]:
    """Return the rows of a recipe's sources.yaml or wheels.yaml that a variant takes."""
    wheels = [source for wheel in wheels_in(recipe).values() for source in wheel.sources]
    return [source for source in (*_listed_sources(recipe).values(), *wheels) if source.serves(config)]


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _download_wheel(origin: Origin, folder: Path) -> None:
    """Download by name, with the user's pip settings."""
    variables = {name: value for name, value in os.environ.items() if name != "PIP_NO_INDEX"}  # conda-build sets it
    options = ["--quiet", *origin.pip_options, f"--dest={folder}", "--", origin.pip]
    subprocess.run([sys.executable, "-m", "pip", "download", *options], env=variables, check=False)
