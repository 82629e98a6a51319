"""The conda environments that hold tfconda's tools, created without any conda."""

import asyncio
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tfconda.conda_tools import conda_settings, local_channel
from tfconda.conda_tools.condarc import Condarc
from tfconda.credentials import Address
from tfconda.files import remove_tree, replaced_folder
from tfconda.home import Home
from tfconda.host.machine import cpu_level
from tfconda.locks import locked
from tfkit.errors import UserError

if TYPE_CHECKING:
    import rattler

# The upper bounds keep an untried release from breaking a checkout that worked. conda and conda-build number theirs
# by the year, and remove what they deprecated in March and September.
CONDA_TOOLS = (
    "python 3.11.*",
    "conda >=26.1,<26.3",
    "conda-build >=26.3,<26.5",
    "conda-index <0.14",
    "patch <3",
    "pip <27",
    "zstd <2",
)
# conda-smithy doubles their size, and no build needs it.
SMITHY_TOOLS = (*CONDA_TOOLS, "conda-smithy >=3.57,<4")
# boa holds conda-build at an old release, so it gets an environment of its own.
BOA_TOOLS = ("python 3.11.*", "boa 0.17.*", "patch <3")


def conda(home: Home) -> Path:
    """The conda program, with conda-build and conda-index. Sets it up on first use."""
    prefix = environment(home, "conda", CONDA_TOOLS)
    conda_settings.install_plugin(home, prefix)
    return _configured(home, prefix)


def boa(home: Home) -> Path:
    """A conda program that has `conda mambabuild`. Sets it up on first use."""
    return _configured(home, environment(home, "boa", BOA_TOOLS))


def smithy(home: Home) -> Path:
    """A conda program that has `conda smithy`. Sets it up on first use."""
    return _configured(home, environment(home, "smithy", SMITHY_TOOLS))


def environment(home: Home, name: str, specs: Sequence[str]) -> Path:
    """The prefix of an environment with these conda-forge packages, created unless it is there."""
    home.claim()
    prefix = home.tools / name
    finished, wanted = prefix / "finished", "\n".join(specs)
    with locked(home, "tools"):
        if not finished.exists() or finished.read_text() != wanted:
            print(f"Installing {name} in {prefix}", file=sys.stderr)
            if mirrored := asyncio.run(_mirror_with(home, specs)):
                _refuse_if_damaged(mirrored)
            _clear(prefix)
            asyncio.run(_create(home, prefix, specs, mirrored))
            finished.write_text(wanted)
    return prefix


def mirror_environment(home: Home, prefix: Path) -> None:
    """Copies the packages for one of the environments into the mirror, from where `environment` then takes them."""
    specs = (prefix / "finished").read_text().splitlines()
    channel = _mirrored(home, specs)
    with locked(home, "mirror"):
        if not channel.exists() or any(local_channel.damaged(channel)):
            with replaced_folder(channel) as draft:
                asyncio.run(_download(home, draft, specs))
                _refuse_if_damaged(draft)


def variables(home: Home, program: Path) -> dict[str, str]:
    """The process environment for one of the tools, free of any other conda or Python that is active."""
    foreign = re.compile(r"_?CONDA_(PREFIX.*|SHLVL|DEFAULT_ENV|EXE|PYTHON_EXE|ROOT|BLD_PATH)|PYTHON(PATH|HOME)")
    inherited = {name: value for name, value in os.environ.items() if not foreign.fullmatch(name)}
    return {
        **conda_settings.cpu_variables(cpu_level()),
        **inherited,
        "TFCONDA_HOME": str(home.root),
        "PATH": os.pathsep.join([str(program.parent), *os.get_exec_path()]),
        "PYTHONNOUSERSITE": "1",
        "PYTHONUNBUFFERED": "1",
    }


def _clear(prefix: Path) -> None:
    """Removes an outdated or half-made environment of ours."""
    begun = prefix.with_name(f".{prefix.name}.begun")
    if prefix.exists() and not begun.exists() and not (prefix / "finished").exists():
        raise UserError(
            f"tfconda installs a tool in {prefix}, and has no record of making what is there. "
            "Move it away, or set TFCONDA_HOME to a folder of its own."
        )
    prefix.parent.mkdir(exist_ok=True)
    begun.touch()
    (prefix / "finished").unlink(missing_ok=True)
    remove_tree(prefix)


def _configured(home: Home, prefix: Path) -> Path:
    conda_settings.write(home, prefix)
    return prefix / "bin" / "conda"


def _mirrored(home: Home, specs: Sequence[str]) -> Path:
    return home.tool_mirror / f"conda-{hashlib.sha256(' '.join(specs).encode()).hexdigest()[:8]}"


@contextmanager
def _conda_forge(home: Home, specs: Sequence[str]) -> Iterator[tuple[str, "rattler.Client"]]:
    """Yields conda-forge's address and a client, both as the user's conda settings have them."""
    import rattler

    condarc = Condarc.load()
    address = condarc.channel("conda-forge")
    # Within an offline build the name means the gathered packages, and the tools are not among those.
    if not address or address.url.startswith(home.mirror.as_uri()):
        address = Address("conda-forge")
    before = dict(os.environ)
    with address.handed_over() as credentials:
        # rattler takes proxies, certificates and credentials from the process environment.
        os.environ.update(condarc.variables | credentials)
        try:
            config = rattler.Config.from_toml("" if condarc.verifies_certificates else "tls-no-verify = true")
            yield address.url, rattler.Client.from_config(config)
        except Exception as error:  # rattler's errors share no base class
            raise UserError(
                f"could not get {', '.join(specs)} from {address.url}: {error}\n"
                "This step needs the network and about 2 GB of disk. Run the command again when it has both."
            ) from None
        finally:
            os.environ.clear()
            os.environ.update(before)


async def _solve(
    home: Home, channel: str, client: "rattler.Client", specs: Sequence[str]
) -> list["rattler.RepoDataRecord"]:
    import rattler

    gateway = rattler.Gateway(cache_dir=home.cache / "rattler/repodata", client=client)
    return await rattler.solve([channel], specs, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect())


async def _mirror_with(home: Home, specs: Sequence[str]) -> Path | None:
    """The mirror's channel for these specs, or else one that was filled for others and meets these too."""
    import rattler
    from rattler.exceptions import GatewayError, SolverError

    if (exact := _mirrored(home, specs)).exists():
        return exact
    for channel in sorted(home.tool_mirror.glob("conda-*")):
        with suppress(GatewayError, SolverError):
            await _solve(home, channel.as_uri(), rattler.Client(), specs)
            return channel
    return None


async def _create(home: Home, prefix: Path, specs: Sequence[str], mirrored: Path | None) -> None:
    import rattler

    with _conda_forge(home, specs) as (channel, client):
        records = await _solve(home, mirrored.as_uri() if mirrored else channel, client, specs)
        packages = home.cache / "rattler/packages"
        await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty(), client=client)


def _refuse_if_damaged(channel: Path) -> None:
    if archive := next(local_channel.damaged(channel), None):
        raise UserError(f"{archive} is damaged. Copy the mirror again, or remove {channel} to use the network.")


async def _download(home: Home, folder: Path, specs: Sequence[str]) -> None:
    from rattler.package_streaming import download_to_path

    with _conda_forge(home, specs) as (channel, client):
        solved = await _solve(home, channel, client, specs)
        for subdir in ("linux-64", "noarch"):
            records = [record for record in solved if record.subdir == subdir]
            local_channel.write_index(folder / subdir, {r.file_name: json.loads(r.to_json()) for r in records})
            for record in records:
                await download_to_path(client, record.url, folder / subdir / record.file_name)
