"""The OpenAPI document, written from the routes themselves.

Workflow tools import a narrow part of the standard: version 3.0, an absolute server, an id for each operation, and
request bodies spelt out in place with one type a field.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from mjc import __version__, files
from mjc.shapes import Between
from mjc.web.access import CLIENT, STRANGER
from mjc.web.messages import Field, Request, Response
from mjc.web.site import Site


class Route(NamedTuple):
    method: str
    path: str
    handler: Callable[[Site, Request], Response]
    allowed: frozenset[str]
    fields: Mapping[str, Field] = {}
    name: str = ""
    summary: str = ""
    gives: str = ""  # a schema of schemas.json, or a media type
    may_wait: bool = False  # it may answer 202


_ERRORS = {
    "400": "Bad input",
    "401": "A token is needed",
    "403": "The token, host or origin is not allowed this",
    "404": "No such id",
    "409": "The server's settings cannot serve this request",
    "413": "The body is over 16 MB",
    "415": "The body is not declared as JSON",
    "429": "The queue is full; see Retry-After",
    "503": "The settings or the store cannot be read",
}


def document(routes: Iterable[Route], url: str, needs_token: bool) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        if route.summary:
            paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, needs_token)
    about = "Review what an AI agent wrote: code proves what it can, and a committee of models judges the rest."
    return {
        "openapi": "3.0.3",
        "info": {"title": "mjc", "description": about, "version": __version__},
        "servers": [{"url": url}],
        "paths": paths,
        "components": {
            "schemas": files.read_packaged("web/schemas.json"),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, needs_token: bool) -> dict[str, Any]:
    about_id = "The id of a review or deliberation."
    parameters = [
        {"name": name, "in": "path", "required": True, "description": about_id, "schema": {"type": "string"}}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    responses = {"200": _response("Done", route.gives)}
    if route.may_wait:
        responses["202"] = _response("Not done yet", "Pending")
    responses.update((status, _response(meaning, "Error")) for status, meaning in _ERRORS.items())
    guarded = STRANGER not in route.allowed and (needs_token or CLIENT not in route.allowed)
    operation = {
        "operationId": route.name,
        "summary": route.summary,
        "description": route.summary,
        "security": [{"token": []}] if guarded else [],
        "parameters": parameters,
        "responses": responses,
    }
    if route.method == "POST":
        operation["requestBody"] = {"required": True, "content": {"application/json": {"schema": _body(route.fields)}}}
    else:
        parameters += [
            {"name": name, "in": "query", "required": False, "description": field.about, "schema": _schema(field.shape)}
            for name, field in route.fields.items()
        ]
    return operation


def _response(meaning: str, gives: str) -> dict[str, Any]:
    if "/" in gives:
        return {"description": meaning, "content": {gives: {}}}
    schema = {"$ref": f"#/components/schemas/{gives}"}
    return {"description": meaning, "content": {"application/json": {"schema": schema}}}


def _body(fields: Mapping[str, Field]) -> dict[str, Any]:
    properties = {name: {**_schema(field.shape), "description": field.about} for name, field in fields.items()}
    required = [name for name, field in fields.items() if field.required]
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**schema, "required": required} if required else schema


def _schema(shape: Any) -> dict[str, Any]:
    if isinstance(shape, set):
        return {"type": "string", "enum": sorted(shape)}
    if isinstance(shape, range):
        return {"type": "integer", "minimum": shape[0], "maximum": shape[-1]}
    if isinstance(shape, Between):
        return {"type": "number", "minimum": shape.low, "maximum": shape.high}
    if isinstance(shape, list):
        return {"type": "array", "items": _schema(shape[0])}
    if shape is object:  # a list of texts, which its route reads more freely
        return _schema([str])
    return {"type": {str: "string", bool: "boolean"}[shape]}
