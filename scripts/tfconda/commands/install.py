import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tfconda.channel.choosing import builds_among, choose
from tfconda.channel.installing import install_build, python_of, target_prefix
from tfconda.channel.listing import channel_url, entries
from tfconda.compatibility.gpus import Gpu, Graphics
from tfconda.compatibility.machine import examine_machine
from tfconda.compatibility.versions import Capability
from tfconda.home import Home
from tfconda.variant import parse_capabilities, parse_python


def install(
    name: Annotated[str | None, typer.Option("--name", "-n", help="The environment. Default: tensorflow.")] = None,
    prefix: Annotated[Path | None, typer.Option("--prefix", "-p", help="The environment's folder.")] = None,
    channel: Annotated[
        str | None, typer.Option("--channel", "-c", help="A channel's folder or URL. Default: ours.")
    ] = None,
    python: Annotated[str | None, typer.Option(help="Default: the environment's, else the newest built.")] = None,
    capability: Annotated[
        list[str] | None, typer.Option(help="Choose for these cards, such as 8.6, instead of this machine's.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the choice and install nothing.")] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Take dependencies from the mirror that `tfconda sources` filled.")
    ] = False,
) -> None:
    """Install the build for this machine's GPUs, or say which to build."""
    home = Home.locate()
    target = target_prefix(home, name, prefix)
    machine = examine_machine(home)
    if capability:
        cards = (Gpu("card asked for", Capability.of(each)) for each in parse_capabilities(",".join(capability)))
        machine = replace(machine, graphics=Graphics(tuple(cards)))
    listed = entries(channel or home.channel) if channel or home.channel.exists() else []
    build = choose(builds_among(listed), machine, parse_python(python) if python else python_of(target))
    if not machine.graphics.gpus:
        print("No NVIDIA GPU was found, so TensorFlow will run on the CPU here. --capability names another's card.")
    print(f"{'Would install' if dry_run else 'Installing'} {build.spec} in {target}", flush=True)
    if not dry_run:
        install_build(home, build, channel_url(channel or home.channel), listed, target, machine, from_mirror=offline)
        activation = f"source {shlex.quote(str(home.activation_script))} && conda activate {shlex.quote(str(target))}"
        print(f"To use it: {activation}")
