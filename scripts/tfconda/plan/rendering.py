"""Renders a meta.yaml as far as planning needs: which packages it makes, and which it asks for.

conda-build takes seconds for each variant, and has to be installed first. Jinja alone takes a millisecond. It applies
no selectors, so our recipes use none; a test holds its answers against conda-build's.
"""

import itertools
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml

from tfkit.describing import describe
from tfkit.errors import UserError
from tfkit.origins import own_variants
from tfkit.variant import Variant

UNKNOWN_VERSION = "0"  # stands for one that only conda-build's Python can read from the user's download


class Package(NamedTuple):
    name: str
    version: str
    build: str  # empty if the recipe leaves it to conda-build

    def __str__(self) -> str:
        return "-".join(self)


class Rendering(NamedTuple):
    packages: tuple[Package, ...]  # none if the recipe skips the variant
    requirements: frozenset[str]  # for building, running and testing


def render(recipe: Path, variant: Variant, variables: Mapping[str, str]) -> Rendering:
    """Render the recipe for the variant, and for each value of the keys that the recipe adds to it."""
    packages, requirements, own = [], set(), own_variants(recipe)
    for values in itertools.product(*own.values()):
        meta = _rendered(recipe, variant.to_config() | dict(zip(own, values, strict=True)), variables)
        if _section(meta, "build").get("skip", "").lower() == "true":
            continue
        for output in meta.get("outputs") or [meta["package"] | meta]:
            version = output.get("version", meta["package"]["version"])
            packages.append(Package(output["name"], version, _section(output, "build").get("string", "")))
            # Only a test installs what a package needs to run.
            kinds = ("build", "host", "run") if "test" in output else ("build", "host")
            lists = [_section(each, "requirements").get(kind) for each in (meta, output) for kind in kinds]
            requirements |= {
                spec for specs in (*lists, _section(output, "test").get("requires")) for spec in specs or ()
            }
    return Rendering(tuple(packages), frozenset(requirements))


def _section(meta: dict[str, Any], name: str) -> dict[str, Any]:
    return meta.get(name) or {}


def _rendered(recipe: Path, config: dict[str, str], variables: Mapping[str, str]) -> Any:
    environ = {**variables, **config, "RECIPE_DIR": str(recipe), "PY_VER": config["python"]}
    try:
        return yaml.load(_template(recipe).render(config, environ=environ), yaml.CBaseLoader)
    except (jinja2.TemplateError, yaml.YAMLError) as error:
        raise UserError(f"{recipe / 'meta.yaml'} does not render. Repair it: {error}") from None


@cache
def _template(recipe: Path) -> jinja2.Template:
    def load_setup_py_data(setup_file: str, **_options: object) -> dict[str, object]:
        return {"describe": describe} if setup_file.endswith("shared/describe.py") else {}

    def bare_name(name: str, **_options: object) -> str:
        return name

    functions = dict.fromkeys(("compiler", "stdlib", "pin_compatible", "pin_subpackage"), bare_name)
    text = (recipe / "meta.yaml").read_text()
    return jinja2.Environment().from_string(text, {**functions, "load_setup_py_data": load_setup_py_data})
