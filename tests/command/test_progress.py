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


def test_stage_actions_and_time_left():
    status, lines = follow(
        (0, "tfconda-stage: compile\n"),
        (10, "[1,000 / 5,000] Compiling a.cc\n"),
        (20, "[1,010 / 5,000] Compiling b.cc\n"),
        (110, "[1,100 / 5,000] Compiling c.cc\n"),
    )
    assert status == "[0:01:50] tensorflow-gpu: compile, 1,100 of 5,000 actions, about 1:05:00 left"
    assert lines == ["[0:00:00] tensorflow-gpu: build", "[0:00:00] tensorflow-gpu: compile", status]


def test_an_early_burst_of_cache_hits_drops_out_of_the_pace():
    status, _ = follow((0, "[0 / 5,000]"), (5, "[3,000 / 5,000]"), (1005, "[3,500 / 5,000]"), (2005, "[4,000 / 5,000]"))
    assert status.endswith("about 0:33:20 left")


def test_a_few_slow_actions_after_many_cache_hits_are_judged_by_their_own_pace():
    status, _ = follow((0, "[0 / 2,600]"), (200, "[2,500 / 2,600]"), (700, "[2,510 / 2,600]"))
    assert status.endswith("about 1:15:00 left")


def test_a_restart_of_bazel_starts_the_count_again():
    status, _ = follow((0, "[0 / 900]"), (100, "[500 / 900]"), (200, "[3 / 900]"))
    assert status.endswith("3 of 900 actions")


def test_milestones_give_the_total_that_bazel_has_not_found_yet_and_weigh_the_actions():
    status, _ = follow((0, "tfconda-milestones: 600 800 900 1000\n"), (0, "[0 / 50]"), (600, "[300 / 461]"))
    assert status.endswith("300 of 1,000 actions, about 1:10:00 left")


def test_a_build_with_more_actions_than_its_milestones_is_not_done_early():
    status, _ = follow((0, "tfconda-milestones: 600 1000\n"), (0, "[900 / 1,200]"), (600, "[1,100 / 1,200]"))
    assert status.endswith("1,100 of 1,200 actions, about 0:05:00 left")
