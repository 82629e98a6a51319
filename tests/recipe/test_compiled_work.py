"""A build's manifest lists its own entries of the cache, and no other build's."""

import subprocess

from tfbuild.compiled_work import entries_of

from recipe.execution_root import SOURCE, Root


def test_entries_of_a_private_patch_or_another_variant_are_left_out(tmp_path, compilers):
    cache = tmp_path / "objects"
    root = Root(tmp_path / "root", cache, compilers)
    root.compile()
    [ours] = cache.glob("*/*.entry")
    # The second has our object, but has read a private file.
    for source, flags in ((SOURCE + "int secret;", ()), (SOURCE + "// secret", ()), (SOURCE, ['-DCOMMON="c2"'])):
        root.write("tensorflow/a.cc", source)
        root.compile(*flags)
    assert root.compile() == ("c1l1", True)
    assert len(list(cache.glob("*/*.entry"))) == 4

    outputs = tmp_path / "outputs"
    outputs.mkdir()
    assert entries_of(cache, root.folder, outputs) == {}
    (root.folder / "odd").write_text("abc")
    archiver = compilers / "bin/x86_64-conda-linux-gnu-ar"
    subprocess.run([archiver, "qcDS", outputs / "group.a", "odd", "a.o"], cwd=root.folder, check=True)
    assert list(entries_of(cache, root.folder, outputs)) == [str(ours.relative_to(cache))]
