"""oneDNN's ops give what the ordinary kernels give, whichever of them this CPU takes by default."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np


def test_onednn_agrees_with_the_ordinary_kernels(tmp_path):
    command = [sys.executable, Path(__file__).with_name("onednn_cases.py")]
    variables = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    runs = [subprocess.Popen([*command, tmp_path / on], env=variables | {"TF_ENABLE_ONEDNN_OPTS": on}) for on in "01"]
    assert [run.wait() for run in runs] == [0, 0]
    (was_off, ordinary), (was_on, onednn) = (pickle.loads((tmp_path / on).read_bytes()) for on in "01")
    assert (was_off, was_on) == (False, True)

    def agree(actual, expected):
        return actual.shape == expected.shape and np.allclose(actual, expected, 1e-4, 1e-3, equal_nan=True)

    computed = [name for name, outcome in ordinary.items() if not isinstance(outcome, str)]
    assert len(computed) > 0.95 * len(ordinary)
    assert {name: onednn[name] for name in computed if isinstance(onednn[name], str)} == {}
    assert [name for name in computed if not all(map(agree, onednn[name], ordinary[name]))] == []
