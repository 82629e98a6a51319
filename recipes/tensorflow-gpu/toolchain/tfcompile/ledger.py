"""The log of what each compile, link and generator cost."""

from __future__ import annotations

import json
import resource

from settings import STATE

_recorded_seconds = [0.0]


def cost() -> dict[str, float]:
    """Of this process and all that it has waited for. The time is that since the last record."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "cpu_seconds": round(sum(usage.ru_utime + usage.ru_stime for usage in usages) - sum(_recorded_seconds), 2),
        "peak_megabytes": max(usage.ru_maxrss for usage in usages) // 1024,
    }


def record(kind: str, name: str, **more: object) -> None:
    spent = cost()
    _recorded_seconds.append(spent["cpu_seconds"])
    with (STATE / "actions.jsonl").open("a") as log:
        log.write(json.dumps({"kind": kind, "name": name, **spent, **more}) + "\n")
