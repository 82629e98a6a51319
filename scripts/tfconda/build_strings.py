"""Reads what a build string such as py311_cuda131_sm75_80_cudnn919_v3_xla_h0a1b2c3d_201 says."""

import re
from typing import NamedTuple

from tfkit.capability import Capability

_BUILD_STRING = re.compile(r"(?:py(\d)(\d+)_)?cuda(\d+)(\d)_sm((?:\d{2,3}_)+)")


class Label(NamedTuple):
    python: str | None  # libtensorflow names none
    cuda: str
    capabilities: tuple[Capability, ...]
    xla: bool


def read_label(build_string: str) -> Label | None:
    if not (match := _BUILD_STRING.match(build_string)):
        return None
    return Label(
        python=f"{match[1]}.{match[2]}" if match[1] else None,
        cuda=f"{match[3]}.{match[4]}",
        capabilities=tuple(map(Capability.of, match[5].split("_")[:-1])),
        xla="_xla_" in build_string,
    )


def names_its_inputs(build_string: str) -> bool:
    return bool(re.search(r"_h[0-9a-f]{8}_\d+$", build_string))
