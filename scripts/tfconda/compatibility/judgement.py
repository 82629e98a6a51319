"""Judges a set-up against the tables. A `tensorflow` in it is upstream's, never our port."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from tfconda.compatibility import fixes, rules, tables
from tfconda.compatibility.search import cheapest, choices_of
from tfconda.compatibility.setups import KEYS, LABELS, TABULATED, Setup, family, is_tabulated, label, listed

Verdict = Literal["tested", "untested", "fails"]


@dataclass(frozen=True)
class Finding:
    keys: tuple[str, ...]
    reason: str
    fix: str
    alternatives: list[Setup] = field(default_factory=list)  # the changes that `fix` names; None takes an option out

    def __str__(self) -> str:
        return f"- {self.reason}\n  Fix: {self.fix}"


@dataclass(frozen=True)
class Judgement:
    """When the verdict is "fails", the findings are the failures; else they are the doubts."""

    verdict: Verdict
    findings: list[Finding]


def judge(setup: Setup) -> Judgement:
    if broken := failures(setup):
        return Judgement("fails", [_failure(setup, keys, reason) for reason, keys in broken.items()])
    changes = fixes.nearest_tested(setup)
    if changes == {}:
        return Judgement("tested", [])
    doubts = _conflicts(setup, fails=False)
    findings = [_untested(keys, reason, changes, doubts) for reason, keys in _off_table(setup, changes).items()]
    for reason, keys in doubts.items():
        if reliefs := fixes.reliefs(setup, keys):
            findings.append(Finding(keys, reason, f"To be safe, use {fixes.describe(reliefs)}.", reliefs))
        else:
            findings.append(_untested(keys, reason, changes, doubts))
    return Judgement("untested", findings)


def failures(setup: Setup) -> dict[str, tuple[str, ...]]:
    """Each reason why the set-up cannot work, with the keys that it concerns."""
    return _conflicts(setup, fails=True) or ({} if _can_work(setup) else _ptx_failure(setup) or _joint_failure(setup))


def _ptx_failure(setup: Setup) -> dict[str, tuple[str, ...]]:
    """Names the oldest CUDA that could otherwise work, since that asks least of the driver."""
    without_driver = {key: value for key, value in setup.items() if key != "driver"}
    for cuda in choices_of(setup)["cuda"]:
        if _can_work({**without_driver, "cuda": cuda.value}):
            reason = rules.ptx_failure({**setup, "cuda": cuda.value})
            return {reason: tuple(key for key in rules.PTX_KEYS if key in setup)} if reason else {}
    return {}


def _can_work(setup: Setup) -> bool:
    return cheapest(choices_of(setup), family(setup)) is not None


def _conflicts(setup: Setup, fails: bool) -> dict[str, tuple[str, ...]]:
    """Conflicts between two given values, whatever a short version such as 12 stands for."""
    choices, os = choices_of(setup), family(setup)
    found: dict[str, tuple[str, ...]] = {}
    for first, second in itertools.combinations([key for key in KEYS if key in setup], 2):
        pairs = itertools.product(choices[first], choices[second])
        every = [rules.conflict(first, one.value, second, other.value, os) for one, other in pairs]
        if all(each and each.fails >= fails for each in every) and every[-1] and (reason := every[-1].reason):
            found[reason] = tuple(dict.fromkeys((*found.get(reason, ()), first, second)))
    return found


def _joint_failure(setup: Setup) -> dict[str, tuple[str, ...]]:
    """Every pair can work, but not all at once: finds the values that matter, and what each of them allows."""
    core = dict(setup)
    for key in [key for key in reversed(KEYS) if key in setup and key != "os"]:
        without = {other: value for other, value in core.items() if other != key}
        if not _can_work(without):
            core = without
    system = {"os": core.pop("os")} if "os" in core else {}
    if len(core.get("gpu", ())) > 1 and len(core) == 1:
        parts = [{"gpu": (card,)} for card in core["gpu"]]
    else:
        parts = [{key: value} for key, value in core.items() if key != "cuda"]
    names = [label(key, value) for key, value in core.items()]
    needs = "; ".join(_allowed_cuda(part, system) for part in parts)
    together = " together" if len(core) > 1 or len(parts) > 1 else ""
    return {f"No CUDA and cuDNN suit {listed(names)}{together}" + (f": {needs}." if together else "."): tuple(core)}


def _allowed_cuda(part: Setup, system: Setup) -> str:
    [name] = (label(key, value) for key, value in part.items())
    allowed = [version for version in tables.releases("cuda") if _can_work({**part, **system, "cuda": version})]
    return f"{name} allows CUDA {allowed[0]} to {allowed[-1]}" if allowed else f"{name} allows no CUDA"


def _failure(setup: Setup, keys: tuple[str, ...], reason: str) -> Finding:
    if alternatives := fixes.repairs(setup, keys):
        return Finding(keys, reason, f"Use {fixes.describe(alternatives)}.", alternatives)
    fix = (
        "No set-up in the tables suits this hardware. `tfconda check` alone shows the capability of this machine's GPU."
    )
    return Finding(keys, reason, fix)


def _untested(keys: tuple[str, ...], reason: str, changes: Setup | None, doubts: Collection[str]) -> Finding:
    start = "" if doubts else "None may be needed. "
    if not changes:
        return Finding(keys, reason, f"{start}The makers tested no set-up that is like this one.")
    return Finding(keys, reason, f"{start}The nearest tested set-up has {fixes.describe([changes])}.", [changes])


def _off_table(setup: Setup, changes: Setup | None) -> dict[str, tuple[str, ...]]:
    if unknown := [key for key in TABULATED if key in setup and not is_tabulated(key, setup[key])]:
        return {
            f"{label(key, setup[key])} is newer than the tables, so its limits are unknown.": (key,) for key in unknown
        }
    row = tables.tested_row(setup["tensorflow"], family(setup)) if len(setup.get("tensorflow", ())) > 1 else None
    if row is None or "cuda" not in row.spans:
        keys = tuple(changes or setup)
        names = listed([label(key, value) for key, value in setup.items()])
        return {f"The makers' tested table has no row for {names}.": keys}
    compared = [key for key in tables.TESTED_KEYS if key in setup]
    off = [key for key in compared if key not in row.spans or not row.spans[key].may_hold(setup[key])]
    off = off or [key for key in ("gpu", "capability", "driver") if key in setup] or compared[1:]
    tested = listed(
        [f"{LABELS[key]} {span}" for key, span in row.spans.items() if key in off or key in ("cuda", "cudnn")]
    )
    others = listed([label(key, setup[key]) for key in off])
    return {
        f"The makers tested TensorFlow {setup['tensorflow']} with {tested}; not with {others}.": ("tensorflow", *off)
    }
