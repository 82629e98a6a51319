"""Gives what is new in a channel the permissions of what is there, whatever the publisher's umask."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def take_after(path: Path, model: Path) -> None:
    status = model.stat()
    mode = stat.S_IMODE(status.st_mode)
    # Only a member can give a file to a group, and some file systems have no modes.
    with suppress(PermissionError):
        os.chown(path, -1, status.st_gid)
    with suppress(PermissionError):
        path.chmod(mode & 0o664 if model.is_dir() and not path.is_dir() else mode)


def make_folder(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir()
        take_after(folder, folder.parent)
