"""Judges the time left from the work that a recipe reports."""

_MINIMUM_SECONDS = 60


class Pace:
    """Work is in any unit. What a cache supplied is neither compiled nor left, and so does not speed up the pace."""

    def __init__(self, now: float) -> None:
        self._started = now
        self._compiled = 0
        self.share_done = 0.0
        self.has_cache = False  # which may supply some of what is left
        self.seconds_left: float | None = None

    def note(self, now: float, compiled: int, left: int, whole: int) -> None:
        if compiled < self._compiled:  # Bazel has started again
            self._started = now
        self._compiled, self.share_done = compiled, 1 - left / whole
        self.has_cache = whole - left - compiled > whole / 100
        spent = now - self._started
        # At first the time goes into reading the cache, which says nothing of the pace.
        is_judged = compiled and spent >= _MINIMUM_SECONDS and not (self.has_cache and compiled < left / 10)
        self.seconds_left = left * spent / compiled if is_judged else None
