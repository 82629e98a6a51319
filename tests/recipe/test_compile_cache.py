"""The recipe's compile script with conda's clang: what may come from its caches, and what never."""

import pytest

from recipe.execution_root import SOURCE, Root


@pytest.fixture
def root(tmp_path, compilers):
    root = Root(tmp_path / "first", tmp_path / "objects", compilers)
    assert root.compile() == ("c1l1", False)
    assert list(root.toolchain.glob("state/precompiled/*/*.pch"))
    return root


@pytest.mark.usefixtures("root")
def test_the_same_files_at_another_path_are_a_hit(tmp_path, compilers):
    other = Root(tmp_path / "second", tmp_path / "objects", compilers)
    other.write("include/unread.h", "")
    assert other.compile() == ("c1l1", True)
    read = set((other.folder / "a.d").read_text().split())
    assert read == {"a.o:", "\\", "tensorflow/a.cc", "tensorflow/common.h", "include/library.h"}


def test_another_library_header_at_the_same_path_is_compiled(root):
    root.write("include/library.h", '#define LIBRARY "l2"\n')
    assert root.compile() == ("c1l2", False)


def test_a_changed_header_is_precompiled_again(root):
    root.write("tensorflow/common.h", '#pragma once\n#define COMMON "c2"\n')
    assert root.compile() == ("c2l1", False)


def test_another_compiler_at_the_same_path_compiles(root):
    root.write("external/toolchain/clang.id", "clang 18.1.9")
    assert root.compile() == ("c1l1", False)


def test_another_cpu_level_compiles(root):
    root.configure("x86-64-v2")
    assert root.compile() == ("c1l1", False)


def test_a_macro_that_the_precompiled_header_reads_takes_effect(root):
    assert root.compile('-DCOMMON="c3"') == ("c3l1", False)
    root.write("tensorflow/a.cc", '#define COMMON "c4"\n' + SOURCE)
    assert root.compile() == ("c4l1", False)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + b"x" * 9, lambda data: b""])
def test_a_damaged_entry_is_compiled_again(root, tmp_path, damage):
    (entry,) = (tmp_path / "objects").glob("*/*.entry")
    entry.write_bytes(damage(entry.read_bytes()))
    assert root.compile() == ("c1l1", False)
    assert root.compile() == ("c1l1", True)


def test_another_search_path_compiles(root):
    root.write("other/library.h", '#define LIBRARY "l2"\n')
    assert root.compile("-Iother") == ("c1l2", False)
