"""HTTP itself: sockets, time and size limits, and the headers that every response carries."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import socket
import socketserver
import sys
import threading
import time
import traceback
from collections.abc import Callable
from email.errors import MissingHeaderBodySeparatorDefect
from http.server import BaseHTTPRequestHandler
from typing import Any

from mjc.errors import InputError
from mjc.masking import mask
from mjc.text import one_line, printable
from mjc.web import routes
from mjc.web.jobs import RETRY_AFTER
from mjc.web.messages import Refusal, Response, is_count, reply, status_of
from mjc.web.site import Site

MAX_BODY_BYTES = 16_000_000
_SLOWEST_BYTES_PER_S = 100_000
_LINGER_S = 2
_MAX_LINE_BYTES = 65_536
_ONCE_ONLY = ("host", "content-length", "content-type", "authorization", "origin")
_ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 1024
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share the port

    def __init__(self, site: Site, port: int, idle_s: float, connections: int) -> None:
        host = site.access.host
        self.site = site
        self.idle_s = idle_s
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._places = threading.Semaphore(connections)
        try:
            super().__init__((host, port), Handler)
        except (OSError, TypeError) as error:  # a host name that cannot be encoded is a TypeError
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise InputError(
                    f"port {port} is in use, perhaps by another `mjc webui`; choose one with --port"
                ) from None
            raise InputError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(self.site.access.host, self.site.access.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"

    def process_request(self, request: Any, client_address: Any) -> None:
        if self._places.acquire(blocking=False):
            super().process_request(request, client_address)
            return
        body = b'{"error": "the server has too many connections; try again shortly"}'
        head = f"HTTP/1.1 429 Too Many Requests\r\nRetry-After: {RETRY_AFTER['Retry-After']}\r\nConnection: close\r\n"
        with contextlib.suppress(OSError):
            request.setblocking(False)
            request.send(f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
            request.recv(65536)  # closing with input unread would reset the connection
        self.shutdown_request(request)

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._places.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # clients hang up
            self.report_fault()

    def report_fault(self) -> None:
        print(printable(mask(traceback.format_exc(), self.site.secrets())), file=sys.stderr, flush=True)


class _TimedReader(io.RawIOBase):
    """Reads until a fixed moment, so that a client cannot hold a thread by dripping bytes."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._until = 0.0

    def allow(self, seconds: float) -> None:
        self._until = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._until - time.monotonic()
        if left <= 0:
            raise socket.timeout
        self._sock.settimeout(left)
        return self._sock.recv_into(buffer)


class Handler(BaseHTTPRequestHandler):
    server: Server
    raw_requestline: bytes
    protocol_version = "HTTP/1.1"
    default_request_version = "HTTP/1.0"  # so that even a garbled request gets a status line
    disable_nagle_algorithm = True
    _unread = False  # the client may still be sending

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self._reader = _TimedReader(self.connection)
        self.rfile = io.BufferedReader(self._reader)

    def handle_one_request(self) -> None:
        self._reader.allow(self.server.idle_s)
        super().handle_one_request()

    def parse_request(self) -> bool:
        """Some clients leave an empty line after a body. The base class would hang up on the request behind it."""
        while self.raw_requestline.decode("latin-1").isspace():
            self.raw_requestline = self.rfile.readline(_MAX_LINE_BYTES)
        return super().parse_request()

    def finish(self) -> None:
        """Closing on a client that is still sending would reset the connection before it had read why."""
        if self._unread:
            self._reader.allow(_LINGER_S)
            with contextlib.suppress(OSError):
                self.connection.shutdown(socket.SHUT_WR)
                while self._reader.read(65536):
                    pass
        super().finish()

    def __getattr__(self, name: str) -> Callable[[], None]:
        if name.startswith("do_"):  # every method, so that an unknown one is a 405 and not the base class's 501
            return self._serve
        raise AttributeError(name)

    def handle_expect_100(self) -> bool:
        return True  # `_body` invites the body, once the request has been accepted

    def log_message(self, format: str, *args: Any) -> None:
        """No access log: a URL can hold the admin token."""

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self._unread = True
        status = code if code < 500 else 400
        self._send(reply({"error": f"malformed request: {self.responses[status][0].lower()}"}, status))

    def _serve(self) -> None:
        headers = {name.lower(): value.strip() for name, value in self.headers.items()}
        self._unread = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers
        try:
            cut_short = any(isinstance(defect, MissingHeaderBodySeparatorDefect) for defect in self.headers.defects)
            if cut_short or any(len(self.headers.get_all(name, ())) > 1 for name in _ONCE_ONLY):
                self._unread = True
                raise Refusal(400, "a header is malformed or repeated")
            response = routes.answer(self.server.site, self.command, self.path, headers, lambda: self._body(headers))
        except ConnectionError:
            raise
        except Exception as error:
            response = self._failure(error)
        self._send(response)

    def _failure(self, error: Exception) -> Response:
        status, message = status_of(error), str(error)
        if status == 500:
            self.server.report_fault()
            message = "mjc has a fault; the terminal that runs it shows where"
        message = one_line(mask(message[:5000], self.server.site.secrets()), 1000)
        return reply({"error": message}, status, error.headers if isinstance(error, Refusal) else None)

    def _body(self, headers: dict[str, str]) -> bytes:
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers:
            raise Refusal(411, "send the body whole, with a Content-Length")
        if not is_count(length):
            raise Refusal(400, "Content-Length is not a number of bytes")
        if int(length) > MAX_BODY_BYTES:
            raise Refusal(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise Refusal(415, "a POST must have the header Content-Type: application/json")
        if headers.get("expect", "").lower() == "100-continue":
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self._reader.allow(self.server.idle_s + int(length) / _SLOWEST_BYTES_PER_S)
        try:
            data = self.rfile.read(int(length))
        except socket.timeout:
            raise Refusal(408, "the body came too slowly") from None
        if len(data) < int(length):
            raise Refusal(400, "the body is shorter than its Content-Length")
        self._unread = False
        return data

    def _send(self, response: Response) -> None:
        body = response.body
        headers = {**_ALWAYS, "Content-Type": response.media_type, **response.headers}
        if isinstance(body, bytes):
            headers["Content-Length"] = str(len(body))
        if self._unread or self.close_connection or not isinstance(body, bytes):
            self.close_connection = True
            headers["Connection"] = "close"
        lines = [f"HTTP/1.1 {response.status} {self.responses[response.status][0]}", f"Date: {self.date_time_string()}"]
        head = "\r\n".join([*lines, *(f"{name}: {value}" for name, value in headers.items()), "", ""]).encode()
        if self.command == "HEAD":
            self._write(head)
        elif isinstance(body, bytes):
            self._write(head + body)
        else:
            self._write(head)
            for chunk in body:
                self._write(chunk)

    def _write(self, data: bytes) -> None:
        self.connection.settimeout(self.server.idle_s + len(data) / _SLOWEST_BYTES_PER_S)
        self.connection.sendall(data)
