import base64
import hashlib
import shutil
import socket
import subprocess
import sys
import time

import pytest

from delivery import toolbox
from delivery.toolbox import path_with_gpus, run, tfconda, write_package
from tfconda import __version__
from tfconda.channel.adding import index
from tfconda.conda_tools import local_channel
from tfconda.conda_tools.conda_settings import write_activation
from tfconda.conda_tools.local_channel import write_index
from tfconda.plan.matrix import load_matrix
from workbench import NO_NETWORK_NO_ROOT

HOPPER = "py311_cuda131_sm90_h1_1"
HOPPER_PYTHON_310 = "py310_cuda131_sm90_h1_1"
MAXWELL = "py311_cuda129_sm52_h1_1"
NEW_GPUS = "py311_cuda131_sm75_80_86_89_90_100_120_h1_9"
OLD_GPUS = "py311_cuda129_sm50_60_61_70_75_80_86_90_h1_8"

SLOW = pytest.mark.slow
H100 = "NVIDIA H100, 9.0, 580.65.06"
GTX_980 = "NVIDIA GeForce GTX 980, 5.2, 580.65.06"
RTX_5090 = "NVIDIA GeForce RTX 5090, 12.0, 580.65.06"


@pytest.fixture(scope="module")
def channel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "ourchannel"
    for build in (HOPPER, HOPPER_PYTHON_310, MAXWELL, NEW_GPUS, OLD_GPUS):
        driver = "__cuda >=13" if "cuda13" in build else "__cuda >=12"
        write_package(folder, "tensorflow-gpu", build, constrains=[driver], number=int(build[-1]))
    index(toolbox.home(), folder)
    return folder


@pytest.fixture(scope="module")
def server(channel, tmp_path_factory):
    """Run nginx on loopback. Under /private it asks for a password."""
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "passwords").write_text("ada:{SHA}" + base64.b64encode(hashlib.sha1(b"s3cr@t").digest()).decode())
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; user root root; pid pid; events {}"
        f"http {{ access_log off; {scratch} server {{"
        f"listen 127.0.0.1:{port}; root {channel.parent};"
        f"location /private/ {{ alias {channel.parent}/; auth_basic lab; auth_basic_user_file passwords; }}"
        f"location /t/s3cr-token/hidden/ {{ alias {channel}/; }} }} }}"
    )
    nginx = subprocess.Popen([toolbox.program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "errors"])
    while not (folder / "pid").exists():
        assert nginx.poll() is None
        time.sleep(0.02)
    yield f"127.0.0.1:{port}"
    nginx.terminate()
    nginx.wait()


def installed(prefix):
    return (prefix / "share/tensorflow-gpu").read_text()


@pytest.mark.parametrize(
    ("gpus", "options", "build"),
    [
        ([H100], [], HOPPER),
        ([H100], ["--python", "3.10"], HOPPER_PYTHON_310),
        ([H100], ["--capability", "sm_52"], MAXWELL),
        (["NVIDIA H100, 9.0, 550.54.15"], [], OLD_GPUS),
        (["NVIDIA GeForce RTX 4090, 8.9, 550.54.15"], [], OLD_GPUS),
        ([RTX_5090], [], NEW_GPUS),
        ([H100, GTX_980], [], OLD_GPUS),
        ([], [], NEW_GPUS),
    ],
)
def test_the_build_suits_every_gpu_and_the_driver(channel, tmp_path, gpus, options, build):
    output = tfconda("install", "--dry-run", "-c", channel, *options, PATH=path_with_gpus(tmp_path, *gpus))
    assert f"Would install tensorflow-gpu=2.14.1={build} in" in output


@pytest.fixture(autouse=True)
def no_conda_forge(tmp_path_factory, monkeypatch):
    toolbox.conda()
    for name, value in toolbox.without_conda_forge(tmp_path_factory.mktemp("alias")).items():
        monkeypatch.setenv(name, value)


def listing(folder, *builds):
    """Make a channel that is an index alone, which is all that choosing needs. Old records too lack a sha256."""
    local_channel.create_empty(folder)
    common = {"name": "tensorflow-gpu", "version": "2.14.1"}
    records = {
        f"tensorflow-gpu-2.14.1-{build}.conda": common | {"build": build, "depends": specs} for build, *specs in builds
    }
    write_index(folder / "linux-64", records | {"foreign-1~rc-0.tar.bz2": {"name": "foreign"}})
    return ["--dry-run", "--capability", "9.0", "-c", folder, "-p", folder / "new"]


