"""Runs each step as a Slurm job, and as many at once as gain from it."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfconda import launcher
from tfconda.building import gathering, slurm
from tfconda.building.remote_cache import RemoteCache
from tfconda.building.runner import Builder, Outcome, Result, Settings, pending, run_step
from tfconda.conda_plugin.handover import REMOTE_CACHE
from tfconda.display.progress import Progress
from tfconda.home import Home
from tfconda.plan.steps import Step, compiled_part, steps_for
from tfkit.variant import Variant

MAX_SUBMISSIONS = 10
_POLL_SECONDS = 5


@dataclass
class _Job:
    step: Step
    order: Path  # what to do. The job writes its output and its result beside this.
    submissions: int = 0


def run_as_jobs(
    home: Home, steps: Sequence[Step], settings: Settings, cluster: slurm.Slurm, progress: Progress
) -> dict[Step, Result]:
    to_do = pending(home, steps, rebuild=settings.rebuild)
    results = {step: Result(Outcome.PRESENT) for step in steps if step not in to_do}
    # Compute nodes often have no network.
    gathering.fill_archives(home, to_do, progress)
    gathering.install_tools(home, settings.builder)
    gathering.gather_packages(home, to_do, progress, again=False)
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("slurm-%Y%m%d-%H%M%S-"), dir=home.logs))
    waiting = [_Job(step, folder / f"{number}-{step.name}.json") for number, step in enumerate(to_do, 1)]
    variables = os.environ | {"TFCONDA_HOME": str(home.root)}
    variables[REMOTE_CACHE] = settings.remote_cache.url if settings.remote_cache else ""
    queued: dict[str, _Job] = {}
    try:
        while waiting or queued:
            for job in [job for job in waiting if all(step in results for step in _comes_after(job.step, to_do))]:
                waiting.remove(job)
                if lacking := [need for need in job.step.needs if not results[need].succeeded]:
                    results[job.step] = Result(Outcome.BLOCKED, reason=f"it needs {lacking[0]}")
                    continue
                _write_order(job, settings)
                command = [sys.executable, "-c", launcher.START, str(launcher.SCRIPTS), "job", str(job.order)]
                output = job.order.with_suffix(".out")
                queued[number := cluster.submit(f"tfconda-{job.step.name}", command, output, variables)] = job
                job.submissions += 1
                progress.say(f"Job {number} builds {job.step}. Output: {output}")
            if queued:
                time.sleep(_POLL_SECONDS)
            for number, state in (slurm.states(queued) if queued else {}).items():
                if state in slurm.ENDED:
                    job = queued.pop(number)
                    progress.say(f"Job {number} ended: {state}")
                    if result := _result(job, state):
                        results[job.step] = result
                    else:
                        waiting.append(job)
    finally:
        slurm.cancel(queued)
    return {step: results[step] for step in steps}


def _comes_after(step: Step, to_do: Sequence[Step]) -> list[Step]:
    """Besides its needs, the first step that differs in Python or XLA alone, since that one compiles for both."""
    if not step.is_tensorflow:
        return list(step.needs)
    part = compiled_part(step.variant)
    first = next(each for each in to_do if each.is_tensorflow and compiled_part(each.variant) == part)
    return [each for each in (*step.needs, first) if each is not step]


def _write_order(job: _Job, settings: Settings) -> None:
    order = {"variant": job.step.variant.to_config(), "recipe": job.step.name, "smoke": job.step.smoke}
    job.order.write_text(
        json.dumps(order | {"builder": settings.builder, "jobs": settings.jobs, "rebuild": settings.rebuild})
    )


def _result(job: _Job, state: str) -> Result | None:
    """None if the job is to be submitted again."""
    # A job that is being stopped may see its compilers die, and call that a failure.
    if state in slurm.INTERRUPTED and job.submissions < MAX_SUBMISSIONS:
        job.order.with_suffix(".result").unlink(missing_ok=True)
        return None
    os.listdir(job.order.parent)  # noqa: PTH208 (NFS then forgets that the file was missing)
    if state in ("COMPLETED", "FAILED") and (path := job.order.with_suffix(".result")).exists():
        outcome, seconds, reason, log = json.loads(path.read_bytes())
        return Result(Outcome(outcome), seconds, reason, log and Path(log))
    output = job.order.with_suffix(".out")
    if not output.exists() and state != "CANCELLED":
        return Result(
            Outcome.FAILED, reason=f"its job ended as {state} with no output. Can the nodes write to {output.parent}?"
        )
    return Result(Outcome.FAILED, reason=f"its job ended as {state}", log=output if output.exists() else None)


def carry_out(home: Home, order_file: Path, progress: Progress) -> Result:
    """The work of one job. The command that submitted it holds the build lock."""
    order = json.loads(order_file.read_bytes())
    steps = steps_for([Variant.from_config(order["variant"])], smoke=order["smoke"])
    [step] = [step for step in steps if step.name == order["recipe"]]
    cache = RemoteCache(url) if (url := os.environ.get(REMOTE_CACHE)) else None
    settings = Settings(Builder(order["builder"]), order["jobs"], cache, order["rebuild"], beside_others=True)
    result = run_step(home, step, settings, progress)
    fields = [result.outcome, result.seconds, result.reason, result.log]
    order_file.with_suffix(".result").write_text(json.dumps(fields, default=str))
    return result
