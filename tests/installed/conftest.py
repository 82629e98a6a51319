"""These tests need a finished build: `tfconda install`, or an environment's folder in TFCONDA_TEST_ENVIRONMENT."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tfconda.conda_tools import tools
from tfconda.home import Home

PROGRAMS = Path(__file__).with_name("programs")
NEIGHBOURS = ["pyarrow", "pytorch", "opencv", "onnx", "jax", "scipy", "pandas"]


class Environment:
    def __init__(self, prefix):
        self.prefix = prefix

    def run(self, program, *arguments):
        result = subprocess.run(
            [self.prefix / "bin/python", "-I", PROGRAMS / program, *arguments], capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr[-4000:]
        return result.stdout

    def package(self, name):
        """conda's record of an installed package."""
        (path,) = (path for path in self.prefix.glob("conda-meta/*.json") if path.name.rsplit("-", 2)[0] == name)
        return json.loads(path.read_text())


def conda(*arguments):
    """Runs tfconda's conda, whose channels are ours and conda-forge, and returns its JSON."""
    home = Home.locate()
    program = tools.conda(home)
    result = subprocess.run(
        [program, *arguments, "--json"], env=tools.variables(home, program), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return json.loads(result.stdout)


@pytest.fixture(scope="session")
def ours():
    prefix = Path(os.environ.get("TFCONDA_TEST_ENVIRONMENT") or Home.locate().environments / "tensorflow")
    if not (prefix / "bin/python").exists():
        pytest.skip(f"no TensorFlow in {prefix}: run `tfconda build` and `tfconda install`")
    return Environment(prefix)


@pytest.fixture(scope="session")
def our_build(ours):
    """The spec of the build under test. It is in tfconda's channel."""
    return "{name}={version}={build}".format(**ours.package("tensorflow-gpu"))


@pytest.fixture(scope="session")
def solve(tmp_path_factory):
    def versions(*specs):
        plan = conda("create", "--dry-run", "--prefix", tmp_path_factory.mktemp("solve") / "environment", *specs)
        return {package["name"]: package for package in plan["actions"]["LINK"]}

    return versions


@pytest.fixture(scope="session")
def ours_with(our_build, tmp_path_factory):
    def create(*specs):
        prefix = tmp_path_factory.mktemp("ours") / "environment"
        conda("create", "--yes", "--prefix", prefix, our_build, *specs)
        return Environment(prefix)

    return create


@pytest.fixture(scope="session")
def ours_with_keras_2(ours_with):
    return ours_with("keras=2")


@pytest.fixture(scope="session", params=NEIGHBOURS)
def neighbour(request):
    return request.param


@pytest.fixture(scope="session")
def ours_with_neighbours(ours_with):
    return ours_with(*NEIGHBOURS, "pillow", "pytest", "scikit-learn")


@pytest.fixture(scope="session")
def conda_forge():
    packages = ("python 3.11.*", "tensorflow ==2.14.0 cpu*", "numpy <2", "scipy", "portpicker", "setuptools <81")
    return Environment(tools.environment(Home.locate(), "conda-forge-tensorflow", packages))