def test_a_new_environment_gets_the_reference_python_and_else_the_newest(tmp_path):
    reference = f"py{load_matrix()[0].python.replace('.', '')}_cuda131_sm90_h1_1"
    others = [["py38_cuda131_sm90_h1_1"], ["py399_cuda131_sm90_h1_1"]]
    assert reference in tfconda("install", *listing(tmp_path, [reference], *others))
    assert "py399" in tfconda("install", *listing(tmp_path, *others))


@pytest.mark.parametrize(
    ("depends", "options", "status", "said"),
    [
        (["keras 2.14.0.1|>=3.10"], [], 0, "new, with Keras 3\n"),
        (["keras 2.14.0.1|>=3.10"], ["--keras", "2"], 0, "new, with Keras 2\n"),
        (["keras 2.14.*|>=3.10"], ["--keras", "2"], 0, "new, with Keras 2\n"),
        (["keras 2.14.*"], ["--keras", "4"], 2, "--keras"),
        (["keras >=2.14.0,<2.15"], [], 0, "new, with Keras 2\n"),
        (["keras >=2.14.0,<2.15"], ["--keras", "3"], 2, "works with Keras 2 alone"),
        (["keras-preprocessing"], [], 0, "new\n"),
        ([], ["--keras", "3"], 2, "does not depend on Keras"),
    ],
)
def test_keras_is_chosen_within_what_the_build_allows(tmp_path, depends, options, status, said):
    assert said in tfconda("install", *listing(tmp_path, [HOPPER, *depends]), *options, status=status)


def test_a_channel_may_be_given_by_name(tmp_path):
    listing(tmp_path / "home/channel/ourchannel", [HOPPER])
    listing(tmp_path / "lab", [OLD_GPUS])
    (tmp_path / ".condarc").write_text(f"custom_channels: {{lab: '{tmp_path.as_uri()}'}}")
    for name, build in (("ourchannel", HOPPER), ("lab", OLD_GPUS)):
        variables = {"HOME": str(tmp_path), "TFCONDA_HOME": str(tmp_path / "home")}
        assert build in tfconda("install", "--dry-run", "--capability", "9.0", "-c", name, **variables)


def test_with_no_suitable_build_it_says_which_to_build(channel, tmp_path):
    path = path_with_gpus(tmp_path, RTX_5090)
    output = tfconda("install", "-c", channel, "--python", "3.10", PATH=path, status=2)
    assert f"{HOPPER_PYTHON_310}: it has no native code for the NVIDIA GeForce RTX 5090" in output
    assert "tfconda build --python 3.10 --cuda 13.1 --capability 12.0" in output
    before_any_build = tfconda("install", PATH=path, TFCONDA_HOME=str(tmp_path / "home"), status=2)
    assert f"tfconda build --python {load_matrix()[0].python} --cuda 13.1 --capability 12.0" in before_any_build


def test_with_build_it_plans_the_missing_build(tmp_path):
    command = ["install", "--build", "--dry-run", "--python", "3.12", "--gpu", "A100", "--driver", "550"]
    output = tfconda(*command, TFCONDA_HOME=str(tmp_path / "home"))
    assert "Python 3.12, CUDA 12.9" in output and "capability 8.0" in output


def test_the_version_is_printed():
    assert tfconda("--version") == f"tfconda {__version__}\n"


@pytest.mark.parametrize("field", ["depends", "constrains"])
def test_a_cpu_below_the_builds_level_is_an_obstacle(field, tmp_path):
    write_package(tmp_path, "tensorflow-gpu", HOPPER, **{field: ["_x86_64-microarch-level >=5"]})
    index(toolbox.home(), tmp_path)
    output = tfconda("install", "--dry-run", "-c", tmp_path, PATH=path_with_gpus(tmp_path, H100), status=2)
    assert "needs an x86-64-v5 CPU" in output


@pytest.fixture
def channel_of_no_cpu_model(tmp_path):
    """Make a channel that lists no CPU models, as conda-forge lacks the newest and a partial mirror any."""
    folder, level = tmp_path / "channel", "_x86_64-microarch-level"
    for name in ("x86_64", "x86_64_v2", "x86_64_v3", "x86_64_v4"):
        write_package(folder, level, name, depends=[f"__archspec 1 {name}"])
    write_package(folder, "tensorflow-gpu", HOPPER, depends=[level])
    index(toolbox.home(), folder)
    return folder


