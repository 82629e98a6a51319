import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tfconda.conda_tools.package_cache import drop_unpacked_archives, mend_package_cache, unpacking
from tfconda.home import Home

CONTENT = b"#define VERSION 1\n"


def edit_later(path):
    path.write_bytes(CONTENT.replace(b"1", b"2"))
    os.utime(path, (2**32, 2**32))


@pytest.mark.parametrize(
    ("damage", "stays"),
    [
        (lambda folder: None, True),
        (lambda folder: os.utime(folder / "a.h", (2**32, 2**32)), True),
        (lambda folder: edit_later(folder / "a.h"), False),
        (lambda folder: os.truncate(folder / "a.h", 3), False),
        (lambda folder: (folder / "a.h").unlink(), False),
        (lambda folder: (folder / "info/repodata_record.json").unlink(), False),
        (lambda folder: os.truncate(folder / "info/paths.json", 3), False),
    ],
    ids=["whole", "touched", "edited", "truncated", "missing", "half unpacked", "listing truncated"],
)
def test_only_a_damaged_package_is_removed(tmp_path, damage, stays):
    home = Home(tmp_path)
    folder = home.conda_packages / "a-1-0"
    (folder / "info").mkdir(parents=True)
    (folder / "a.h").write_bytes(CONTENT)
    entry = {"_path": "a.h", "path_type": "hardlink", "size_in_bytes": len(CONTENT)}
    entry["sha256"] = hashlib.sha256(CONTENT).hexdigest()
    (folder / "info/paths.json").write_text(json.dumps({"paths": [entry]}))
    (folder / "info/repodata_record.json").write_text("{}")
    damage(folder)
    mend_package_cache(home, print)
    assert folder.exists() == stays


def test_a_package_that_an_install_is_unpacking_stays(tmp_path):
    home = Home(tmp_path)
    info = home.conda_packages / "a-1-0/info"
    with ThreadPoolExecutor() as pool, unpacking(home):
        info.mkdir(parents=True)
        wait([pool.submit(mend_package_cache, home, print)], timeout=0.3)
        (info / "paths.json").write_text('{"paths": []}')
        (info / "repodata_record.json").write_text("{}")
    assert info.exists()


def test_only_an_archive_that_is_wholly_unpacked_is_dropped(tmp_path):
    home = Home(tmp_path)
    for name in ("a-1.2-0/info/repodata_record.json", "b-1-0/info/repodata_record.json", "half-1-0/info/paths.json"):
        (home.conda_packages / name).parent.mkdir(parents=True)
        (home.conda_packages / name).touch()
    for name in ("a-1.2-0.conda", "b-1-0.tar.bz2", "half-1-0.conda", "packed-1-0.conda"):
        (home.conda_packages / name).touch()
    drop_unpacked_archives(home)
    assert {path.name for path in home.conda_packages.iterdir() if path.is_file()} == {
        "half-1-0.conda",
        "packed-1-0.conda",
    }
