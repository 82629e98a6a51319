"""A channel on anaconda.org or prefix.dev. rattler-build uploads to it, and the service writes its index."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from tfconda.channel.listing import Entry, entries
from tfconda.channel.services import ANACONDA, HostedName
from tfconda.channel.stores import Served
from tfconda.conda_tools import tools
from tfconda.conda_tools.condarc import Condarc
from tfconda.home import Home
from tfconda.programs import ask
from tfkit.errors import UserError

_CLIENT = ("rattler-build >=0.63,<1",)
_KEYS = ("ANACONDA_API_KEY", "PREFIX_API_KEY")


def client(home: Home) -> Path:
    """Return the rattler-build program, which is set up on first use."""
    return tools.environment(home, "rattler-build", _CLIENT) / "bin/rattler-build"


class Hosted(Served):
    def __init__(self, home: Home, name: HostedName) -> None:
        super().__init__(name.address)
        self._home, self.name = home, name

    def __str__(self) -> str:
        return str(self.name)

    def entries(self) -> list[Entry]:
        """Return what it lists, which is nothing while it is new, or if it is private."""
        try:
            return entries(self.address, with_withdrawn=True, may_be_new=True)
        except UserError as error:
            if "HTTP error 401" in str(error):
                return []
            raise

    def refuse_what_it_cannot_hold(self, packages: Sequence[Entry]) -> None:
        if self.name.service == ANACONDA and any(entry.name == "cudnn" for entry in packages):
            raise UserError(
                f"what is uploaded to {ANACONDA} is public, and cuDNN's licence forbids that. Leave out --with-cudnn, "
                "or publish to a folder or a bucket."
            )
        if self.name.service != ANACONDA and (apart := [entry for entry in packages if entry.by_name_only]):
            raise UserError(
                f"{self.name.service} has no sub-channels, so solvers would take {apart[-1].file} unasked. "
                f"Publish it to a folder, a bucket or {ANACONDA}."
            )

    def upload(self, entry: Entry, package: Path) -> bool:
        """Upload a package. Return False if the service has a file of that name already, which stays."""
        if self.name.service == ANACONDA:
            where = ["anaconda", f"--owner={self.name.name}", f"--channel={entry.label or 'main'}"]
        else:
            where = ["prefix", f"--channel={self.name.name}"]
        # ANACONDA_FORCE would replace a published file, and an empty key would hide a stored one.
        variables = {name: value for name, value in os.environ.items() if value and name != "ANACONDA_FORCE"}
        command = [client(self._home), "upload", *where, "--log-style=plain", "--color=never", package.absolute()]
        result = ask([*map(str, command)], variables | Condarc.load().variables)
        # The client wraps its messages in a frame.
        said = " ".join((result.stdout + result.stderr).replace("│", " ").split())
        if result.returncode and re.search(r"already exists|\b409\b", said):
            return False
        if result.returncode:
            for name in variables.keys() & set(_KEYS):
                said = said.replace(variables[name], "***")
            raise UserError(
                f"rattler-build could not upload {entry.file} to {self}: {said}\nIt takes the key from "
                f"{_KEYS[self.name.service != ANACONDA]}, or from `rattler-build auth login`. The next run goes on "
                "from this file."
            )
        return True

    def withdrawal(self, packages: Sequence[Entry]) -> str:
        """Return the service's own procedure to withdraw these packages, and to restore them."""
        if self.name.service != ANACONDA:
            requests = [f"  DELETE /api/v1/delete/{self.name.name}/{entry.subdir}/{entry.file}" for entry in packages]
            return "\n".join(
                [
                    f"On {self.name.service}, delete the files through its API, with your key as the bearer token:",
                    *requests,
                    "Lock files that name them then fail, and the next `tfconda publish` uploads them again.",
                ]
            )
        moves = [
            f"  anaconda move --from-label {entry.label or 'main'} --to-label withdrawn "
            + shlex.quote(f"{self.name.name}/{entry.name}/{entry.version}/{entry.subdir}/{entry.file}")
            for entry in packages
        ]
        return "\n".join(
            [f"On {ANACONDA}, move the files to another label with anaconda-client:", *moves, self.restoration]
        )

    @property
    def restoration(self) -> str:
        if self.name.service != ANACONDA:
            return "To restore a build that was deleted there, publish it again."
        return "To restore a build, run the same `anaconda move` commands with the two labels swapped."
