"""Compiled work goes from one home through a channel into another."""

import hashlib
import json
import shutil

import pytest

from delivery import servers
from tfconda.channel import compiled
from tfconda.plan.matrix import load_matrix, nearest
from tfkit.compiled import CompiledWork, manifest_in, toolchain_key
from tfkit.manifest import read_manifest
from workbench import REFERENCE

# conda-forge has newer ones, which a build takes unless it is told otherwise.
OLD_LIBRARY = "libzlib 1.3.1 hb9d3cd8_2"
ENTRIES = {f"{letter * 40}/{'0' * 40}.entry": letter.encode() * 9 for letter in "ab"}
REPORT = 'ls "$PREFIX/conda-meta" | grep libzlib > "$TFCONDA_HOME/control/library"'


def cached(bench):
    cache = bench.home.cache / "objects"
    return {str(path.relative_to(cache)): path.read_bytes() for path in cache.glob("*/*.entry")}


def start_anew(bench):
    for folder in (bench.home.channel, bench.home.cache / "objects"):
        shutil.rmtree(folder)
    shutil.copytree(bench.home.root.with_name("first-channel"), bench.home.channel)


@pytest.fixture
def published(bench, tmp_path):
    """Publish a build with two entries, beside which the cache has a third, and leave the home without all three."""
    bench.run("build", *REFERENCE)
    [package] = bench.home.channel.glob("*/tensorflow-gpu-*")
    name = package.stem.rpartition("-")[2]
    for path, content in (ENTRIES | {f"{'c' * 40}/{'0' * 40}.entry": b"private"}).items():
        (bench.home.cache / "objects" / path).parent.mkdir(parents=True)
        (bench.home.cache / "objects" / path).write_bytes(content)
    work = CompiledWork(
        toolchain_key(nearest(load_matrix(), {"cuda_capabilities": "9.0"})),
        read_manifest(bench.checkout / "recipes/tensorflow-gpu", "2.14.1").revision,
        {"build": [], "host": [OLD_LIBRARY]},
        {path: hashlib.sha256(content).hexdigest() for path, content in ENTRIES.items()},
    )
    manifest_in(bench.home.root, name).write_text(work.to_json())
    bench.run("admit", *map(str, [shutil.copy(package, _folder(tmp_path / "linux-64"))]))
    channel = tmp_path / "public"
    assert "would add compiled work (3 files" in bench.run("publish", str(channel), "--dry-run")
    bench.run("publish", str(channel))
    assert "compiled work" not in bench.run("publish", str(channel))
    assert {path.read_bytes() for path in channel.glob("compiled/objects/*/*")} == set(ENTRIES.values())
    start_anew(bench)
    (bench.control / "script").write_text(REPORT)
    yield channel, channel / compiled.manifest_key(name)
    shutil.rmtree(bench.home.cache / "objects", ignore_errors=True)


def _folder(path):
    path.mkdir()
    return path


def library(bench):
    return (bench.control / "library").read_text().strip().removesuffix(".json").replace("-", " ")


@pytest.mark.slow
def test_another_variant_starts_from_the_work_and_its_packages(bench, published, tmp_path):
    channel, _ = published
    bench.run("build", *REFERENCE)
    assert not cached(bench) and library(bench) != OLD_LIBRARY
    with servers.nginx(tmp_path / "nginx", f"root {channel};") as url:
        bench.run("build", "--capability", "8.0", "--python", "3.12", "--reuse", url)
    assert cached(bench) == ENTRIES and library(bench) == OLD_LIBRARY


@pytest.mark.slow
def test_a_build_goes_on_past_a_damaged_file_and_a_package_that_is_gone(bench, published):
    channel, manifest = published
    (channel / compiled.object_key(hashlib.sha256(b"a" * 9).hexdigest())).write_bytes(b"other")
    manifest.write_text(manifest.read_text().replace("1.3.1", "0.0.1"))
    output = bench.run("build", *REFERENCE, "--reuse", str(channel))
    assert "1 of its 2 files are missing or damaged" in output and "takes today's" in output
    assert list(cached(bench).values()) == [b"b" * 9]


@pytest.mark.slow
def test_the_other_recipes_packages_are_taken_unless_they_are_damaged(bench, published):
    channel, _ = published
    shutil.rmtree(bench.home.channel)
    [taken], [damaged] = (channel.glob(f"*/{name}-*") for name in ("bazel", "xla-pjrt"))
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"x")
    output = bench.run("build", *REFERENCE, "--reuse", str(channel))
    assert "Building bazel" not in output and "Building xla-pjrt" in output and "Building cudnn" in output
    assert f"{damaged.name} is missing or damaged there" in output
    assert (bench.home.channel / taken.relative_to(channel)).read_bytes() == taken.read_bytes()


@pytest.mark.slow
def test_a_build_goes_on_without_a_channel_that_is_away(bench):
    [port] = servers.free_ports(1)
    assert "goes on without" in bench.run("build", *REFERENCE, "--reuse", f"http://127.0.0.1:{port}")


WHOLE = json.loads(CompiledWork("0", 0, {"build": ["a 1 b_0"], "host": []}, dict.fromkeys(ENTRIES, "0" * 64)).to_json())


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"entries": {"../../outside.entry": "0" * 64}},
        {"entries": dict.fromkeys(ENTRIES, "../x")},
        {"packages": {"build": ["a 1 b\n  script: x"], "host": []}},
        {"packages": {}},
        {"entries": []},
    ],
)
def test_a_manifest_names_no_other_path_and_adds_no_line_to_the_recipe(change):
    assert CompiledWork.from_json(json.dumps(WHOLE).encode()).packages["build"] == ["a 1 b_0"]
    with pytest.raises(ValueError, match="damaged"):
        CompiledWork.from_json(json.dumps(WHOLE | change).encode())
