"""Reads the progress lines of one build."""

import re

_CLOCK = r"(\d+:\d\d:\d\d)"
# The last actions wait for one another, and an error of seconds is then a large share.
_LAST_SECONDS = 300


def compiling_seconds(lines: list[str]) -> int:
    return _start_of("assembling", lines) - _start_of("compiling", lines)


def errors_of_time_left(lines: list[str]) -> str:
    end = _start_of("assembling", lines)
    first = _start_of("compiling", lines) + compiling_seconds(lines) / 10
    shown = re.findall(rf"\[{_CLOCK}\] tensorflow-gpu: compiling, .*about {_CLOCK} left", "".join(lines))
    guesses = [(_seconds(now), _seconds(left)) for now, left in shown]
    errors = [left / (end - now) - 1 for now, left in guesses if first <= now <= end - _LAST_SECONDS]
    if not errors:
        return "none shown"
    return f"{min(errors):+.0%} to {max(errors):+.0%}, until the last {_LAST_SECONDS // 60} min"


def _start_of(stage: str, lines: list[str]) -> int:
    return _seconds(re.findall(rf"\[{_CLOCK}\] tensorflow-gpu: {stage}", "".join(lines))[0])


def _seconds(clock: str) -> int:
    hours, minutes, seconds = map(int, clock.split(":"))
    return 3600 * hours + 60 * minutes + seconds
