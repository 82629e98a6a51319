"""Refuses a CPU that would end the process at the first native instruction it lacks."""

from pathlib import Path

# For each level, the flag that came last.
_FLAGS = {"x86-64-v2": "popcnt", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl"}


def check(level: str) -> None:
    description = Path("/proc/cpuinfo")
    if level not in _FLAGS or not description.exists():
        return
    with description.open() as lines:
        flags = next((line.split() for line in lines if line.startswith("flags")), None)
    if flags and _FLAGS[level] not in flags:
        raise ImportError(
            f"This TensorFlow was built for {level}, and this CPU lacks {_FLAGS[level]}. "
            "Build one for it with `tfconda build --cpu-level LEVEL`; `tfconda check` prints the level."
        )
