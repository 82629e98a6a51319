"""Ctrl-C, SIGTERM and kill -9 in each stage of a build."""

import hashlib
import os
import signal
import socket
import threading

import pytest

from workbench import EVERYTHING, REFERENCE, TOOLS

STAGES = ["compile-3.13", "test", "verify"]
WAYS = {
    "ctrl_c": (os.killpg, signal.SIGINT),
    "term": (os.kill, signal.SIGTERM),
    "kill": (os.kill, signal.SIGKILL),
    "kill_job": (os.killpg, signal.SIGKILL),
}


def stop(bench, process, way):
    send, number = WAYS[way]
    send(process.pid, number)
    # The output ends when the last process that shares it has.
    output = process.communicate(timeout=60)[0]
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert "Traceback" not in output
    assert bench.processes() == []
    bench.release()


@pytest.mark.parametrize(
    ("stage", "way"),
    [
        pytest.param(stage, way, marks=[] if (stage, way) == ("test", "kill") else pytest.mark.slow)
        for stage in STAGES
        for way in WAYS
    ],
)
def test_only_the_stopped_stage_is_repeated(bench, stage, way):
    stop(bench, bench.hold(stage, "build", *REFERENCE), way)
    assert bench.names() == TOOLS
    bench.run("build", *REFERENCE)
    assert bench.reached() == sorted([*STAGES, stage])
    assert bench.names() == EVERYTHING


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_stopped_while_packages_enter_the_channel(bench, way):
    stop(bench, bench.start_until((bench.home.channel / ".incoming").exists, "build", *REFERENCE), way)
    assert bench.names() == TOOLS
    bench.run("build", *REFERENCE)
    assert (bench.reached(), bench.names()) == (STAGES, EVERYTHING)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_stopped_in_a_download(bench, way):
    content = os.urandom(1000)
    head = b"HTTP/1.0 200 OK\r\nContent-Length: 1000\r\n\r\n"
    archive = bench.home.mirror / f"{way}.tar"
    connections = []

    def serve_half_then_all():
        for part in (content[:500], content):
            connections.append(server.accept()[0])
            connections[-1].recv(4096)
            connections[-1].sendall(head + part)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve_half_then_all, daemon=True).start()
        origin = f"url: 'http://127.0.0.1:{server.getsockname()[1]}/a', sha256: {hashlib.sha256(content).hexdigest()}"
        listing = f"a: {{version: 1, origins: [{{{origin}, file: {archive.name}}}]}}"
        (bench.checkout / "recipes/tensorflow-gpu/sources.yaml").write_text(listing)
        stop(bench, bench.start_until(lambda: any(bench.home.mirror.glob(".partial/*/*")), "build", *REFERENCE), way)
        assert not archive.exists()
        bench.run("sources", "--archives-only", *REFERENCE)
    assert archive.read_bytes() == content
    assert not (bench.home.mirror / ".partial").exists()
