"""`install` takes the build that the user meant, and changes an environment's only with a yes or to an update."""

import json
from dataclasses import replace

import pytest

from delivery import toolbox
from delivery.toolbox import path_with_gpus, tfconda, write_package
from tfconda import launcher
from tfconda.channel.adding import index
from tfconda.channel.builds import builds_among
from tfconda.channel.listing import builds_named, entries_of
from tfconda.choosing.target import Target
from tfconda.commands.install import install
from tfconda.conda_tools import local_channel
from tfconda.conda_tools.local_channel import write_index
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.installing.changes import Change, Package
from tfconda.installing.installer import Installer
from tfconda.installing.selection import Present, Wanted, choose
from tfkit.errors import UserError

# From the oldest to the newest.
BUILDS = FIRST, HOPPER, OLD_PYTHON, WIDE, SITE, PATCHED, REPATCHED, BOTH = (
    "py313_cuda131_sm90_xla_hffffffff_1",
    "py313_cuda131_sm90_xla_h00000001_1",
    "py310_cuda131_sm90_xla_h00000001_1",
    "py313_cuda131_sm80_90_xla_h00000002_2",
    "py313_cuda131_sm90_xla_site_h00000003_1",
    "py313_cuda131_sm90_xla_patched_h00000004_1",
    "py313_cuda131_sm90_xla_patched_h00000005_1",
    "py313_cuda131_sm90_xla_site_patched_h00000006_1",
)


def record(build):
    fields = {"build_number": int(build[-1]), "timestamp": 1_800_000_000_000 + BUILDS.index(build)}
    return {"name": "tensorflow-gpu", "version": "2.14.1", "build": build, **fields}


def listed(*builds):
    """List them as commit 92774e6 did, with no sub-channels."""
    return entries_of({"packages.conda": {f"{build}.conda": record(build) for build in builds}}, "linux-64")


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return examine_machine(Home(tmp_path_factory.mktemp("home")))


def chosen(machine, prefix, capability="9.0", installed=None, name=None, among=BUILDS, **options):
    if installed:
        (prefix / "conda-meta").mkdir()
        (prefix / "conda-meta/python-3.13.1-0.json").write_text("{}")
        (prefix / f"conda-meta/tensorflow-gpu-2.14.1-{installed}.json").write_text(json.dumps(record(installed)))
    machine = replace(machine, graphics=Target(capability and [capability]).stated)
    builds = builds_among(builds_named(listed(*among), name) if name else listed(*among))
    return choose(builds, machine, Wanted(is_named=bool(name), **options), Present.at(prefix)).entry.build


@pytest.mark.parametrize(
    ("case", "build"),
    [
        ({}, HOPPER),
        ({"capability": None}, WIDE),
        ({"site_cuda": True}, SITE),
        ({"name": PATCHED}, PATCHED),
        ({"name": "00000006"}, BOTH),
        ({"name": FIRST, "installed": HOPPER}, FIRST),
        ({"name": OLD_PYTHON, "installed": HOPPER}, OLD_PYTHON),
        ({"name": "00000001", "python": "3.10"}, OLD_PYTHON),
        ({"installed": FIRST, "capability": None}, HOPPER),
        ({"installed": WIDE}, WIDE),
        ({"installed": HOPPER, "capability": "8.0"}, WIDE),
        ({"installed": PATCHED}, PATCHED),
        ({"installed": SITE}, SITE),
    ],
    ids=str,
)
def test_the_choice(machine, tmp_path, case, build):
    assert chosen(machine, tmp_path, **case) == build


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"among": [PATCHED]}, f"user's changes, so only `tfconda install {PATCHED}`"),
        ({"among": [SITE]}, f"one site's CUDA, so only `tfconda install {SITE}`"),
        ({"among": [BOTH], "site_cuda": True}, "user's changes"),
        ({"name": PATCHED, "capability": "8.0"}, "no native code"),
    ],
    ids=str,
)
def test_the_refusal(machine, tmp_path, case, message):
    with pytest.raises(UserError, match=message):
        chosen(machine, tmp_path, **case)


def test_only_a_newer_build_of_the_same_variant_is_an_update():
    builds = builds_among(listed(*BUILDS))
    updates = [(old.entry.build, new.entry.build) for old in builds for new in builds if new.is_update_of(old)]
    assert updates == [(FIRST, HOPPER)]


@pytest.mark.parametrize(
    ("name", "old", "is_update", "asked"),
    [
        ("tensorflow-gpu", Package("2.14.1", "a"), True, False),
        ("libtensorflow", Package("2.14.1", "a"), False, True),
        ("tensorflow-base", Package("2.10.0", "cpu_0"), False, True),
        ("site-cuda", Package("2.14.1", "another_toolkit"), True, True),
        ("zlib", Package("2.14.1", "a"), False, False),
    ],
)
def test_any_other_change_of_tensorflow_needs_a_yes(name, old, is_update, asked):
    assert Change(name, old, Package("2.14.1", "b")).needs_consent(is_update=is_update) == asked


def test_with_build_what_the_build_made_is_chosen(tmp_path, monkeypatch):
    home, made, installed = Home(tmp_path / "home"), tmp_path / "made", []
    local_channel.create_empty(made / "ourchannel")
    write_index(made / "ourchannel/linux-64", {f"{HOPPER}.conda": record(HOPPER)})
    home.claim()
    monkeypatch.setenv("TFCONDA_HOME", str(home.root))
    monkeypatch.setattr(launcher, "COMMAND", ["sh", "-c", 'mv "$0" "$1"', str(made), str(home.channel.parent)])
    monkeypatch.setattr(Installer, "install", lambda self, planned: installed.append(self.build.entry.build))
    for _ in range(2):  # a second build would fail
        install(may_build=True, capability=["9.0"])
    assert installed == [HOPPER, HOPPER]


def test_on_a_login_node_with_the_real_conda(tmp_path):
    channel, prefix = tmp_path / "ours", tmp_path / "environment"
    places = dict.fromkeys((FIRST, HOPPER, WIDE), channel) | {SITE: channel / "label/site"}
    for build, folder in (places | {BOTH: channel / "label/patched"}).items():
        needs = ["site-cuda"] * ("site" in build)
        write_package(
            folder, "tensorflow-gpu", build, None, needs, int(build[-1]), timestamp=record(build)["timestamp"]
        )
    write_package(channel / "label/site", "site-cuda", "0")
    for folder in (channel, *channel.glob("label/*")):
        index(toolbox.home(), folder)
    variables = toolbox.without_conda_forge(tmp_path) | {"PATH": path_with_gpus(tmp_path)}

    def after(*arguments, status=0):
        output = tfconda("install", "-c", channel, "-p", prefix, *arguments, status=status, **variables)
        assert ("Add --yes" in output) == bool(status)
        return (prefix / "share/tensorflow-gpu").read_text()

    assert after(FIRST) == FIRST
    assert after() == HOPPER
    assert after("--gpu", "A100", status=2) == HOPPER
    assert after(BOTH, "--yes") == BOTH
