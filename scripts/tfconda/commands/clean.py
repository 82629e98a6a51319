from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from tfconda import space, suite
from tfconda.conda_tools.conda_settings import PLAIN_BUILD_LOCK
from tfconda.display.columns import table
from tfconda.files import remove_tree
from tfconda.home import Home
from tfconda.leftovers import leftovers
from tfconda.locks import locked
from tfconda.plan.catalog import all_sources


def clean(
    cache: Annotated[bool, typer.Option("--cache", help="Also compiled work and downloaded conda packages.")] = False,
    mirror: Annotated[bool, typer.Option("--mirror", help="Also the mirror of sources.")] = False,
    logs: Annotated[bool, typer.Option("--logs", help="Also the logs.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="The same as --cache --mirror --logs.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the sizes.")] = False,
) -> None:
    """Show what takes space, and remove the build folders. The channel and your environments always stay."""
    home = Home.locate()
    home.refuse_if_unusable()
    optional = {home.cache: cache, home.mirror: mirror, home.logs: logs}
    doomed = [home.work, *(folder for folder, chosen in optional.items() if chosen or everything)]
    fates = dict.fromkeys([home.work, *optional, home.tools, home.environments, home.channel.parent], "keep")
    fates |= {folder: f"keep (--{folder.name} removes it)" for folder in optional} | dict.fromkeys(doomed, "remove")
    made = leftovers(home, [origin.file for source in all_sources(suite.RECIPES) for origin in source.origins])
    rows = [(str(folder), space.describe(_size(made.get(folder, [folder]))), fate) for folder, fate in fates.items()]
    print(table(("Folder", "Size", "Action"), rows))
    paths = [path for folder in doomed for path in made[folder]]
    freed = space.describe(space.freed_by_removing(paths) + sum(map(_freed_by_file, paths)))
    if not dry_run:
        with ExitStack() as locks:
            for name in ("build", PLAIN_BUILD_LOCK, "mirror", "tools"):
                locks.enter_context(locked(home, name, wait=False))
            for folder in doomed:
                _remove(folder, made[folder])
    for folder in doomed:
        ours = {path.relative_to(folder).parts[0] for path in made[folder]}
        if others := sorted({path.name for path in folder.glob("*")} - ours):
            more = f" and {len(others) - 1} more" if others[1:] else ""
            print(f"Not tfconda's, so kept: {folder / others[0]}{more}")
    print(f"Would free {freed}." if dry_run else f"Freed {freed}.")


def _size(paths: list[Path]) -> int:
    return sum(path.stat().st_size if path.is_file() else space.used(path) for path in paths)


def _freed_by_file(path: Path) -> int:
    return path.stat().st_size if path.is_file() and path.stat().st_nlink == 1 else 0


def _remove(folder: Path, paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            remove_tree(path)
        else:
            path.unlink(missing_ok=True)
        if path.parent != folder and not any(path.parent.iterdir()):
            path.parent.rmdir()
