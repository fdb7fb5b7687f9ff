"""Requests and responses, free of sockets."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mjc.errors import InputError, NotFoundError, SettingsError, StoreError
from mjc.shapes import misfit
from mjc.text import json_line

JSON = "application/json; charset=utf-8"
_STATUSES = ((NotFoundError, 404), (InputError, 400), (SettingsError, 409), (StoreError, 503))


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers or {}


class Field(NamedTuple):
    """One field of a body or a query. The same row checks requests and writes the OpenAPI document."""

    shape: Any  # as in `shapes`
    about: str
    required: bool = False


@dataclass(frozen=True)
class Request:
    role: str  # see `access`
    headers: Mapping[str, str]  # names in lower case
    parts: Mapping[str, str]  # what stood in the route's braces
    values: Mapping[str, Any]  # the body of a POST or the query of a GET, checked


@dataclass(frozen=True)
class Response:
    body: bytes | Iterator[bytes] = b""
    status: int = 200
    media_type: str = JSON
    headers: Mapping[str, str] = field(default_factory=dict)


def reply(data: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_line(data).encode(), status, JSON, headers or {})


def status_of(error: Exception) -> int:
    if isinstance(error, Refusal):
        return error.status
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)


def from_body(data: bytes, fields: Mapping[str, Field]) -> dict[str, Any]:
    try:
        values = json.loads(data or b"{}")
    except json.JSONDecodeError as error:
        raise InputError(f"the body is not valid JSON: {error.msg}, line {error.lineno} column {error.colno}") from None
    except (ValueError, RecursionError):
        raise InputError("the body is not JSON in UTF-8 or UTF-16") from None
    if not isinstance(values, dict):
        raise InputError("the body must be a JSON object")
    return _checked(values, fields)


def from_query(query: Mapping[str, str], fields: Mapping[str, Field]) -> dict[str, Any]:
    def typed(name: str, text: str) -> Any:
        return int(text) if isinstance(fields[name].shape, range) and is_count(text) else text

    return _checked({name: typed(name, text) for name, text in query.items() if name in fields}, fields)


def is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 18


def _checked(values: Mapping[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
    # Workflow tools send "" or null for an optional field that was left blank.
    blank = {name for name, value in values.items() if name in fields and value in (None, "")}
    given = {name: value for name, value in values.items() if name not in blank}
    problem = misfit(given, {name: known.shape for name, known in fields.items()})
    if problem:
        raise InputError(problem)
    for name, known in fields.items():
        if known.required and name not in given:
            raise InputError(f"'{name}' is {'empty' if name in blank else 'missing'}")
    return given
