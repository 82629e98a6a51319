import json
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tfconda.channel.builds import Build, builds_in
from tfconda.channel.opening import open_source
from tfconda.channel.stores import Folder
from tfconda.display.columns import table
from tfconda.home import Home
from tfkit.capability import joined

_HEADER = ("Name", "Python", "CUDA", "cuDNN", "Capabilities", "CPU", "Driver", "MB", "Built", "Notes")
_PLAIN_FIELDS = ("cudnn", "cpu_level", "xla", "site_cuda", "changes", "least_driver", "size", "date")


def builds(
    channel: Annotated[
        str | None, typer.Option("--channel", "-c", help="A channel's folder, URL, bucket or name. Default: ours.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List a channel's builds, with what is in each."""
    home = Home.locate()
    source = open_source(home, channel) if channel else Folder(home.channel)
    with tempfile.TemporaryDirectory(prefix="tfconda-") as scratch:
        found = builds_in(source, source.entries(), Path(scratch))
    if as_json:
        print(json.dumps(list(map(_fields, found)), indent=2))
    elif not found:
        print(f"{source} has no build. `tfconda build` makes one.")
    else:
        print(table(_HEADER, list(map(_row, found))))
        if any(build.entry.by_name_only for build in found):
            print(
                "\nA patched or site build goes only by name: `tfconda install NAME`, `tfconda publish --build NAME`."
            )


def _row(build: Build) -> list[str]:
    versions = [build.python, build.cuda, build.cudnn, joined(build.capabilities), build.cpu_level, build.least_driver]
    row = [build.entry.build, *map(str, versions), f"{build.size / 1e6:.0f}", build.date, "; ".join(build.notes)]
    # A channel's text must not reach the terminal as control codes.
    return ["".join(character if character.isprintable() else "?" for character in cell) for cell in row]


def _fields(build: Build) -> dict[str, object]:
    entry, versions = build.entry, {"python": str(build.python), "cuda": str(build.cuda)}
    fields = {
        "name": entry.build,
        "version": entry.version,
        **versions,
        "capabilities": [*map(str, build.capabilities)],
    }
    fields |= {name: getattr(build, name) for name in _PLAIN_FIELDS}
    return {**fields, "by_name_only": entry.by_name_only, "withdrawn": entry.withdrawn}
