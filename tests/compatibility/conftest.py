import json
import shlex
import sys
from typing import NamedTuple

import pytest

from tfconda import cli


class Answer(NamedTuple):
    status: int
    output: str
    errors: str

    @property
    def report(self):
        return json.loads(self.output)


@pytest.fixture
def tfconda(monkeypatch, capsys):
    """Runs `tfconda` with these arguments in the test's own process."""
    monkeypatch.delenv("CUDNN_SOURCE", raising=False)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["tfconda", *shlex.split(arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Answer(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def check(tfconda):
    return lambda options="": tfconda(f"check {options}")
