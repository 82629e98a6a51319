"""File operations that several commands share."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    draft.replace(path)


def remove_tree(folder: Path) -> None:
    """Remove a folder if it is there, with the read-only folders that Bazel leaves."""
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        for parent, names, _ in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                if not path.is_symlink() and not os.access(path, os.R_OK | os.W_OK | os.X_OK):
                    path.chmod(0o700)
        shutil.rmtree(folder)


@contextmanager
def replaced_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty draft, which takes the folder's place only if the block ends well."""
    draft = folder.with_name(f".{folder.name}.draft")
    remove_tree(draft)
    draft.mkdir(parents=True)
    yield draft
    remove_tree(folder)
    draft.rename(folder)


def package_name(package: Path) -> str:
    return package.name.rsplit("-", 2)[0]


def packages_in(channel: Path, name: str | None = None) -> list[Path]:
    return [path for path in sorted(channel.glob("*/*.conda")) if name in (None, package_name(path))]
