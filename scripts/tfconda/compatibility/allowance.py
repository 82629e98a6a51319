"""The cores and memory that this process may use: the machine's, less what its control groups withhold.

Containers and cluster schedulers set such limits, through cgroup v2 or, as on RHEL 8, v1.
"""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

from tfconda.compatibility.system_files import text_of


def cores(root: Path) -> int:
    allowed = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _groups(root, "cpu"):
        # No limit is "max" in v2 and -1 in v1.
        words = " ".join(text_of(group / name) for name in ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")).split()
        if len(words) == 2 and all(map(str.isdigit, words)):
            allowed.append(math.ceil(int(words[0]) / int(words[1])))
    return min(allowed)


def memory(root: Path) -> int:
    """In bytes."""
    files = [group / name for group in _groups(root, "memory") for name in ("memory.max", "memory.limit_in_bytes")]
    limits = [int(text) for file in files if (text := text_of(file).strip()).isdigit()]
    return min([psutil.virtual_memory().total, *limits])


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """The folders of our control group and of those above it."""
    for line in text_of(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top, group = root / "sys/fs/cgroup" / (controllers and controller), Path(path.lstrip("/"))
            yield from (top / each for each in (group, *group.parents))
