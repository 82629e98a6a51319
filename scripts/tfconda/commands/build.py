from pathlib import Path
from typing import Annotated

import typer

from tfconda import suite
from tfconda.building import report, reuse
from tfconda.building.built import pending, unpublished
from tfconda.building.jobs import run_as_jobs
from tfconda.building.remote_cache import RemoteCache
from tfconda.building.runner import Builder, Outcome, Settings, run_steps
from tfconda.channel.listing import entries, locate_channel
from tfconda.channel.opening import open_source
from tfconda.choosing.preflight import examine
from tfconda.choosing.request import Request
from tfconda.choosing.target import Target
from tfconda.commands import job as slurm_options
from tfconda.commands import options
from tfconda.conda_plugin.handover import REMOTE_CACHE
from tfconda.conda_tools import tools
from tfconda.display.progress import Progress
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.plan.steps import Step, steps_for
from tfconda.sources import changes
from tfconda.upstream import archive
from tfkit import resource_limits
from tfkit.compiled import PINS
from tfkit.errors import UserError
from tfkit.inputs import CHANGES
from tfkit.manifest import releases
from tfkit.plan import resolve
from tfkit.variant import Variant

_OWN = "Your own changes"


def build(
    tensorflow: options.TensorFlow = None,
    python: options.Python = None,
    cuda: options.Cuda = None,
    cuda_home: options.CudaHome = None,
    cudnn: options.Cudnn = None,
    capability: options.Capability = None,
    gpu: options.Gpu = None,
    driver: options.Driver = None,
    cpu_level: options.CpuLevel = None,
    no_xla: options.NoXla = False,
    whole_matrix: options.All = False,
    matrix_file: options.MatrixFile = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, envvar="TFCONDA_JOBS", help="Default: fitted to cores and memory."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan and what it takes.")] = False,
    smoke: Annotated[bool, typer.Option("--smoke", help="Prove in minutes that the long build will start.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Build even what the check refuses.")] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Replace what the channel already has.")] = False,
    published: Annotated[
        str | None, typer.Option("--skip-published", metavar="CHANNEL", help="Leave out the builds that it has.")
    ] = None,
    reused: Annotated[
        str | None, typer.Option("--reuse", metavar="CHANNEL", help="Start from its packages and compiled work.")
    ] = None,
    builder: Annotated[Builder, typer.Option(help="boa builds through `conda mambabuild`.")] = Builder.CONDA_BUILD,
    cache_url: Annotated[
        str | None,
        typer.Option("--remote-cache", envvar=REMOTE_CACHE, metavar="URL", help="Bazel's remote cache."),
    ] = None,
    patches: Annotated[
        list[Path] | None, typer.Option("--patch", help="A patch of your own. Repeatable.", rich_help_panel=_OWN)
    ] = None,
    source: Annotated[
        Path | None, typer.Option(help="Your own checkout of the release, or an archive of it.", rich_help_panel=_OWN)
    ] = None,
    on_slurm: slurm_options.OnSlurm = False,
    partition: slurm_options.Partition = None,
    account: slurm_options.Account = None,
    time_limit: slurm_options.TimeLimit = None,
    sbatch: slurm_options.Sbatch = None,
    detach: slurm_options.Detach = False,
) -> None:
    """Build, test and verify tensorflow-gpu and the packages that it needs, and put them in the channel."""
    home = Home.locate()
    home.refuse_if_unusable()
    cache = RemoteCache.parse(cache_url) if cache_url else None
    progress = Progress()
    request = Request(
        python, cuda, cudnn, Target(capability, gpu, driver), whole_matrix, matrix_file, tensorflow, no_xla, cpu_level
    ).with_toolkit(cuda_home)
    machine = examine_machine(home)
    if cluster := slurm_options.cluster_for(on_slurm, jobs, partition, account, time_limit, sbatch, detach):
        machine = cluster.nodes(machine, home)
    brought = request.brought
    if source or patches:
        brought[CHANGES] = str(_prepared_changes(home, request.variants(machine.graphics), source, patches or []))
    elsewhere = entries(locate_channel(home, published), with_withdrawn=True, may_be_new=True) if published else []

    def steps_of(variants: list[Variant]) -> list[Step]:
        steps = steps_for(variants, smoke=smoke, **brought)
        return unpublished(steps, elsewhere) if published else steps

    def needs_nothing_here(variant: Variant) -> bool:
        return variant.tensorflow in releases(suite.TENSORFLOW) and not pending(
            home, steps_of([variant]), rebuild=rebuild
        )

    accepted, refused = examine(machine, request, progress.say, force=force, is_built=needs_nothing_here)
    steps = steps_of(accepted)
    for variant in accepted:
        if not any(step.is_tensorflow and step.variant == variant for step in steps):
            progress.say(f"Already published: {variant}")
    if dry_run:
        compilers = jobs or resource_limits.fitting_jobs(machine.cores, machine.memory)
        progress.say(report.plan(home, machine.disk, steps, pending(home, steps, rebuild=rebuild), compilers))
    if dry_run or not steps:
        raise typer.Exit(1 if refused else 0)
    if cache and (fault := cache.fault()):
        progress.say(f"The remote cache at {cache} {fault}, so this build goes without it.")
        cache = None
    if reused and not smoke:
        home.claim()
        channel, to_do = open_source(home, reused), pending(home, steps, rebuild=rebuild)
        if not rebuild:
            reuse.take_packages(home, channel, [step for step in to_do if not step.is_tensorflow], progress.say)
        brought[PINS] = reuse.fill_cache(home, channel, [step for step in to_do if step.is_tensorflow], progress.say)
        steps = steps_of(accepted)

    settings = Settings(builder, jobs, cache, rebuild)
    if cluster:
        if (results := run_as_jobs(home, steps, settings, cluster, progress, force=force)) is None:
            raise typer.Exit(1 if refused else 0)
    else:
        results = run_steps(home, steps, settings, progress)
    progress.say("\n" + report.results(results, refused) + "\n")
    made = [step for step, result in results.items() if step.is_tensorflow and result.succeeded]
    if made:
        progress.say(report.SMOKE_PASSED if smoke else report.how_to_install(home, made))
    for step, result in results.items():
        if result.outcome is Outcome.FAILED:
            progress.say("\n" + report.failure(step, result))
    raise typer.Exit(1 if refused or not all(result.succeeded for result in results.values()) else 0)


def _prepared_changes(home: Home, variants: list[Variant], source: Path | None, patches: list[Path]) -> Path:
    if len({variant.tensorflow for variant in variants}) > 1:
        raise UserError("--source and --patch are for one release. Choose it with --tensorflow.")
    plan = resolve(suite.TENSORFLOW, variants[0])
    stock = archive.unpacked(home, plan.variant.tensorflow)
    return changes.prepare(home, plan, source, patches, stock, tools.conda(home).with_name("bsdtar"))
