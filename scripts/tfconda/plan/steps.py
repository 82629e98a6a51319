"""Turns variants into the conda-build runs that make them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tfconda import suite
from tfconda.conda_tools.conda_settings import ANY_GPU, cpu_variables
from tfconda.plan.catalog import Source, sources_of
from tfkit.errors import UserError
from tfkit.toolkit import chosen_toolkit
from tfkit.variant import Variant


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
    def is_tensorflow(self) -> bool:
        return self.name == suite.TENSORFLOW.name

    @property
    def own_source(self) -> str:
        return str(suite.fingerprint.own_source(self.name))

    @property
    def sources(self) -> list[Source]:
        return [] if self.own_source else sources_of(self.recipe, [self.variant])

    @property
    def variables(self) -> dict[str, str]:
        """What conda-build's process environment needs for this step."""
        # The packages may be for another machine, so this one's driver and CPU must not decide what is installed.
        machine = {"CONDA_OVERRIDE_CUDA": self.variant.cuda} | ANY_GPU | cpu_variables(self.variant.cpu_level)
        return machine | {"TFCONDA_SMOKE": "1" if self.smoke else ""}

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the recipe does, or the user's own download, source or patches."""
        recipe = suite.fingerprint.of_recipe(self.recipe, self.variant.tensorflow)
        own = suite.fingerprint.of_changes() if self.is_tensorflow else suite.fingerprint.of_own_source(self.name)
        return f"{recipe} {own}".strip()

    @property
    def files(self) -> list[Path]:
        return [path for folder in (self.recipe, suite.KIT) for path in suite.fingerprint.recipe_files(folder)]

    def __str__(self) -> str:
        return self.name + (" smoke" if self.smoke else "") + (f" ({self.flavour})" if self.flavour else "")


def steps_for(variants: Iterable[Variant], *, smoke: bool = False) -> list[Step]:
    """In build order; a step that several variants need stands once."""
    steps: dict[tuple[str, str], Step] = {}

    def step(name: str, variant: Variant, flavour: str, *needs: Step) -> Step:
        recipe = suite.RECIPES / name
        if not (recipe / "meta.yaml").is_file():
            raise UserError(f"{recipe / 'meta.yaml'} is missing. Restore it, or install tfconda again.")
        return steps.setdefault(
            (name, flavour), Step(recipe, variant, flavour, needs, smoke and recipe == suite.TENSORFLOW)
        )

    toolkit = chosen_toolkit()
    site = f"{toolkit.folder}, {toolkit.digest}" if toolkit else ""

    for variant in in_reuse_order(variants):
        toolkit_steps = [step("site-cuda", variant, site)] if site else []
        cuda = ("the site's " if site else "") + f"CUDA {variant.cuda.split('.')[0]}"
        needs = [step("cudnn", variant, f"{variant.cudnn} for {cuda}", *toolkit_steps), step("bazel", variant, "")]
        if variant.xla:
            needs.append(step("xla-pjrt", variant, f"for {cuda}", *toolkit_steps))
        flavour = f"{variant.tensorflow} for {variant}, GCC {variant.gcc}, clang {variant.clang}"
        step("tensorflow-gpu", variant, f"{flavour}, with {site}" if site else flavour, *toolkit_steps, *needs)
    return list(steps.values())


def compiled_part(variant: Variant) -> Variant:
    """Equal for variants that differ in Python or XLA alone, and so share nearly all compiled work."""
    return replace(variant, python="", xla=True)


def in_reuse_order(variants: Iterable[Variant]) -> list[Variant]:
    """Puts variants that share most compiled work side by side, and otherwise keeps their order.

    Release, compilers and CPU level touch every file, CUDA and cuDNN most, capabilities the GPU code, Python the
    bindings.
    """
    first_seen: dict[tuple[object, ...], int] = {}

    def rank(variant: Variant) -> list[int]:
        every_file = (variant.tensorflow, variant.cpu_level, variant.gcc, variant.clang)
        traits = (every_file, variant.cuda, variant.cudnn, variant.capabilities)
        return [first_seen.setdefault(traits[: depth + 1], len(first_seen)) for depth in range(len(traits))]

    return sorted(variants, key=rank)
