"""Runs `mjc webui` as a user would, and talks to it over real sockets."""

import contextlib
import http.client
import json
import os
import shutil
import socket
import tempfile
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from tests.support.cli import CONTENT, THREE, wait_until

_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def events(self):
        return [json.loads(line[6:]) for line in self.text.split("\n") if line.startswith('data: {"')]


class Web:
    """`web.get` and `web.post` carry no token; `web.admin.get` and `web.admin.post` carry the admin's."""

    def __init__(self, link, headers=None):
        self.link = link
        self.port = urlsplit(link).port
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = parse_qs(urlsplit(link).query)["token"][0]
        self.headers = headers or {}

    @property
    def admin(self):
        return self.bearing(self.token)

    def bearing(self, token):
        return Web(self.link, {"Authorization": f"Bearer {token}"})

    def send(self, method, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {**self.headers, **(headers or {})})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def get(self, path, headers=None):
        return self.send("GET", path, None, headers)

    def post(self, path, data=None, headers=None):
        body = data if isinstance(data, bytes) else json.dumps(data or {})
        return self.send("POST", path, body, {"Content-Type": "application/json", **(headers or {})})

    def review(self, output=CONTENT, **more):
        return self.post("/api/review", {"output": output, **more})

    def begin(self, output=CONTENT, **more):
        return self.review(output, **more, **{"async": True})

    def finished(self, review_id):
        return wait_until(lambda: (found := self.get(f"/api/reviews/{review_id}")).status != 202 and found)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=30)

    def raw(self, data):
        """All that the server says to these bytes before it hangs up."""
        with self.connect() as sock:
            sock.sendall(data)
            sock.shutdown(socket.SHUT_WR)
            return read_all(sock)


def read_all(sock):
    return b"".join(iter(lambda: sock.recv(65536), b""))


@contextlib.contextmanager
def serving(cli, *args, env=None):
    """A server on a free port of loopback. It must end cleanly, having logged nothing."""
    with tempfile.TemporaryFile() as log, cli.start("webui", "--port", 0, *args, env=env, stderr=log) as process:
        try:
            first = process.stdout.readline().decode()
            if first:
                yield Web(first.split()[1])
        finally:
            process.terminate()
            process.wait(30)
            log.seek(0)
            logged = log.read().decode()
            assert not logged, logged
        assert process.returncode == 0 or os.name == "nt"


def seat(cli, judges=THREE, **current):
    cli.configure(current={"committee": judges.split(","), "screen_enabled": False, **current})


def position(name, conviction="high", reasoning="It follows from the context.", **more):
    grades = {"conviction": conviction, "evidence_quality": "high"}
    return {"position": name, **grades, "reasoning": reasoning, "dissent_points": [], **more}


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "the console's tests need chromium on PATH"
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in _QUIET)]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield browser
