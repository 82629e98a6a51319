"""Warms one program up, says so, and times it when it is told to. It prints seconds a step, and when the timing ran."""

import contextlib
import importlib
import json
import os
import statistics
import sys
import time
from pathlib import Path

from benchmarks.everyday import keras_programs

ROUNDS, LEAST_SECONDS = 3, 1.5


def main(name: str) -> None:
    if name == "first_step":
        keras_programs.first_step()
        return print("done", flush=True)
    is_keras = hasattr(keras_programs, name)
    programs = keras_programs if is_keras else importlib.import_module("benchmarks.everyday.tensorflow_programs")
    answers = sys.stdout
    with Path(os.devnull).open("w") as screen, contextlib.redirect_stdout(screen):
        rounds = getattr(programs, name)()
        rounds(0)
        print("ready", file=answers, flush=True)
        sys.stdin.readline()
        started, seconds = time.time(), rounds(ROUNDS)
        while time.time() - started < LEAST_SECONDS:
            seconds += rounds(ROUNDS)
        print(json.dumps([statistics.median(seconds), started, time.time()]), file=answers, flush=True)
    return None


if __name__ == "__main__":
    main(sys.argv[1])
