"""These tests need a finished build: `tfconda install`, or an environment's folder in TFCONDA_TEST_ENVIRONMENT."""

import os
import subprocess
from pathlib import Path

import pytest

from tfconda import tools
from tfconda.home import Home

PROGRAMS = Path(__file__).with_name("programs")


class Environment:
    def __init__(self, prefix):
        self.prefix = prefix

    def run(self, program, *arguments):
        result = subprocess.run(
            [self.prefix / "bin/python", "-I", PROGRAMS / program, *arguments], capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr[-4000:]
        return result.stdout


@pytest.fixture(scope="session")
def ours():
    prefix = Path(os.environ.get("TFCONDA_TEST_ENVIRONMENT") or Home.locate().environments / "tensorflow")
    if not (prefix / "bin/python").exists():
        pytest.skip(f"no TensorFlow in {prefix}: run `tfconda build` and `tfconda install`")
    return Environment(prefix)


@pytest.fixture(scope="session")
def conda_forge():
    packages = ("python 3.11.*", "tensorflow ==2.14.0 cpu*", "numpy <2", "scipy", "portpicker", "setuptools <81")
    return Environment(tools.environment(Home.locate(), "conda-forge-tensorflow", packages))
