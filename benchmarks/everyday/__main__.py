"""Times everyday programs on one GPU. Give a Python for each side, with Keras 3 of one version."""

import argparse
import sys
from pathlib import Path

from benchmarks.everyday import measuring, report
from benchmarks.everyday.catalogue import PROGRAMS


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m benchmarks.everyday", description=__doc__)
    parser.add_argument("--ours", required=True, help="a Python with our package")
    parser.add_argument("--official", help="a Python with the official wheel")
    parser.add_argument("--jax", help="a Python with JAX")
    parser.add_argument("--programs", nargs="*", choices=PROGRAMS, default=list(PROGRAMS), metavar="NAME")
    parser.add_argument(
        "--together", type=int, default=1, help="workers that compile at once, which disturbs autotuning"
    )
    parser.add_argument("--first-step", action="store_true", help="also time a script's start, twice")
    parser.add_argument("--chart", type=Path, help="an SVG file to write; needs --official")
    options = parser.parse_args()
    if options.chart and not options.official:
        parser.error("--chart needs --official.")
    pythons = {side: python for side in ("ours", "official", "jax") if (python := vars(options)[side])}
    jobs = [
        (name, side) for name in options.programs for side in pythons if side != "jax" or PROGRAMS[name].runs_on_jax
    ]

    timings: report.Timings = {}
    for first in range(0, len(jobs), options.together):
        for (name, side), timing in measuring.time_together(jobs[first : first + options.together], pythons):
            print(f"{name} on {side}: {timing}", file=sys.stderr)
            timings[name, side] = timing
    print(report.table(timings), flush=True)
    if options.chart:
        options.chart.write_text(report.chart(timings))
    if options.first_step:
        print(
            "\nFrom the start to the first step's end: {:.1f} s, then {:.1f} s.".format(
                *measuring.first_steps(options.ours)
            )
        )
    for name, side in sorted(set(jobs) - set(timings)):
        print(f"{name} failed on {side}.", file=sys.stderr)
    return len(timings) < len(jobs)


sys.exit(main())
