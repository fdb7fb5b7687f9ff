import os

import pytest

from tests.support.cli import Cli, scrubbed
from tests.support.server import PASS, ScriptedServer
from tests.support.web import seat, serving

_OUTER = dict(os.environ)


@pytest.fixture
def outer_environ():
    """The environment that the tests were started in, for installing tools."""
    return dict(_OUTER)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees this machine's keys, endpoints or home."""
    home = tmp_path / "home"
    home.mkdir()
    kept = scrubbed(home)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in kept.items():
        monkeypatch.setenv(name, value)
    return home


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def cli(home, tmp_path, server):
    """mjc in a scratch folder, with the scripted server as the provider `lab`, and as its Ollama."""
    folder = tmp_path / "work"
    folder.mkdir()
    runner = Cli(home, folder)
    runner.env["OLLAMA_HOST"] = server.url
    runner.configure(providers={"lab": server.provider()})
    return runner


@pytest.fixture
def web(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    seat(cli)
    with serving(cli) as served:
        yield served
