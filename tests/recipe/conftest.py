import sys

import pytest

from tfconda import suite
from tfconda.conda_tools import tools
from tfconda.home import Home

sys.path.insert(0, str(suite.RECIPES / "tensorflow-gpu"))

COMPILERS = ("clangxx 18.*", "gxx_impl_linux-64 13.*", "sysroot_linux-64 2.28.*", "python 3.11.*")


@pytest.fixture(scope="session")
def compilers():
    return tools.environment(Home.locate(), "test-compilers", COMPILERS)
