"""The conftest.py that Keras's tests import and its source distribution lacks. It also records each outcome."""

import json
import re
from pathlib import Path

import pytest

OUTCOMES = {}


def name_of(case):
    """Its parameters may show an object's address."""
    return re.sub("0x[0-9a-f]{8,}", "", case.nodeid)


def skip_if_backend(backend, reason):
    return pytest.mark.skipif(backend == "tensorflow", reason=reason)


def pytest_collectreport(report):
    if report.failed:
        OUTCOMES[report.nodeid] = "not collected"


def pytest_runtest_logreport(report):
    if OUTCOMES.get(name_of(report), "passed") == "passed":
        OUTCOMES[name_of(report)] = report.outcome


def pytest_collection_modifyitems(items):
    left_out = set(json.loads(Path("left_out.json").read_text()))
    items[:] = [item for item in items if name_of(item) not in left_out]


def pytest_sessionfinish():
    Path("outcomes.json").write_text(json.dumps(OUTCOMES))
