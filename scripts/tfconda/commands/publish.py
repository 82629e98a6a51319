import re
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

import typer

from tfconda.channel.publishing import publish_channels
from tfconda.home import Home
from tfkit.errors import UserError


def publish(
    destination: Annotated[str, typer.Argument(metavar="FOLDER", help="Becomes a conda channel, or is added to.")],
    with_cudnn: Annotated[
        bool, typer.Option("--with-cudnn", help="Include cudnn, whose licence forbids handing it out publicly.")
    ] = False,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="CHANNEL", help="Copy this channel folder instead of ours. May be repeated."),
    ] = None,
) -> None:
    """Copy the channel to a folder that others install from."""
    home = Home.locate()
    folder, channels = _folder(destination), list(map(_folder, sources or ()))
    if not sources and not home.channel.exists():
        raise UserError(f"there is no channel at {home.channel} yet. Run `tfconda build` first.")
    publication = publish_channels(home, channels or [home.channel], folder, with_cudnn=with_cudnn)
    for path in publication.added:
        print(f"added {path.relative_to(folder)}")
    print(f"{len(publication.added)} added, {publication.unchanged} already in {folder}.")
    for file in publication.yanked:
        print(f"{file} was taken out of that channel's index, and stays out.")
    if publication.withheld:
        print("cudnn was left out because of its licence, so installs take conda-forge's. --with-cudnn includes it.")


def _folder(text: str) -> Path:
    if text.lower().startswith("file:///"):
        return Path(unquote(text[len("file://") :]))
    # It is not repeated, since it may hold a password.
    if re.match(r"[^/]*:", text) and not Path(text).is_dir():
        raise UserError(
            "publish copies between folders, and was given a URL or another machine's path. Give the folder that "
            "the server serves, or copy one there afterwards. For a folder with : in its name, begin with ./"
        )
    return Path(text).expanduser()
