"""JSON-RPC as MCP frames it, and what differs between the handshake revisions and the stateless one.

A request that carries the stateless revision's keys in its `_meta` is answered in that style, and any other in the
handshake style, so one process serves both.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, NoReturn, Union

from mjc import __version__

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
BATCH_VERSION = "2025-03-26"  # the only revision with batches
STATELESS_VERSIONS = ("2026-07-28",)
SERVER_INFO = {"name": "mjc", "version": __version__}
MAX_LINE_BYTES = 8_000_000

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
UNSUPPORTED_VERSION = -32022

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_SERVER_KEY = "io.modelcontextprotocol/serverInfo"

Id = Union[str, int]
Json = dict[str, Any]


class Refusal(Exception):
    """A message that gets a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self._error = {"code": code, "message": message, **({"data": data} if data else {})}

    def reply(self, message: Any = None) -> Json:
        asked = as_id(message.get("id")) if isinstance(message, dict) else None
        return {"jsonrpc": "2.0", "id": asked, "error": self._error}


@dataclass(frozen=True)
class Request:
    id: Id | None  # None for a notification
    method: str
    params: Mapping[str, Any]
    stateless: bool = False
    progress_token: Id | None = None

    def reply(self, result: Json) -> Json:
        if self.stateless:
            result = {**result, "resultType": "complete", "_meta": {_SERVER_KEY: SERVER_INFO}}
        return {"jsonrpc": "2.0", "id": self.id, "result": result}

    def progress(self, step: int, message: str) -> Json:
        params = {"progressToken": self.progress_token, "progress": step, "message": message}
        return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}


def lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Each line that is not blank. One over the limit comes cut, still over it, and the rest is never held."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n") and len(line) > MAX_LINE_BYTES:
            rest = stream.readline(MAX_LINE_BYTES)
        if len(line) > MAX_LINE_BYTES or line.strip():
            yield line


def parse(line: bytes) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise Refusal(INVALID_REQUEST, f"a message may have at most {MAX_LINE_BYTES:,} bytes")
    try:
        return json.loads(line.decode("utf-8-sig"), parse_constant=_not_json)
    except (ValueError, RecursionError):
        raise Refusal(PARSE_ERROR, "each line must be one JSON message in UTF-8") from None


def as_id(value: Any) -> Id | None:
    return value if type(value) in (str, int) else None


def read_request(message: Any) -> Request | None:
    """None for what needs neither an answer nor an act: a response, or a notification that makes no sense."""
    if not isinstance(message, dict):
        raise Refusal(INVALID_REQUEST, "a message must be a JSON object")
    if "method" not in message and ("result" in message or "error" in message):
        return None
    method, params = message.get("method"), message.get("params")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise Refusal(INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
    if "id" not in message:
        return Request(None, method, params) if isinstance(params, dict) else None
    if as_id(message["id"]) is None:
        raise Refusal(INVALID_REQUEST, "an id must be text or a whole number")
    params = as_object(params, "params")
    meta = as_object(params.get("_meta"), "_meta")
    stateless = method == "server/discover" or _VERSION_KEY in meta or _CAPABILITIES_KEY in meta
    if stateless:
        _check_envelope(meta)
    return Request(message["id"], method, params, stateless, as_id(meta.get("progressToken")))


def as_object(value: Any, name: str) -> Json:
    if value is not None and not isinstance(value, dict):
        raise Refusal(INVALID_PARAMS, f"{name} must be an object")
    return value or {}


def _check_envelope(meta: Json) -> None:
    version = meta.get(_VERSION_KEY)
    if not isinstance(version, str) or not isinstance(meta.get(_CAPABILITIES_KEY), dict):
        raise Refusal(INVALID_PARAMS, f"_meta needs {_VERSION_KEY} and {_CAPABILITIES_KEY}")
    if version not in STATELESS_VERSIONS:
        data = {"supported": list(STATELESS_VERSIONS), "requested": version}
        raise Refusal(UNSUPPORTED_VERSION, "Unsupported protocol version", data)


def _not_json(word: str) -> NoReturn:
    raise ValueError(word)
