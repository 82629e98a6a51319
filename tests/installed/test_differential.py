"""The whole differential suite, on the CPU and any GPU, with the official wheel as its second oracle."""

import os
import subprocess

import pytest

from tfconda import suite

pytestmark = pytest.mark.slow


def test_no_difference_is_unexplained(ours_with_test_tools, official):
    python = ours_with_test_tools.prefix / "bin/python"
    options = ["--oracle", official.prefix / "bin/python", "--jobs", str(len(os.sched_getaffinity(0)))]
    assert subprocess.run([python, suite.TENSORFLOW / "tests/python/differential", *options]).returncode == 0
