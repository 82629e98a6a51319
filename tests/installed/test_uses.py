import json

import pytest

from tfconda.conda_tools import tools
from tfconda.home import Home

pytestmark = pytest.mark.slow


def test_two_workers_learn_from_each_other(ours):
    assert ours.run("two_workers.py").splitlines() == ["3.00 -2.00"] * 2


def test_the_profiler_sees_the_work_on_each_device(ours):
    first, second = map(json.loads, ours.run("trace.py").splitlines())
    for profile in (first, second):
        assert any("Tanh" in event for event in profile["events"]["/host:CPU"])
        assert not profile["on_gpu"] or any("gemm" in event for event in profile["events"]["/device:GPU:0"])


def test_a_custom_op_with_a_cuda_kernel_builds_from_sysconfig(ours, tmp_path):
    variant = json.loads((ours.prefix / "share/tfconda/libtensorflow/record.json").read_text())["variant"]
    packages = (
        f"cuda-nvcc-impl {variant['cuda_compiler_version']}.*",
        f"gxx_impl_linux-64 {variant['gcc_version']}.*",
    )
    compilers = tools.environment(Home.locate(), "custom-op-compilers", packages) / "bin"
    nvcc = [compilers / "nvcc", "-ccbin", compilers / "x86_64-conda-linux-gnu-g++"]
    assert ours.run("custom_op.py", tmp_path / "add_one.so", *nvcc) in (
        "CPU 2.0 42.0\n",
        "CPU 2.0 42.0\nGPU 2.0 42.0\n",
    )
