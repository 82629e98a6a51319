import shlex
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tfconda.build_strings import has_xla
from tfconda.channel.listing import entries, locate_channel
from tfconda.choosing.target import Target
from tfconda.commands import options
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.installing.installer import Installer
from tfconda.installing.selection import builds_among, choose
from tfconda.wheel.making import make_wheel
from tfkit.variant import parse_python


def wheel(
    python: options.Python = None,
    capability: options.Capability = None,
    gpu: options.Gpu = None,
    driver: options.Driver = None,
    no_xla: Annotated[bool, typer.Option("--no-xla", help="Choose among the builds without XLA.")] = False,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the wheel.")] = Path("dist"),
) -> None:
    """Turn a build of the channel, chosen as by `install`, into a wheel that takes CUDA from NVIDIA's wheels."""
    home = Home.locate()
    machine = examine_machine(home)
    machine = replace(machine, graphics=Target(capability, gpu, driver).graphics(machine.graphics))
    address = locate_channel(home, home.channel.resolve().as_uri())
    listed = entries(address) if home.channel.exists() else []
    build = choose(builds_among(listed), machine, parse_python(python) if python else None, no_xla=no_xla)
    output = output.expanduser()
    output.mkdir(parents=True, exist_ok=True)
    print(f"Making a wheel of {build.spec}", flush=True)
    home.claim()
    home.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="wheel-", dir=home.work) as scratch:
        prefix = Path(scratch, "environment")
        installer = Installer(home, build, None, address, listed, prefix, has_own_driver=False)
        installer.install(planned=False, output=subprocess.DEVNULL)
        path = make_wheel(home, prefix, Path(scratch), output)
    print(f"To use it: pip install {shlex.quote(str(path) + '[xla]' * has_xla(build.entry.build))}")
