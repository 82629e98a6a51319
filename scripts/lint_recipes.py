"""Checks the recipes by conda-forge's rules."""

import subprocess
import sys

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.home import Home

home = Home.locate()
conda = tools.smithy(home)
recipes = sorted(path.parent for path in (*suite.RECIPES.glob("*/meta.yaml"), *suite.ROOT.glob("examples/*/meta.yaml")))
# The linter runs no file, so it would see none of the outputs that a table gives.
recipes = [recipe for recipe in recipes if not (recipe / "wheels.yaml").exists()]
sys.exit(subprocess.call([conda, "smithy", "recipe-lint", *recipes], env=tools.variables(home, conda)))
