"""Serves one client. One thread takes messages, so that a cancellation is heard; others await the tool calls."""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, Union

from mjc.errors import MjcError, suggest
from mjc.mcp import protocol, tools
from mjc.mcp.jobs import Job, Jobs
from mjc.mcp.protocol import Id, Json, Refusal, Request
from mjc.providers.deadline import Deadline
from mjc.text import json_line, one_line

HAND_OVER_S = 50.0  # Codex and the TypeScript SDK give up at 60 s, whatever progress they hear
_LAST_CALLS_S = 3.0  # for a script that pipes its requests in and closes
_CLEAN_UP_S = 5.0
_MAX_WAITING = 128
_CACHEABLE = {"ttlMs": 3_600_000, "cacheScope": "public"}
_OFFER = {"capabilities": {"tools": {}}, "instructions": tools.INSTRUCTIONS}


@dataclass
class _Call:
    request: Request
    job: Job
    hand_over: Deadline  # cancelled when the client cancels


_Answer = Union[Json, _Call, None]


class Server:
    def __init__(self, out: IO[bytes], settings_path: str | None = None, hand_over_s: float = HAND_OVER_S) -> None:
        self._out = out
        self._settings_path = settings_path
        self._hand_over_s = hand_over_s
        self._version: str | None = None
        self._jobs = Jobs()
        self._calls: dict[Id | None, _Call] = {}
        self._waiters: list[threading.Thread] = []
        self._lock = threading.RLock()  # guards the output and `_calls`

    def serve(self, source: IO[bytes]) -> None:
        try:
            for line in _interruptible_lines(source):
                self._receive(line)
            self._await_replies(_LAST_CALLS_S)
        finally:
            self._jobs.end_all(_CLEAN_UP_S)
            self._await_replies(_CLEAN_UP_S)  # after a signal too: the output is closed next

    def _receive(self, line: bytes) -> None:
        try:
            parsed = protocol.parse(line)
        except Refusal as refusal:
            self._send(refusal.reply())
            return
        batch = isinstance(parsed, list) and 0 < len(parsed) <= _MAX_WAITING and self._version == protocol.BATCH_VERSION
        answers = [self._begin(message) for message in (parsed if batch else [parsed])]
        if any(isinstance(answer, _Call) for answer in answers):
            waiter = threading.Thread(target=self._finish, args=(answers, batch), daemon=True)
            waiter.start()
            self._waiters = [*filter(threading.Thread.is_alive, self._waiters), waiter]
        else:
            self._finish(answers, batch)

    def _begin(self, message: Any) -> _Answer:
        try:
            request = protocol.read_request(message)
            if request is None:
                return None
            if request.id is None:
                if request.method == "notifications/cancelled":
                    self._cancel(protocol.as_id(request.params.get("requestId")))
                return None
            if request.id in self._calls:
                raise Refusal(protocol.INVALID_REQUEST, "a request with this id is still running")
            return self._call(request) if request.method == "tools/call" else request.reply(self._describe(request))
        except Refusal as refusal:
            return refusal.reply(message)

    def _describe(self, request: Request) -> Json:
        method = request.method
        if method == "tools/list":
            return {"tools": tools.listing(), **(_CACHEABLE if request.stateless else {})}
        if method == "server/discover":
            return {"supportedVersions": list(protocol.STATELESS_VERSIONS), **_OFFER, **_CACHEABLE}
        if method == "initialize" and not request.stateless:
            wanted = request.params.get("protocolVersion")
            self._version = wanted if wanted in protocol.HANDSHAKE_VERSIONS else protocol.HANDSHAKE_VERSIONS[-1]
            return {"protocolVersion": self._version, "serverInfo": protocol.SERVER_INFO, **_OFFER}
        if method == "ping" and not request.stateless:
            return {}
        raise Refusal(protocol.METHOD_NOT_FOUND, f"unknown method '{one_line(method[:100])}'")

    def _call(self, request: Request) -> _Answer:
        name = request.params.get("name")
        if not isinstance(name, str):
            raise Refusal(protocol.INVALID_PARAMS, "a call needs the name of a tool")
        if name not in tools.TOOLS:
            shown = one_line(name[:100])
            raise Refusal(protocol.INVALID_PARAMS, f"unknown tool '{shown}'; {suggest(shown, tools.TOOLS)}")
        arguments = protocol.as_object(request.params.get("arguments"), "arguments")
        if len(self._calls) >= _MAX_WAITING:
            return request.reply(_failure(f"{_MAX_WAITING} calls are waiting already; wait for one to end"))
        try:
            job = tools.start(name, arguments, self._jobs, self._settings_path)
        except MjcError as error:
            return request.reply(_failure(one_line(str(error), 1000)))
        with self._lock:
            call = self._calls[request.id] = _Call(request, job, Deadline(self._hand_over_s))
        return call

    def _cancel(self, request_id: Id | None) -> None:
        with self._lock:
            call = self._calls.pop(request_id, None)
            if call is None:
                return
            call.hand_over.cancel()
            wanted = any(other.job is call.job for other in self._calls.values())
        if not wanted:
            call.job.stop.cancel()
        with call.job.changed:
            call.job.changed.notify_all()

    def _finish(self, answers: Sequence[_Answer], batch: bool) -> None:
        replies = [self._await(answer) if isinstance(answer, _Call) else answer for answer in answers]
        with self._lock:  # so that a call is either cancelled or answered, never both
            for index, answer in enumerate(answers):
                if isinstance(answer, _Call):
                    if answer.hand_over.cancelled:
                        replies[index] = None
                    else:
                        del self._calls[answer.request.id]
            if due := [reply for reply in replies if reply]:
                self._send(due if batch else due[0])

    def _await(self, call: _Call) -> Json:
        """Pass progress on until the job ends or its time to be handed over comes."""
        job, request, told = call.job, call.request, 0
        while True:
            with job.changed:
                if not (job.done or call.hand_over.over or len(job.steps) > told):
                    job.changed.wait(call.hand_over.remaining())
                last, news = job.done or call.hand_over.over, job.steps[told:]
            for step in news:
                told += 1
                with self._lock:
                    if request.progress_token is not None and not call.hand_over.cancelled:
                        self._send(request.progress(told, step))
            if last:
                break
        if job.error is not None:
            return request.reply(_failure(job.error))
        document = job.result or tools.still_running(job)
        content = [{"type": "text", "text": json_line(document)}]
        return request.reply({"content": content, "structuredContent": document, "isError": False})

    def _await_replies(self, seconds: float) -> None:
        patience = Deadline(seconds)
        for waiter in self._waiters:
            waiter.join(patience.remaining())

    def _send(self, message: Json | list[Json]) -> None:
        with self._lock, contextlib.suppress(OSError):  # a client that stopped reading closes our stdin next
            self._out.write(json_line(message).encode() + b"\n")
            self._out.flush()


def _interruptible_lines(source: IO[bytes]) -> Iterator[bytes]:
    """Waits in short steps: a signal that comes just before a blocking read is not acted on until that read ends."""
    arrived: queue.Queue[bytes | None] = queue.Queue(1)

    def read() -> None:
        try:
            for line in protocol.lines(source):
                arrived.put(line)
        finally:
            arrived.put(None)

    threading.Thread(target=read, daemon=True).start()
    while True:
        with contextlib.suppress(queue.Empty):
            if (line := arrived.get(timeout=0.5)) is None:
                return
            yield line


def _failure(message: str) -> Json:
    return {"content": [{"type": "text", "text": message}], "isError": True}
