"""Examines this machine."""

import os
import platform
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import psutil

from tfconda.compatibility import tables
from tfconda.compatibility.gpus import Graphics, examine_gpus
from tfconda.compatibility.system_files import text_of
from tfconda.compatibility.toolkits import Toolkit, installed_toolkits
from tfconda.compatibility.versions import Version
from tfconda.home import Home


@dataclass(frozen=True)
class Disk:
    folder: Path
    free: int
    file_system: str
    writable: bool
    executable: bool


@dataclass(frozen=True)
class Machine:
    platform: str  # "Linux x86_64"
    graphics: Graphics
    cpu_level: str
    cores: int
    glibc: Version | None
    memory: int
    disk: Disk
    toolkits: list[Toolkit]


def examine_machine(home: Home, root: Path = Path("/")) -> Machine:
    """Reads only, and works before TFCONDA_HOME exists. `root` holds /proc, /sys and /usr."""
    library, version = platform.libc_ver()
    return Machine(
        platform=f"{platform.system()} {platform.machine()}",
        graphics=examine_gpus(root),
        cpu_level=cpu_level(root),
        cores=len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1,
        glibc=Version.of(version) if library == "glibc" else None,
        memory=min([psutil.virtual_memory().total, *_memory_limits(root)]),
        disk=_disk(home.root),
        toolkits=installed_toolkits(root),
    )


def cpu_level(root: Path = Path("/")) -> str:
    line = re.search(r"^flags\s*:(.*)", text_of(root / "proc/cpuinfo"), re.MULTILINE)
    if not line:
        return platform.machine()
    reached, flags = "", set(line[1].split())
    for row in tables.read("host")["cpu_levels"]:
        if not flags.issuperset(row["flags"].split()):
            break
        reached = row["level"]
    return reached


def _memory_limits(root: Path) -> list[int]:
    """What a container or a cluster's scheduler allows: the limits of our control group and those above it."""
    files = []
    for controllers, group in re.findall(r"^\d+:(|memory):/(.*)", text_of(root / "proc/self/cgroup"), re.MULTILINE):
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        files += [root / "sys/fs/cgroup" / controllers / each / name for each in (group, *Path(group).parents)]
    return [int(text) for file in files if (text := text_of(file).strip()).isdigit()]


def _disk(folder: Path) -> Disk:
    existing = next(each for each in (folder, *folder.parents) if os.access(each, os.F_OK))
    mounts = [mount for mount in psutil.disk_partitions(all=True) if existing.is_relative_to(mount.mountpoint)]
    # Of two mounts on one folder, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return Disk(
        folder=folder,
        free=shutil.disk_usage(existing).free,
        file_system=mount.fstype if mount else "unknown",
        writable=existing.is_dir() and os.access(existing, os.W_OK | os.X_OK),
        executable=not mount or "noexec" not in mount.opts.split(","),
    )
