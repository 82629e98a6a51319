import bz2
import fcntl
import json
import shutil
import subprocess
import sys

import pytest

from delivery import toolbox
from delivery.toolbox import tfconda, write_package
from tfconda.channel.adding import add_packages, index
from tfconda.channel.listing import entries
from tfkit.errors import UserError
from workbench import NO_NETWORK_NO_ROOT


def make_channel(folder, *packages):
    for name, build, *files in packages:
        write_package(folder, name, build, *files)
    index(toolbox.home(), folder)
    return folder


def names(channel):
    return sorted(entry.name for entry in entries(channel))


def snapshot(channel):
    return {path: path.read_bytes() for pattern in ("*/*.bz2", "*/repodata.json") for path in channel.glob(pattern)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    packages = [("cudnn", "cuda13_0"), ("bazel", "standalone_0"), ("tensorflow-gpu", "py311_cuda131_sm90_0")]
    return make_channel(tmp_path_factory.mktemp("built"), *packages)


def test_cudnn_is_left_out_unless_asked_for(built, tmp_path):
    folder = tmp_path / "the lab's channel"
    assert "cudnn was left out" in tfconda("publish", folder, "--from", built)
    assert names(folder) == ["bazel", "tensorflow-gpu"]
    assert not list(folder.rglob("cudnn*"))
    assert "1 added, 2 already" in tfconda("publish", folder, "--from", built, "--with-cudnn")
    assert names(folder) == ["bazel", "cudnn", "tensorflow-gpu"]


def test_both_kerases_and_the_aliases_are_carried(tmp_path):
    for version in ("2.14.0.1", "3.12.0"):
        write_package(tmp_path / "built", "keras", "wheel_0", version=version, subdir="noarch")
    ours = ["tensorflow", "tensorflow-base", "tensorflow-gpu"]
    built = make_channel(tmp_path / "built", *((name, "py313_cuda131_sm90_0") for name in ours))
    tfconda("publish", tmp_path / "out", "--from", built)
    assert names(tmp_path / "out") == ["keras", "keras", *ours]
    assert all(entry.path_in(tmp_path / "out").is_file() for entry in entries(tmp_path / "out"))


def test_other_bytes_under_a_published_name_stop_everything(built, tmp_path):
    folder = make_channel(tmp_path / "published", ("tensorflow-gpu", "py311_cuda131_sm90_0", {"other": b"bytes"}))
    before = snapshot(folder)
    assert "never replaced" in tfconda("publish", folder, "--from", built, status=2)
    assert snapshot(folder) == before


def machine(folder, *packages):
    """The channel of a machine that built these packages, with bytes of its own."""
    return make_channel(folder, *((*package, {"share/built-on": folder.name.encode()}) for package in packages))


def test_machines_that_each_built_the_shared_packages_can_publish_together(tmp_path):
    library = "cuda131_sm90_h0a1b2c3d_1"
    first = machine(tmp_path / "first", ("libtensorflow", library), ("tensorflow-gpu", f"py313_{library}"))
    second = machine(tmp_path / "second", ("libtensorflow", library), ("tensorflow-gpu", f"py314_{library}"))
    folder = tmp_path / "published"
    assert "3 added" in tfconda("publish", folder, "--from", first, "--from", second)
    before = snapshot(folder)
    assert "0 added, 2 already" in tfconda("publish", folder, "--from", second)
    assert snapshot(folder) == before


def test_a_file_that_differs_from_its_index_is_not_published(tmp_path):
    source = make_channel(tmp_path / "source", ("bazel", "0"))
    package = next(source.glob("linux-64/*.bz2"))
    package.write_bytes(package.read_bytes()[:-9])
    assert "differs from its channel's index" in tfconda("publish", tmp_path / "out", "--from", source, status=2)
    assert not (tmp_path / "out").exists()


def test_one_damaged_package_keeps_all_out(tmp_path):
    good, bad = (write_package(tmp_path / "new", name, "0") for name in ("good", "bad"))
    bad.write_bytes(b"<html>Not found</html>")
    with pytest.raises(UserError, match=r"bad-2\.14\.1-0\.tar\.bz2 is damaged"):
        add_packages(toolbox.home(), [good, bad], tmp_path / "channel")
    assert not list((tmp_path / "channel").rglob("*.bz2"))


def test_a_killed_run_is_finished_by_the_next(built, tmp_path):
    folder = tmp_path / "published"
    write_package(folder / ".incoming", "half", "0").write_bytes(b"BZh")
    (folder / "linux-64").mkdir()
    for package in built.glob("linux-64/[bt]*.bz2"):
        (folder / "linux-64" / package.name).write_bytes(package.read_bytes())
    tfconda("publish", folder, "--from", built)
    assert names(folder) == ["bazel", "tensorflow-gpu"]
    assert not (folder / ".incoming").exists()

    # Killed once a package was in place, and before the index had it.
    staged = make_channel(folder / ".incoming", ("late", "0"))
    (staged / "ready").touch()
    shutil.move(next(staged.glob("*/late-*")), folder / "linux-64")
    assert "0 added" in tfconda("publish", folder, "--from", built)
    assert names(folder) == ["bazel", "late", "tensorflow-gpu"]


def test_a_labs_corrections_yanks_and_pages_stay(built, tmp_path):
    folder = make_channel(tmp_path / "lab", ("fixed", "0"), ("yanked", "0"))
    shutil.copy(next(built.glob("*/bazel-*")), folder / "linux-64")
    path = folder / "linux-64/repodata.json"
    before = json.loads(path.read_bytes()) | {"removed": ["cudnn-2.14.1-cuda13_0.tar.bz2"], "lab": "note"}
    del before["packages"]["yanked-2.14.1-0.tar.bz2"], before["packages"]["fixed-2.14.1-0.tar.bz2"]["sha256"]
    before["packages"]["fixed-2.14.1-0.tar.bz2"]["depends"] = ["numpy <2"]
    path.write_text(json.dumps(before))
    pages = [folder / name for name in ("index.html", "linux-64/index.html", "channeldata.json")]
    for page in (*pages, *(folder / f"linux-64/repodata.json.{suffix}" for suffix in ("zst", "bz2"))):
        page.write_text("the lab's")

    output = tfconda("publish", folder, "--from", built, "--with-cudnn")
    assert "1 added, 0 already" in output and output.count("stays out") == 2
    after = json.loads(path.read_bytes())
    assert json.loads(bz2.decompress(path.with_suffix(".json.bz2").read_bytes())) == after
    assert json.loads(toolbox.run([toolbox.conda().with_name("zstd"), "-dc", f"{path}.zst"])) == after
    assert after["packages"].pop("tensorflow-gpu-2.14.1-py311_cuda131_sm90_0.tar.bz2")["sha256"]
    assert after == before
    assert {page.read_text() for page in pages} == {"the lab's"}


def test_a_groups_channel_keeps_its_permissions_under_any_umask(built, tmp_path):
    folder = tmp_path / "group"
    folder.mkdir()
    folder.chmod(0o2775)
    command = ["sh", "-c", 'umask 077 && exec "$@"', "sh", sys.executable, "-m", "tfconda", "publish", folder]
    toolbox.run([*command, "--from", built])
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in folder.rglob("*")} == {
        (True, 0o775),
        (False, 0o664),
    }
    (folder / "linux-64/repodata.json").chmod(0o640)
    (folder / ".lock").chmod(0o444)  # as another member's is to us
    toolbox.run([*NO_NETWORK_NO_ROOT, *command, "--from", built, "--with-cudnn"])
    assert [path.stat().st_mode & 0o777 for path in folder.glob("linux-64/[cr]*")] == [0o640, 0o640]


