"""HTTP under a total deadline, with proxies and kept connections. Redirects are never followed, so keys stay put."""

from __future__ import annotations

import base64
import contextlib
import functools
import http.client
import io
import os
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from mjc import __version__
from mjc.providers.deadline import Deadline
from mjc.providers.seat import MAX_REPLY_BYTES, CallError

_MAX_IDLE = 256
_LONGEST_WAIT_S = 86_400
_idle: dict[tuple[object, ...], list[http.client.HTTPConnection]] = {}
_idle_lock = threading.Lock()


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes


def fetch(
    url: str, deadline: Deadline, headers: Mapping[str, str] | None = None, body: bytes | None = None
) -> Response:
    """GET, or POST when there is a body. Any status is a `Response`; no response is a `CallError`."""
    with stream(url, deadline, headers, body) as reply:
        data = reply.read(MAX_REPLY_BYTES + 1)
        if len(data) > MAX_REPLY_BYTES:
            raise CallError("final", f"the reply is over {MAX_REPLY_BYTES:,} bytes")
        if reply.length:
            raise http.client.IncompleteRead(data, reply.length)
        return Response(reply.status, {name.lower(): value for name, value in reply.getheaders()}, data)


@contextlib.contextmanager
def stream(
    url: str, deadline: Deadline, headers: Mapping[str, str] | None = None, body: bytes | None = None
) -> Iterator[http.client.HTTPResponse]:
    target = urlsplit(url)
    proxy = _proxy_for(target)
    sent = {"User-Agent": f"mjc/{__version__}", **(headers or {})}
    path = (target.path or "/") + (f"?{target.query}" if target.query else "")
    if proxy and target.scheme == "http":
        path, sent = url, {**sent, **_proxy_headers(proxy)}
    route = (os.getpid(), target.scheme, target.netloc, proxy)  # a forked child must not share its parent's sockets
    try:
        while True:
            kept = _take_idle(route)
            connection = kept or _connect(target, proxy, deadline)
            with contextlib.ExitStack() as unless_kept:
                unless_kept.callback(connection.close)
                with deadline.on_cancel(functools.partial(_interrupt, connection.sock)):
                    try:
                        reply = _send(connection, path, sent, body, deadline)
                    except (ConnectionError, ssl.SSLEOFError):
                        if kept and not deadline.over:
                            continue  # the server closed it while it was idle
                        raise
                    with reply:
                        yield reply
                        reusable = reply.isclosed() and not reply.will_close
                if reusable and not deadline.over and _keep_idle(route, connection):
                    unless_kept.pop_all()
                return
    except (OSError, http.client.HTTPException, ValueError) as error:
        if deadline.over or isinstance(error, socket.timeout):
            raise CallError("timeout", "no answer in time") from None
        kind = "final" if isinstance(error, ssl.SSLCertVerificationError) else "busy"
        cause = getattr(error, "strerror", None) or error
        raise CallError(kind, f"the connection to {target.netloc.rpartition('@')[2]} failed: {cause}") from None


class _TimedReader(io.RawIOBase):
    """Gives each read only the time that is left, so that a dripping server cannot outlast the deadline."""

    def __init__(self, sock: socket.socket, deadline: Deadline) -> None:
        self._sock = sock
        self._raw = sock.makefile("rb", buffering=0)
        self._deadline = deadline

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(_time_left(self._deadline))
        return self._raw.readinto(buffer)

    def close(self) -> None:
        self._raw.close()
        super().close()


def _time_left(deadline: Deadline) -> float:
    left = deadline.remaining()
    if left <= 0:
        raise socket.timeout
    return min(left, _LONGEST_WAIT_S)


def _read_under(connection: Any, deadline: Deadline) -> None:
    def respond(sock: socket.socket, *args: Any, **kwargs: Any) -> http.client.HTTPResponse:
        return http.client.HTTPResponse(_TimedReader(sock, deadline), *args, **kwargs)  # type: ignore[arg-type]

    connection.response_class = respond


def _send(
    connection: http.client.HTTPConnection, path: str, headers: dict[str, str], body: bytes | None, deadline: Deadline
) -> http.client.HTTPResponse:
    _read_under(connection, deadline)
    connection.sock.settimeout(_time_left(deadline))
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


def _connect(target: SplitResult, proxy: SplitResult | None, deadline: Deadline) -> http.client.HTTPConnection:
    host, port = (proxy.hostname, proxy.port or 80) if proxy else (target.hostname, target.port)
    connection: http.client.HTTPConnection
    if target.scheme == "https":
        connection = http.client.HTTPSConnection(host or "", port or 443, timeout=_time_left(deadline), context=_tls())
        if proxy:
            connection.set_tunnel(target.hostname or "", target.port or 443, _proxy_headers(proxy))
    else:
        connection = http.client.HTTPConnection(host or "", port or 80, timeout=_time_left(deadline))
    _read_under(connection, deadline)
    try:
        connection.connect()
    except BaseException:
        connection.close()
        raise
    return connection


@functools.cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _interrupt(sock: socket.socket) -> None:
    with contextlib.suppress(OSError):
        socket.socket.shutdown(sock, socket.SHUT_RDWR)  # below TLS, whose state belongs to the reading thread


def _proxy_for(target: SplitResult) -> SplitResult | None:
    variable = f"{target.scheme}_proxy"
    address = os.environ.get(variable) or os.environ.get(variable.upper())
    # A local model is plain HTTP on loopback, which no proxy can reach.
    if not address or (target.scheme == "http" and target.hostname in ("localhost", "127.0.0.1", "::1")):
        return None
    from urllib.request import proxy_bypass

    return None if proxy_bypass(target.netloc) else urlsplit(address if "://" in address else f"http://{address}")


def _proxy_headers(proxy: SplitResult) -> dict[str, str]:
    if not proxy.username:
        return {}
    login = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}"
    return {"Proxy-Authorization": "Basic " + base64.b64encode(login.encode()).decode()}


def _take_idle(route: tuple[object, ...]) -> http.client.HTTPConnection | None:
    with _idle_lock:
        return _idle[route].pop() if _idle.get(route) else None


def _keep_idle(route: tuple[object, ...], connection: http.client.HTTPConnection) -> bool:
    with _idle_lock:
        waiting = _idle.setdefault(route, [])
        if len(waiting) >= _MAX_IDLE:
            return False
        waiting.append(connection)
        return True
