"""The rows that take an installed package."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.table import ROOT


def table_of(benchmark: str, *arguments: str | Path) -> dict[str, list[str]]:
    """Runs another benchmark and shows its table. Returns each row's cells under the first."""
    text = subprocess.check_output([sys.executable, ROOT / "benchmarks" / benchmark, *arguments], text=True)
    print(text, file=sys.stderr)
    rows = (line.strip("| ").split(" | ") for line in text.splitlines()[2:])
    return {name: cells for name, *cells in rows}


def size(prefix: Path) -> str:
    records = [json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*tensorflow*.json")]
    ours = [record for record in records if record["name"] in ("libtensorflow", "tensorflow-gpu")]
    download = sum(record["size"] for record in ours)
    installed = sum((prefix / name).lstat().st_size for record in ours for name in record["files"])
    return f"{download / 1e6:.0f} MB to download, {installed / 1e6:.0f} MB installed"


def cpu(ours: Path, other: Path) -> dict[str, str]:
    time, memory, *workloads = table_of("cpu_speed.py", ours, other).values()
    ratios = ", ".join(cells[-1] for cells in workloads[:4])
    return {"import": f"{time[-1]} of its time, {memory[-1]} of its memory", "cpu": f"{ratios} of its time"}


def gpu(ours: Path, pytorch: str) -> str:
    shares = [int(cells[-1][:-1]) for cells in table_of("gpu_speed.py", ours / "bin/python", pytorch).values()]
    return f"{min(shares)}% to {max(shares)}%"
