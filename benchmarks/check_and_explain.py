"""Measures `tfconda check` and `tfconda explain` as whole processes: python3 benchmarks/check_and_explain.py

Each long log takes 500 MB in the temporary folder, one at a time.
"""

import argparse
import os
import random
import shlex
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

LAUNCHER = Path(__file__).resolve().parents[1] / "tfconda"
FAILURE = b"gcc: fatal error: Killed signal terminated program cc1plus\n"
CHECKS = {
    "this machine": "",
    "a tested set-up": "--tensorflow 2.10 --cuda 11.2 --cudnn 8.1 --python 3.9 --gpu rtx3060",
    "one change fixes it": "--tensorflow 1.6 --cuda 8.0 --os windows",
    "several changes fix it": "--tensorflow 2.10 --cuda 10.2 --cudnn 8.2.4 --python 3.8 --gcc 9.3 --bazel 3.7.2 "
    "--gpu gtx770 --capability 3.0 --driver 440.33",
    "nothing fits": "--tensorflow 1.4 --cuda 13.1 --cudnn 7.6 --python 3.12 --gcc 16 --bazel 7 "
    "--gpu rtx5090 --capability 3.0 --driver 390",
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(arguments: list[str], expected: bytes) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, LAUNCHER, *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    if expected not in output:
        raise SystemExit(f"tfconda {shlex.join(arguments)} did not print {expected!r}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(name: str, arguments: list[str], expected: bytes, runs: int) -> None:
    costs = [measure(arguments, expected) for _ in range(runs)]
    wall, cpu, megabytes = map(statistics.median, zip(*costs, strict=True))
    print(f"| {name} | {wall:.2f} s | {cpu:.2f} s | {megabytes:.0f} MB |", flush=True)


def word() -> str:
    return "".join(random.choices(string.ascii_lowercase, k=random.randint(4, 12)))


def progress(number: int) -> str:
    kernel = random.choice(("conv", "matmul", "error_codes", "sparse_matrix"))
    return f"[{number:,} / 17,306] Compiling tensorflow/core/kernels/{kernel}_op.cc; {number % 90}s local\n"


def varied(number: int) -> str:
    if number % 3:
        return f"[{number:,} / 17,306] Compiling tensorflow/core/{word()}/{word()}_op.cc; {number % 90}s local\n"
    return f"./{word()}/{word()}.h:{number}:7: warning: '{word()}' is not used in this error path [-Wunused]\n"


LOGS: dict[str, Callable[[int], str]] = {
    "Bazel's progress": progress,
    "with colour, CRLF and timestamps": lambda n: (
        f"2025-03-01T10:00:{n % 60:02}.1Z \x1b[32m{progress(n)[:-1]}\x1b[0m\r\n"
    ),
    "no two lines alike": varied,
    "one line": lambda number: varied(number).replace("warning", "remark").replace("\n", " "),
}


def write_log(path: Path, line: Callable[[int], str], megabytes: int) -> None:
    # Far longer than the block that explain reads, so repeating it gives explain no advantage.
    piece = "".join(map(line, range(20_000))).encode()
    with path.open("wb") as log:
        while log.tell() < megabytes * 1_000_000:
            log.write(piece)
        log.write(FAILURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500, help="size of the long logs")
    megabytes = parser.parse_args().megabytes
    random.seed(0)
    measure(["check"], b"Our recipes")  # The first run may install libraries and compile bytecode.
    print("| Run | Wall | CPU | Peak memory |\n|---|---|---|---|")
    for name, options in CHECKS.items():
        report(f"check: {name}", ["check", *options.split()], b"Our recipes", runs=5)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "build.log"
        log.write_bytes(FAILURE)
        report("explain: a short log", ["explain", str(log)], b"--jobs", runs=5)
        for name, line in LOGS.items():
            write_log(log, line, megabytes)
            report(f"explain: {megabytes} MB, {name}", ["explain", str(log)], b"--jobs", runs=1)


if __name__ == "__main__":
    main()
