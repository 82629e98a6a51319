import pytest

from tfconda import suite
from tfconda.plan.matrix import load_matrix
from tfkit.manifest import holds, read_manifest, releases
from tfkit.plan import resolve

VARIANT = {"python": "3.10", "cuda_compiler_version": "12.9", "cpu_level": "x86-64-v3"}


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({}, True),
        ({"python": "3.1"}, False),
        ({"python": "3.9-3.11"}, True),
        ({"python": "3.9, 3.11-"}, False),
        ({"python": "3.10", "cuda_compiler_version": "13"}, False),
        ({"cuda_compiler_version": "12", "cpu_level": "x86-64-v3"}, True),
        ({"cpu_level": "x86-64"}, False),
    ],
)
def test_conditions(when, expected):
    assert holds(when, VARIANT) == expected


def test_a_row_at_any_depth_may_have_a_condition():
    rows = {"old": {"when": {"python": "-3.10"}, "version": "1"}, "new": {"when": {"python": "3.11-"}}}
    assert resolve({"python": {"requirements": rows}}, VARIANT)["python"] == {"requirements": {"old": {"version": "1"}}}


@pytest.mark.parametrize("release", releases(suite.TENSORFLOW))
def test_every_patch_is_listed_and_says_when_it_can_go(release):
    folder = suite.TENSORFLOW / release
    found = [str(path.relative_to(folder / "patches")) for path in (folder / "patches").rglob("*.patch")]
    assert sorted(found) == sorted(read_manifest(suite.TENSORFLOW, release)["patches"])
    for path in folder.rglob("*.patch"):
        assert "It can go" in " ".join(path.read_text().partition("--- a/")[0].split()), path


def test_each_variant_has_one_wheel_for_each_repackaged_output():
    for variant in load_matrix():
        plan = resolve(read_manifest(suite.TENSORFLOW, variant.tensorflow), variant.to_config())
        assert sorted(row["repackaged_as"] for row in plan.wheels.values()) == ["estimator", "keras_2", "keras_3"]
