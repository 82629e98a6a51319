"""`tfconda build` with the real conda-build, on the miniature recipes."""

import json
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tfconda import suite
from toolkits import lay_out
from workbench import EVERYTHING, REFERENCE, TOOLS, VERIFIER


@pytest.fixture
def empty_server(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_smoke_builds_the_tools_and_publishes_no_tensorflow(bench):
    assert bench.smoke_stages == ["compile-3.13"]
    assert "smoke build passed" in bench.smoke_output
    assert bench.names() == TOOLS


def test_dry_run_builds_nothing(bench):
    output = bench.run("build", "--dry-run", "--capability", "sm_52")
    assert "Python 3.13, CUDA 12.9, cuDNN 9.10.2.21, capability 5.2" in output
    actions = [line.rsplit("  ", 1)[1] for line in output.splitlines() if line.startswith(("  cudnn", "  bazel"))]
    assert actions == ["in the channel", "build"]
    assert (bench.names(), bench.reached()) == (TOOLS, [])


@pytest.mark.parametrize("recipe", ["tensorflow-gpu", "bazel"])
def test_a_changed_list_of_requirements_is_no_longer_taken_as_gathered(bench, recipe):
    assert "from conda-forge" not in bench.run("build", "--dry-run", *REFERENCE)
    with (bench.checkout / "recipes" / recipe / "meta.yaml").open("a") as meta:
        meta.write("\nrequirements:\n  build:\n    - re2\n")
    assert "from conda-forge" in bench.run("build", "--dry-run", *REFERENCE)


def test_one_variant_from_build_to_install(bench, empty_server):
    output = bench.run("build", *REFERENCE, "--jobs", "3", "--remote-cache", f"http://ci:hunter$2@{empty_server}")
    assert bench.reached() == ["compile-3.13", "test", "verify"]
    assert "tensorflow-gpu: compile" in output
    assert "Compiling with cuDNN 9.19.0.56, 3 jobs" in bench.logs()
    assert f"cache: http://login-at-{empty_server}" in bench.logs()
    assert "hunter" not in output + bench.logs()

    # The last two lines are the way to install.
    install = "\n".join(output.strip().splitlines()[-2:]).replace(" python=3.13", " --yes")
    subprocess.run(["bash", "-ec", install], env=bench.variables | bench.small_conda_forge, check=True)
    assert (bench.home.environments / "tensorflow/share/libtensorflow").exists()
    unpacked = list(bench.home.conda_packages.glob("*tensorflow*/**/*"))
    assert unpacked and not [path for path in unpacked if path.is_file() and b"hunter" in path.read_bytes()]

    listed = json.loads(bench.run("matrix", "--json"))
    assert [(each["python"], each["capabilities"]) for each in listed if each["in_channel"]] == [("3.13", ["9.0"])]

    assert bench.run("build", *REFERENCE).count("already built") == len(TOOLS) + 1
    assert bench.reached() == ["compile-3.13", "test", "verify"]
    (bench.checkout / "recipes/tensorflow-gpu/checkpoint.sh").write_text("# A test is no input of the packages.\n")
    assert bench.run("build", "--dry-run", *REFERENCE).count("in the channel") == len(TOOLS) + 1
    published = shutil.move(bench.home.channel, bench.control / "published")
    assert "Already published: Python 3.13" in bench.run("build", *REFERENCE, "--skip-published", published)
    shutil.move(published, bench.home.channel)
    with (bench.checkout / "recipes/tensorflow-gpu/toolchain/compile.sh").open("a") as script:
        script.write("# changed\n")
    assert bench.run("build", "--dry-run", *REFERENCE).count("in the channel") == len(TOOLS)


def test_a_build_that_failed_its_test_takes_the_mended_test(bench):
    test = bench.checkout / "recipes/tensorflow-gpu/checkpoint.sh"
    mended = test.read_text()
    test.write_text(mended + '[ "$1" != test ]\n')
    assert "test failed" in bench.run("build", *REFERENCE, status=1)
    test.write_text(mended)
    bench.run("build", *REFERENCE)
    assert bench.names() == EVERYTHING


def test_a_matrix_goes_on_past_failures_and_keeps_the_first_shared_package(bench):
    (bench.checkout / "lab.yaml").write_text("python: [3.10, 3.11, 3.13]\ncuda: [13.1]\ncapabilities: [sm_90, 52]\n")
    (bench.control / "fail-compile-3.11").write_text("nvcc fatal   : Unsupported gpu architecture 'compute_52'\n")
    process = bench.hold("compile-3.13", "build", "-m", "lab.yaml", **bench.small_conda_forge)
    [shared] = bench.home.channel.glob("*/libtensorflow-*")
    first = shared.read_bytes()
    bench.release()
    output = process.communicate()[0]

    assert process.returncode == 1
    assert [package.partition("_")[0] for package in bench.packages()[2:-1]] == [
        "libtensorflow-2.14.1-cuda131",
        "tensorflow-estimator-2.14.0-any",
        "tensorflow-gpu-2.14.1-py310",
        "tensorflow-gpu-2.14.1-py313",
    ]
    assert shared.read_bytes() == first
    assert (output.count("  built"), output.count("  failed"), output.count("  refused")) == (2, 1, 3)
    assert "compute_52" in output.split("Log:")[-1]


def test_a_new_folder_is_built_where_its_requirements_put_it(bench):
    for name, needs in (("addon", "tensorflow-gpu"), ("zz-tool", "bazel")):
        (bench.checkout / "recipes" / name).mkdir()
        meta = f"package: {{name: {name}, version: 1}}\nrequirements: {{host: [{needs}]}}\n"
        (bench.checkout / "recipes" / name / "meta.yaml").write_text(meta)
    order = re.findall(r"(?m)^  (\S+) \(", bench.run("build", "--dry-run", *REFERENCE))
    assert order.index("bazel") < order.index("zz-tool") and order[-2:] == ["tensorflow-gpu", "addon"]

    with (bench.checkout / "recipes/bazel/meta.yaml").open("a") as meta:
        meta.write("test: {requires: [addon]}\n")
    assert "need each other" in bench.run("build", "--dry-run", *REFERENCE, status=2)


@pytest.mark.slow
def test_a_build_with_the_users_changes_and_cuda_stays_in_sub_channels(bench, tmp_path):
    bench.use_real_recipes("site-cuda")
    (tmp_path / "fix.patch").write_text("The miniature applies nothing.\n")
    options = ("build", *REFERENCE, "--cuda-home", lay_out(tmp_path))
    output = bench.run(*options, TENSORFLOW_CHANGES=str(tmp_path))
    assert re.search(r"tfconda install py313_cuda129_sm90_\w+_site_patched_h", output)
    assert bench.names() == sorted([*TOOLS, "tensorflow-estimator"])
    assert bench.names("label/site") == ["cudnn", "site-cuda", "site-cuda-dev"]
    assert bench.names("label/patched") == ["libtensorflow", "tensorflow-gpu"]
    assert "  built" not in bench.run(*options, TENSORFLOW_CHANGES=str(tmp_path))


def test_what_cannot_work_is_refused_unless_forced(bench):
    impossible = ("build", "--cuda", "13.1", "--capability", "5.2")
    assert "--force" in bench.run(*impossible, status=2)
    assert "Plan" in bench.run(*impossible, "--force", "--dry-run")


def test_the_real_verification_keeps_a_tensorflow_without_cuda_out(bench):
    shutil.copy(suite.ROOT / VERIFIER, bench.checkout / VERIFIER)
    assert "verification failed" in bench.run("build", *REFERENCE, status=1)
    assert bench.names() == TOOLS


@pytest.mark.slow
def test_boa_builds_the_real_bazel_recipe_and_one_with_several_outputs(bench):
    bench.use_real_recipes("bazel")
    shutil.rmtree(bench.home.channel)
    bench.run("sources", *REFERENCE, "--builder", "boa")
    bench.run("build", *REFERENCE, "--builder", "boa")
    assert bench.logs().count("conda mambabuild") == len(TOOLS) + 1
    assert bench.names() == EVERYTHING
    assert bench.run("build", *REFERENCE).count("already built") == len(TOOLS) + 1
