"""The channel's Bazel, and a gRPC server on loopback that refuses every password."""

import subprocess
from dataclasses import replace

import pytest
from tfbuild import bazel, context, files

from tfconda import suite
from tfconda.plan.matrix import load_matrix
from tfkit.plan import resolve

pytestmark = pytest.mark.slow
SERVER = """
import concurrent.futures, grpc, sys

def refuse(request, call):
    call.abort(grpc.StatusCode.UNAUTHENTICATED, "wrong password")

class Handler(grpc.GenericRpcHandler):
    def service(self, details):
        return grpc.unary_unary_rpc_method_handler(refuse)

server = grpc.server(concurrent.futures.ThreadPoolExecutor(), [Handler()])
print(server.add_insecure_port("127.0.0.1:0"), flush=True)
server.start()
sys.stdin.read()
"""


def test_a_build_goes_on_without_a_cache_that_refuses_the_password(create, tmp_path, capfd):
    prefix = create("bazel=6", "grpcio").prefix
    plan = replace(resolve(suite.TENSORFLOW, load_matrix()[0]), folder=tmp_path)
    build = context.Context(plan, tmp_path / "work", prefix, prefix, tmp_path / "home", remote_cache=tmp_path / "url")
    files.write(plan.folder / "bazelrc", "build --noanalyze --experimental_repository_disable_download\n")
    files.write(build.tree / "WORKSPACE", "")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([prefix / "bin/python", "-c", SERVER], **pipes) as server:
        (tmp_path / "url").write_text(f"grpc://ci:hunter2@127.0.0.1:{int(server.stdout.readline())}")
        bazel.build(build)
    output = capfd.readouterr().out
    assert "UNAUTHENTICATED" in output and "goes without it" in output and "hunter2" not in output
