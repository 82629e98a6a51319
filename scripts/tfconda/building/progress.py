"""Shows where a build stands: one live line on a terminal, plain lines elsewhere."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

_STAGE = re.compile(r"tfconda-stage: (.+)")
_ACTIONS = re.compile(r"\[([\d,]+) / ([\d,]+)\]")
_PLAIN_LINE_SECONDS = 60
# Cache hits come in a burst at the start and the slowest files end last, so only recent actions tell the pace.
_PACE_WINDOW_SECONDS = 1200
_PACE_MINIMUM_SECONDS = 60


class Progress:
    """Follows a build's log lines."""

    def __init__(self, console: Console, clock: Callable[[], float] = time.monotonic) -> None:
        self._console = console
        self._clock = clock
        self._started = self._printed = clock()
        self._subject = self._stage = ""
        self._samples: deque[tuple[float, int]] = deque()
        self._total = 0

    def say(self, message: str) -> None:
        self._console.print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def begin(self, subject: str, stage: str) -> None:
        self._subject, self._stage = subject, stage
        self._samples.clear()
        self._print()

    def read(self, line: str) -> None:
        if stage := _STAGE.match(line):
            self.begin(self._subject, stage[1].strip())
        elif actions := _ACTIONS.match(line):
            self._count(*(int(number.replace(",", "")) for number in actions.groups()))

    def status(self) -> str:
        text = f"[{duration(self._clock() - self._started)}] {self._subject}: {self._stage}"
        # A copy, because the live line is drawn by another thread.
        if samples := self._samples.copy():
            (then, done_then), (now, done) = samples[0], samples[-1]
            text += f", {done:,} of {self._total:,} actions"
            if now - then >= _PACE_MINIMUM_SECONDS and done > done_then:
                text += f", about {duration((self._total - done) * (now - then) / (done - done_then))} left"
        return text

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

    def _count(self, done: int, total: int) -> None:
        now = self._clock()
        if self._samples and done < self._samples[-1][1]:  # Bazel has started again
            self._samples.clear()
        self._samples.append((now, done))
        self._total = total
        while len(self._samples) > 2:
            then, done_then = self._samples[1]
            if not _is_enough(now - then, done - done_then, total - done):
                break
            self._samples.popleft()
        if not self._console.is_interactive and now - self._printed >= _PLAIN_LINE_SECONDS:
            self._print()

    def _print(self) -> None:
        self._printed = self._clock()
        self.say(self.status())


def _is_enough(seconds: float, actions: int, left: int) -> bool:
    """Whether a stretch of the build is long enough to judge the rest by."""
    return seconds > _PACE_WINDOW_SECONDS or (seconds >= _PACE_MINIMUM_SECONDS and actions >= left / 10)


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}"