def test_it_installs_on_a_cpu_model_that_the_channel_does_not_list(channel_of_no_cpu_model, tmp_path):
    tfconda("install", "-c", channel_of_no_cpu_model, "-p", tmp_path / "new", "--capability", "9.0")
    assert installed(tmp_path / "new") == HOPPER


def test_the_compute_nodes_cpu_level_may_be_given(channel_of_no_cpu_model, tmp_path):
    folder, level = channel_of_no_cpu_model, "_x86_64-microarch-level"
    write_package(folder, level, "2_x86_64_v2", depends=["__archspec 1 x86_64_v2"], version="3")
    for number in (2, 3):
        write_package(folder, "tensorflow-gpu", f"py313_cuda131_sm90_v{number}_1", depends=[f"{level} >={number}"])
    index(toolbox.home(), folder)
    tfconda("install", "-c", folder, "-p", tmp_path / "new", "--capability", "9.0", "--cpu-level", "x86-64-v2")
    assert installed(tmp_path / "new") == "py313_cuda131_sm90_v2_1"
    assert (tmp_path / "new/share" / level).read_text() == "2_x86_64_v2"


def test_after_activation_plain_conda_installs_on_an_unlisted_cpu_model(channel_of_no_cpu_model, tmp_path):
    write_activation(toolbox.home(), toolbox.conda())
    script = '. "$0" && conda create --yes -p "$1" --override-channels -c "$2" tensorflow-gpu'
    run(["bash", "-c", script, toolbox.home().activation_script, tmp_path / "new", channel_of_no_cpu_model])
    assert installed(tmp_path / "new") == HOPPER


@pytest.fixture
def mirror():
    folder = toolbox.home().mirror / "conda/conda-forge"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.mark.slow
