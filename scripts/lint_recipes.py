"""Checks the recipes by conda-forge's rules."""

import subprocess
import sys

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.home import Home

home = Home.locate()
conda = tools.smithy(home)
recipes = sorted(path.parent for path in (*suite.RECIPES.glob("*/meta.yaml"), *suite.ROOT.glob("examples/*/meta.yaml")))
sys.exit(subprocess.call([conda, "smithy", "recipe-lint", *recipes], env=tools.variables(home, conda)))
