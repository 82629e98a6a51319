"""Measures the rows that are named, then prints the table of goals with every figure so far.

Start with a new TFCONDA_HOME and the row `cold`. The rows size, cpu and gpu need `tfconda install` after it.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.table import builds, package
from benchmarks.table.figures import Figures
from benchmarks.table.watch import profile_table

GOALS = {
    "cold": ("Cold build, CPU time of all actions", ""),
    "sample": ("A sample of compiles, against commit 91cf399's settings", "0.7 or less"),
    "outside": ("Time outside the compiling", "4 min or less"),
    "longest": ("Longest action", "90 s or less"),
    "memory": ("Peak memory with two jobs", "8 GB or less"),
    "disk": ("Disk for one variant", "8 GB or less"),
    "left": ("The time left that is shown, after the first tenth", "within 25%"),
    "capability": ("One more capability", "30% of cold or less"),
    "python": ("One more Python", "10% of cold or less"),
    "unchanged": ("Nothing changed, work folder gone, cache warm", "10 min or less; seconds if in the channel"),
    "size": ("libtensorflow and tensorflow-gpu", "110 MB to download"),
    "cpu": ("Convolution and a Keras step on the CPU, beside the official wheel", "1.1 or less"),
    "gpu": ("ResNet-50 without XLA, beside eager PyTorch", "1.5 or less"),
}


def main() -> None:
    figures = Figures()
    measures: dict[str, Callable[[], dict[str, str]]] = {
        "cold": lambda: builds.cold(figures),
        "sample": lambda: {"sample": package.table_of("compile_sample")["all"][-1]},
        "python": lambda: {"python": builds.python(figures)},
        "capability": lambda: {"capability": builds.capability(figures)},
        "unchanged": lambda: {"unchanged": builds.unchanged(figures)},
        "size": lambda: {"size": package.size(options.ours)},
        "cpu": lambda: {"cpu": package.cpu(options.ours, options.other)},
        "gpu": lambda: {"gpu": package.gpu(options.ours, options.pytorch)},
    }
    parser = argparse.ArgumentParser("scripts/dev benchmarks.table", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(measures))
    parser.add_argument("--ours", type=Path, default=figures.home.environments / "tensorflow", help="our environment")
    parser.add_argument("--other", type=Path, help="for cpu: an environment with the official tensorflow-cpu wheel")
    parser.add_argument("--pytorch", help="for gpu: a Python with PyTorch and torchvision")
    for option in ("--cuda", "--capability"):
        parser.add_argument(option, help=f"of the cold build, in place of {builds.REFERENCE[option]}")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(measures):
        parser.error(f"no row is named {unknown.pop()!r}. Choose from {', '.join(measures)}.")
    for row, option in (("cpu", "other"), ("gpu", "pytorch")):
        if row in options.rows and not vars(options)[option]:
            parser.error(f"the row {row} needs --{option}.")
    if {"size", "cpu", "gpu"} & set(options.rows) and not (options.ours / "bin/python").exists():
        parser.error(f"{options.ours} is not an environment. Run `tfconda install`, or give --ours.")
    asked = {option: value for option in ("--cuda", "--capability") if (value := vars(options)[option[2:]])}
    earlier = figures.values.get("variant", builds.REFERENCE)
    figures.values["variant"] = earlier | asked
    if "cold" in figures.values and figures.values["variant"] != earlier:
        parser.error("the cold build here was of another variant. Use a new TFCONDA_HOME.")

    for row in options.rows:
        measured = measures[row]()
        figures.values |= measured
        figures.save()
    print("| What | Goal | Measured |\n|---|---|---|")
    for row, (what, goal) in GOALS.items():
        print(f"| {what} | {goal} | {figures.values.get(row, 'not measured')} |")
    if profiles := figures.values.get("profiles"):
        print(f"\n{profile_table(profiles)}")


main()
