"""Judges the time left from Bazel's count of actions."""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence

# Cache hits come in bursts, so only recent actions tell the pace.
_WINDOW_SECONDS = 1200
_MINIMUM_SECONDS = 60


class Pace:
    """Bazel's total grows as it goes, and actions differ a thousandfold in cost. So a recipe may give milestones:
    the actions done after each equal share of a cold build's time, the last being all of them."""

    def __init__(self, milestones: Sequence[int] = ()) -> None:
        self._milestones = milestones
        self._samples: deque[tuple[float, int]] = deque()
        self.done = self.total = 0

    def count(self, now: float, done: int, total: int) -> None:
        if done < self.done:  # Bazel has started again
            self._samples.clear()
        self.done, self.total = done, max([total, *self._milestones])
        self._samples.append((now, done))
        while len(self._samples) > 2 and self._is_enough(*self._samples[1], now):
            self._samples.popleft()

    def seconds_left(self) -> float | None:
        # A copy, because the live line is drawn by another thread.
        if samples := self._samples.copy():
            (then, done_then), (now, done) = samples[0], samples[-1]
            if now - then >= _MINIMUM_SECONDS and done > done_then:
                return (1 - self._share(done)) * (now - then) / (self._share(done) - self._share(done_then))
        return None

    def _share(self, done: int) -> float:
        """How much of the whole work that many actions are."""
        if done >= self.total:
            return 1
        marks = [0, *self._milestones[:-1], self.total]
        index = bisect_right(marks, done) - 1
        return (index + (done - marks[index]) / (marks[index + 1] - marks[index])) / (len(marks) - 1)

    def _is_enough(self, then: float, done_then: int, now: float) -> bool:
        """Whether the stretch since then is long enough to judge the rest by."""
        covered, left = self._share(self.done) - self._share(done_then), 1 - self._share(self.done)
        return now - then > _WINDOW_SECONDS or (now - then >= _MINIMUM_SECONDS and covered >= left / 10)
