"""The conftest.py that Keras's tests import and its source distribution lacks. It also records each outcome."""

import json
from pathlib import Path

import pytest

OUTCOMES = {}


def skip_if_backend(backend, reason):
    return pytest.mark.skipif(backend == "tensorflow", reason=reason)


def pytest_collectreport(report):
    if report.failed:
        OUTCOMES[report.nodeid] = "not collected"


def pytest_runtest_logreport(report):
    if OUTCOMES.get(report.nodeid, "passed") == "passed":
        OUTCOMES[report.nodeid] = report.outcome


def pytest_sessionfinish():
    Path("outcomes.json").write_text(json.dumps(OUTCOMES))
