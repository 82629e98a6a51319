"""Keras's own tests, on the CPU: what passes with the official tensorflow-cpu wheel passes with ours."""

import fnmatch
import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.slow
SUITE = yaml.safe_load(Path(__file__).with_name("keras_suite.yaml").read_text())
FILES = [f"keras/src/{folder}/{name}_test.py" for folder, names in SUITE["files"].items() for name in names]


@pytest.fixture(scope="module")
def sources(ours_with_neighbours, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keras")
    (folder / "requirement.txt").write_text("keras=={version} --hash=sha256:{sha256}".format(**SUITE["source"]))
    download = ["download", "--no-deps", "--no-binary=keras", "--no-build-isolation", "-r", "requirement.txt"]
    subprocess.run([ours_with_neighbours.prefix / "bin/python", "-m", "pip", *download], cwd=folder, check=True)
    (archive,) = folder.glob("*.tar.gz")
    shutil.unpack_archive(archive, folder)
    root = folder / archive.name.removesuffix(".tar.gz")
    # Keras's wheel has its public API at the top.
    shutil.copytree(root / "keras/api", root / "keras", dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("programs") / "keras_conftest.py", root / "conftest.py")
    # Several files import it.
    subprocess.run([ours_with_neighbours.prefix / "bin/python", "-m", "pip", "install", "grain"], check=True)
    return root


def outcomes(python, sources, files, left_out=()):
    """Return each case's outcome by pytest's name for it. Keras itself comes from `sources`."""
    (sources / "left_out.json").write_text(json.dumps(list(left_out)))
    options = ["-qq", "--tb=line", "--continue-on-collection-errors"]
    variables = {"CUDA_VISIBLE_DEVICES": "", "KERAS_BACKEND": "tensorflow", "KERAS_HOME": str(sources / "home")}
    result = subprocess.run([python, "-m", "pytest", *options, *files], cwd=sources, env=os.environ | variables)
    assert result.returncode in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    return json.loads((sources / "outcomes.json").read_text())


def test_what_passes_with_the_official_wheel_passes_with_ours(ours_with_neighbours, official_over, sources):
    official_python = official_over(ours_with_neighbours).prefix / "bin/python"
    ours = outcomes(ours_with_neighbours.prefix / "bin/python", sources, FILES)
    passed = {name for name, outcome in ours.items() if outcome == "passed"}
    theirs = outcomes(
        official_python, sources, sorted({name.partition("::")[0] for name in ours.keys() - passed}), passed
    )
    lost = {name for name, outcome in theirs.items() if outcome == "passed"}
    print(f"{len(FILES)} files: {Counter(ours.values())}; {len(lost)} of the others pass with the official wheel")
    print(*sorted(lost), sep="\n")
    assert len({name.partition("::")[0] for name in passed}) >= 150

    patterns = [pattern for patterns in SUITE["exceptions"].values() for pattern in patterns]
    excused = {pattern: fnmatch.filter(lost, f"*{pattern}") for pattern in patterns}
    assert sorted(lost.difference(*excused.values())) == []
    assert [pattern for pattern, names in excused.items() if not names] == []
