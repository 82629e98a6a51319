"""Answers a meta.yaml, and the build script after it, from the variables that conda-build gives both."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tfkit import cuda_parts
from tfkit.compiled import pins_for
from tfkit.errors import UserError
from tfkit.home import home_root
from tfkit.inputs import OWN_SOURCES, UserInputs
from tfkit.manifest import releases
from tfkit.naming import hash_recipe, name_build
from tfkit.origins import PACKED, Source, Wheel, own_variants, sources_in, wheels_in
from tfkit.plan import Plan, resolve
from tfkit.requirements import requirements_of
from tfkit.variant import KEYS, Variant


def describe(variables: Mapping[str, str]) -> dict[str, Any]:
    """Return the values that the recipe in RECIPE_DIR formats."""
    recipe, user = Path(variables["RECIPE_DIR"]), UserInputs.named_in(variables)
    if wheels := wheels_in(recipe):
        return {"wheels": [_described(recipe, wheel) for wheel in wheels.values()]}
    if not releases(recipe):
        sources = [] if variables.get(OWN_SOURCES.get(recipe.name, "")) else sources_in(recipe, config_in(variables))
        return {
            "hash": hash_recipe(recipe, sources),
            "user": vars(user),
            "downloads": _downloads(sources),
            "needs": [f"{name} >={version}" for source in sources for name, version in source.needs.items()],
            "assembler": cuda_parts.ASSEMBLER_PACKAGES,
            "toolkit": [*cuda_parts.ASSEMBLER_PACKAGES, *(part.runtime for part in cuda_parts.TOOLKIT if part.runtime)],
        }
    if "cuda_capabilities" not in variables:  # conda-build reads a recipe once before it knows any variant
        return {}
    plan = plan_in(variables)
    return {
        "version": plan.variant.tensorflow,
        "license": plan.release.license,
        "downloads": _downloads(plan.release.sources.values()),
        "pins": pins_for(plan.variant, variables),
        **name_build(plan, variables.get("c_stdlib_version", ""))._asdict(),
        **requirements_of(plan),
    }


def config_in(variables: Mapping[str, str]) -> dict[str, str]:
    """Return the variant's keys. conda-build hands over `python` under another name."""
    keys = (*KEYS, *own_variants(Path(variables["RECIPE_DIR"])))
    config = {key: str(variables[key]) for key in keys if key in variables}
    return config | ({"python": variables["PY_VER"]} if "PY_VER" in variables else {})


def plan_in(variables: Mapping[str, str]) -> Plan:
    recipe = Path(variables["RECIPE_DIR"])
    config = {"tensorflow_version": releases(recipe)[0], "xla": "true"} | config_in(variables)
    if missing := [key for key in KEYS if key not in config]:
        raise UserError(f"the variant has no {', '.join(missing)}. Add that to your conda_build_config.yaml.")
    return resolve(recipe, Variant.from_config(config), UserInputs.named_in(variables))


def _described(recipe: Path, wheel: Wheel) -> dict[str, Any]:
    copied = {key: getattr(wheel, key) for key in ("name", "version", "license", "requires")}
    return copied | {"hash": hash_recipe(recipe, [wheel]), "is_pure": wheel.origins[0].file.endswith("-any.whl")}


def _downloads(sources: Iterable[Source]) -> list[dict[str, str]]:
    """Return upstream's archive of each source that the mirror lacks. Build scripts get wheels by name."""
    mirror = home_root() / "mirror"
    origins = (source.chosen_origin(mirror) for source in sources)
    return [
        {"url": origin.url, "sha256": origin.sha256, "fn": origin.file + PACKED}
        for origin in origins
        if origin.url and not (mirror / origin.file).is_file()
    ]
