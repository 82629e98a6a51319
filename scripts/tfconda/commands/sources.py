import os
from contextlib import nullcontext
from typing import Annotated

import typer

from tfconda import launcher, space
from tfconda.building import gathering
from tfconda.building.runner import Builder
from tfconda.choosing.readiness import refusal, refuse_unbuildable
from tfconda.choosing.request import Request
from tfconda.choosing.target import Target
from tfconda.commands import options
from tfconda.conda_tools import tools
from tfconda.conda_tools.condarc import Condarc
from tfconda.display.progress import Progress
from tfconda.home import Home
from tfconda.host.gpus import examine_gpus
from tfconda.locks import locked
from tfconda.plan.steps import steps_for
from tfconda.supervision import supervise


def sources(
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
    builder: Annotated[Builder, typer.Option(help="boa also installs boa.")] = Builder.CONDA_BUILD,
    from_upstream: Annotated[bool, typer.Option("--from-makers", help="Try upstream's URLs first.")] = False,
    archives_only: Annotated[bool, typer.Option("--archives-only", help="Gather no conda packages.")] = False,
    portable: Annotated[
        bool, typer.Option("--portable", help="Also mirror tfconda's own tools, to carry the mirror elsewhere.")
    ] = False,
) -> None:
    """Download everything that `tfconda build` with the same options needs, so that it runs with no network."""
    home = Home.locate()
    request = Request(
        python, cuda, cudnn, Target(capability, gpu, driver), whole_matrix, matrix_file, tensorflow, no_xla, cpu_level
    ).with_toolkit(cuda_home)
    variants = request.variants(examine_gpus(), print)
    steps = steps_for(
        [each for each in variants if not refusal(each)] or refuse_unbuildable(variants), smoke=False, **request.brought
    )
    home.claim()
    progress = Progress()
    for variant in filter(refusal, variants):
        progress.say(f"Left out, since it cannot be built: {variant}")
    # Gathering unpacks into the package cache that a build uses.
    with nullcontext() if archives_only else locked(home, "build"):
        supervise()
        gathering.fill_archives(home, steps, progress, from_upstream=from_upstream)
        if not archives_only:
            gathering.install_tools(home, builder)
            gathering.gather_packages(home, steps, progress)
        if portable:
            progress.say("Downloading tfconda's own tools")
            _mirror_tools(home, builder)
    progress.say(f"The mirror is complete: {space.describe(space.used(home.mirror))} in {home.mirror}")


def _mirror_tools(home: Home, builder: Builder) -> None:
    with locked(home, "mirror"):
        launcher.mirror_libraries(os.environ | Condarc.load().variables)
    for prefix in gathering.install_tools(home, builder):
        tools.mirror_environment(home, prefix)
