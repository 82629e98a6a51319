import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tfconda.channel.listing import entries, locate_channel
from tfconda.choosing.target import Target
from tfconda.commands import options
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.installing import changes, environment, modulefile
from tfconda.installing.installer import Installer
from tfconda.installing.selection import KERAS_MAJORS, builds_among, choose, keras_for
from tfkit.errors import UserError
from tfkit.variant import parse_python


def install(
    name: Annotated[str | None, typer.Option("--name", "-n", help="The environment. Default: tensorflow.")] = None,
    prefix: Annotated[Path | None, typer.Option("--prefix", "-p", help="The environment's folder.")] = None,
    channel: Annotated[
        str | None, typer.Option("--channel", "-c", help="A channel's folder, URL or name. Default: ours.")
    ] = None,
    python: Annotated[
        str | None, typer.Option(help="Default: the environment's, else the reference variant's.")
    ] = None,
    keras: Annotated[
        int | None,
        typer.Option(
            min=min(KERAS_MAJORS), max=max(KERAS_MAJORS), metavar="2|3", help="Default: the environment's, else 3."
        ),
    ] = None,
    capability: Annotated[
        list[str] | None, typer.Option(help="Choose for these cards, such as 8.6, instead of this machine's.")
    ] = None,
    gpu: options.Gpu = None,
    driver: options.Driver = None,
    module: Annotated[
        Path | None, typer.Option("--modulefile", help="Also write this file, for `module load`.")
    ] = None,
    no_xla: Annotated[bool, typer.Option("--no-xla", help="Choose among the builds without XLA.")] = False,
    site_cuda: Annotated[
        bool, typer.Option("--site-cuda", help="Choose among the builds that `--cuda-home` made.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would change, and install nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove and downgrade packages without asking.")] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Take dependencies from the mirror that `tfconda sources` filled.")
    ] = False,
) -> None:
    """Install the build for this machine's GPUs, or say which to build."""
    home = Home.locate()
    target = environment.target_prefix(home, name, prefix)
    machine = examine_machine(home)
    has_own_driver = bool(machine.graphics.driver and not driver)
    graphics = Target(capability, gpu, driver).graphics(machine.graphics)
    # What this machine's own driver cannot run is chosen only for a driver that is named.
    machine = replace(machine, graphics=replace(graphics, driver=graphics.driver or machine.graphics.driver))
    if module:
        modulefile.refuse_if_unusable(module.expanduser(), target)
    address = locate_channel(home, channel or home.channel.resolve().as_uri())
    listed = [] if address.url == home.channel.resolve().as_uri() and not home.channel.exists() else entries(address)
    kept_keras = environment.keras_of(target)
    wanted_python = parse_python(python) if python else environment.python_of(target)
    build = choose(builds_among(listed), machine, wanted_python, keras, kept_keras, no_xla=no_xla, site_cuda=site_cuda)
    keras = keras_for(build, keras or kept_keras)
    if not machine.graphics.gpus:
        print("No NVIDIA GPU was found, so TensorFlow will run on the CPU here. --gpu names another's.")
    with_keras = f", with Keras {keras}" if keras else ""
    print(f"{'Would install' if dry_run else 'Installing'} {build.spec} in {target}{with_keras}", flush=True)
    installer = Installer(home, build, keras, address, listed, target, has_own_driver, from_mirror=offline)
    if has_packages := bool(environment.conda_versions(target)):
        plan = installer.plan()
        print(changes.describe(plan), flush=True)
        changes.refuse_to_overwrite_pips(target, plan)
        if not dry_run and not yes:
            _ask_before_losses(plan)
    if not dry_run:
        installer.install(planned=has_packages)
        activation = f"source {shlex.quote(str(home.activation_script))} && conda activate {shlex.quote(str(target))}"
        print(f"To use it: {activation}")
        if module:
            modulefile.write(module.expanduser(), target, build.spec)
            print(f"or: module load {shlex.quote(str(module.expanduser().absolute()))}")


def _ask_before_losses(plan: list[changes.Change]) -> None:
    if not (losses := ", ".join(f"{change.kind} {change.name}" for change in plan if change.loses_something)):
        return
    if not sys.stdin.isatty() or not typer.confirm(f"This will {losses}. Go on?"):
        raise UserError(
            f"nothing was changed, because this would {losses}. "
            "Add --yes to accept that, or install into a new environment with --name."
        )
