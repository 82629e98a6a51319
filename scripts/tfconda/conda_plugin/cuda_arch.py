"""The virtual package __cuda_arch of CEP 46: the lowest capability of this machine's GPUs."""

import re
import subprocess
from collections.abc import Iterator

from conda import plugins
from conda.auxlib import NULL
from conda.plugins.types import CondaVirtualPackage

_PATIENCE_SECONDS = 20


def _lowest_capability() -> object:
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    try:
        answer = subprocess.run(query, capture_output=True, text=True, timeout=_PATIENCE_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return NULL
    return min(re.findall(r"\b\d+\.\d\b", answer), key=float, default=NULL)


@plugins.hookimpl
def conda_virtual_packages() -> Iterator[CondaVirtualPackage]:
    yield CondaVirtualPackage("cuda_arch", _lowest_capability, "0", override_entity="version")
