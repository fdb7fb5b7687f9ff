"""A search site on loopback. `site.script(path, *replies)` gives a path its replies in turn, then the last again."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from mjc.settings import SHAPE
from tests.support.server import Status


class SearchSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts = {}
        self.seen = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, path, *replies):
        self.scripts[path] = list(replies)

    def urls(self):
        """`knowledge.urls` that keep every backend on this site, each under its own name."""
        return {name: f"{self.url}/{name}" for name in SHAPE["knowledge"]["urls"]}

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        target, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        fields = json.loads(self.rfile.read(size)) if size else dict(parse_qsl(target.query))
        name = target.path.split("/")[1]
        replies = self.server.scripts.get(name, [Status(404)])
        if name in self.server.scripts:
            self.server.seen.append(SimpleNamespace(name=name, fields=fields, headers=self.headers, at=time.time()))
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply if isinstance(reply, Status) else Status(200, reply)
        body = reply.body if isinstance(reply.body, (str, bytes)) else json.dumps(reply.body)
        self.send_response(reply.code)
        for header, value in {"Content-Type": "text/html; charset=utf-8", **reply.headers}.items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def do_POST(self):
        self.do_GET()
