import socket
import subprocess
from urllib.parse import unquote, urlsplit

import pytest

from cache_server import PASSWORD
from tfconda.building import remote_cache
from tfconda.building.remote_cache import RemoteCache
from tfkit.errors import UserError
from workbench import REFERENCE


@pytest.mark.parametrize("password", ["hunter2", "p@ss/w#rd?", 'a"b$HOME`x`\\', "100%"])
def test_a_password_survives_the_shell_and_is_redacted(password):
    cache = RemoteCache.parse(f"http://ci:{password}@localhost:8080/bazel")
    echoed = subprocess.check_output(["bash", "-c", f'printf %s "{cache.url}"'], text=True)
    assert unquote(urlsplit(echoed).password) == password
    assert cache.redact(f"{cache.url} {password}") == "http://***@localhost:8080/bazel ***"
    assert str(cache) == "http://localhost:8080/bazel"


@pytest.mark.parametrize("text", ["localhost:8080", "ftp://ci:hunter2@localhost", "http://ci:hunter2@localhost:x"])
def test_a_bad_url_is_refused_without_being_repeated(text):
    with pytest.raises(UserError) as refusal:
        RemoteCache.parse(text)
    assert "hunter2" not in str(refusal.value)


def test_a_working_server_and_a_wrong_password(cache_server):
    assert RemoteCache.parse(cache_server.url).fault() is None
    assert "password" in RemoteCache.parse(f"http://ci:wrong@{cache_server.address}").fault()


def test_the_password_may_come_from_netrc(cache_server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text(f"machine 127.0.0.1 login ci password {PASSWORD}\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    cache = RemoteCache.parse(f"http://{cache_server.address}")
    assert (cache.fault(), cache.redact(PASSWORD)) == (None, "***")


def test_a_dead_or_silent_server_is_noticed(monkeypatch):
    monkeypatch.setattr(remote_cache, "_PATIENCE_SECONDS", 0.2)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        cache = RemoteCache.parse(f"http://127.0.0.1:{server.getsockname()[1]}")
        assert cache.fault() == "does not answer"
        server.listen()
        assert cache.fault() == "does not answer"


@pytest.mark.slow
def test_a_build_goes_on_without_a_dead_server(bench):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        url = f"http://ci:hunter2@127.0.0.1:{server.getsockname()[1]}"
        output = bench.run("build", "--smoke", *REFERENCE, TFCONDA_REMOTE_CACHE=url)
    assert "goes without it" in output and "hunter2" not in output
    assert "cache: none" in bench.logs()
