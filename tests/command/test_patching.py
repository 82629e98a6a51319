import shutil
from pathlib import Path

import pytest

from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.patching import PatchedTree
from tfkit.errors import UserError
from tfkit.manifest import read_manifest

LINES = "".join(f"{number}\n" for number in range(20))
PATCH = "Why.\n\n--- a/one.cc\n+++ b/one.cc\n@@ -{0},3 +{0},3 @@\n {1}\n-{0}\n+{0} patched\n {2}\n"


@pytest.fixture
def tree(tmp_path):
    files = {
        "pristine/one.cc": LINES,
        "pristine/two.cc": LINES,
        "1.0.0/release.yaml": "patches:\n  port/first.patch: {}\n  port/second.patch: {}\nrevision: 1\n",
        "1.0.0/patches/port/first.patch": PATCH.format(3, 2, 4),
        "1.0.0/patches/port/second.patch": PATCH.format(15, 14, 16),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    program = tools.conda(Home.locate()).with_name("patch")
    tree = PatchedTree(tmp_path / "1.0.0", tmp_path / "pristine", tmp_path / "tree", program)
    tree.create()
    return tree


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def texts(folder):
    return {path.name: path.read_text() for path in Path(folder).rglob("*.*")}


@pytest.mark.parametrize(("patch", "reason"), [("port/first.patch", None), ("run-time/new.patch", "It can go soon.")])
def test_a_saved_edit_is_in_the_next_tree(tree, patch, reason):
    assert tree.edited() == []
    edit(tree.folder / "one.cc", "3 patched", "3 better")
    edit(tree.folder / "two.cc", "\n9\n", "\nnine\n")
    wanted, second = texts(tree.folder), texts(tree.release_folder)["second.patch"]
    assert tree.save(patch, reason) == ["one.cc", "two.cc"]
    read_manifest.cache_clear()
    shutil.rmtree(tree.folder)
    tree.create()
    assert texts(tree.folder) == wanted
    assert texts(tree.release_folder)["second.patch"] == second
    assert texts(tree.release_folder)[Path(patch).name].startswith(reason or "Why.")


@pytest.mark.parametrize(
    ("patch", "message"), [("port/first.patch", "Save that edit to port/second.patch"), ("port/typo.patch", "lists no")]
)
def test_a_refused_save_changes_no_patch(tree, patch, message):
    before = texts(tree.release_folder)
    edit(tree.folder / "one.cc", "15 patched", "15 better")
    with pytest.raises(UserError, match=message):
        tree.save(patch, None)
    assert texts(tree.release_folder) == before
