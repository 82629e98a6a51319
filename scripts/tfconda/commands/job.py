"""Defines the options of `build --slurm`, and the hidden command that its jobs run."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tfconda.building.job_files import JobFiles
from tfconda.building.jobs import carry_out
from tfconda.building.slurm import DEFAULT_CORES, Slurm
from tfconda.display.progress import Progress
from tfconda.home import Home
from tfconda.supervision import supervise
from tfkit.errors import UserError

_PANEL = "Slurm"

OnSlurm = Annotated[
    bool, typer.Option("--slurm", help="Run each recipe as a job, and wait for them.", rich_help_panel=_PANEL)
]
Partition = Annotated[str | None, typer.Option(help="As for sbatch.", rich_help_panel=_PANEL)]
Account = Annotated[str | None, typer.Option(help="As for sbatch.", rich_help_panel=_PANEL)]
TimeLimit = Annotated[
    str | None, typer.Option(help="Each job's limit, as for sbatch: 120 or 2:00:00.", rich_help_panel=_PANEL)
]
Sbatch = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OPTIONS", help="Any options of sbatch: --sbatch='--qos=long -C zen4'.", rich_help_panel=_PANEL
    ),
]
Detach = Annotated[
    bool,
    typer.Option(
        "--detach", help="Submit the jobs and end. The same command without it attaches.", rich_help_panel=_PANEL
    ),
]


def cluster_for(
    on_slurm: bool,
    jobs: int | None,
    partition: str | None,
    account: str | None,
    time_limit: str | None,
    sbatch: list[str] | None,
    detach: bool,
) -> Slurm | None:
    """Return the request that Slurm accepts for these options, or None for a build on this machine."""
    named = {"partition": partition, "account": account, "time": time_limit}
    options = [f"--{name}={value}" for name, value in named.items() if value]
    for text in sbatch or []:
        try:
            options += shlex.split(text)
        except ValueError as error:
            raise UserError(f"--sbatch {text!r} is split as by a shell, which fails: {error}.") from None
    if on_slurm:
        return Slurm(jobs or DEFAULT_CORES, tuple(options), detach).accepted()
    if options or detach:
        raise UserError("--partition, --account, --time-limit, --sbatch and --detach are for Slurm. Add --slurm.")
    return None


def job(order: Path) -> None:
    """Build one recipe for `tfconda build --slurm`."""
    supervise()
    files = JobFiles(order)
    files.end_when_abandoned()
    result = carry_out(Home.locate(), files, Progress())
    files.write_result(result)
    raise typer.Exit(0 if result.succeeded else 1)
