"""Plans and carries out the install of a build into a conda environment."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from tfconda.channel.builds import Build
from tfconda.channel.choosing import with_aliases
from tfconda.channel.listing import Entry, channel_urls
from tfconda.conda_tools import conda_settings, tools
from tfconda.conda_tools.package_cache import unpacking
from tfconda.credentials import Address
from tfconda.home import Home
from tfconda.installing import environment, pin
from tfconda.installing.changes import Change, changes_in
from tfconda.sources import offline
from tfkit.errors import UserError


@dataclass(frozen=True)
class Installer:
    home: Home
    build: Build
    keras: int | None
    channel: Address
    listed: Sequence[Entry]
    prefix: Path
    has_own_driver: bool
    has_own_cpu: bool
    from_mirror: bool

    def plan(self) -> list[Change]:
        """Ask conda what would change in an existing environment."""
        # On a copy of its records, which can do without our pin on the old build.
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
            copy = Path(scratch, "environment")
            shutil.copytree(self.prefix / "conda-meta", copy / "conda-meta", copy_function=shutil.copyfile)
            (copy / "conda-meta/pinned").write_bytes(pin.users_pins(self.prefix))
            for name in (".condarc", "condarc", "condarc.d"):
                (copy / name).symlink_to(self.prefix / name)
            status = self._conda("install", copy, "--dry-run", "--json", *self._channels, *self._specs, output=output)
            output.seek(0)
            try:
                answer = json.load(output)
            except ValueError:
                raise self._failure() from None
        if status:
            raise self._failure(str(answer.get("message") or answer.get("error")).strip())
        return changes_in(answer.get("actions", {}))

    def install(self, *, planned: bool, output: int | None = None) -> None:
        conda_settings.write_activation(self.home, self._program)
        # The index that the plan saw, so that conda does what was shown.
        channels = [*self._channels, *["--use-index-cache"] * planned]
        with unpacking(self.home), pin.pinned_afterwards(self.prefix, self.build.entry.spec):
            action = "install" if environment.is_environment(self.prefix) else "create"
            if self._conda(action, self.prefix, *channels, *self._specs, output=output):
                raise self._failure()

    @property
    def _specs(self) -> list[str]:
        aliases = {each.spec for each in with_aliases([self.build.entry], self.listed)} - {self.build.entry.spec}
        specs = [self.build.entry.spec, *sorted(aliases), *([f"keras {self.keras}.*"] if self.keras else [])]
        # conda keeps an environment's Python unless it is named.
        if environment.python_of(self.prefix) not in (None, str(self.build.python)):
            specs.append(f"python {self.build.python}.*")
        return specs

    @property
    def _channels(self) -> list[str]:
        urls = channel_urls(self.channel.url, self.build.entry, self.listed)
        return ["--override-channels", *(f"--channel={url}" for url in (*urls, "conda-forge"))]

    @cached_property
    def _program(self) -> Path:
        return tools.conda(self.home)

    @cached_property
    def _variables(self) -> dict[str, str]:
        # The build is chosen already, perhaps for the GPUs of another machine.
        variables = tools.variables(self.home, self._program) | conda_settings.ANY_GPU
        if self.from_mirror:
            variables |= offline.variables_for_install(self.home)
        # The mirror knows only the CPU level that it was gathered for, and compute nodes may differ from this one.
        if self.from_mirror or not self.has_own_cpu:
            variables |= conda_settings.cpu_variables(self.build.cpu_level)
        # The default environment is there from the start, and empty.
        if not environment.conda_versions(self.prefix) and b"cuda-version" not in pin.users_pins(self.prefix):
            variables |= conda_settings.cuda_variables(str(self.build.cuda))
        if not self.has_own_driver:
            # A cluster's login node has none, or not the one that counts.
            variables = {"CONDA_OVERRIDE_CUDA": str(self.build.cuda)} | variables
        return variables

    def _conda(self, action: str, where: Path, *arguments: str, output: IO[bytes] | int | None = None) -> int:
        command = [str(self._program), action, "--yes", f"--prefix={where}", *arguments]
        with self.channel.handed_over() as credentials:
            return wait_for(subprocess.Popen(command, env=self._variables | credentials, stdout=output))

    def _failure(self, reason: str = "") -> UserError:
        return UserError(
            f"conda could not install {self.build.entry.spec} in {self.prefix}"
            + (f":\n{reason}\n" if reason else "; its reason is above. ")
            + "If other packages there conflict with it, install into a new environment with --name."
        )


def wait_for(child: "subprocess.Popen[bytes]") -> int:
    """Return a program's exit status. A stop is handed on to it, and it gets time to roll back."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        if number != signal.SIGINT:  # the terminal sends that to the child too
            child.terminate()

    numbers = [n for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in numbers}
    status = child.wait()
    for number, handler in before.items():
        signal.signal(number, handler)
    if received:
        sys.exit(128 + received[0])
    return status
