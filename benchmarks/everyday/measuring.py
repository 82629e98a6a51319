"""Runs the workers, and watches the GPU while they are timed."""

import contextlib
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]


class Timing(NamedTuple):
    milliseconds: float
    busy_percent: float


def _start(side: str, python: str, name: str, cache: str) -> subprocess.Popen[str]:
    settings = {
        "KERAS_BACKEND": "jax" if side == "jax" else "tensorflow",
        "TFCONDA_XLA_CACHE": cache,
        # The workers share one GPU.
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    command = [*shlex.split(python), "-m", "benchmarks.everyday.worker", name]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, stdin=pipe, stdout=pipe, text=True)


@contextlib.contextmanager
def _utilization() -> Iterator[list[tuple[float, int]]]:
    """Fill a list with the driver's reports: a time, and the share of the moment before it in which a kernel ran."""
    reports: list[tuple[float, int]] = []
    query = "nvidia-smi --id=0 --query-gpu=timestamp,utilization.gpu --format=csv,noheader,nounits --loop-ms=100"
    with subprocess.Popen(query.split(), stdout=subprocess.PIPE, text=True) as watcher:
        try:
            yield reports
        finally:
            watcher.terminate()
        for line in watcher.communicate()[0].splitlines():
            moment, share = line.split(", ")
            reports.append((datetime.strptime(moment, "%Y/%m/%d %H:%M:%S.%f").timestamp(), int(share)))


def _timed(worker: subprocess.Popen[str]) -> Timing:
    assert worker.stdin and worker.stdout
    with worker, _utilization() as reports:
        print(file=worker.stdin, flush=True)
        seconds, started, ended = json.loads(worker.stdout.readline())
        worker.kill()  # An orderly exit takes seconds.
    # The first reports still cover the wait before.
    shares = [share for moment, share in reports if (2 * started + ended) / 3 < moment < ended]
    return Timing(seconds * 1000, statistics.mean(shares))


def time_together(jobs: list[tuple[str, str]], pythons: dict[str, str]) -> Iterator[tuple[tuple[str, str], Timing]]:
    """Warm these pairs of program and side up at once, and then time each alone. One that fails is left out."""
    with tempfile.TemporaryDirectory() as cache:
        workers = {(name, side): _start(side, pythons[side], name, cache) for name, side in jobs}
        ready = {job: worker for job, worker in workers.items() if worker.stdout and worker.stdout.readline()}
        for job, worker in ready.items():
            with contextlib.suppress(json.JSONDecodeError):
                yield job, _timed(worker)


def first_steps(python: str) -> list[float]:
    """Return the seconds from a script's start to the end of ResNet-50's first step, in two runs of it."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            started = time.perf_counter()
            with _start("ours", python, "first_step", cache) as worker:
                if not (worker.stdout and worker.stdout.readline()):
                    raise SystemExit("The script that trains one step failed.")
                seconds.append(time.perf_counter() - started)
    return seconds
