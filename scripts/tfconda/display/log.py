"""Runs programs with their output going to the build's log and progress display."""

import re
import shlex
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tfconda import ownership
from tfconda.credentials import redacted
from tfconda.display.progress import RECIPE_STAGE, Progress
from tfconda.home import Home

_FULL_DISK = re.compile("No space left on device|Disk quota exceeded")


class Log:
    def __init__(self, home: Home, name: str, progress: Progress, hide_secret: Callable[[str], str] = str) -> None:
        home.logs.mkdir(parents=True, exist_ok=True)
        stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
        taken = len(list(home.logs.glob(f"{stem}*")))
        self.path = ownership.own(home, home.logs / (f"{stem}-{taken + 1}.log" if taken else f"{stem}.log"))
        self.met_full_disk = self.has_met_recipe_stage = False
        self._progress = progress
        self._hide_secret = hide_secret

    def write(self, line: str) -> None:
        with self.path.open("a", encoding="utf-8", errors="replace") as file:
            print(self._redacted(line), file=file)
        self.met_full_disk |= bool(_FULL_DISK.search(line))

    def run(
        self,
        command: Sequence[str | Path],
        folder: Path,
        variables: Mapping[str, str],
        at_recipe_stage: Callable[[], None] = lambda: None,
    ) -> bool:
        """Return whether the program succeeded."""
        self.write(f"$ {shlex.join(map(str, command))}")
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        assert process.stdout
        # On an exception the process is left to the supervisor, which ends its descendants too.
        with self.path.open("a", encoding="utf-8", buffering=1) as file:
            for line in process.stdout:
                file.write(self._redacted(line))
                self._progress.read(line)
                if RECIPE_STAGE.match(line):
                    self.has_met_recipe_stage = True
                    at_recipe_stage()
                self.met_full_disk |= bool(_FULL_DISK.search(line))
        process.stdout.close()
        return process.wait() == 0

    def _redacted(self, line: str) -> str:
        return redacted(self._hide_secret(line))
