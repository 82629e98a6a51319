"""Keeps the outcome of each test file as one JSON line so that a stopped run can go on."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from tfconda.files import write_atomically

_EVENT = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED) +\] (.+)")
# A case's name may show its parameters, and an object's address differs from run to run.
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_OUTCOMES = {"RUN": "unfinished", "OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}
_WORST_FIRST = ["crashed", "timed out", "failed", "passed"]


@dataclass(frozen=True)
class FileResult:
    file: str
    status: str  # one of _WORST_FIRST
    seconds: float
    cases: dict[str, str]  # name -> one of _OUTCOMES' values


def cases_in(log: str) -> dict[str, str]:
    """Return each case's outcome from the log, since a crash or a time limit leaves no report."""
    cases: dict[str, str] = {}
    running = ""
    for event, text in _EVENT.findall(_ADDRESS.sub("", log)):
        if event == "RUN":
            running = text
        # A subtest, or the reason for a skip, follows the case's name.
        name = running if text.startswith(f"{running} ") else text
        if cases.get(name) != "failed":
            cases[name] = _OUTCOMES[event]
    return cases


def joined(shards: list[FileResult]) -> FileResult:
    status = min((shard.status for shard in shards), key=_WORST_FIRST.index)
    cases = {name: outcome for shard in shards for name, outcome in shard.cases.items()}
    return FileResult(shards[0].file, status, sum(shard.seconds for shard in shards), cases)


def load(path: Path) -> dict[str, FileResult]:
    lines = path.read_text().splitlines() if path.exists() else []
    return {result.file: result for result in (FileResult(**json.loads(line)) for line in lines)}


def save(path: Path, results: Iterable[FileResult]) -> None:
    write_atomically(path, "".join(json.dumps(asdict(result)) + "\n" for result in results))


def summary(results: list[FileResult]) -> str:
    files = _tally("files", (result.status for result in results))
    cases = _tally("cases", (outcome for result in results for outcome in result.cases.values()))
    return f"{files}\n{cases}"


def comparison(results: list[FileResult], reference: dict[str, FileResult]) -> str:
    """Say what became here of the cases that pass in the reference, so that a skip or a time limit hides none."""
    outcomes = (
        result.cases.get(name, "unfinished")
        for result in results
        for name, outcome in reference[result.file].cases.items()
        if outcome == "passed"
    )
    return _tally("cases pass there; here", outcomes)


def _tally(noun: str, outcomes: Iterable[str]) -> str:
    counts = Counter(outcomes)
    return f"{counts.total()} {noun}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())


def regressions(results: list[FileResult], reference: dict[str, FileResult]) -> Iterator[str]:
    """Yield what passes in the reference and not here. Cases that a time limit kept from running do not count."""
    for result in results:
        if other := reference.get(result.file):
            passing = [name for name, outcome in other.cases.items() if outcome == "passed"]
            yield from (f"{result.file} {name}" for name in passing if result.cases.get(name) == "failed")
            unreached = [name for name in passing if result.cases.get(name, "unfinished") == "unfinished"]
            if unreached and result.status != "timed out":
                yield f"{result.file} {unreached[0]} ({result.status}; {len(unreached)} cases did not finish)"
