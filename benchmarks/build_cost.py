"""Sums up what a build cost: python3 benchmarks/build_cost.py TFCONDA_HOME/logs/actions-*.jsonl

Give the logs of every run of one build, oldest first. An action that ran twice counts once, and an
object from the cache counts with what it cost to compile.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple


class Action(NamedTuple):
    seconds: float
    megabytes: int
    kind: str
    name: str
    output: str


def actions_in(logs: list[Path]) -> list[Action]:
    latest = {}
    for line in (line for log in logs for line in log.read_text().splitlines()):
        entry = json.loads(line)
        cost, kind, name = entry.get("first_cost", entry), entry["kind"], entry["name"]
        if kind == "clang":
            kind += ", kernels" if "/kernels/" in name else ", the rest"
        output = entry.get("output", name)
        latest[kind, output] = Action(cost["cpu_seconds"], cost["peak_megabytes"], kind, name, output)
    return sorted(latest.values(), reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--slowest", type=int, default=20, help="how many actions to list")
    options = parser.parse_args()
    actions = actions_in(options.logs)
    by_kind = defaultdict(list)
    for action in actions:
        by_kind[action.kind].append(action)
    print("| Kind | Actions | Core-minutes | Largest process |\n|---|---|---|---|")
    for kind, group in [*sorted(by_kind.items()), ("all", actions)]:
        minutes, peak = sum(action.seconds for action in group) / 60, max(action.megabytes for action in group)
        print(f"| {kind} | {len(group)} | {minutes:.1f} | {peak} MB |")
    print("\n| Slowest | CPU time | Memory |\n|---|---|---|")
    for action in actions[: options.slowest]:
        print(f"| {Path(action.name).name} | {action.seconds:.0f} s | {action.megabytes} MB |")


if __name__ == "__main__":
    main()