def test_offline_it_takes_dependencies_from_the_mirror(mirror, tmp_path):
    level = "_x86_64-microarch-level"
    write_package(tmp_path / "channel", "tensorflow-gpu", HOPPER, depends=[f"{level} >=2"])
    index(toolbox.home(), tmp_path / "channel")
    command = [*NO_NETWORK_NO_ROOT, sys.executable, "-m", "tfconda", "install", "--offline", "--capability", "9.0"]
    command += ["-c", tmp_path / "channel", "-p", tmp_path / "new"]
    assert "Run `tfconda sources`" in run(command, status=2)

    archive = write_package(mirror, level, "x86_64_v2", depends=["__archspec 1 x86_64_v2"])
    index(toolbox.home(), mirror)
    elsewhere = (tmp_path / "elsewhere").as_uri()
    settings = (
        f"custom_channels: {{conda-forge: '{elsewhere}'}}\ncustom_multichannels: {{conda-forge: ['{elsewhere}']}}"
    )
    (tmp_path / ".condarc").write_text(settings)
    run(command, HOME=str(tmp_path))
    assert installed(tmp_path / "new") == HOPPER

    archive.write_bytes(bytes(archive.stat().st_size))
    assert "is damaged" in run(command, status=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-n", "a", "-p", "b"], "Give one of them"),
        (["-n", "../a"], "cannot name an environment"),
        (["-p", "."], "is no conda environment"),
        (["-c", "./nowhere"], "no readable conda channel"),
        (["--build", "--site-cuda"], "only an ordinary build"),
        (["--modulefile", "thesis.tex"], "tfconda did not write it"),
        (["--modulefile", "thesis.tex/2.14.1"], "cannot be written"),
        (["h0a1b2c3d"], "no build named"),
        (["--capability", "fast"], "not a compute capability"),
    ],
)
def test_bad_options_lose_nothing(tmp_path, options, message):
    (tmp_path / "thesis.tex").touch()
    assert message in tfconda("install", *options, cwd=tmp_path, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize("is_empty_environment", [False, True])
def test_a_new_environment_gets_the_builds_own_cuda_and_may_take_a_later_one(tmp_path, is_empty_environment):
    ours, prefix, variables = tmp_path / "ours", tmp_path / "new", toolbox.without_conda_forge(tmp_path)
    if is_empty_environment:
        (prefix / "conda-meta").mkdir(parents=True)
        (prefix / "conda-meta/history").touch()
    write_package(ours, "tensorflow-gpu", HOPPER, depends=["cuda-version >=13.1,<14"])
    for version in ("13.1", "13.2"):
        write_package(tmp_path / "conda-forge", "cuda-version", version, version=version, subdir="noarch")
    for folder in (ours, tmp_path / "conda-forge"):
        index(toolbox.home(), folder)
    install = ["install", "-c", ours, "-p", prefix, "--capability", "9.0"]
    tfconda(*install, **variables)
    assert (prefix / "share/cuda-version").read_text() == "13.1"

    channels = ["--override-channels", "-c", ours, "-c", "conda-forge"]
    run([toolbox.conda(), "install", "--yes", "-p", prefix, *channels, "cuda-version=13.2"], **variables)
    tfconda(*install, **variables)
    assert (prefix / "share/cuda-version").read_text() == "13.2"


def test_an_environment_gets_no_soft_links_into_the_cache_whatever_the_settings(channel, tmp_path):
    (tmp_path / ".condarc").write_text("always_softlink: true")
    command = ["install", "-c", channel, "-p", tmp_path / "new", "--capability", "9.0"]
    tfconda(*command, HOME=str(tmp_path), CONDA_ALWAYS_SOFTLINK="true")
    assert installed(tmp_path / "new") == HOPPER and not (tmp_path / "new/share/tensorflow-gpu").is_symlink()


def test_a_build_that_pins_keras_2_takes_conda_forges(tmp_path):
    ours, variables = tmp_path / "ours", toolbox.without_conda_forge(tmp_path)
    write_package(ours, "tensorflow-gpu", HOPPER, depends=["keras >=2.14.0,<2.15"])
    for version in ("2.14.0", "3.12.0"):
        write_package(tmp_path / "conda-forge", "keras", version, version=version, subdir="noarch")
    for folder in (ours, tmp_path / "conda-forge"):
        index(toolbox.home(), folder)
    tfconda("install", "-c", ours, "-p", tmp_path / "new", "--capability", "9.0", **variables)
    assert (tmp_path / "new/share/keras").read_text() == "2.14.0"


def test_it_installs_over_http_and_swaps_the_build_for_another_gpu(server, channel, tmp_path):
    url, prefix = f"http://ada:s3cr%40t@{server}/private/ourchannel", tmp_path / "environment"
    output = tfconda("install", "-c", url, "-p", prefix, PATH=path_with_gpus(tmp_path), CONDA_QUIET="1")
    assert installed(prefix) == NEW_GPUS
    assert "s3cr" not in output
    assert [path for path in prefix.rglob("*") if path.is_file() and b"s3cr" in path.read_bytes()] == []
    assert f"http://{server}/private/ourchannel" in (prefix / "conda-meta/history").read_text()
    tfconda("install", "-c", channel, "-p", prefix, "--capability", "5.2", "--yes")
    assert installed(prefix) == MAXWELL


@pytest.mark.parametrize("client", ["tfconda", "conda", pytest.param("micromamba", marks=SLOW)])
def test_of_two_builds_of_one_variant_the_newer_is_taken_with_its_own_library(tmp_path, client):
    folder, prefix = tmp_path / "channel", tmp_path / "environment"
    # The newer has the lower hash.
    for digest, content, timestamp in (("hffffffff", b"first", 1_700_000_000), ("h00000000", b"mended", 1_800_000_000)):
        library = f"cuda131_sm90_{digest}_1"
        write_package(folder, "libtensorflow", library, {"lib/libtensorflow": content}, timestamp=timestamp)
        files, depends = {"share/tensorflow-gpu": content}, [f"libtensorflow 2.14.1 {library}"]
        write_package(folder, "tensorflow-gpu", f"py311_{library}", files, depends, timestamp=timestamp)
        index(toolbox.home(), folder)
        if client == "tfconda":
            tfconda("install", "-c", folder, "-p", prefix, "--capability", "9.0")
    if client != "tfconda":
        program = toolbox.conda() if client == "conda" else toolbox.program(client)
        command = [program, "create", "--yes", "-p", prefix, "--override-channels", "-c", folder, "tensorflow-gpu"]
        run(command, HOME=str(tmp_path), MAMBA_ROOT_PREFIX=str(tmp_path))
    assert (prefix / "lib/libtensorflow").read_bytes() == installed(prefix).encode() == b"mended"


@pytest.mark.parametrize(
    ("gpus", "variables", "build"),
    [
        ((RTX_5090, H100), {"CONDA_OVERRIDE_CUDA": "13.0"}, "sm90"),
        ((H100,), {"CONDA_OVERRIDE_CUDA": "13.0", "CONDA_OVERRIDE_CUDA_ARCH": "12.0a"}, "sm120"),
        ((), {"CONDA_OVERRIDE_CUDA": "13.0"}, "sm52"),
        # CEP 46 allows __cuda_arch only beside __cuda.
        ((H100,), {"CONDA_OVERRIDE_CUDA": "", "CONDA_OVERRIDE_CUDA_ARCH": "9.0"}, "sm52"),
    ],
)
def test_plain_conda_takes_a_build_for_the_machines_gpu(tmp_path, gpus, variables, build):
    folder = tmp_path / "channel"
    for number, (name, runs_on) in enumerate({"sm120": ">=12.0,<13", "sm90": ">=9.0,<10", "sm52": ">=5.2,<6"}.items()):
        write_package(folder, "tensorflow-gpu", name, constrains=[f"__cuda_arch {runs_on}"], number=number)
    index(toolbox.home(), folder)
    command = [toolbox.conda(), "create", "--yes", "-p", tmp_path / "new", "--override-channels", "-c", folder]
    run([*command, "tensorflow-gpu"], PATH=path_with_gpus(tmp_path, *gpus), **variables)
    assert installed(tmp_path / "new") == build


@pytest.mark.parametrize(
    ("url", "netrc"),
    [
        ("HTTP://ada:s3cr@t@{}/private/ourchannel", ""),
        ("http://{}/t/s3cr-token/hidden", ""),
        pytest.param("http://{}/private/ourchannel", "machine 127.0.0.1 login ada password s3cr@t", marks=SLOW),
    ],
)
def test_credentials_reach_no_file_and_no_output(server, tmp_path, url, netrc):
    (tmp_path / "netrc").write_text(netrc)
    (written := tmp_path / "written").mkdir()
    cache = toolbox.home().conda_packages
    for path in cache.glob(f"tensorflow-gpu-2.14.1-{MAXWELL}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    command = ["install", "-c", url.format(server), "-p", written / "new", "--capability", "5.2"]
    assert "s3cr" not in tfconda(*command, NETRC=str(tmp_path / "netrc"), TMPDIR=str(written))
    assert installed(written / "new") == MAXWELL
    # conda copies its command line into the history, so this covers ps too.
    files = [
        *written.rglob("*"),
        *cache.glob("urls*"),
        *cache.glob("cache/*.info.json"),
        *cache.glob("tensorflow*/*/*"),
    ]
    assert [path for path in files if path.is_file() and b"s3cr" in path.read_bytes()] == []


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://ada:wr0ng@{}/private/ourchannel", "Unauthorized"),
        ("HTTP://ada:wr0ng/wr0ng #?@{}/private/ourchannel", "Unauthorized"),
        ("http://{}/t/wr0ng/hidden", "Not Found"),
        ("http://{}/ourchannel?token=wr0ng", "no ?query"),
        ("ada:wr0ng@{}/private/ourchannel", "no URL"),
    ],
)
def test_a_wrong_password_is_not_shown(server, url, message):
    output = tfconda("install", "-c", url.format(server), status=2)
    assert message in output
    assert "wr0ng" not in output


@pytest.mark.parametrize("client", ["conda", "mamba", "micromamba"])
@pytest.mark.parametrize(("over_http", "driver", "build"), [(True, "13.0", NEW_GPUS), (False, "12.4", OLD_GPUS)])
def test_each_client_takes_the_highest_build_that_the_driver_allows(
    server, channel, tmp_path, client, over_http, driver, build
):
    program = toolbox.conda() if client == "conda" else toolbox.program(client)
    source = f"http://{server}/ourchannel" if over_http else channel
    command = [program, "create", "--yes", "-p", tmp_path / "new", "--override-channels", "-c", source]
    run([*command, "tensorflow-gpu"], CONDA_OVERRIDE_CUDA=driver, HOME=str(tmp_path), MAMBA_ROOT_PREFIX=str(tmp_path))
    assert installed(tmp_path / "new") == build
