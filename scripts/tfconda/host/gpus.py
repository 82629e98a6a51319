"""Asks the NVIDIA driver for this machine's GPUs."""

import contextlib
import csv
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tfconda.compatibility import tables
from tfconda.compatibility.gpu_models import GpuModel, find_gpu_model
from tfconda.programs import Answer, ask
from tfkit.capability import Capability
from tfkit.errors import UserError
from tfkit.system_files import text_of
from tfkit.versions import Version

PATIENCE_SECONDS = 10
_NVIDIA_VENDOR = "0x10de"
_DISPLAY_CLASS = "0x03"
# WSL2 mounts the Windows driver's files here. ssh, sudo and cron leave the folder off the PATH.
_WSL = "usr/lib/wsl/lib"
_DRIVER_LIBRARY = "libcuda.so.1"


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: Capability | None  # None when neither the driver nor the table of GPUs gives it
    memory_mib: int | None = None


@dataclass(frozen=True)
class Graphics:
    gpus: tuple[Gpu, ...] = ()
    driver: Version | None = None
    fault: str | None = None  # why the driver cannot be used

    @property
    def models(self) -> tuple[GpuModel, ...]:
        """Return the distinct GPUs whose capability is known."""
        return tuple(dict.fromkeys(GpuModel(gpu.name, gpu.capability) for gpu in self.gpus if gpu.capability))


class _DriverFault(Exception):
    pass


def examine_gpus(root: Path = Path("/")) -> Graphics:
    """Return the GPUs, or why a fitted one cannot be used. `root` holds /proc, /sys, /dev and /usr."""
    program = shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path=root / _WSL)
    try:
        if program:
            return _from_nvidia_smi(program)
        fault = "an NVIDIA GPU is fitted, but no driver is installed, or this container lacks its files"
    except _DriverFault as error:
        fault = str(error)
    if _gpu_is_fitted(root):
        # CUDA can work without nvidia-smi: some containers leave it out, and some drivers for WSL2 crash it.
        return _from_driver_library(root) or Graphics(_known_to_kernel(root), fault=fault)
    return Graphics(fault=fault if program and "No devices were found" not in fault else None)


def _from_nvidia_smi(program: str) -> Graphics:
    try:
        rows = _query(program, "name", "compute_cap", "driver_version", "memory.total")
    except _DriverFault as fault:
        if "compute_cap" not in str(fault):
            raise
        rows = _query(program, "name", "driver_version", "memory.total")
    gpus = tuple(_gpu(row["name"], row.get("compute_cap", ""), row["memory.total"]) for row in rows)
    return Graphics(gpus, _version(rows[0]["driver_version"]))


def _query(program: str, *fields: str) -> list[dict[str, str]]:
    result = _run(program, f"--query-gpu={','.join(fields)}", "--format=csv")
    table = csv.reader(result.stdout.splitlines(), skipinitialspace=True)
    rows = [dict(zip(fields, row, strict=True)) for row in table if len(row) == len(fields) and row[0] != "name"]
    if result.returncode or not rows:
        said = (result.stdout + result.stderr).strip().splitlines() or [f"nothing, with status {result.returncode}"]
        raise _DriverFault(f"nvidia-smi says: {said[0].rstrip('.')}")
    return rows


def _from_driver_library(root: Path) -> Graphics | None:
    in_wsl = root / _WSL / _DRIVER_LIBRARY
    script = Path(__file__).with_name("cuda_devices.py")
    with contextlib.suppress(_DriverFault, ValueError):
        answer = json.loads(_run(sys.executable, "-IS", script, in_wsl if in_wsl.exists() else _DRIVER_LIBRARY).stdout)
        # WSL2 has no kernel module. Its driver is at least the one that came with the newest CUDA that it runs.
        cuda = tables.row_for(tables.cuda(), Version.of(answer["cuda"])) or tables.cuda()[-1]
        driver = _version(text_of(root / "sys/module/nvidia/version").strip()) or cuda.ptx_driver
        return Graphics(tuple(_gpu(*row) for row in answer["gpus"]), driver) if answer["gpus"] else None
    return None


def _run(*command: str | Path) -> Answer:
    # A build is for the machine, whichever GPUs this shell hides.
    variables = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    try:
        return ask(command, variables, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise _DriverFault(f"nvidia-smi gave no answer in {PATIENCE_SECONDS} seconds") from None
    except OSError as error:
        raise _DriverFault(f"nvidia-smi cannot be started: {error.strerror}") from None


def _version(text: str) -> Version | None:
    return Version.of(text) if re.fullmatch(r"\d+(\.\d+)+", text) else None


def _gpu(name: str, capability: str = "", memory: str = "") -> Gpu:
    mib = int(size[0]) if (size := re.match(r"\d+", memory)) else None
    if re.fullmatch(r"\d+\.\d", capability):
        return Gpu(name, Capability.of(capability), mib)
    with contextlib.suppress(UserError):
        return Gpu(name, find_gpu_model(name).capability, mib)
    return Gpu(name, None, mib)


def _known_to_kernel(root: Path) -> tuple[Gpu, ...]:
    files = sorted(root.glob("proc/driver/nvidia/gpus/*/information"))
    models = (re.search(r"^Model:\s*(.+)", text_of(file), re.MULTILINE) for file in files)
    return tuple(_gpu(model[1].strip()) for model in models if model)


def _gpu_is_fitted(root: Path) -> bool:
    """Return whether anything shows an NVIDIA GPU. Sandboxes and WSL2 hide the PCI bus."""
    signs = ("proc/driver/nvidia/gpus/*", "dev/nvidia[0-9]*", f"{_WSL}/{_DRIVER_LIBRARY}")
    return any(any(root.glob(sign)) for sign in signs) or any(
        text_of(device / "vendor").startswith(_NVIDIA_VENDOR) and text_of(device / "class").startswith(_DISPLAY_CLASS)
        for device in root.glob("sys/bus/pci/devices/*")
    )
