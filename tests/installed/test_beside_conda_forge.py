"""Our package against conda-forge's TensorFlow 2.14.0."""

import fnmatch
import json
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.slow
EXCEPTIONS = yaml.safe_load(Path(__file__).with_name("left_out.yaml").read_text())


@pytest.fixture(scope="module")
def inventories(ours_with_keras_2, conda_forge):
    return [json.loads(environment.run("inventory.py")) for environment in (ours_with_keras_2, conda_forge)]


@pytest.mark.parametrize(("kind", "at_least"), [("kernels", 5000), ("names", 10000)])
def test_only_the_listed_are_missing(inventories, kind, at_least):
    present, expected = (set(inventory[kind]) for inventory in inventories)
    assert len(expected) > at_least
    missing = expected - present
    listed = {pattern: fnmatch.filter(missing, pattern) for part in EXCEPTIONS[kind].values() for pattern in part}
    assert sorted(missing.difference(*listed.values())) == []
    assert [pattern for pattern, matches in listed.items() if not matches] == []


@pytest.mark.parametrize("order", [1, -1], ids=["ours to theirs", "theirs to ours"])
def test_a_saved_model_predicts_the_same_in_the_other(ours_with_keras_2, conda_forge, order, tmp_path):
    writer, reader = [ours_with_keras_2, conda_forge][::order]
    written = json.loads(writer.run("saved_model.py", "write", tmp_path))
    read = json.loads(reader.run("saved_model.py", "read", tmp_path))
    assert len({row[0] for row in written}) > 1
    assert [row[0] for row in read] == pytest.approx([row[0] for row in written], abs=1e-4)


def test_a_saved_model_of_keras_2_is_served_with_keras_3(ours, conda_forge, tmp_path):
    written = json.loads(conda_forge.run("saved_model.py", "write", tmp_path))
    served = json.loads(ours.run("saved_model.py", "serve", tmp_path))
    assert [row[0] for row in served] == pytest.approx([row[0] for row in written], abs=1e-4)


def test_sobol_numbers_from_scipy_are_the_same(ours, conda_forge):
    assert ours.run("sobol.py") == conda_forge.run("sobol.py")
