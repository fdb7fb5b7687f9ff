"""A bare MCP client that speaks in lines, and judges that take their cue from the text under review."""

import json
import queue
import threading

from tests.support.cli import THREE
from tests.support.server import HANG, PASS, objects

STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


def seat_judges(cli, server):
    """They object to "opened in 1958", hang on "hangs", and answer "is slow" once the returned event is set."""
    release = threading.Event()

    def judge(seen):
        if "This one hangs" in seen.prompt:
            return HANG
        if "This one is slow" in seen.prompt:
            release.wait(100)
        return objects("opened in 1958") if "opened in 1958" in seen.prompt else PASS

    server.script(a=judge, b=judge, c=judge)
    cli.configure(current={"committee": THREE.split(","), "screen_enabled": False})
    return release


def request(id, method, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def call(id, tool, meta=None, **arguments):
    return request(id, "tools/call", name=tool, arguments=arguments, **({"_meta": meta} if meta else {}))


def cancel(id):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}


class Session:
    def __init__(self, process):
        self.process = process
        self.errors = b""
        self._lines = queue.SimpleQueue()
        self._readers = [threading.Thread(target=read, daemon=True) for read in (self._read_out, self._read_err)]
        for reader in self._readers:
            reader.start()

    def _read_out(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def _read_err(self):
        self.errors = self.process.stderr.read()

    def send(self, *messages):
        for message in messages:
            self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def receive(self):
        """The next message, or None once the server has ended."""
        line = self._lines.get(timeout=30)
        return line and json.loads(line.decode())

    def ask(self, message):
        self.send(message)
        return self.receive()

    def tool(self, name, **arguments):
        return self.ask(call("one", name, **arguments))["result"]

    def close(self):
        """What it still said after its input was closed."""
        self.process.stdin.close()
        rest = list(iter(self.receive, None))
        self.process.wait(30)
        for reader in self._readers:
            reader.join()
        assert b"Traceback" not in self.errors, self.errors.decode()
        return rest
