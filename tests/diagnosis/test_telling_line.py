"""What explain shows of a failure whose cause it does not know."""

import io

import pytest

from tfconda.diagnosis.diagnose import diagnose

FACTORY = "E0000 00:00:1.1 51 cuda_dnn.cc:8310] Unable to register cuDNN factory: one has already been registered\n"
ACTIONS = "".join(f"ERROR: /w/BUILD:1:1: Compiling {name}.cc failed: (Exit 1): gcc failed\n" for name in "abcdefgh")
PROGRESS = "[12 / 4,021] Compiling tensorflow/core/kernels/pad_op.cc; 3s local\n" * 5000
END = "Target //a:b failed to build\nFAILED: Build did NOT complete successfully\n"


def explained(text):
    return diagnose(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    ("before", "telling", "after"),
    [
        (ACTIONS, "a.cc:3:1: error: expected ';'", "b.cc:3:1: error: expected '}'\n" + END),
        (ACTIONS + PROGRESS, "a.cc:3:1: error: expected ';'", PROGRESS + END),
        (ACTIONS, "a.o: undefined reference to `frob'", "collect2: error: ld returned 1 exit status\n"),
        ("Could not find an optional thing\n" + ACTIONS, "tar: a.tar: Cannot open: Is a directory", END),
        (FACTORY, "2024-01-01 10:00:00.1: F tensor.cc:852] Check failed: dtype() == expected", "Aborted\n"),
        (FACTORY, "F0000 00:00:2.1 51 device.cc:9] The moon is in the wrong phase", "Aborted (core dumped)\n"),
        (FACTORY, "2024-01-01 10:00:00.1: E executor.cc:9] The moon is in the wrong phase", "I a.cc:1] Bye\n"),
        ("E a.cc:1] A passing trouble\nTraceback (most recent call last):\n", "KeyError: 'axis'", ""),
        ("terminate called after throwing an instance of 'X'\n", "what():  bad moon", "Aborted (core dumped)\n"),
        ("Starting\n", "It stopped here", "\n\n"),
    ],
    ids=range(10),
)
def test_the_line_that_tells_most_is_shown_first(before, telling, after):
    diagnosis = explained(f"{before}{telling}\n{after}")
    assert diagnosis.cause is None
    assert str(diagnosis).splitlines()[1] == f"Line {before.count(chr(10)) + 1}: {telling}"


def test_the_error_lines_hold_it_however_late_it_comes():
    diagnosis = explained(ACTIONS + "a.cc:3:1: error: expected ';'\n")
    assert [line.number for line in diagnosis.error_lines] == [1, 2, 3, 4, 5, 6, 9]


def test_a_complaint_after_a_success_is_no_failure():
    assert explained("INFO: Build completed successfully\nCould not find an optional thing\n").succeeded


@pytest.mark.parametrize(
    "url",
    [
        "https://lab:s3cret@example.org/c",
        "HTTP://lab:s3/cr@et@example.org/c",
        "lab:s3cret@example.org/c",
        "https://example.org/t/la-0123-s3cret/c",
        "https://example.org/c?token=s3cret&a=1",
    ],
)
def test_a_quoted_line_keeps_no_credentials(url):
    for start in ("CondaHTTPError: HTTP 000 CONNECTION FAILED for url", "OddError:"):
        shown = str(explained(f"{start} <{url}>"))
        assert "example.org" in shown
        assert "s3" not in shown
