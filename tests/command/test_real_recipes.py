"""Smoke builds of the real recipes."""

import json
import re
import shutil
import subprocess
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import yaml

from cluster import Cluster
from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.files import remove_tree
from tfconda.home import Home
from tfconda.plan.matrix import load_matrix
from tfkit.origins import own_variants
from workbench import NO_NETWORK_NO_ROOT, REFERENCE, TOOLS, Workbench

pytestmark = pytest.mark.slow

SMOKE = ("build", "--smoke", *REFERENCE)
PASSED = "smoke build passed"


def real_bench(folder):
    bench = Workbench(folder)
    bench.use_real_recipes(*TOOLS, "keras", "tensorflow-estimator", "tfconda-cpu", "tensorflow-gpu")
    return bench


def compile_caches(bench):
    return [bench.home.cache / name for name in ("objects", "bazel")]


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    try:
        bench = real_bench(folder)
        bench.run("sources", *REFERENCE)
        yield bench
    finally:
        remove_tree(folder)  # the later tests need its gigabytes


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


def test_a_users_own_conda_build_needs_no_step_of_ours(tmp_path):
    """A server on loopback stands in for upstream, with the archives of tfconda's mirror."""
    recipes = shutil.copytree(suite.RECIPES, tmp_path / "recipes")
    variant, mirror = load_matrix()[0], Home.locate().mirror
    (tmp_path / "conda_build_config.yaml").write_text(json.dumps(variant.to_config()))
    (tmp_path / "condarc").write_text("channels: [conda-forge]\nconda_build: {zstd_compression_level: 1}\n")
    conda = tools.environment(Home.locate(), "users-conda", tools.CONDA_TOOLS[:3]) / "bin/conda"
    variables = tools.variables(Home.locate(), conda) | {
        "CONDARC": str(tmp_path / "condarc"),
        "CONDA_PKGS_DIRS": str(Home.locate().conda_packages),
        "CONDA_OVERRIDE_CUDA": variant.cuda,
        "TFCONDA_HOME": str(tmp_path / "home"),
        "TFCONDA_SMOKE": "1",
        "no_proxy": "127.0.0.1",
    }
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        manifest = yaml.load((suite.TENSORFLOW / variant.tensorflow / "release.yaml").read_bytes(), yaml.BaseLoader)
        for row in manifest["sources"].values():
            if any("url" in origin for origin in row["origins"]):
                held = next(origin for origin in row["origins"] if (mirror / origin["file"]).exists())
                url = f"http://127.0.0.1:{server.server_port}/{held['file']}"
                row["origins"] = [{"url": url, "file": held["file"], "sha256": held["sha256"]}]
        (recipes / "tensorflow-gpu" / variant.tensorflow / "release.yaml").write_text(
            yaml.dump(manifest, sort_keys=False)
        )
        command = [conda, "build", "--no-test", "--croot", tmp_path / "croot"]
        alone = subprocess.run([*command, "recipes/tensorflow-gpu"], cwd=tmp_path, env=variables, capture_output=True)
        assert alone.returncode and b"tfconda build" in alone.stderr
        command += [f"recipes/{name}" for name in (*TOOLS, "tensorflow-gpu")]
        result = subprocess.run(
            command, cwd=tmp_path, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        server.shutdown()
    assert result.returncode == 0, result.stdout[-6000:]
    assert list(tmp_path.glob("croot/linux-64/tfconda-smoke-*"))
    assert not (tmp_path / "home/mirror").exists()


def test_keras_and_estimator_build_with_no_tensorflow(tmp_path):
    bench = Workbench(tmp_path)
    bench.use_real_recipes("keras", "tensorflow-estimator")
    bench.run(program=[tools.conda(bench.home), "build", "recipes/keras", "recipes/tensorflow-estimator"])
    [*keras, estimator] = bench.packages()
    versions = own_variants(suite.RECIPES / "keras")["keras_version"]
    assert [package.split("-")[1] for package in keras] == sorted(versions)
    assert estimator.startswith("tensorflow-estimator-2.14.0-wheel_h")
    planned = bench.run("build", "--dry-run", *REFERENCE)
    assert len(re.findall(r"(?m)^  (keras|tensorflow-estimator) .* in the channel", planned)) == 2


def test_a_smoke_build_runs_as_a_slurm_job(gathered, tmp_path):
    with Cluster(tmp_path) as cluster:
        output = gathered.run(*SMOKE, "--slurm", "--jobs", "2", **cluster.variables)
    assert "builds tensorflow-gpu smoke" in output and PASSED in output
