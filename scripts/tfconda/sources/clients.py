"""Downloads one origin's file into a scratch folder, with the registry's own client."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfconda.conda_tools import tools
from tfconda.conda_tools.condarc import Condarc
from tfconda.home import Home
from tfconda.programs import ask
from tfconda.sources import web
from tfkit.origins import Origin

DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


class UnavailableError(Exception):
    """This origin cannot deliver; another may."""


def download(home: Home, origin: Origin, folder: Path) -> Path:
    {"debian": _from_debian, "pip": _from_pip, "url": _from_url}[origin.kind](home, origin, folder)
    if not (folder / origin.file).exists():
        raise UnavailableError(f"it delivered no {origin.file}")
    return folder / origin.file


def _from_url(_home: Home, origin: Origin, folder: Path) -> None:
    try:
        with (folder / origin.file).open("wb") as file:
            web.download(origin.locator, file)
    except web.DownloadError as error:
        raise UnavailableError(str(error)) from None


def _from_pip(home: Home, origin: Origin, folder: Path) -> None:
    python = tools.conda(home).with_name("python")
    command = [str(python), "-m", "pip", "download", "--no-cache-dir", *origin.pip_options]
    _run([*command, "--", origin.locator], folder, tools.variables(home, python) | {"TMPDIR": str(folder)})


def _from_debian(home: Home, origin: Origin, folder: Path) -> None:
    failures = []
    for suite in origin.suites:
        # Beside the scratch folder, so that one update serves all sources from a suite.
        state = folder.parent / f"apt-{suite}"
        try:
            if not (state / "updated").exists():
                _update_apt(state, suite)
            package = _debian_package(state, origin)
            _apt("apt-get", state, ["source", "--only-source", "--download-only", "--tar-only", package], folder)
            return
        except UnavailableError as error:
            failures.append(f"{suite}: {error}")
    raise UnavailableError("; ".join(failures))


def _debian_package(state: Path, origin: Origin) -> str:
    """Return NAME=VERSION of the revision that has the recorded file. Debian drops superseded revisions."""
    name = origin.locator.partition("=")[0]
    for stanza in _apt("apt-cache", state, ["showsrc", "--only-source", name], state).split("\n\n"):
        if origin.sha256 in stanza and (version := re.search(r"^Version: (\S+)", stanza, re.MULTILINE)):
            return f"{name}={version[1]}"
    raise UnavailableError(f"no revision of {name} has a file with the recorded sha256")


def _update_apt(state: Path, suite: str) -> None:
    for name in ("lists/partial", "cache/archives/partial", "empty"):
        (state / name).mkdir(parents=True, exist_ok=True)
    # A newer suite's key may be unknown here. The recorded sha256 is what vouches for each file.
    (state / "sources.list").write_text(f"deb-src [trusted=yes] {_debian_mirror()} {suite} main\n")
    # Read after the machine's settings: its hooks would write outside our folders.
    (state / "apt.conf").write_text(
        "".join(f"#clear APT::Update::{hook};\n" for hook in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"))
    )
    _apt("apt-get", state, ["update", "--error-on=any"], state)
    (state / "updated").touch()


def _debian_mirror() -> str:
    """Return the first Debian archive in the machine's own apt configuration."""
    if not shutil.which("apt-get") or not DEBIAN_KEYRING.exists():
        raise UnavailableError("this system is not Debian")
    listing = _run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"], Path("/"), os.environ)
    for uri in listing.split():
        if uri.rstrip("/").endswith(("/debian", "/debian.list")):
            return uri
    raise UnavailableError("apt's configuration names no Debian archive")


def _apt(program: str, state: Path, arguments: Sequence[str], folder: Path) -> str:
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "empty",
        "Dir::State::Lists": state / "lists",
        "Dir::State::Status": os.devnull,
        "Dir::Cache": state / "cache",
        "Acquire::Languages": "none",
        "Acquire::Retries": 3,
    }
    options = [f"--option={name}={value}" for name, value in settings.items()]
    return _run([program, "--quiet", f"--config-file={state / 'apt.conf'}", *options, *arguments], folder, os.environ)


def _run(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> str:
    result = ask(command, {**variables, **Condarc.load().variables}, cwd=folder)
    if result.returncode:
        raise UnavailableError(" ".join(result.stderr.strip().splitlines()[-2:]))
    return result.stdout
