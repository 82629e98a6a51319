import json
import shutil
import subprocess
import sys

import psutil
import pytest

from benchmarks.build_cost import actions_in
from benchmarks.table import ROOT, timeline
from benchmarks.table.figures import Figures
from benchmarks.table.watch import watch


@pytest.fixture
def figures(tmp_path, monkeypatch):
    monkeypatch.setenv("TFCONDA_HOME", str(tmp_path / "home"))
    figures = Figures()
    figures.home.claim()
    figures.home.logs.mkdir(exist_ok=True)
    return figures


def table(*arguments):
    command = [sys.executable, "-m", "benchmarks.table", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_figures_that_name_no_variant_are_of_the_reference(figures):
    figures.values["cold"] = "143 core-minutes"
    figures.save()
    assert "| 143 core-minutes |" in table("--cuda", "13.1").stdout
    refused = table("--cuda", "12.9")
    assert refused.returncode == 2
    assert "another variant" in refused.stderr


def test_a_share_of_cold_needs_the_cold_build(figures):
    refused = table("capability")
    assert refused.returncode == 1
    assert "Measure the row `cold` first" in refused.stderr


def test_an_action_counts_once_and_a_cached_one_at_its_first_cost(tmp_path):
    def entry(name, seconds):
        return {"kind": "nvcc", "name": name, "cpu_seconds": seconds, "peak_megabytes": 1}

    stopped, resumed = tmp_path / "stopped.jsonl", tmp_path / "resumed.jsonl"
    stopped.write_text(json.dumps(entry("a", 7)))
    resumed.write_text(json.dumps(entry("a", 9)) + "\n" + json.dumps(entry("b", 0.1) | {"first_cost": entry("b", 30)}))
    assert [(action.name, action.seconds) for action in actions_in([stopped, resumed])] == [("b", 30), ("a", 9)]


@pytest.mark.parametrize(("parent", "counted_as"), [("nvcc", "cc1plus"), ("g++", "")])
def test_gcc_is_one_of_nvccs_steps_only_under_nvcc(figures, tmp_path, parent, counted_as):
    # The profile knows processes by name alone.
    for name, program in ((parent, "timeout"), ("cc1plus", "yes")):
        (tmp_path / name).symlink_to(shutil.which(program))
    with subprocess.Popen([tmp_path / parent, "3", tmp_path / "cc1plus"], stdout=subprocess.DEVNULL) as process:
        watch(figures, "cold", psutil.Process(process.pid))
    profile = figures.values["profiles"]["cold"]
    assert profile[counted_as] > 0
    assert set(profile) <= {counted_as, ""}


def test_the_time_left_is_judged_between_the_first_tenth_and_the_last_minutes():
    lines = [
        "[0:02:00] tensorflow-gpu: compiling\n",
        "[0:05:00] tensorflow-gpu: compiling, 3%, about 5:00:00 left\n",
        "[0:12:00] tensorflow-gpu: compiling, 15%, about 1:00:00 left\n",
        "[0:42:00] tensorflow-gpu: compiling, 70%, about 0:18:00 left\n",
        "[1:01:00] tensorflow-gpu: compiling, 99%, about 0:00:01 left\n",
        "[1:02:00] tensorflow-gpu: assembling\n",
    ]
    assert timeline.compiling_seconds(lines) == 3600
    assert timeline.errors_of_time_left(lines).startswith("-10% to +20%")
