import bz2
import gzip
import json
import lzma
import os
import shutil
import subprocess
import sys

import pytest

from tfconda import suite

FAILURE = "Compiling a.cc\ngcc: fatal error: Killed signal terminated program cc1plus\n"


def explain(*arguments, log="", **variables):
    result = subprocess.run(
        [sys.executable, "-m", "tfconda", "explain", *arguments],
        input=log,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"PYTHONPATH": str(suite.ROOT / "scripts"), "PATH": ""} | variables,
    )
    assert "Traceback" not in result.stderr
    return result


def test_a_file_gets_cause_line_and_fix(tmp_path):
    (tmp_path / "build.log").write_text(FAILURE)
    result = explain(tmp_path / "build.log")
    cause, line, fix = result.stdout.splitlines()
    assert result.returncode == 0
    assert "memory" in cause
    assert line == "Line 2: gcc: fatal error: Killed signal terminated program cc1plus"
    assert "--jobs" in fix


def test_standard_input_as_json():
    result = explain("-", "--json", log=FAILURE)
    report = json.loads(result.stdout)
    assert (result.returncode, report["kind"], report["line_number"]) == (0, "compiler-out-of-memory", 2)


def test_an_unknown_failure_exits_1_with_its_error_lines():
    result = explain("-", "--json", log="Compiling a.cc\na.cc:3:1: error: expected ';'\n")
    report = json.loads(result.stdout)
    assert (result.returncode, report["cause"]) == (1, None)
    assert report["error_lines"] == [{"line_number": 2, "line": "a.cc:3:1: error: expected ';'"}]
    assert report["telling_line"] == report["error_lines"][0]


def test_an_empty_log_exits_1():
    result = explain("-")
    assert (result.returncode, result.stdout) == (1, "No known cause, and no error line.\n")


def test_a_missing_file_exits_2(tmp_path):
    result = explain(tmp_path / "missing.log")
    assert result.returncode == 2
    assert "Give a log file" in result.stderr


@pytest.mark.parametrize(("module", "unpacker"), [(gzip, "zcat"), (bz2, "bzcat"), (lzma, "xzcat")])
def test_a_compressed_log_exits_2_under_any_name_and_on_standard_input(tmp_path, module, unpacker):
    packed = module.compress(FAILURE.encode())
    (tmp_path / "build.log").write_bytes(packed)
    for result in (explain(tmp_path / "build.log"), explain("-", log=packed.decode(errors="surrogateescape"))):
        assert result.returncode == 2
        assert f"Run: {unpacker} " in result.stderr


def test_a_character_that_the_locale_lacks_is_escaped():
    result = explain("-", log="a.cc:1:1: error: \u2018uint8_t\u2019 does not name a type\n", PYTHONIOENCODING="latin-1")
    assert result.returncode == 0
    assert r"\u2018uint8_t\u2019" in result.stdout


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "-c", "absent-tool"],
        ["bash", "-c", "absent-tool"],
        ["env", "absent-tool"],
        [sys.executable, "-c", "import subprocess; subprocess.run(['absent-tool'])"],
    ],
)
def test_what_real_tools_print_of_a_missing_program(command):
    said = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C.UTF-8"}).stderr
    assert "(absent-tool) is not installed" in explain("-", log=said).stdout


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize(
    ("source", "options", "kind"),
    [
        ("int main(void) { uint64_t size; }", ["-S", "-o", "-"], "standard-header-not-included"),
        ("int main(void) { return cudaNewThing; }", ["-S", "-o", "-"], "cuda-too-old-for-source"),
        ("int main(void) {}", ["-S", "-mnext-year"], "compiler-lacks-option"),
        ("#include <absent/cudnn.h>", ["-E"], "cudnn-not-found"),
        ("int main(void) {}", ["-lcublas_absent", "-o", "a.out"], "cuda-not-found-at-build"),
        ("int main(void) {}", ["-S", "-o", "/dev/full"], "disk-full"),
    ],
)
def test_what_a_real_compiler_prints(tmp_path, source, options, kind):
    compiled = subprocess.run(
        ["gcc", "-fdiagnostics-color=always", "-x", "c", "-", *options],
        input=source,
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
    assert json.loads(explain("-", "--json", log=compiled.stderr).stdout)["kind"] == kind
