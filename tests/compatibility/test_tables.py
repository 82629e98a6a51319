import json
import os
import shutil
import subprocess
import sys

import pytest

from tfconda import suite
from tfconda.compatibility import tables


def rows(name):
    table = tables.read(name)
    if isinstance(table, list):
        return table
    parts = [part if isinstance(part, list) else [part] for part in table.values() if not isinstance(part, str)]
    return [row for part in parts for row in part]


@pytest.mark.parametrize("name", sorted(path.stem for path in tables.DATA.iterdir() if path.stem != "sources"))
def test_every_row_names_its_sources(name):
    for row in rows(name):
        assert row["source"], row
        assert all(source in tables.read("sources") or source[1:].isdigit() for source in row["source"]), row


def test_every_release_from_0_7_has_a_row():
    newest = tables.releases("tensorflow")[-1]
    minors = {0: range(7, 13), 1: range(16), 2: range(newest[1] + 1)}
    assert tables.releases("tensorflow") == [(major, minor) for major in minors for minor in minors[major]]


def test_a_new_cuda_is_one_more_row(tmp_path):
    shutil.copytree(suite.ROOT / "scripts", tmp_path / "scripts")
    shutil.copytree(suite.RECIPES, tmp_path / "recipes")
    shutil.copy(suite.MATRIX_FILE, tmp_path)
    with (tmp_path / "scripts/tfconda/compatibility/data/cuda.yaml").open("a") as table:
        table.write("- {version: 20.0, max_gcc: 25, linux: 900, windows: 900, targets: 12.0 19.0, source: [nvcc]}\n")

    def report(*options):
        command = [sys.executable, "-m", "tfconda", "check", "--json", "--cuda", "20.0", *options]
        variables = os.environ | {"PYTHONPATH": str(tmp_path / "scripts")}
        return json.loads(subprocess.run(command, env=variables, stdout=subprocess.PIPE).stdout)

    assert report("--capability", "19.0", "--gcc", "25")["verdict"] == "untested"
    findings = report("--capability", "9.0", "--gcc", "26", "--driver", "880")["findings"]
    assert [finding["keys"] for finding in findings] == [["cuda", "gcc"], ["cuda", "driver"], ["cuda", "capability"]]
