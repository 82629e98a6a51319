"""Our public API against that of the official wheel of a later TensorFlow."""

import json
import re
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.slow
MISSING = yaml.safe_load(Path(__file__).with_name("missing_api.yaml").read_text())


def test_only_the_listed_are_missing(ours, official):
    present, expected = (set(json.loads(each.run("public_api.py"))) for each in (ours, official))
    assert len(expected) > 20000
    missing = {name.replace("tf.compat.v1.", "tf.") for name in expected - present}
    listed = {
        entry["names"]: set(filter(re.compile(entry["names"], re.VERBOSE).match, missing))
        for entry in MISSING["entries"]
        if entry["reason"]
    }
    assert sorted(missing.difference(*listed.values())) == []
    assert [pattern for pattern, names in listed.items() if not names] == []
    assert len(listed) <= 20
