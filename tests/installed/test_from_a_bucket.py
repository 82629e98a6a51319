"""The home's real packages go to a bucket, and each client installs them for a user who has no tfconda."""

import os
import subprocess
from pathlib import Path

import pytest

from delivery import channels, servers
from delivery.toolbox import tfconda
from tfconda.channel.listing import entries
from tfconda.conda_tools.conda_settings import cpu_variables
from tfconda.files import remove_tree
from tfconda.home import Home
from tfconda.host.machine import cpu_level

pytestmark = pytest.mark.slow
TRAINING = Path(channels.__file__).with_name("train_on_cpu.py")


@pytest.fixture(scope="module")
def channel(tmp_path_factory):
    built = Home.locate().channel
    if not any(entry.name == "tensorflow-gpu" and not entry.by_name_only for entry in entries(built, may_be_new=True)):
        pytest.skip("the home's channel has no build")
    with servers.seaweedfs(tmp_path_factory.mktemp("s3")) as s3:
        tfconda("publish", "s3://lab/ourchannel", "--from", built, **s3.variables)
        yield f"{s3.url}/lab/ourchannel"


def variables_for(level):
    # mamba does not read SSL_CERT_FILE.
    certificates = os.environ.get("SSL_CERT_FILE")
    return cpu_variables(level) | ({"MAMBA_SSL_VERIFY": certificates} if certificates else {})


@pytest.mark.parametrize("client", channels.CLIENTS)
def test_a_client_installs_it_and_trains_a_model(channel, tmp_path, client):
    user = tmp_path / "user"
    try:
        variables = variables_for(cpu_level())
        prefix = channels.install(client, user, [channel, "conda-forge"], "tensorflow-gpu", **variables)
        assert prefix, "there is no solution"
        assert channel in next(prefix.glob("conda-meta/tensorflow-gpu-*.json")).read_text()
        subprocess.run([prefix / "bin/python", "-I", TRAINING], env={"HOME": user, "PATH": os.defpath}, check=True)
    finally:
        remove_tree(user)  # it takes gigabytes


def test_a_solver_that_knows_the_cpu_refuses_a_build_above_its_level(channel, tmp_path):
    variables = variables_for("x86-64-v2")
    assert not channels.install(
        "micromamba", tmp_path / "user", [channel, "conda-forge"], "tensorflow-gpu=*=*_v3_*", **variables
    )
