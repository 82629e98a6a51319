import os
import subprocess
import sys

import pytest

from tfconda import suite
from tfconda.choosing.request import Request
from tfconda.host.gpus import Graphics
from tfconda.plan.steps import steps_for
from tfkit.errors import UserError
from tfkit.toolkit import LINKED_FILES, VARIABLE, inspect_toolkit
from toolkits import LAYOUTS, MATH, RUNTIME, lay_out


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_toolkit_and_nothing_else(tmp_path, layout):
    toolkit = inspect_toolkit(lay_out(tmp_path, layout))
    assert toolkit.version == "12.9"
    assert {path.name for path in toolkit.libraries.values()} == {*RUNTIME, *MATH, "libcupti.so.12"}
    assert {"cupti.h", "cublas_v2.h", "crt"} <= set(toolkit.headers)
    assert not {"stdio.h", "curses.h", "curl", "cudnn.h", "nccl.h"} & set(toolkit.headers)
    assert ("nvidia-cuda-toolkit" in str(toolkit.programs["nvcc"])) == (layout == "Debian")


def test_an_incomplete_toolkit_is_refused_with_all_that_it_lacks(tmp_path):
    folder = lay_out(tmp_path)
    for path in [*folder.rglob("*cublas*"), folder / "nvvm/bin/cicc"]:
        path.unlink()
    with pytest.raises(UserError, match=r"lacks nvcc \(cicc\), cuBLAS \(cublas_v2.h, cublas, cublasLt\)\. Have"):
        inspect_toolkit(folder)
    with pytest.raises(UserError, match="is no CUDA toolkit"):
        inspect_toolkit(folder / "bin")


def test_two_toolkits_and_an_updated_one_have_other_digests(tmp_path):
    folder = lay_out(tmp_path / "one")
    (tmp_path / "link").symlink_to(folder)
    first = inspect_toolkit(folder).digest
    assert inspect_toolkit(tmp_path / "link").digest == first
    assert inspect_toolkit(lay_out(tmp_path / "two")).digest != first
    (folder / "targets/x86_64-linux/include/crt/host_config.h").write_text("updated")
    assert inspect_toolkit(folder).digest != first


def test_the_toolkit_decides_the_variant_and_comes_first(tmp_path):
    folder = lay_out(tmp_path)
    with pytest.raises(UserError, match=r"holds CUDA 12\.9, not 13"):
        Request(cuda="13").with_toolkit(folder)
    conda_steps = set(map(str, steps_for(Request(cuda="12.9").variants(Graphics()))))
    assert {each.cuda for each in Request(whole_matrix=True).with_toolkit(folder).variants(Graphics())} == {"12.9"}
    steps = steps_for((request := Request().with_toolkit(folder)).variants(Graphics()), **request.brought)
    [site] = [step for step in steps if step.name == "site-cuda"]
    assert [step.name for step in steps if site in step.needs] == ["cudnn", "xla-pjrt", "tensorflow-gpu"]
    assert [step.name for step in steps if str(step) in conda_steps] == [
        "bazel",
        "keras",
        "tensorflow-estimator",
        "tfconda-cpu",
        "tensorflow-libraries",
    ]
    assert VARIABLE not in os.environ


def test_the_links_come_and_go_with_the_packages_whatever_the_folder_s_name(tmp_path):
    folder, prefix = lay_out(tmp_path / "it's $(touch hit) here"), tmp_path / "an environment"
    prefix.mkdir()
    variables = os.environ | {VARIABLE: str(folder), "PREFIX": str(prefix), "PYTHONPATH": str(suite.SHARED)}

    def run(*command):
        return subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True)

    for part, package in (("runtime", "site-cuda"), ("dev", "site-cuda-dev")):
        assert run(sys.executable, "-B", suite.RECIPES / "site-cuda/links.py", part).returncode == 0
        assert run(prefix / f"bin/.{package}-post-link.sh").returncode == 0
    assert all((prefix / name).resolve().is_relative_to(folder) for name in (prefix / LINKED_FILES).read_text().split())
    assert (prefix / "lib/libcublas.so").samefile(prefix / "lib/libcublas.so.12")
    assert run(prefix / "bin/nvcc", "-V").stdout.endswith(f"={folder}/nvvm/libdevice -V\n")
    assert not (tmp_path / "hit").exists()

    for package in ("site-cuda", "site-cuda-dev"):
        run(prefix / f"bin/.{package}-pre-unlink.sh")
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    assert inspect_toolkit(folder).version == "12.9"
    folder.rename(tmp_path / "gone")
    refusal = run(prefix / "bin/.site-cuda-post-link.sh")
    assert refusal.returncode and f"there is no {folder}/" in refusal.stderr
