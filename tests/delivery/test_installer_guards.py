"""Real pip and uv against the guards, with small wheels in place of TensorFlow and its libraries."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

RECIPE = Path(__file__).parents[2] / "recipes/tensorflow-gpu"
OURS = "# from tensorflow.tfconda import installed_keras\norigin = 'ours'\n"
METADATA = "Metadata-Version: 2.1\nName: tensorflow\nVersion: 2.14.1\nRequires-Dist: h5py\n"
WHEELS = [
    ("h5py", "2"),
    ("h5py", "3"),
    ("tensorflow", "2.22", "h5py<3"),
    ("tensorflow_cpu", "2.22", "h5py<3"),
    ("tf_nightly", "2.23"),
    ("flexible", "1", "tensorflow>=2.10"),
    ("flexible", "2", "tensorflow>=2.22"),
    ("demanding", "1", "tensorflow>=2.22"),
]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for name, version, *requirements in WHEELS:
        info, package = f"{name}-{version}.dist-info", "tensorflow" if name.startswith("t") else name
        fields = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {each}" for each in requirements)]
        contents = {
            f"{package}/__init__.py": "origin = 'wheel'",
            f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""]),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        contents[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*contents, f"{info}/RECORD"])
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            for path, text in contents.items():
                wheel.writestr(path, text)
    return folder


@pytest.fixture(scope="module")
def template(wheels, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("template")
    run(sys.executable, "-m", "venv", prefix, check=True)
    (site,) = prefix.glob("lib/*/site-packages")
    shutil.unpack_archive(wheels / "h5py-3-py3-none-any.whl", site, "zip")
    (site / "tensorflow").mkdir()
    (site / "tensorflow/__init__.py").write_text(OURS)
    program = "import pathlib, sys; from tfbuild.installer_guards import install; "
    program += "install(pathlib.Path(sys.argv[1]), *sys.argv[2:])"
    run(sys.executable, "-c", program, site, "2.14.1", METADATA, cwd=RECIPE, check=True)
    return prefix


class Environment:
    def __init__(self, prefix, wheels):
        self.python, self.offline = prefix / "bin/python", ["--no-index", "--find-links", wheels]
        (self.site,) = prefix.glob("lib/*/site-packages")

    def pip_install(self, *arguments, **options):
        return run(self.python, "-m", "pip", "install", *self.offline, *arguments, **options)

    def importing(self, name="tensorflow", **variables):
        return run(self.python, "-c", f"import {name}; print({name}.origin, end='')", env=variables)

    def distributions(self):
        return {path.stem for path in self.site.glob("*-info")}


@pytest.fixture
def environment(template, wheels, tmp_path):
    return Environment(shutil.copytree(template, tmp_path / "environment", symlinks=True), wheels)


@pytest.mark.parametrize("wanted", ["demanding", "tensorflow-cpu>=2.22", "tf-nightly"])
def test_pip_stops_before_it_changes_anything(environment, wanted):
    before = environment.distributions()
    result = environment.pip_install(wanted)
    assert result.returncode and "(constraint)" in result.stdout
    assert (environment.distributions(), environment.importing().stdout) == (before, "ours")


def test_pip_takes_a_version_that_fits_and_keeps_the_users_constraints(environment, tmp_path):
    before = environment.distributions()
    (tmp_path / "own.txt").write_text("h5py==2")
    (environment.python.parents[1] / "pip.conf").write_text(f"[install]\nconstraint = {tmp_path / 'own.txt'}\n")
    assert environment.pip_install("flexible", "tensorflow-cpu").returncode == 0
    assert environment.distributions() - before == {"flexible-1", "h5py-2"}
    assert run(environment.python, "-m", "pip", "check").returncode == 0
    result = environment.importing()
    assert (result.stdout, result.stderr) == ("ours", "")


@pytest.mark.slow
@pytest.mark.parametrize("wanted", ["demanding", "tensorflow-cpu>=2.22"])
def test_uv_leaves_ours_in_place(environment, wanted):
    run(environment.python, "-m", "pip", "install", "uv", check=True)
    before = environment.distributions()
    result = run(environment.python, "-m", "uv", "pip", "install", *environment.offline, wanted)
    assert "Unable to uninstall" in result.stderr
    # uv does not roll back, so the h5py that it meant to replace may be gone.
    assert environment.distributions() | {"h5py-3"} == before
    assert environment.importing().stdout == "ours"


def test_an_overwritten_tensorflow_names_the_cure(environment, wheels):
    shutil.unpack_archive(wheels / "tf_nightly-2.23-py3-none-any.whl", environment.site, "zip")
    assert "--force-reinstall tensorflow-gpu" in environment.importing().stderr
    (environment.site / "tensorflow/__init__.py").unlink()
    assert "has removed files" in environment.importing().stderr


def test_a_hidden_tensorflow_is_reported_unless_that_is_meant(environment, tmp_path):
    assert environment.pip_install("--no-deps", "--target", tmp_path / "other", "tensorflow").returncode == 0
    result = environment.importing(PYTHONPATH=tmp_path / "other")
    assert result.stdout == "wheel" and "hides the conda package" in result.stderr
    assert environment.importing(PYTHONPATH=tmp_path / "other", TFCONDA_ALLOW_OTHER_TENSORFLOW="1").stderr == ""


def test_binaries_for_the_official_abi_are_explained(environment):
    (environment.site / "tensorflow_text.py").write_text("raise OSError('ops.so: undefined symbol: _ZN4absl')")
    assert "compiled for the official TensorFlow" in environment.importing("tensorflow_text").stderr.splitlines()[-1]


def test_other_programs_load_one_module_more(environment):
    program = (environment.python, "-c", "import sys; print(*sys.modules)")
    guarded = set(run(*program).stdout.split())
    (environment.site / "tfconda.pth").unlink()
    assert guarded - set(run(*program).stdout.split()) == {"_tfconda_startup"}
