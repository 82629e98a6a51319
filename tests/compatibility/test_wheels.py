import pytest


@pytest.mark.parametrize(
    ("options", "packages"),
    [
        ("--gpu a100", "'tensorflow[and-cuda]==2.22.*'"),
        ("--capability 8.6,9.0", "'tensorflow[and-cuda]==2.22.*'"),
        ("--gpu t4 --python 3.9", "'tensorflow[and-cuda]==2.20.*'"),
        ("--gpu a100 --tensorflow 2.18.1", "'tensorflow[and-cuda]==2.18.*'"),
        ("--gpu a100 --driver 470", "'tensorflow[and-cuda]==2.14.*'"),
        ("--gpu gtx1080", "'tensorflow[and-cuda]==2.22.*' nvidia-cudnn-cu12==9.10.2.21"),
        ("--gpu gtx970", "'tensorflow[and-cuda]==2.16.*'"),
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
        "--python 3.12",
    ],
)
def test_no_wheel_is_named_that_does_not_suit(check, options):
    assert check(f"{options} --json").report["official_wheel"] is None


def test_it_says_what_a_build_would_add(check):
    output = check("--gpu rtx3060").output
    assert "No build is needed" in output
    assert "A build would add SASS compiled for capability 8.6 itself, CUDA 13.1 in place of 12.5," in output
    assert "SASS compiled for" not in check("--gpu h100").output


def test_it_says_when_a_build_is_the_only_way_to_sass(check):
    assert "No official wheel has SASS for the GeForce RTX 5090." in check("--gpu rtx5090").output
