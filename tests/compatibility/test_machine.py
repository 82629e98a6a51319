"""`tfconda check` alone, on machines made of a stand-in nvidia-smi and a folder for /proc, /sys and /usr."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tfconda import ownership
from tfconda.choosing import preflight
from tfconda.choosing.readiness import GIB, variant_for_this_machine
from tfconda.choosing.request import Request
from tfconda.commands import check as command
from tfconda.home import Home
from tfconda.host import gpus
from tfconda.host.machine import Disk, examine_machine
from tfkit import resource_limits
from tfkit.capability import Capability
from tfkit.errors import UserError
from tfkit.versions import Version

DISK = Disk(Path("/data/tfconda"), 100 * GIB, "ext4", writable=True, executable=True)
H200 = "NVIDIA H200, 9.0, 580.178.04, 143771 MiB"
GCC = shutil.which("gcc")
# One RTX 3060 under a driver for CUDA 12.6, unless CUDA_VISIBLE_DEVICES hides it.
DRIVER_LIBRARY = """#include <stdlib.h>
#include <string.h>
int cuInit(unsigned flags) { return getenv("CUDA_VISIBLE_DEVICES") ? 100 : 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int index) { *device = index; return 0; }
int cuDeviceGetName(char* name, int size, int device) { strncpy(name, "NVIDIA GeForce RTX 3060", size); return 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int device) { *bytes = 12288ul << 20; return 0; }
int cuDeviceGetAttribute(int* value, int name, int device) { *value = name == 75 ? 8 : 6; return 0; }
int cuDriverGetVersion(int* version) { *version = 12060; return 0; }
"""


class Host:
    """Sound and without a GPU, until a test changes it."""

    def __init__(self, root):
        self.root = root
        self.facts = {"platform": "Linux x86_64", "glibc": Version.of("2.36"), "memory": 16 * GIB, "disk": DISK}
        self.facts["cpu_level"] = "x86-64-v3"

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def nvidia_smi(self, script):
        self.write("bin/nvidia-smi", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def fit(self, *rows):
        header = "name, compute_cap, driver_version, memory.total [MiB]"
        self.nvidia_smi("\n".join(f"echo '{row}'" for row in (header, *rows)))

    def driver_library(self, folder):
        path = self.write(f"{folder}/libcuda.so.1", "")
        command = [GCC, "-shared", "-fPIC", "-xc", "-", "-o", path]
        subprocess.run(command, input=DRIVER_LIBRARY, text=True, check=True, env={"PATH": str(Path(GCC).parent)})

    def fit_under_an_old_driver(self, name):
        self.nvidia_smi(
            """case "$1" in *compute_cap*) echo 'Field "compute_cap" is not a valid field to query.'; exit 2; esac\n"""
            f"echo 'name, driver_version, memory.total [MiB]'; echo '{name}, 470.82.01, 15109 MiB'"
        )

    def examine(self, home):
        return replace(examine_machine(home, self.root), **self.facts)


@pytest.fixture
def host(tmp_path, monkeypatch):
    host = Host(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TFCONDA_HOME", "/absent/tfconda")
    monkeypatch.setattr(command, "examine_machine", host.examine)
    # An empty file keeps the real driver of a machine with a GPU out of the test.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(host.write("no-driver/libcuda.so.1", "").parent))
    return host


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([H200], "--cuda 13.1 --capability 9.0"),
        ([H200] * 8, "--cuda 13.1 --capability 9.0"),
        (["NVIDIA A100-SXM4-40GB, 8.0, 535.104.05, [N/A]"], "--cuda 12.9 --capability 8.0"),
        (["NVIDIA GeForce GTX 1080, 6.1, 580.178.04, 8192 MiB", H200], "--cuda 12.9 --capability 6.1,9.0"),
        (["NVIDIA Unheard-of, 12.0, 590.44.01, 8192 MiB"], "--cuda 13.1 --capability 12.0"),
    ],
)
def test_it_ends_with_the_command_for_these_gpus(host, check, rows, options):
    host.fit(*rows)
    answer = check()
    assert answer.status == 0
    assert answer.output.endswith(f"    tfconda build --python 3.13 {options}\n")


def test_no_gpu_gets_the_reference_variant(host, check):
    answer = check()
    assert answer.status == 0
    assert "No NVIDIA GPU was found" in answer.output
    assert answer.output.endswith("--cuda 13.1 --capability 9.0\n")


def test_a_machine_that_an_official_wheel_serves_is_told_so(host, check):
    host.fit(H200)
    assert "The official wheel of TensorFlow 2.22" in check().output
    host.facts["glibc"] = Version.of("2.17")
    assert check("--json").report["official_wheel"] is None


def test_a_gpu_that_no_build_serves_is_left_out(host, check):
    host.fit("Tesla K80, 3.7, 580.178.04, 11441 MiB", H200)
    report = check("--json").report
    assert report["recipes"]["command"].endswith("--capability 9.0")
    assert "Tesla K80" in report["findings"][0]["reason"]


def test_an_old_driver_leaves_the_capability_to_the_table(host, check):
    host.fit_under_an_old_driver("Tesla T4")
    answer = check()
    assert answer.status == 1
    assert "Tesla T4, capability 7.5" in answer.output
    assert "Install driver 525.60.13" in answer.output


def test_an_unknown_gpu_under_an_old_driver_is_not_guessed(host, check):
    host.fit_under_an_old_driver("Tesla T44")
    answer = check()
    assert answer.status == 1
    assert "Tesla T44, capability unknown" in answer.output


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18", "Reboot"),
        ("""echo "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."; exit 9""", "repair"),
        ("kill -SEGV $$", "repair"),
        (r"printf '\377\n'", "repair"),
    ],
)
def test_a_broken_driver_fails_with_advice(host, check, script, advice):
    host.nvidia_smi(script)
    answer = check("--json")
    [finding] = answer.report["findings"]
    assert (answer.status, finding["keys"]) == (1, ["driver"])
    assert advice in finding["fix"]


def test_a_hanging_driver_is_given_up(host, check, monkeypatch):
    monkeypatch.setattr(gpus, "PATIENCE_SECONDS", 0.1)
    host.nvidia_smi("exec /bin/sleep 60")
    assert "gave no answer" in check().output


def test_wsl2_has_its_nvidia_smi_off_the_path(host, check):
    host.fit("NVIDIA GeForce RTX 4070 Laptop GPU, 8.9, 581.29, 8188 MiB")
    (host.root / "bin/nvidia-smi").replace(host.write("usr/lib/wsl/lib/nvidia-smi", ""))
    assert check().output.endswith("--cuda 13.1 --capability 8.9\n")


@pytest.mark.skipif(not GCC, reason="needs gcc")
def test_where_nvidia_smi_crashes_in_wsl2_the_drivers_library_tells(host, check, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    host.nvidia_smi("kill -SEGV $$")
    host.driver_library("usr/lib/wsl/lib")
    output = check().output
    assert "RTX 3060, capability 8.6, 12288 MiB" in output
    assert output.endswith("--cuda 12.9 --capability 8.6\n")


@pytest.mark.skipif(not GCC, reason="needs gcc")
def test_in_a_container_without_nvidia_smi_the_drivers_library_tells(host, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(host.root / "lib"))
    host.driver_library("lib")
    host.write("dev/nvidia0", "")
    host.write("sys/module/nvidia/version", "560.35.03\n")
    gpu = gpus.Gpu("NVIDIA GeForce RTX 3060", Capability(8, 6), 12288)
    assert gpus.examine_gpus(host.root) == gpus.Graphics((gpu,), Version.of("560.35.03"))


@pytest.mark.parametrize(
    ("sign", "script"),
    [
        ("usr/lib/wsl/lib/libcuda.so.1", None),
        ("dev/nvidia0", None),
        ("proc/driver/nvidia/gpus/0000:01:00.0/information", None),
        ("dev/nvidia0", "echo 'No devices were found'; exit 6"),
        (None, "kill -SEGV $$"),
        (None, "echo 'Tesla T44, [N/A], 580.178.04, 1 MiB'"),
        (None, "echo 'Tesla K80, 3.7, 470.82.01, 11441 MiB'"),
    ],
)
def test_no_variant_is_guessed_for_a_machine_with_a_gpu(host, sign, script):
    assert variant_for_this_machine(gpus.examine_gpus(host.root)).capabilities == (Capability(9, 0),)
    if sign:
        host.write(sign, "")
    if script:
        host.nvidia_smi(script)
    with pytest.raises(UserError, match="does not guess"):
        preflight.examine(host.examine(Home(host.root / "home")), Request(), print, force=True)


def test_a_gpu_without_a_driver_is_noticed(host, check):
    host.write("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n")
    host.write("sys/bus/pci/devices/0000:01:00.0/class", "0x030000\n")
    assert "no driver is installed" in check().output


@pytest.mark.parametrize(
    ("facts", "key", "verdict"),
    [
        ({"glibc": Version.of("2.17")}, "os", "fails"),
        ({"platform": "Linux aarch64"}, "os", "fails"),
        ({"memory": 4 * GIB}, "memory", "fails"),
        ({"memory": 5 * GIB}, "memory", "untested"),
        ({"disk": replace(DISK, free=14 * GIB)}, "disk", "fails"),
        ({"disk": replace(DISK, free_files=100_000)}, "disk", "fails"),
        ({"disk": replace(DISK, free=20 * GIB, free_files=100_000, reusable=lambda: 5.9 * GIB)}, "disk", "untested"),
        ({"disk": replace(DISK, free=8 * GIB, reusable=lambda: 11 * GIB)}, "disk", "untested"),
        ({"disk": replace(DISK, free=GIB, reusable=lambda: 50 * GIB)}, "disk", "fails"),
        ({"disk": replace(DISK, file_system="exfat")}, "disk", "fails"),
        ({"disk": replace(DISK, file_system="nfs4")}, "disk", "untested"),
        ({"disk": replace(DISK, writable=False)}, "disk", "fails"),
        ({"disk": replace(DISK, executable=False)}, "disk", "fails"),
    ],
)
def test_what_the_machine_lacks(host, check, facts, key, verdict):
    host.fit(H200)
    host.facts |= facts
    report = check("--json").report
    assert (report["verdict"], [finding["keys"] for finding in report["findings"]]) == (verdict, [[key]])


def test_a_home_that_build_would_refuse_is_refused_here_too(host, check, monkeypatch):
    monkeypatch.setenv("TFCONDA_HOME", "/absent/my builds")
    answer = check()
    assert answer.status == 2
    assert "Set TFCONDA_HOME" in answer.errors


def test_an_old_cpu_is_told_how_to_build_for_itself(host, check):
    host.facts["cpu_level"] = "x86-64-v2"
    assert "--cpu-level x86-64-v2" in check().output


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/job/step",
            {
                "job/memory.max": GIB // 4,
                "job/cpu.max": "250000 100000",
                "job/step/memory.max": "max",
                "job/step/cpu.max": "max 100000",
            },
        ),
        (
            "7:memory:/job/step\n4:cpu,cpuacct:/job/step\n3:cpuset:/other\n0::/",
            {
                "memory/job/memory.limit_in_bytes": GIB // 4,
                "memory/job/step/memory.limit_in_bytes": 2**63 - 4096,
                "cpu/job/cpu.cfs_quota_us": 250000,
                "cpu/job/cpu.cfs_period_us": 100000,
                "cpu/job/step/cpu.cfs_quota_us": -1,
                "cpu/job/step/cpu.cfs_period_us": 100000,
            },
        ),
    ],
    ids=["v2", "v1"],
)
def test_the_limits_of_a_cluster_job_count(host, tmp_path, monkeypatch, groups, files):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(32)))
    host.write("proc/self/cgroup", f"{groups}\n")
    for name, value in files.items():
        host.write(f"sys/fs/cgroup/{name}", f"{value}\n")
    machine = examine_machine(Home(tmp_path), host.root)
    assert (machine.memory, machine.cores) == (GIB // 4, 3)
    monkeypatch.delenv("TFCONDA_JOBS", raising=False)
    assert resource_limits.jobs(host.root) == 1


def test_behind_links_the_disk_is_theirs_and_only_our_files_are_reusable(host, tmp_path):
    home = Home(tmp_path / "home")
    home.claim()
    host.write("scratch/thesis/draft", os.urandom(500_000).hex())
    for name in ("work", "cache"):
        (home.root / name).symlink_to(tmp_path / "scratch")
    ownership.own(home, home.cache / "bazel")
    host.write("scratch/bazel/cas/object", os.urandom(500_000).hex())
    disk = examine_machine(home, host.root).disk
    assert disk.folder == tmp_path / "scratch"
    assert 0 < disk.reusable() < 1_500_000


def test_what_is_built_needs_no_disk(host, tmp_path):
    host.facts["disk"] = replace(DISK, free=0)
    machine = host.examine(Home(tmp_path))
    with pytest.raises(UserError, match="GiB free"):
        preflight.examine(machine, Request(), print, force=False)
    assert preflight.examine(machine, Request(), print, force=False, is_built=lambda _: True)[0]


def test_a_home_that_does_not_exist_is_measured_and_not_made(tmp_path):
    disk = examine_machine(Home(tmp_path / "new/home")).disk
    assert disk.writable
    assert disk.file_system != "unknown"
    assert not (tmp_path / "new").exists()


def test_installed_cuda_and_cudnn_are_listed(host, check):
    host.write("usr/local/cuda-11.8/include/cuda.h", "#define CUDA_VERSION 11080\n")
    version = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9\n#define CUDNN_PATCHLEVEL 7\n"
    host.write("usr/include/x86_64-linux-gnu/cudnn_version_v8.h", version)
    output = check().output
    assert f"CUDA 11.8 in {host.root}" in output
    assert f"cuDNN 8.9.7 in {host.root}" in output


def test_build_refuses_what_cannot_work_unless_forced(host, tmp_path):
    host.fit("NVIDIA GeForce GTX 970, 5.2, 580.178.04, 4096 MiB")
    machine, request = host.examine(Home(tmp_path)), Request(cuda="13.1")
    with pytest.raises(UserError, match=r"--cuda 12\.9 --capability 5\.2"):
        preflight.examine(machine, request, print, force=False)
    [variant], _ = preflight.examine(machine, request, print, force=True)
    assert (variant.cuda, variant.capabilities) == ("13.1", (Capability(5, 2),))
