"""Measures disk space."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

GB = 10**9
_BLOCK = 512


def free(folder: Path) -> int:
    """On the disk where a folder is, or would be."""
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))).free


def used(*folders: Path) -> int:
    return sum({(file.st_dev, file.st_ino): file.st_blocks * _BLOCK for file in _files(folders)}.values())


def freed_by_removing(folders: Iterable[Path]) -> int:
    """Conda hard-links its files, and one frees nothing while a link to it is left elsewhere."""
    links = Counter((file.st_dev, file.st_ino, file.st_nlink, file.st_blocks) for file in _files(folders))
    return sum(blocks * _BLOCK for (_, _, all_links, blocks), seen in links.items() if seen == all_links)


def describe(size: float) -> str:
    if size >= GB:
        return f"{size / GB:.1f} GB"
    return f"{size / 10**6:.0f} MB" if size >= 10**6 else f"{size / 10**3:.0f} kB"


def _files(folders: Iterable[Path]) -> Iterator[os.stat_result]:
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for name in names:
                with suppress(FileNotFoundError):  # a running build comes and goes
                    yield os.lstat(f"{parent}/{name}")
