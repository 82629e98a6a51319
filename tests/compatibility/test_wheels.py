import re

import pytest


@pytest.mark.parametrize(
    ("options", "packages"),
    [
        ("--gpu a100", "'tensorflow[and-cuda]==2.22.*' 'numpy<2.6'"),
        ("--capability 8.6,9.0", "'tensorflow[and-cuda]==2.22.*' 'numpy<2.6'"),
        ("--gpu t4 --python 3.9", "'tensorflow[and-cuda]==2.20.*' 'numpy<2.6'"),
        ("--gpu a100 --tensorflow 2.18.1", "'tensorflow[and-cuda]==2.18.*'"),
        ("--gpu a100 --driver 470", "'tensorflow[and-cuda]==2.14.*'"),
        ("--gpu gtx1080", "'tensorflow[and-cuda]==2.22.*' 'numpy<2.6' nvidia-cudnn-cu12==9.10.2.21"),
        ("--gpu gtx970", "'tensorflow[and-cuda]==2.15.*'"),
    ],
)
def test_the_newest_wheel_with_sass_for_the_gpu_is_named(check, options, packages):
    assert check(f"{options} --json").report["official_wheel"]["command"] == f"pip install {packages}"


@pytest.mark.parametrize(
    "options",
    [
        "--gpu rtx5090",
        "--gpu a100 --gpu b200",
        "--gpu gtx970 --python 3.13",
        "--gpu h100 --tensorflow 2.14",
        "--gpu a100 --cuda 13.1",
        "--gpu a100 --os windows",
        "--gpu gh200",
        "--gpu a100 --os 'Ubuntu 22.04 aarch64'",
        "--gpu a100 --driver 470 --python 3.11",
        "--python 3.12",
    ],
)
def test_no_wheel_is_named_that_does_not_suit(check, options):
    assert check(f"{options} --json").report["official_wheel"] is None


@pytest.mark.parametrize(
    ("options", "fault", "nearest"),
    [
        ("--tensorflow 2.14.0 --python 3.11", "TensorRT", "2.15"),
        ("--tensorflow 2.16", "where pip puts them", "2.17"),
        ("--tensorflow 2.21", "cuSOLVER", "2.22"),
    ],
)
def test_a_command_that_would_not_work_gives_way_to_the_nearest_that_does(check, options, fault, nearest):
    answer = check(f"{options} --gpu rtx3060 --os 'Ubuntu 22.04'")
    assert (answer.status, fault in answer.output) == (0, True)
    assert re.findall(r"pip install '\S+==(\d+\.\d+)", answer.output) == [nearest]


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ("--tensorflow 2.22 --gpu b200", "tfconda build --python 3.13 --cuda 13.1 --capability 10.0"),
        ("--tensorflow 2.18 --gpu rtx5090", "tfconda build --python 3.13 --cuda 13.1 --capability 12.0"),
        ("--tensorflow 2.19 --gpu gtx970", "pip install 'tensorflow[and-cuda]==2.15.*'"),
        ("--tensorflow 2.19 --gpu a100 --os 'RHEL 9 arm64'", "upstream's source"),
    ],
)
def test_a_wheel_with_no_code_for_the_gpu_fails_with_a_way_to_get_some(check, options, fix):
    report = check(f"{options} --json").report
    [finding] = report["findings"]
    assert (report["verdict"], fix in finding["fix"]) == ("fails", True)


@pytest.mark.parametrize(
    "options",
    [
        "--tensorflow 2.20 --gpu rtx5090 --cuda 12.8",
        "--tensorflow 2.20 --gpu gh200 --bazel 7.4.1",
        "--tensorflow 2.20 --os 'Ubuntu aarch64' --gpu h100 --capability 9.0",
        "--gpu gh200",
    ],
)
def test_a_build_from_source_is_not_held_to_the_wheels_limits_and_is_told_of_them(check, options):
    output = check(options).output
    assert "untested: " in output
    assert "No official wheel" in output


def test_a_wheel_runs_its_ptx_on_a_later_gpu_before_blackwell(check):
    assert check("--tensorflow 2.15 --gpu h100").status == 0


def test_it_says_what_a_build_would_add(check):
    output = check("--gpu rtx3060").output
    assert "It will do if large kernels keep the GPU busy" in output
    assert "(docs/speed.md), SASS compiled for capability 8.6 itself, CUDA 13.1 in place of 12.5," in output
    assert "SASS compiled for" not in check("--gpu h100").output


def test_it_says_when_a_build_is_the_only_way_to_sass(check):
    assert "No official wheel has SASS for the GeForce RTX 5090." in check("--gpu rtx5090").output
