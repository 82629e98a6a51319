"""What plain conda-build makes of the recipe and the matrix."""

import fnmatch
import itertools
import json
import subprocess
from pathlib import Path

import pytest
import yaml
from rattler import Version, VersionSpec

from tfconda import suite
from tfconda.build_strings import names_its_inputs, read_label
from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.plan import matrix
from tfconda.plan.catalog import all_sources
from tfconda.plan.steps import steps_for
from tfkit.capability import Capability


def render(recipe, scratch):
    """Return each output's run requirements, constraints and exports, by its full name."""
    home = Home.locate()
    conda = tools.conda(home)
    script = [conda.with_name("python"), Path(__file__).with_name("render.py")]
    command = [*script, recipe, scratch / "croot"]
    # With every source in its mirror, nothing is downloaded.
    (scratch / "mirror").mkdir(exist_ok=True)
    for source in all_sources(suite.RECIPES):
        (scratch / "mirror" / source.origins[0].file).touch()
    variables = tools.variables(home, conda) | {"TFCONDA_HOME": str(scratch)}
    printed = subprocess.check_output(command, cwd=suite.ROOT, env=variables, text=True)
    return json.loads(printed.splitlines()[-1])


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    return render(suite.TENSORFLOW, tmp_path_factory.mktemp("render"))


def builds(outputs, name):
    return {dist.rsplit("-", 2)[2]: specs for dist, specs in outputs.items() if dist.rsplit("-", 2)[0] == name}


@pytest.mark.parametrize("name", ["tensorflow-gpu", "tensorflow-base", "tensorflow"])
def test_conda_build_sees_the_variants_that_tfconda_lists(outputs, name):
    listed = sorted((each.python, each.cuda, each.capabilities, each.xla) for each in matrix.load_matrix())
    assert sorted(map(read_label, builds(outputs, name))) == listed


def test_no_capability_set_is_part_of_the_text_of_another():
    """conda-build would then drop a variant, though only with some hash seeds."""
    values = set(yaml.safe_load(suite.MATRIX_FILE.read_text())["cuda_capabilities"])
    assert [pair for pair in itertools.permutations(values, 2) if pair[0] in pair[1]] == []


def test_each_library_holds_the_driver_and_cudnn_that_its_gpus_need(outputs):
    libraries = builds(outputs, "libtensorflow")
    assert len(libraries) == len({(variant.cuda, variant.capabilities) for variant in matrix.load_matrix()})
    for build, specs in libraries.items():
        label = read_label(build)
        assert f"__cuda >={label.cuda.split('.')[0]}" in specs
        assert ("cudnn >=9.10,<9.11" in specs) == (label.capabilities[0] < Capability(7, 5))


def test_more_gpus_have_a_higher_build_number(outputs):
    ordered = sorted(builds(outputs, "tensorflow-gpu"), key=lambda build: int(build.rpartition("_")[2]))
    widths = [len(read_label(build).capabilities) for build in ordered]
    assert widths == sorted(widths)


def test_a_build_installs_on_the_gpus_that_its_sass_runs_on(outputs):
    for build, specs in builds(outputs, "tensorflow-gpu").items():
        [wanted] = [VersionSpec(spec.split()[1]) for spec in specs if spec.startswith("__cuda_arch ")]
        compiled = read_label(build).capabilities
        for gpu in ("5.0", "5.2", "5.3", "6.1", "7.0", "7.5", "8.0", "8.9", "9.0", "10.3", "12.0", "12.1"):
            assert wanted.matches(Version(gpu)) == any(each.runs_on(Capability.of(gpu)) for each in compiled)


def test_the_build_that_a_client_blind_to_the_gpu_takes_has_code_for_all_that_any_build_has(outputs):
    widest = read_label(max(builds(outputs, "tensorflow-gpu"), key=lambda build: int(build.rpartition("_")[2])))
    for gpu in {each for variant in matrix.load_matrix() for each in variant.capabilities}:
        assert any(each.runs_on(gpu) for each in widest.capabilities)


def test_tfconda_plans_the_packages_that_conda_build_makes(outputs):
    steps = [step for step in steps_for(matrix.load_matrix()) if step.is_tensorflow]
    assert {str(package) for step in steps for package in step.packages} == outputs.keys()


@pytest.mark.parametrize("name", ["bazel", "cudnn", "keras", "tensorflow-estimator", "tfconda-cpu", "xla-pjrt"])
def test_tfconda_plans_the_prerequisites_that_conda_build_makes(name, tmp_path):
    steps = [step for step in steps_for(matrix.load_matrix()) if step.name == name]
    rendered = render(suite.RECIPES / name, tmp_path)
    assert {str(package) for step in steps for package in step.packages} == rendered.keys()
    assert all(map(names_its_inputs, rendered))


def test_a_custom_op_is_held_to_the_builds_with_its_abi(outputs):
    libraries = builds(outputs, "libtensorflow")
    for name in ("libtensorflow", "tensorflow-gpu", "tensorflow"):
        for build, specs in builds(outputs, name).items():
            [pattern] = [spec.split()[-1] for spec in specs if spec.startswith("exports libtensorflow 2.14.1 ")]
            same_cuda = [each for each in libraries if read_label(each).cuda == read_label(build).cuda]
            assert fnmatch.filter(libraries, pattern) == same_cuda
