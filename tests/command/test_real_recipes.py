"""Smoke builds of the real recipes."""

import shutil
from contextlib import suppress

import psutil
import pytest

from tfconda.files import remove_tree
from workbench import NO_NETWORK_NO_ROOT, REFERENCE, TOOLS, Workbench

pytestmark = pytest.mark.slow

SMOKE = ("build", "--smoke", *REFERENCE)
PASSED = "smoke build passed"


def real_bench(folder):
    bench = Workbench(folder)
    bench.use_real_recipes(*TOOLS, "tensorflow-gpu")
    return bench


def compile_caches(bench):
    return [bench.home.cache / name for name in ("objects", "bazel")]


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    bench = real_bench(folder)
    bench.run("sources", *REFERENCE)
    yield bench
    remove_tree(folder)


@pytest.fixture
def cold(gathered):
    for folder in (*compile_caches(gathered), gathered.home.logs):
        remove_tree(folder)
    return gathered


def kill_a_compiler():
    """As the kernel does when memory runs out. Returns whether one was running."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.name() == "cicc":  # the part of nvcc that takes most memory
                process.kill()
                return True
    return False


def test_no_network_is_needed_after_sources(cold):
    assert PASSED in cold.run(*SMOKE, wrapper=NO_NETWORK_NO_ROOT)


def test_the_build_survives_a_killed_compiler_and_then_a_damaged_cache(cold):
    process = cold.start_until(kill_a_compiler, *SMOKE, "--jobs", "2")
    assert PASSED in process.communicate()[0], cold.logs()[-6000:]
    assert "Going on with --jobs=1" in cold.logs()

    entries = [path for folder in compile_caches(cold) for path in folder.rglob("*") if path.is_file()]
    assert entries
    for entry in entries:
        entry.chmod(0o644)
        entry.write_bytes(entry.read_bytes()[::-1])
    assert PASSED in cold.run(*SMOKE)


def test_a_second_home_gets_its_compiled_work_from_the_remote_cache(cold, cache_server, tmp_path):
    cold.run(*SMOKE, TFCONDA_REMOTE_CACHE=cache_server.url)
    assert not all(cache_server.take_lookups())
    second = real_bench(tmp_path / "second/and/deeper")
    shutil.copytree(cold.home.channel, second.home.channel)
    shutil.copytree(cold.home.mirror, second.home.mirror)
    second.run(*SMOKE, TFCONDA_REMOTE_CACHE=cache_server.url)
    hits = cache_server.take_lookups()
    print(f"{sum(hits)} of {len(hits)} lookups hit")
    assert sum(hits) / len(hits) >= 0.95
    assert "hunter" not in cold.logs() + second.logs()
    remove_tree(tmp_path / "second")
