"""The runner, on small files that log as TensorFlow's tests do."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tfconda.upstream import archive, results
from tfconda.upstream.results import FileResult
from tfconda.upstream.running import Runner
from tfkit.errors import UserError

FIRST_PASSES = "print('[ RUN      ] T.a\\nnoise[       OK ] T.a\\n[ RUN      ] T.b', flush=True)\n"
FILES = {
    "good_test.py": "import os, random; assert os.environ['CUDA_VISIBLE_DEVICES'] == ''; print('[       OK ] T.b')",
    "bad_test.py": "print('[  FAILED  ] T.b'); raise SystemExit(1)",
    "crash_test.py": "import os; os.abort()",
    "slow_test.py": "import subprocess; p = subprocess.Popen(['sleep', '60']); print(p.pid, flush=True); p.wait()",
}


@pytest.fixture
def tree(tmp_path):
    folder = tmp_path / "tree/tensorflow/python/kernel_tests"
    folder.mkdir(parents=True)
    (folder / "random.py").write_text("raise ImportError")
    for name, text in FILES.items():
        (folder / name).write_text(FIRST_PASSES + text)
    return tmp_path / "tree"


def test_each_way_of_ending_is_told_apart_and_leaves_no_process(tree, tmp_path):
    runner = Runner(Path(sys.executable), tree, tmp_path / "logs", gpu=False, time_limit=5)
    found = {result.file: result for result in runner.run(archive.test_files(tree, ["kernel_tests/"]), jobs=2)}
    assert {Path(file).name: (result.status, result.cases) for file, result in found.items()} == {
        "good_test.py": ("passed", {"T.a": "passed", "T.b": "passed"}),
        "bad_test.py": ("failed", {"T.a": "passed", "T.b": "failed"}),
        "crash_test.py": ("crashed", {"T.a": "passed", "T.b": "unfinished"}),
        "slow_test.py": ("timed out", {"T.a": "passed", "T.b": "unfinished"}),
    }
    child = int((tmp_path / "logs/kernel_tests/slow_test.py.log").read_text().split()[-1])
    deadline = time.monotonic() + 10  # a killed process ends only once it gets a core
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(child).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    results.save(tmp_path / "results.jsonl", found.values())
    assert results.load(tmp_path / "results.jsonl") == found


def test_shards_share_a_files_cases_and_the_worst_ending_counts(tree, tmp_path):
    (tree / "tensorflow/python/long_test.py").write_text(
        "import os\n"
        "mine = 'abcde'[int(os.environ['TEST_SHARD_INDEX']) :: int(os.environ['TEST_TOTAL_SHARDS'])]\n"
        "for name in mine: print('[  FAILED  ]' if name == 'b' else '[       OK ]', name)\n"
        "raise SystemExit('b' in mine)"
    )
    runner = Runner(Path(sys.executable), tree, tmp_path / "logs", gpu=False, time_limit=60, shards=3)
    [result] = runner.run(["long_test.py"], jobs=2)
    assert (result.status, result.cases) == ("failed", dict.fromkeys("acde", "passed") | {"b": "failed"})
    assert [len(log.read_text().splitlines()) for log in sorted((tmp_path / "logs").iterdir())] == [2, 1, 2]


def test_the_reason_for_a_skip_is_no_part_of_its_name():
    log = "[ RUN      ] T.a (1 - 2)\n[  SKIPPED ] T.a (1 - 2) - needs a GPU\n"
    assert results.cases_in(log) == {"T.a (1 - 2)": "skipped"}


def test_an_objects_address_is_no_part_of_a_name():
    log = "[ RUN      ] T.a0 (<function f at 0x7f0c705b9bc0>)\n[       OK ] T.a0 (<function f at 0x7f0c705b9bc0>)\n"
    assert results.cases_in(log) == {"T.a0 (<function f>)": "passed"}


def test_one_failed_subtest_fails_its_case():
    log = "[ RUN      ] T.a\n[  FAILED  ] T.a [graph_mode]\n[  SKIPPED ] T.a [eager_mode] - later\n"
    assert results.cases_in(log) == {"T.a": "failed"}


def test_patterns_choose_files_and_one_that_matches_nothing_is_refused(tree):
    assert archive.test_files(tree, ["tensorflow/python/kernel_tests/b*", "good"]) == [
        "kernel_tests/bad_test.py",
        "kernel_tests/good_test.py",
    ]
    with pytest.raises(UserError, match="no test file matches 'godo'"):
        archive.test_files(tree, ["good", "godo"])


def test_a_whole_path_leaves_out_a_deeper_folder_of_the_same_name(tree):
    (tree / "tensorflow/python/data/kernel_tests").mkdir(parents=True)
    (tree / "tensorflow/python/data/kernel_tests/good_test.py").touch()
    assert archive.test_files(tree, ["tensorflow/python/kernel_tests/good"]) == ["kernel_tests/good_test.py"]
    assert len(archive.test_files(tree, ["kernel_tests/good"])) == 2


@pytest.mark.parametrize(
    ("status", "cases", "expected"),
    [
        ("failed", {"a": "failed", "b": "failed", "c": "passed"}, ["f a"]),
        ("failed", {}, ["f a (failed; 2 cases did not finish)"]),
        ("crashed", {"a": "passed", "c": "unfinished"}, ["f c (crashed; 1 cases did not finish)"]),
        ("timed out", {"a": "unfinished"}, []),
    ],
)
def test_only_what_passes_in_the_reference_is_a_regression(status, cases, expected):
    reference = {"f": FileResult("f", "failed", 1, {"a": "passed", "b": "failed", "c": "passed"})}
    assert list(results.regressions([FileResult("f", status, 1, cases)], reference)) == expected


def test_the_comparison_counts_what_a_skip_or_a_time_limit_kept_from_passing():
    reference = {"f": FileResult("f", "failed", 1, dict.fromkeys("abcd", "passed") | {"e": "failed"})}
    ours = FileResult("f", "timed out", 1, {"a": "passed", "b": "passed", "c": "skipped", "e": "passed"})
    assert results.comparison([ours], reference) == "4 cases pass there; here: 2 passed, 1 skipped, 1 unfinished"
