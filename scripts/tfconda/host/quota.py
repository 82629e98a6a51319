"""What the user's quotas leave on a file system."""

import math
import os
import re
import subprocess
from contextlib import suppress
from typing import NamedTuple

# After the mount point, for KiB and then for files: used, soft limit, hard limit, grace.
_AMOUNTS = r"\s+(\d+)\*?\s+(\d+)\s+(\d+)\s+\S+" * 2
_SECONDS = 10  # a file server may not answer


class Room(NamedTuple):
    """Infinite where there is no limit."""

    bytes: float = math.inf
    files: float = math.inf


def room_in_quota(mount_point: str, file_system: str) -> Room:
    command = ["quota", "--user", "--group", "--no-wrap", "--raw-grace", "--show-mntpoint", "--hide-device"]
    if file_system == "lustre":
        command = ["lfs", "quota", "-q", "-u", str(os.getuid()), mount_point]
    rows = []
    with suppress(OSError, subprocess.TimeoutExpired):
        # Its status is 1 when a quota is exceeded.
        report = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_SECONDS).stdout
        rows = [[*map(int, row)] for row in re.findall(rf"(?m)^\s*{re.escape(mount_point)}{_AMOUNTS}", report)]
    return Room(
        bytes=min((_left(*row[:3]) * 1024 for row in rows), default=math.inf),
        files=min((_left(*row[3:]) for row in rows), default=math.inf),
    )


def _left(used: int, soft: int, hard: int) -> float:
    """The soft limit counts, since what a build leaves outlasts the grace period."""
    return max(0, (soft or hard or math.inf) - used)
