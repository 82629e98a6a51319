"""One conda-build config file for each variant, as conda-smithy renders them."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.programs import ask
from tfkit import inputs
from tfkit.errors import UserError
from tfkit.variant import KEYS, Variant

FOLDER = Path(".ci_support")
PATTERN = "linux_64_*.yaml"
SIGNATURE = "# Written by `tfconda ci`"
_HEADER = f"{SIGNATURE} with conda-smithy. Edit the matrix instead.\n"
_LINUX_ALONE = "provider: {osx_64: None, win_64: None}\n"
_RERENDER = ("smithy", "rerender", "--no-check-uptodate", "--exclusive-config-file", "matrix.yaml")


class Config(NamedTuple):
    path: Path  # from the checkout's root
    text: str


def render_configs(home: Home, recipe: Path, variants: Sequence[Variant]) -> dict[Variant, Config]:
    if not (recipe / "meta.yaml").is_file():
        raise UserError(f"{recipe / 'meta.yaml'} is missing. Restore it.")
    # conda-smithy writes a whole feedstock, README and all, so it works on a copy.
    with tempfile.TemporaryDirectory(prefix="tfconda-ci-") as name:
        feedstock = Path(name, f"{recipe.name}-feedstock")
        shutil.copytree(recipe, feedstock / "recipe", copy_function=shutil.copyfile)
        shutil.copytree(suite.SHARED, feedstock / suite.SHARED.name, copy_function=shutil.copyfile)
        (feedstock / "recipe/meta.yaml").write_text(_outline((recipe / "meta.yaml").read_text()))
        (feedstock / "conda-forge.yml").write_text(_LINUX_ALONE)
        (feedstock / "matrix.yaml").write_text(_zipped(variants))
        _rerender(home, feedstock)
        rendered = dict(map(_read, sorted((feedstock / FOLDER).glob(PATTERN))))
    for variant in variants:
        if variant not in rendered:
            raise UserError(f"{recipe} skips {variant}. Take that variant out of the matrix.")
    return {variant: rendered[variant] for variant in variants}


def _outline(meta: str) -> str:
    """Drop sources and outputs. They decide no variant, and would cost a download and a slow rendering."""
    return re.sub(r"(?ms)^({% if plan.downloads %}|outputs:).*?(?=^(build|about):)", "", meta)


def _zipped(variants: Sequence[Variant]) -> str:
    """Return a matrix with every key in one group, so that exactly these variants get a file each."""
    columns = {key: [variant.to_config()[key] for variant in variants] for key in KEYS}
    # The workflow uses no container.
    return yaml.safe_dump({**columns, "zip_keys": [list(KEYS)], "docker_image": ["none"]})


def _rerender(home: Home, feedstock: Path) -> None:
    conda = tools.smithy(home)
    # The output must not depend on who asks for it.
    unset = {*inputs.VARIABLES, "TFCONDA_SMOKE"}
    variables = {name: value for name, value in tools.variables(home, conda).items() if name not in unset}
    result = ask([conda, *_RERENDER], variables | {"CONDA_BLD_PATH": str(feedstock.with_name("work"))}, cwd=feedstock)
    if result.returncode:
        said = "\n".join(result.stderr.strip().splitlines()[-3:])
        raise UserError(f"conda-smithy could not render the recipe. Put this right and try again:\n{said}")


def _read(path: Path) -> tuple[Variant, Config]:
    document = yaml.load(path.read_bytes(), yaml.BaseLoader)
    if unsettled := [key for key in KEYS if len(document.get(key, ())) != 1]:
        raise UserError(
            f"conda-smithy does not tell variants apart by {', '.join(unsettled)}. "
            "Use each variant key in the top level of the recipe's meta.yaml."
        )
    variant = Variant.from_config({key: document[key][0] for key in KEYS})
    return variant, Config(FOLDER / path.name, _HEADER + path.read_text())
