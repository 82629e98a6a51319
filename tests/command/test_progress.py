import io

from rich.console import Console

from tfconda.display.progress import Progress


class Clock:
    now = 0

    def __call__(self):
        return self.now


def follow(*timed_lines):
    clock, screen = Clock(), io.StringIO()
    progress = Progress(Console(file=screen, force_terminal=False), clock)
    progress.begin("tensorflow-gpu", "build")
    for seconds, line in timed_lines:
        clock.now = seconds
        progress.read(line)
    return progress.status(), screen.getvalue().splitlines()


def test_stage_and_actions():
    status, lines = follow(
        (0, "tfconda-stage: compile\n"),
        (10, "[1,000 / 5,000] Compiling a.cc\n"),
        (110, "[1,100 / 5,000] Compiling c.cc\n"),
    )
    assert status == "[0:01:50] tensorflow-gpu: compile, 1,100 of 5,000 actions"
    assert lines == ["[0:00:00] tensorflow-gpu: build", "[0:00:00] tensorflow-gpu: compile", status]


def test_the_time_left_is_the_work_left_at_the_pace_so_far():
    status, _ = follow((10, "tfconda-work: 0 8000 8000"), (610, "tfconda-work: 1000 7000 8000"), (610, "[300 / 461]"))
    assert status.endswith("build, 12%, about 1:10:00 left")


def test_what_the_cache_supplied_does_not_speed_up_the_pace():
    status, _ = follow((0, "tfconda-work: 0 8000 8000"), (300, "tfconda-work: 200 400 8000"))
    assert status.endswith("95%, at most 0:10:00 left")


def test_there_is_no_guess_while_the_time_goes_into_reading_the_cache():
    assert follow((0, "tfconda-work: 0 8000 8000"), (120, "tfconda-work: 30 4000 8000"))[0].endswith("50%")


def test_there_is_no_guess_in_the_first_minute_of_a_start_or_restart():
    start = [(0, "tfconda-work: 0 900 900"), (30, "tfconda-work: 90 810 900")]
    assert follow(*start)[0].endswith("10%")
    assert follow(*start, (200, "tfconda-work: 450 450 900"), (300, "tfconda-work: 5 450 900"))[0].endswith("50%")
