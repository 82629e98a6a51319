import os
import subprocess
import sys

import pytest

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.conda_tools.conda_settings import write_activation
from tfconda.home import Home
from tfkit.errors import UserError

OURS = {
    "work": "bazel/croot/file",
    "cache": "bazel/cas/file",
    "mirror": "tensorflow-2.14.1.tar.gz",
    "logs": "20260101-120000-bazel.log",
    "tools": "conda/file",
    "envs": "tensorflow/file",
    "channel": "ourchannel/file",
}
THEIRS = ["thesis.tex", "data/set", "bazel/_bazel_ada/install", "conda/notices/a", "objects/chair.obj", "tools/a"]


def write(path, size=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(os.urandom(size))
    return path


def clean(root, *arguments):
    variables = os.environ | {"TFCONDA_HOME": str(root), "PYTHONPATH": str(suite.ROOT / "scripts")}
    command = [sys.executable, "-m", "tfconda", "clean", *arguments]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("arguments", "emptied", "last_line"),
    [
        (["--all", "--dry-run"], set(), "Would free 8 MB."),
        ([], {"work"}, "Freed 2 MB."),
        (["--cache"], {"work", "cache"}, "Freed 4 MB."),
        (["--all"], {"work", "cache", "mirror", "logs"}, "Freed 8 MB."),
    ],
)
def test_clean_frees_what_it_says_and_spares_the_rest(tmp_path, arguments, emptied, last_line):
    Home(tmp_path).claim()
    for name, file in OURS.items():
        write(tmp_path / name / file, 2_000_000)
    (tmp_path / "work/bazel/croot/link").symlink_to(tmp_path / "channel")
    (tmp_path / "work/bazel/croot").chmod(0o555)
    assert clean(tmp_path, *arguments).stdout.splitlines()[-1] == last_line
    assert {name for name, file in OURS.items() if not (tmp_path / name / file).exists()} == emptied


@pytest.mark.parametrize("name", ["work", "cache", "mirror", "logs"])
def test_behind_a_link_only_what_tfconda_made_is_removed(tmp_path, name):
    home = Home(tmp_path / "home")
    home.claim()
    theirs = [write(tmp_path / "scratch" / file) for file in THEIRS]
    (home.root / name).symlink_to(tmp_path / "scratch")
    ours = write(getattr(home, name) / OURS[name])
    assert clean(home.root, "--all").returncode == 0
    assert [path for path in (*theirs, ours) if path.exists()] == theirs


def test_a_folder_that_only_looks_like_a_home_loses_nothing(tmp_path):
    theirs = [write(tmp_path / name / file) for name in ("cache", "logs", "mirror", "tools") for file in THEIRS]
    assert f"so kept: {tmp_path / 'cache/bazel'} and 5 more" in clean(tmp_path, "--all").stdout
    with pytest.raises(UserError, match="no record of making"):
        tools.conda(Home(tmp_path))
    script = write(tmp_path / "activate")
    with pytest.raises(UserError, match="where another file is"):
        write_activation(Home(tmp_path), tmp_path / "tools/conda/bin/conda")
    assert all(path.stat().st_size == 1 for path in (*theirs, script))


@pytest.mark.parametrize("folder", ["work", "thesis"])
def test_a_folder_of_the_users_is_not_taken_for_a_home(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "draft.tex").touch()
    result = clean(tmp_path, "--all")
    assert (result.returncode, "holds other files" in result.stderr) == (2, True)
    assert (tmp_path / folder / "draft.tex").exists()
