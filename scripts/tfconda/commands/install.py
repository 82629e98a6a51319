import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tfconda import launcher
from tfconda.channel.adding import move_to_sub_channels
from tfconda.channel.builds import KERAS_MAJORS, builds_among
from tfconda.channel.listing import builds_named, read_channel
from tfconda.choosing.target import Target
from tfconda.commands import options
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.installing import changes, environment, modulefile, pin
from tfconda.installing.installer import Installer, wait_for
from tfconda.installing.selection import Present, Wanted, any_suits, choose, keras_for
from tfkit.errors import UserError
from tfkit.variant import parse_cpu_level, parse_python


def install(
    build_name: options.BuildName = None,
    may_build: Annotated[bool, typer.Option("--build", help="If no build suits, make one first.")] = False,
    name: Annotated[str | None, typer.Option("--name", "-n", help="The environment. Default: tensorflow.")] = None,
    prefix: Annotated[Path | None, typer.Option("--prefix", "-p", help="The environment's folder.")] = None,
    channel: Annotated[
        str | None,
        typer.Option("--channel", "-c", help="A channel's folder, URL, name or s3:// bucket. Default: ours."),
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
        list[str] | None, typer.Option(help="Choose for these GPUs, such as 8.6, instead of this machine's.")
    ] = None,
    gpu: options.Gpu = None,
    driver: options.Driver = None,
    cpu_level: options.OtherCpuLevel = None,
    module: Annotated[
        Path | None, typer.Option("--modulefile", help="Also write this file, for `module load`. Lua if *.lua.")
    ] = None,
    no_xla: options.WithoutXla = False,
    site_cuda: Annotated[
        bool, typer.Option("--site-cuda", help="Choose among the builds that `--cuda-home` made.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would change, and install nothing.")] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Change the build, and remove or downgrade packages, without asking.")
    ] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Take dependencies from the mirror that `tfconda sources` filled.")
    ] = False,
) -> None:
    """Install the build for this machine's GPUs, or say which to build."""
    home = Home.locate()
    target = environment.target_prefix(home, name, prefix)
    if may_build and (build_name or site_cuda):
        raise UserError("--build makes only an ordinary build. Leave it out, and make any other with `tfconda build`.")
    if module:
        modulefile.refuse_if_unusable(module := module.expanduser().absolute(), target)
    if not dry_run:
        environment.refuse_if_read_only(target)
        for each in (target, *home.environments.glob("*")):
            pin.drop_old_comment(each)
        move_to_sub_channels(home)
    machine = examine_machine(home)
    has_own_driver = bool(machine.graphics.driver and not driver)
    graphics = Target(capability, gpu, driver).graphics(machine.graphics)
    # What this machine's own driver cannot run is chosen only for a driver that is named.
    machine = replace(machine, graphics=replace(graphics, driver=graphics.driver or machine.graphics.driver))
    if cpu_level:
        machine = replace(machine, cpu_level=parse_cpu_level(cpu_level))
    wanted = Wanted(python and parse_python(python), keras, no_xla, site_cuda, is_named=build_name is not None)
    present = Present.at(target)

    address, listed = read_channel(home, channel)
    candidates = builds_among(listed if build_name is None else builds_named(listed, build_name))
    if may_build and not any_suits(candidates, machine, wanted, present):
        single = {"python": wanted.python or present.python, "driver": driver, "cpu-level": cpu_level}
        given = [*single.items(), ("capability", ",".join(capability or ())), ("gpu", ",".join(gpu or ()))]
        flags = [f"--{option}={value}" for option, value in given if value]
        _build(*flags, *["--no-xla"] * no_xla, *["--dry-run"] * dry_run)
        address, listed = read_channel(home, None)
        candidates = builds_among(listed)
    build = choose(candidates, machine, wanted, present)

    keras = keras_for(build, keras or present.keras)
    if not machine.graphics.gpus:
        print("No NVIDIA GPU was found, so TensorFlow will run on the CPU here. --gpu names another's.")
    elif present.build and not build.entry.by_name_only:
        best = choose(candidates, machine, wanted, replace(present, build=None))
        if best.variant != build.variant:
            print(f"The environment keeps its variant. To get the best for this machine, name {best.entry.build}.")
    with_keras = f", with Keras {keras}" if keras else ""
    print(f"{'Would install' if dry_run else 'Installing'} {build.entry.spec} in {target}{with_keras}", flush=True)
    installer = Installer(
        home, build, keras, address, listed, target, has_own_driver, has_own_cpu=not cpu_level, from_mirror=offline
    )
    if has_packages := bool(environment.conda_versions(target)):
        plan = installer.plan()
        print(changes.describe(plan), flush=True)
        changes.refuse_to_overwrite_pip_packages(target, plan)
        if not dry_run and not yes:
            _ask([change for change in plan if change.needs_consent(is_update=build.is_update_of(present.build))])
    if not dry_run:
        installer.install(planned=has_packages)
        switch = "" if target == home.default_environment else f" && conda activate {shlex.quote(str(target))}"
        print(f"To use it: source {shlex.quote(str(home.activation_script))}{switch}")
        if module:
            modulefile.write(module, target, build.entry.spec)
            print(f"or: {modulefile.load_command(module)}")


def _build(*flags: str) -> None:
    """Run `tfconda build`, and end this command too unless that made a build."""
    print(f"No build suits this machine yet. Running: {shlex.join(['tfconda', 'build', *flags])}", flush=True)
    if (status := wait_for(subprocess.Popen([*launcher.COMMAND, "build", *flags]))) or "--dry-run" in flags:
        raise typer.Exit(status)


def _ask(doubtful: list[changes.Change]) -> None:
    listing = ", ".join(f"{change.kind} {change.name}" for change in doubtful)
    if doubtful and not (sys.stdin.isatty() and typer.confirm(f"This will {listing}. Go on?")):
        raise UserError(
            f"nothing was changed, because this would {listing}. "
            "Add --yes to accept that, or install into a new environment with --name."
        )
