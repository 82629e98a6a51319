"""Turns variants into the conda-build runs that make them."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tfconda import suite
from tfconda.conda_settings import cpu_variables
from tfconda.errors import UserError
from tfconda.sources.catalog import Source, sources_of
from tfconda.variant import Variant

# Variables by which the user hands a recipe their own download.
OWN_SOURCE_VARIABLES = {"cudnn": "CUDNN_SOURCE", "bazel": "BAZEL_SOURCE"}


@dataclass(eq=False)
class Step:
    """One run of conda-build. The recipe's main output has the recipe's name."""

    recipe: Path
    variant: Variant
    flavour: str  # all of the variant that the packages depend on
    needs: tuple["Step", ...] = ()
    smoke: bool = False

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def own_source(self) -> str:
        return os.environ.get(OWN_SOURCE_VARIABLES.get(self.name, ""), "")

    @property
    def sources(self) -> list[Source]:
        return [] if self.own_source else sources_of(self.recipe, [self.variant])

    @property
    def variables(self) -> dict[str, str]:
        """What conda-build's process environment needs for this step."""
        # The packages may be for another machine, so this one's driver and CPU must not decide what is installed.
        machine = {"CONDA_OVERRIDE_CUDA": self.variant.cuda} | cpu_variables(self.variant.cpu_level)
        return machine | {"TFCONDA_SMOKE": "1" if self.smoke else ""}

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the recipe does, or the user's own download."""
        digest = hashlib.sha256()
        for path in recipe_files(self.recipe):
            digest.update(bytes(path.relative_to(self.recipe)) + b"\0" + hashlib.sha256(path.read_bytes()).digest())
        for part in filter(None, self.own_source.split(os.pathsep)):
            path = Path(part).expanduser()
            for file in recipe_files(path) if path.is_dir() else [path]:
                digest.update(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}".encode())
        return digest.hexdigest()

    def __str__(self) -> str:
        return self.name + (" smoke" if self.smoke else "") + (f" ({self.flavour})" if self.flavour else "")


def recipe_files(folder: Path) -> list[Path]:
    """The files under a folder, less Python's and editors' leavings."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.endswith(("~", ".swp"))
    )


def steps_for(variants: Iterable[Variant], *, smoke: bool = False) -> list[Step]:
    """In build order; a step that several variants need stands once."""
    steps: dict[tuple[str, str], Step] = {}

    def step(name: str, variant: Variant, flavour: str, *needs: Step) -> Step:
        recipe = suite.RECIPES / name
        if not (recipe / "meta.yaml").is_file():
            raise UserError(f"{recipe / 'meta.yaml'} is missing. Restore it, or install tfconda again.")
        return steps.setdefault((name, flavour), Step(recipe, variant, flavour, needs, smoke and bool(needs)))

    for variant in in_reuse_order(variants):
        cudnn = step("cudnn", variant, f"{variant.cudnn} for CUDA {variant.cuda.split('.')[0]}")
        bazel = step("bazel", variant, "")
        step("tensorflow-gpu", variant, f"{variant}, GCC {variant.gcc}, clang {variant.clang}", cudnn, bazel)
    return list(steps.values())


def in_reuse_order(variants: Iterable[Variant]) -> list[Variant]:
    """Puts variants that share most compiled work side by side, and otherwise keeps their order.

    Compilers and the CPU level touch every file, CUDA and cuDNN most, capabilities the GPU code, Python the bindings.
    """
    first_seen: dict[tuple[object, ...], int] = {}

    def rank(variant: Variant) -> list[int]:
        traits = ((variant.cpu_level, variant.gcc, variant.clang), variant.cuda, variant.cudnn, variant.capabilities)
        return [first_seen.setdefault(traits[: depth + 1], len(first_seen)) for depth in range(len(traits))]

    return sorted(variants, key=rank)
