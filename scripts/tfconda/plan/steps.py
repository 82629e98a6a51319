"""Turns variants into the conda-build runs that make them."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from tfconda import suite
from tfconda.conda_tools.conda_settings import ANY_GPU, cpu_variables
from tfconda.plan.catalog import sources_of
from tfconda.plan.rendering import UNKNOWN_VERSION, Package, render
from tfkit import inputs
from tfkit.errors import UserError
from tfkit.origins import Source
from tfkit.variant import Variant

SMOKE = "TFCONDA_SMOKE"


@dataclass(eq=False)
class Step:
    """One run of conda-build."""

    recipe: Path
    variant: Variant  # the first that needs it
    given: Mapping[str, str]  # the recipes' variables: what the user brings, and whether this is a smoke build
    packages: tuple[Package, ...]
    requirements: frozenset[str]
    needs: tuple["Step", ...]  # directly or not, in build order

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def identity(self) -> str:
        """Return the full names of its packages, which change with every input."""
        return " ".join(map(str, self.packages))

    @property
    def is_tensorflow(self) -> bool:
        return self.name == suite.TENSORFLOW.name

    @property
    def smoke(self) -> bool:
        return self.is_tensorflow and bool(self.given[SMOKE])

    @property
    def sources(self) -> list[Source]:
        return [] if self.given.get(inputs.OWN_SOURCES.get(self.name, "")) else sources_of(self.recipe, [self.variant])

    @property
    def variables(self) -> dict[str, str]:
        """Return what conda-build's process environment needs for this step."""
        # The packages may be for another machine, so this one's driver and CPU must not decide what is installed.
        machine = {"CONDA_OVERRIDE_CUDA": self.variant.cuda} | ANY_GPU | cpu_variables(self.variant.cpu_level)
        return {**machine, **self.given}

    def to_order(self) -> dict[str, Any]:
        """Return, as JSON can hold it, all that another process needs to find this step."""
        return {"recipe": self.name, "variant": self.variant.to_config(), "given": dict(self.given)}

    @staticmethod
    def from_order(order: Mapping[str, Any]) -> "Step":
        steps = steps_for([Variant.from_config(order["variant"])], smoke=bool(order["given"][SMOKE]), **order["given"])
        return next(step for step in steps if step.name == order["recipe"])

    def __str__(self) -> str:
        if self.is_tensorflow:
            variant, site = self.variant, self.given[inputs.SITE_CUDA]
            label = f"{variant.tensorflow} for {variant}, GCC {variant.gcc}, clang {variant.clang}"
            return f"{self.name}{' smoke' * self.smoke} ({label}{f', with {site}' if site else ''})"
        versions = dict.fromkeys(package.version for package in self.packages if package.version != UNKNOWN_VERSION)
        if len(names := {package.name for package in self.packages}) > 4:
            return f"{self.name} ({len(names)} packages)"
        words = re.sub(r"_?h[0-9a-f]{8}_\d+$", "", self.packages[0].build)
        return f"{self.name} ({' '.join(filter(None, [', '.join(versions), words]))})"


def steps_for(variants: Iterable[Variant], *, smoke: bool = False, **brought: str) -> list[Step]:
    """Return a step for each recipe and variant, in build order. A step that several variants share stands once.

    `brought` has values for the variables that name the user's toolkit, changes and downloads.
    """
    given = {name: os.environ.get(name, "") for name in inputs.VARIABLES} | brought | {SMOKE: "1" * smoke}
    recipes = sorted(path.parent for path in suite.RECIPES.glob("*/meta.yaml"))
    if suite.TENSORFLOW not in recipes:
        raise UserError(f"{suite.TENSORFLOW / 'meta.yaml'} is missing. Restore it, or install tfconda again.")
    steps: dict[str, Step] = {}
    for variant in in_reuse_order(variants):
        rendered = {recipe: each for recipe in recipes if (each := render(recipe, variant, given)).packages}
        made_by = {package.name: recipe for recipe, each in rendered.items() for package in each.packages}
        # Our Bazel is made from conda-forge's, so a recipe's own name means another's package.
        graph = {
            recipe: sorted({made_by.get(name_in(spec), recipe) for spec in each.requirements} - {recipe})
            for recipe, each in rendered.items()
        }
        own: dict[Path, Step] = {}
        for recipe in _in_build_order(graph):
            needs = {each for need in graph[recipe] for each in (own[need], *own[need].needs)}
            step = Step(recipe, variant, given, *rendered[recipe], tuple(s for s in own.values() if s in needs))
            own[recipe] = steps.get(step.identity, step)
        tensorflow = own[suite.TENSORFLOW]
        steps |= {step.identity: step for step in ((*tensorflow.needs, tensorflow) if smoke else own.values())}
    return list(steps.values())


def name_in(spec: str) -> str:
    """Return the package that a requirement asks for."""
    return re.split(r"[^\w.-]", spec, maxsplit=1)[0]


def _in_build_order(graph: Mapping[Path, list[Path]]) -> list[Path]:
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        names = " > ".join(recipe.name for recipe in error.args[1])
        raise UserError(f"these recipes need each other, so none can go first: {names}. Drop a requirement.") from None


def compiled_part(variant: Variant) -> Variant:
    """Return a key that variants share if they differ in Python or XLA alone, and so in little compiled work."""
    return replace(variant, python="", xla=True)


def in_reuse_order(variants: Iterable[Variant]) -> list[Variant]:
    """Put variants that share most compiled work side by side, and otherwise keep their order.

    Release, compilers and CPU level touch every file, CUDA and cuDNN most, capabilities the GPU code, Python the
    bindings.
    """
    first_seen: dict[tuple[object, ...], int] = {}

    def rank(variant: Variant) -> list[int]:
        every_file = (variant.tensorflow, variant.cpu_level, variant.gcc, variant.clang)
        traits = (every_file, variant.cuda, variant.cudnn, variant.capabilities)
        return [first_seen.setdefault(traits[: depth + 1], len(first_seen)) for depth in range(len(traits))]

    return sorted(variants, key=rank)
