import shlex
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tfconda import ownership
from tfconda.channel.builds import builds_among
from tfconda.channel.listing import builds_named, read_channel
from tfconda.choosing.target import Target
from tfconda.commands import options
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.installing.installer import Installer
from tfconda.installing.selection import Present, Wanted, choose
from tfconda.wheel.making import make_wheel
from tfkit.errors import UserError
from tfkit.variant import parse_cpu_level, parse_python


def wheel(
    build_name: options.BuildName = None,
    python: options.Python = None,
    capability: options.Capability = None,
    gpu: options.Gpu = None,
    driver: options.Driver = None,
    cpu_level: options.OtherCpuLevel = None,
    no_xla: options.WithoutXla = False,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the wheel.")] = Path("dist"),
) -> None:
    """Turn a build of the channel, chosen as by `install`, into a wheel that takes CUDA from NVIDIA's wheels."""
    home = Home.locate()
    machine = examine_machine(home)
    machine = replace(machine, graphics=Target(capability, gpu, driver).graphics(machine.graphics))
    if cpu_level:
        machine = replace(machine, cpu_level=parse_cpu_level(cpu_level))
    address, listed = read_channel(home, None)
    candidates = builds_among(listed if build_name is None else builds_named(listed, build_name))
    wanted = Wanted(python and parse_python(python), no_xla=no_xla, is_named=build_name is not None)
    build = choose(candidates, machine, wanted, Present())
    if build.site_cuda:
        raise UserError(f"{build.entry.build} is for this site's CUDA, and a wheel takes NVIDIA's. Name another build.")
    output = output.expanduser()
    output.mkdir(parents=True, exist_ok=True)
    print(f"Making a wheel of {build.entry.spec}", flush=True)
    with ownership.temporary_folder(home, "wheel") as scratch:
        prefix = scratch / "environment"
        installer = Installer(
            home, build, None, address, listed, prefix, has_own_driver=False, has_own_cpu=False, from_mirror=False
        )
        installer.install(planned=False, output=subprocess.DEVNULL)
        path = make_wheel(home, prefix, scratch, output)
    print(f"To use it: pip install {shlex.quote(str(path) + '[xla]' * build.xla)}")
