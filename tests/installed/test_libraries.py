"""The channel's libraries install together, do real tasks, and give the same numbers on the official wheel."""

import json
import subprocess

import pytest

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.home import Home
from tfkit.origins import wheels_in

pytestmark = pytest.mark.slow
TASKS = ["hub", "optimization", "recommenders", "probability", "gpflow", "zfit", "deepxde", "shap", "keras_hub"]


@pytest.fixture(scope="module")
def libraries(ours_with):
    return ours_with(*wheels_in(suite.RECIPES / "tensorflow-libraries"), "keras=3", "numpy=2", "pip")


@pytest.fixture(scope="module")
def reference(libraries, official_over):
    return official_over(libraries)


def test_pip_finds_every_requirement_met(libraries):
    subprocess.run([libraries.prefix / "bin/python", "-m", "pip", "check"], check=True)


@pytest.mark.parametrize("task", TASKS)
def test_a_task_gives_the_official_wheels_numbers(task, libraries, reference):
    ours, theirs = (json.loads(each.run("library_tasks.py", task).splitlines()[-1]) for each in (libraries, reference))
    assert ours["tensorflow"] != theirs["tensorflow"]
    assert ours["numbers"] == pytest.approx(theirs["numbers"], rel=2e-3, abs=1e-4)


def test_the_example_recipe_builds_custom_ops_and_runs_them(ours, tmp_path):
    conda, python = tools.conda(Home.locate()), ours.package("python")["version"].rpartition(".")[0]
    command = [conda, "build", suite.ROOT / "examples/deepmd-kit", f"--python={python}", f"--croot={tmp_path}"]
    subprocess.run(
        [*command, f"--output-folder={tmp_path / 'out'}"], env=tools.variables(Home.locate(), conda), check=True
    )
    [package] = json.loads((tmp_path / "out/linux-64/repodata.json").read_text())["packages.conda"].values()
    assert any(spec.startswith("libtensorflow") and "_abi" in spec for spec in package["depends"])
