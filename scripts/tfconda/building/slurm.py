"""Submits, watches and cancels jobs with Slurm's own commands."""

import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfconda.choosing.readiness import GIB
from tfconda.compatibility import tables
from tfconda.home import Home
from tfconda.host.machine import Machine, examine_disk
from tfconda.programs import Answer, ask
from tfkit import resource_limits
from tfkit.errors import UserError

DEFAULT_CORES = 8
FORGOTTEN = "FORGOTTEN"  # our word for a job that ended so long ago that the controller has dropped it
# The job did nothing wrong, and may go on.
INTERRUPTED = ("TIMEOUT", "PREEMPTED", "NODE_FAIL", "BOOT_FAIL")
ENDED = (*INTERRUPTED, "COMPLETED", "FAILED", "CANCELLED", "OUT_OF_MEMORY", "DEADLINE", "SPECIAL_EXIT", FORGOTTEN)

# With these, sbatch would run another script, run ours many times over, or not say which job it made.
_NOT_ONE_JOB = re.compile(r"--(?:ar(?:ra?y?)?|wrap?|wait|quiet)(?:=|$)|-[aWQ]")
# The same as variables, and the memory of an allocation that this command itself may run in.
_NOT_FOR_SBATCH = ("SBATCH_ARRAY_INX", "SBATCH_WAIT", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU")
# These narrow what squeue and scancel see, or send them to another cluster.
_FILTERS = ("SQUEUE_", "SCANCEL_", "SCONTROL_", "SLURM_CLUSTERS")


class JobId(NamedTuple):
    number: str
    cluster: str

    def __str__(self) -> str:
        return self.number if self.cluster == _local_cluster() else f"{self.number} on {self.cluster}"


class Status(NamedTuple):
    state: str
    reason: str = ""


@dataclass(frozen=True)
class Slurm:
    """Holds what each job asks for, and submits jobs that ask for it."""

    cores: int
    options: tuple[str, ...] = ()  # the user's, which stand after ours and so win
    detach: bool = False
    memory_options: tuple[str, ...] = ()

    @property
    def memory(self) -> int:
        return max(resource_limits.memory_for(self.cores), int(tables.read("host")["memory"]["advised"]) * GIB)

    def accepted(self) -> "Slurm":
        """Return the request in a form that Slurm accepts. Sites differ in how memory may be asked for, if at all."""
        if not shutil.which("sbatch"):
            raise UserError("--slurm needs sbatch, which is not on the PATH. Run this on the cluster's login node.")
        if option := next(filter(_NOT_ONE_JOB.match, self.options), None):
            raise UserError(f"with sbatch's {option}, tfconda could not follow each build as one job. Leave it out.")
        mib = self.memory >> 20
        ways = [(f"--mem={mib}M",), (f"--mem-per-cpu={-(-mib // self.cores)}M",), ()]
        complaints = []
        for way in [()] if any(name.startswith("SBATCH_MEM_PER_") for name in os.environ) else ways:
            request = replace(self, memory_options=way)
            if not (answer := request._sbatch("true", last=["--test-only"])).returncode:
                return request
            complaints += answer.stderr.strip().splitlines()
        raise self._refusal("\n".join(dict.fromkeys(complaints)))

    def nodes(self, login_node: Machine, home: Home) -> Machine:
        """Return what the login node knows of the compute nodes. Each job checks the rest of its own node."""
        disk = examine_disk(home, with_node_local=False)
        return replace(login_node, cores=self.cores, memory=self.memory, cpu_level="x86-64-v4", disk=disk)

    def submit(
        self, name: str, command: Sequence[str], output: Path, variables: Mapping[str, str], after: Sequence[JobId] = ()
    ) -> JobId:
        """Submit the command, to start once the jobs `after` have ended."""
        # The script sets its own variables and output, so that --export and --output are the user's to choose.
        lines = [f"export {key}={shlex.quote(value)}" for key, value in variables.items()]
        lines.append(f"exec {shlex.join(command)} >>{shlex.quote(str(output))} 2>&1")
        first = [f"--job-name={name}", f"--chdir={output.parent}", f"--output={output}", "--open-mode=append"]
        last = []
        if after:
            # A job can wait only for those of its own cluster.
            cluster = after[0].cluster
            last = [f"--dependency=afterany:{':'.join(job.number for job in after if job.cluster == cluster)}"]
            last += [f"--clusters={cluster}"] * (cluster != _local_cluster() or self._names_clusters)
        answer = self._sbatch("\n".join(lines), first, last)
        if answer.returncode or not (job := re.search(r"(?m)^(\d+)(?:;(\S+))?$", answer.stdout)):
            raise self._refusal(answer.stderr.strip() or "sbatch gave no job id.")
        return JobId(job[1], job[2] or _local_cluster())

    @property
    def _names_clusters(self) -> bool:
        in_variables = bool(os.environ.keys() & {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"})
        return in_variables or any(re.match(r"-M|--clusters?(?:=|$)", option) for option in self.options)

    @property
    def _request(self) -> list[str]:
        return ["--nodes=1", f"--cpus-per-task={self.cores}", *self.memory_options, *self.options]

    def _sbatch(self, script: str, first: Sequence[str] = (), last: Sequence[str] = ()) -> Answer:
        variables = {name: value for name, value in os.environ.items() if name not in _NOT_FOR_SBATCH}
        command = ["sbatch", "--parsable", "--export=ALL", *first, *self._request, *last]
        return ask(command, variables, f"#!/bin/sh\n{script}\n")

    def _refusal(self, complaint: str) -> UserError:
        return UserError(
            f"Slurm refuses a job with {shlex.join(self._request)}:\n{complaint}\n"
            "Change --partition, --account, --time-limit or --sbatch, or ask for less with --jobs."
        )


def granted(node: Machine) -> Machine:
    """Return the node cut down to this job's share, which not every site enforces with control groups."""
    cores = int(os.environ.get("SLURM_CPUS_ON_NODE") or node.cores)
    mib = int(os.environ.get("SLURM_MEM_PER_NODE") or 0) or int(os.environ.get("SLURM_MEM_PER_CPU") or 0) * cores
    return replace(node, cores=cores, memory=min(node.memory, mib << 20 or node.memory))


def statuses(jobs: Collection[JobId]) -> dict[JobId, Status]:
    """Return each job's status. A job is left out while its controller does not answer."""
    found: dict[JobId, Status] = {}
    for cluster, numbers in _by_cluster(jobs):
        options = ["--noheader", "--all", "--states=all", "--format=%i %T %r", f"--jobs={','.join(numbers)}"]
        answer = _query("squeue", cluster, *options)
        if not answer.returncode or "Invalid job id" in answer.stderr:
            known = {row[0]: Status(*row[1:]) for row in re.findall(r"(?m)^(\d+) (\w+) (.*)", answer.stdout)}
            found |= {JobId(number, cluster): known.get(number, Status(FORGOTTEN)) for number in numbers}
    return found


def cancel(jobs: Collection[JobId]) -> None:
    for cluster, numbers in _by_cluster(jobs):
        _query("scancel", cluster, *numbers)


def _by_cluster(jobs: Collection[JobId]) -> Iterator[tuple[str, list[str]]]:
    for cluster in dict.fromkeys(job.cluster for job in jobs):
        yield cluster, [job.number for job in jobs if job.cluster == cluster]


@cache
def _local_cluster() -> str:
    answer = ask(["scontrol", "show", "config"], _unfiltered())
    if not (name := re.search(r"(?m)^ClusterName\s*=\s*(\S+)", answer.stdout)):
        raise UserError(f"Slurm's controller does not say which cluster this is: {answer.stderr.strip()}")
    return name[1]


def _query(program: str, cluster: str, *arguments: str) -> Answer:
    # --clusters needs slurmdbd, which a site with one cluster may not run.
    return ask([program, *[f"--clusters={cluster}"] * (cluster != _local_cluster()), *arguments], _unfiltered())


def _unfiltered() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_FILTERS)}