@pytest.mark.parametrize("url", ["https://ada:s3cret@lab.example/c", "S3://bucket/c", "ada@lab.example:/srv/c"])
def test_a_url_is_not_taken_for_a_folder(built, tmp_path, url):
    for arguments in ([url, "--from", built], ["out", "--from", url]):
        output = tfconda("publish", *arguments, cwd=tmp_path, status=2)
        assert "copies between folders" in output and "s3cret" not in output
    assert not any(tmp_path.iterdir())


def test_a_second_publisher_waits_for_the_first(built, tmp_path):
    with (tmp_path / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [sys.executable, "-m", "tfconda", "publish", tmp_path, "--from", built]
        process = subprocess.Popen(command, env=toolbox.variables())
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        assert [path.name for path in tmp_path.iterdir()] == [".lock"]
    assert process.wait() == 0
    assert names(tmp_path) == ["bazel", "tensorflow-gpu"]


def test_somebodys_web_page_is_not_overwritten(built, tmp_path):
    page = tmp_path / "index.html"
    page.write_text("Welcome to our lab")
    assert "no conda channel" in tfconda("publish", tmp_path, "--from", built, status=2)
    assert "is a file" in tfconda("publish", page, "--from", built, status=2)
    assert page.read_text() == "Welcome to our lab"


def test_with_nothing_to_copy_it_says_what_to_do(built, tmp_path):
    assert "Run `tfconda build`" in tfconda("publish", tmp_path / "out", status=2, TFCONDA_HOME=str(tmp_path / "home"))
    assert "no readable conda channel" in tfconda("publish", tmp_path / "out", "--from", tmp_path / "typo", status=2)
    assert "Give another folder" in tfconda("publish", built, "--from", built, status=2)


@pytest.mark.slow
@pytest.mark.parametrize(("cudnn", "cuda"), [(">=9.19,<10", "13.1"), (">=9.10,<9.11", "12.9")])
def test_without_our_cudnn_conda_forges_is_taken(tmp_path, cudnn, cuda):
    write_package(tmp_path / "built", "tensorflow-gpu", "0", depends=[f"cudnn {cudnn}", f"cuda-version >={cuda}"])
    tfconda("publish", tmp_path / "out", "--from", make_channel(tmp_path / "built", ("cudnn", "0")))
    channels = ["--override-channels", "--strict-channel-priority", "-c", tmp_path / "out", "-c", "conda-forge"]
    command = [toolbox.conda(), "create", "--dry-run", "-p", tmp_path / "new", *channels, "tensorflow-gpu"]
    assert "conda-forge/linux-64::cudnn-9." in toolbox.run(command, CONDA_OVERRIDE_CUDA=cuda)
