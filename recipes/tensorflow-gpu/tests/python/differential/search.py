"""Runs an entry's cases in each mode, and collects what differs."""

import math
import random
import re
import threading
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import verdicts
from messages import Outcome, Summary
from modes import CPU, MODES
from workers import Interpreter, Worker, WorkerDied

# The official wheel never returns from some cases, such as Poisson samples at a rate of NaN.
ORACLE_SECONDS = 15


class Finding(NamedTuple):
    case: Summary
    mode: str
    kind: str
    detail: str


@dataclass
class Tally:
    findings: list[Finding] = field(default_factory=list)
    ops: set[str] = field(default_factory=set)
    counts: Counter = field(default_factory=Counter)
    seconds: Counter = field(default_factory=Counter)

    @contextmanager
    def timing(self, name):
        started = time.monotonic()
        yield
        self.seconds[name] += time.monotonic() - started
        self.counts[name] += 1


def _is_among(share, key, purpose):
    """Picks a share of the cases, the same ones in every run with this seed."""
    return random.Random(f"{key} {key.seed} {purpose}").random() < share


class Search:
    """Owns the interpreters, and each thread's workers."""

    def __init__(self, python, options):
        self._python, self._options = python, options
        self._interpreters, self._workers, self._lock = {}, {}, threading.Lock()
        self._shares = dict.fromkeys(("function", "unknown-shapes"), options.graph_share)
        self._shares |= dict.fromkeys(("jit", "jit-masked"), options.jit_share)

    def worker(self, setup):
        """Returns this thread's worker of that kind."""
        kind = (self._options.oracle if setup.is_oracle else self._python, setup.onednn)
        place = (threading.get_ident(), setup)
        with self._lock:
            if kind not in self._interpreters:
                self._interpreters[kind] = Interpreter(*kind)
            if place not in self._workers:
                seconds = min(self._options.case_seconds, ORACLE_SECONDS if setup.is_oracle else math.inf)
                self._workers[place] = Worker(self._interpreters[kind], setup.on_gpu, setup.unwritten_byte, seconds)
        return self._workers[place]

    def close(self):
        for each in (*self._workers.values(), *self._interpreters.values()):
            each.close()

    def _run(self, setup, key, way, differentiate):
        worker = self.worker(setup)
        try:
            return worker.ask("run", key, way, differentiate)
        except WorkerDied as death:
            reason = str(death)
        # A failed check or a hang is the case's own doing. A signal may be the late effect of another case.
        if not setup.is_oracle and not re.match(r"no answer|\S+:\d+\]", reason):
            try:
                worker.ask("run", key, way, differentiate)
                reason += "; not in a new process, so an earlier case may have damaged the memory"
            except WorkerDied:
                pass
        return Outcome(death=reason)

    def examine(self, entry, modes):
        options, tally = self._options, Tally()
        plan = self.worker(CPU).ask("plan", entry, options.seed, options.cases, options.twinned, options.mistaken)
        for case in plan:
            if "mistake" not in case.traits or _is_among(options.mistake_share, case.key, "mistake"):
                self._examine_case(case, modes, tally)
        return tally

    def _examine_case(self, case, modes, tally):
        is_mistake = "mistake" in case.traits
        with tally.timing("mistakes" if is_mistake else "eager"):
            eager = self._run(CPU, case.key, "eager" if is_mistake else "recorded", "gradient" in case.traits)
        if eager.death:
            tally.findings.append(Finding(case, "eager", "death", eager.death))
            return
        tally.findings += [Finding(case, "eager", *fault) for fault in verdicts.alone(case, eager)]
        if eager.values is not None:
            tally.ops |= eager.ops
        for name in modes:
            mode = MODES[name]
            if mode.applies(case, eager) and _is_among(self._shares.get(mode.way, 1), case.key, mode.way):
                with tally.timing(name):
                    other = self._run(mode.setup, case.key, mode.way, bool(eager.gradients))
                if not other.death:
                    tally.findings += [Finding(case, name, *fault) for fault in mode.judge(case, eager, other)]
                elif not mode.setup.is_oracle:
                    tally.findings.append(Finding(case, name, "death", other.death))
