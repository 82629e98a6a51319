"""Shows where a build stands: one live line on a terminal, plain lines elsewhere."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from tfconda.display.pace import Pace

RECIPE_STAGE = re.compile(r"tfconda-stage: (.+)")
_WORK = re.compile(r"tfconda-work: (\d+) (\d+) (\d+)")
_ACTIONS = re.compile(r"\[([\d,]+) / ([\d,]+)\]")
_PLAIN_LINE_SECONDS = 60


class Progress:
    """Follows a build's log lines."""

    def __init__(self, console: Console | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._console = console or Console()
        self._clock = clock
        self._started = self._printed = clock()
        self._subject = self._stage = self._actions = ""
        self._pace: Pace | None = None

    def say(self, message: str) -> None:
        self._console.print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def begin(self, subject: str, stage: str) -> None:
        self._subject, self._stage = subject, stage
        self._actions, self._pace = "", None
        self._print()

    def read(self, line: str) -> None:
        if stage := RECIPE_STAGE.match(line):
            self.begin(self._subject, stage[1].strip())
        elif work := _WORK.match(line):
            self._pace = self._pace or Pace(self._clock())
            self._pace.note(self._clock(), *map(int, work.groups()))
        elif actions := _ACTIONS.match(line):
            self._actions = f", {actions[1]} of {actions[2]} actions"
            if not self._console.is_interactive and self._clock() - self._printed >= _PLAIN_LINE_SECONDS:
                self._print()

    def status(self) -> str:
        text = f"[{duration(self._clock() - self._started)}] {self._subject}: {self._stage}"
        if not (pace := self._pace):
            return text + self._actions
        left, bound = pace.seconds_left, "at most" if pace.has_cache else "about"
        return f"{text}, {pace.share_done:.0%}" + ("" if left is None else f", {bound} {duration(left)} left")

    @contextmanager
    def shown(self) -> Iterator[None]:
        if not self._console.is_interactive:
            yield
            return
        spinner = Spinner("dots")

        def draw() -> Spinner:
            spinner.update(text=Text(self.status()))
            return spinner

        with Live(get_renderable=draw, console=self._console, transient=True):
            yield

    def _print(self) -> None:
        self._printed = self._clock()
        self.say(self.status())


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}"
