"""These tests need a finished build: `tfconda install`, or an environment's folder in TFCONDA_TEST_ENVIRONMENT."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tfconda.conda_tools import tools
from tfconda.home import Home

PROGRAMS = Path(__file__).with_name("programs")
ORACLE = "tensorflow-cpu==2.22.1"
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
        """Return conda's record of an installed package."""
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


def lacking(request, reason):
    """Skips in a run of everything, and fails when these tests were asked for by name."""
    asked = [(request.config.invocation_params.dir / each.partition("::")[0]).resolve() for each in request.config.args]
    # A GPU is needed by one file, and an environment by the whole folder.
    needing = request.path if request.scope == "function" else Path(__file__).parent
    (pytest.fail if any(path.is_relative_to(needing) for path in asked) else pytest.skip)(reason)


@pytest.fixture(scope="session")
def gpu_count():
    """Count with the driver, so that a TensorFlow which misses a GPU does not pass for one without."""
    if not shutil.which("nvidia-smi"):
        return 0
    listed = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout
    return sum(line.startswith("GPU ") for line in listed.splitlines())


@pytest.fixture
def gpu(request, gpu_count):
    if not gpu_count:
        lacking(request, "this machine has no NVIDIA GPU")


@pytest.fixture(scope="session")
def ours(request):
    prefix = Path(os.environ.get("TFCONDA_TEST_ENVIRONMENT") or Home.locate().environments / "tensorflow")
    if not (prefix / "bin/python").exists():
        lacking(request, f"no TensorFlow in {prefix}: run `tfconda build` and `tfconda install`")
    return Environment(prefix)


@pytest.fixture(scope="session")
def our_build(ours):
    """Return the spec of the build under test, which is in tfconda's channel."""
    return "{name}={version}={build}".format(**ours.package("tensorflow-gpu"))


@pytest.fixture(scope="session")
def solve(tmp_path_factory):
    def versions(*specs):
        plan = conda("create", "--dry-run", "--prefix", tmp_path_factory.mktemp("solve") / "environment", *specs)
        return {package["name"]: package for package in plan["actions"]["LINK"]}

    return versions


@pytest.fixture(scope="session")
def create(tmp_path_factory):
    def environment(*specs):
        prefix = tmp_path_factory.mktemp("ours") / "environment"
        conda("create", "--yes", "--prefix", prefix, *specs)
        return Environment(prefix)

    return environment


@pytest.fixture(scope="session")
def ours_with(our_build, create):
    return functools.partial(create, our_build)


@pytest.fixture(scope="session")
def ours_with_test_tools(ours_with):
    return ours_with("portpicker", "pytest", "scipy")


@pytest.fixture(scope="session")
def official(ours, tmp_path_factory):
    """Return the official wheel alone, with our Python, NumPy and absl, whose classes lend members to the API."""
    prefix = tmp_path_factory.mktemp("official")
    subprocess.run([ours.prefix / "bin/python", "-m", "venv", prefix], check=True)
    pins = [f"{name}=={ours.package(name)['version']}" for name in ("numpy", "absl-py")]
    subprocess.run([prefix / "bin/pip", "install", "--no-compile", ORACLE, *pins], check=True)
    return Environment(prefix)


@pytest.fixture(scope="module")
def official_over(tmp_path_factory):
    """Yield a function that lays the official wheel over an environment, so that it sees the same neighbours."""

    def over(environment):
        prefix = tmp_path_factory.mktemp("official")
        subprocess.run([environment.prefix / "bin/python", "-m", "venv", "--system-site-packages", prefix], check=True)
        subprocess.run([prefix / "bin/pip", "install", "--no-compile", ORACLE], check=True)
        return Environment(prefix)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFCONDA_ALLOW_OTHER_TENSORFLOW", "1")
        yield over


@pytest.fixture(scope="session")
def ours_with_keras_2(ours_with):
    return ours_with("keras=2")


@pytest.fixture(scope="session", params=NEIGHBOURS)
def neighbour(request):
    return request.param


@pytest.fixture(scope="session")
def ours_with_neighbours(ours_with):
    return ours_with(*NEIGHBOURS, "libarrow-flight", "pillow", "pytest", "scikit-learn")


@pytest.fixture(scope="session")
def conda_forge():
    packages = ("python 3.11.*", "tensorflow ==2.14.0 cpu*", "numpy <2", "scipy", "portpicker", "setuptools <81")
    return Environment(tools.environment(Home.locate(), "conda-forge-tensorflow", packages))
