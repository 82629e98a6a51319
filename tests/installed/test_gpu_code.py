"""A kernel that calls a host function compiles to nothing, and then leaves its output as it found it."""

import re
import subprocess

import pytest

from tfconda.conda_tools import tools
from tfconda.home import Home

pytestmark = pytest.mark.slow
HAS_EFFECT = re.compile(r"\bst\.(?!param|local|shared)|\batom\.|\bred\.|\bcall")
# CUB's probe, and the search for NaNs among integers.
MEANT_TO_BE_EMPTY = re.compile("EmptyKernel|(CurtHealth|ReduceInfNanThreeSlots)KernelI[is]")


def test_every_kernel_writes_something(ours):
    cuobjdump = tools.environment(Home.locate(), "ptx-reader", ("cuda-cuobjdump 13.*",)) / "bin/cuobjdump"
    ptx = subprocess.check_output([cuobjdump, "-ptx", ours.prefix / "lib/libtensorflow_cc.so.2"], text=True)
    kernels = re.findall(r"\.entry (\w+)(.*?)(?=\.entry |\.func |\Z)", ptx, re.DOTALL)
    assert len(kernels) > 5000
    assert [name for name, body in kernels if not (HAS_EFFECT.search(body) or MEANT_TO_BE_EMPTY.search(name))] == []
