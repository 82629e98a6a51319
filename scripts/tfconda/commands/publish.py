import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tfconda.channel import compiled, publishing, upkeep
from tfconda.channel.opening import folder_named, open_destination
from tfconda.channel.stores import Served, Store
from tfconda.credentials import Address
from tfconda.home import Home
from tfkit.errors import UserError


def publish(
    destination: Annotated[
        str,
        typer.Argument(metavar="CHANNEL", help="A folder, s3://BUCKET/FOLDER, anaconda.org/OWNER or prefix.dev/NAME."),
    ],
    names: Annotated[
        list[str] | None,
        typer.Option("--build", metavar="NAME", help="Only this build and what it needs. May be repeated."),
    ] = None,
    with_cudnn: Annotated[
        bool, typer.Option("--with-cudnn", help="Include cudnn, whose licence forbids handing it out publicly.")
    ] = False,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="FOLDER", help="Copy this channel instead of ours. May be repeated."),
    ] = None,
    without_compiled: Annotated[
        bool, typer.Option("--without-compiled", help="Leave out the compiled work that `build --reuse` starts from.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would go, and change nothing.")] = False,
) -> None:
    """Copy builds to a channel that others install from. A patched or site build goes only when it is named."""
    home = Home.locate()
    folders = [folder_named(source, "a folder after --from") for source in sources or ()] or [home.channel]
    channel = open_destination(home, destination)
    if not sources and not home.channel.exists():
        raise UserError(f"there is no channel at {home.channel} yet. Run `tfconda build` first.")
    origins = [Served(Address(folder.resolve().as_uri())) for folder in folders]
    with tempfile.TemporaryDirectory(prefix="tfconda-") as scratch:
        plan = publishing.plan(origins, channel, names or [], Path(scratch), with_cudnn=with_cudnn)
        moving = upkeep.misplaced(channel) if isinstance(channel, Store) else []
        added = 0
        for entry in plan.new if dry_run else publishing.carry_out(plan, channel, Path(scratch)):
            size = plan.new[entry].stat().st_size / 1e6
            print(f"{'would add' if dry_run else 'added'} {entry.folder}/{entry.file} ({size:.1f} MB)", flush=True)
            added += 1
    builds = [
        each.build for each in (*plan.new, *plan.present) if each.name == "tensorflow-gpu" and not each.by_name_only
    ]
    if (
        isinstance(channel, Store)
        and not without_compiled
        and (files := compiled.unpublished(folders, channel, builds))
    ):
        size = sum(path.stat().st_size for path in files.values()) / 1e6
        print(f"{'would add' if dry_run else 'adding'} compiled work ({len(files)} files, {size:.1f} MB)", flush=True)
        if not dry_run:
            compiled.publish(files, channel)
    for entry in plan.repairs:
        print(f"{'would put' if dry_run else 'put'} back {entry.folder}/{entry.file}, which was missing or damaged")
    for entry in moving:
        print(f"{'would move' if dry_run else 'moved'} {entry.file} to a sub-channel, to be taken only by name")
    there = len(plan.present) + len(plan.new) - added
    print(f"{added} {'would be added' if dry_run else 'added'}, {there} already in {channel}.")
    for entry in plan.kept_out:
        print(
            f"{entry.file} was {'withdrawn from' if entry.withdrawn else 'taken out of'} that channel, and stays out."
        )
    for entry in plan.not_named:
        print(f"A patched or site build was left out. To publish it: --build {entry.build}")
    if plan.withholds_cudnn:
        print("cudnn was left out because of its licence, so installs take conda-forge's. --with-cudnn includes it.")
