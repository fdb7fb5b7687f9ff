"""What the backends on the web share: their address, one request, and the reading of a refusal."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from mjc.factcheck.snippets import Query, SearchError, Snippet
from mjc.providers import http

CHALLENGE = (
    r"(?i)captcha|antispider|wappass|unusual traffic|solve the challenge|are (?:a )?human|验证码|安全验证|异常访问"
)
_REFUSALS = (403, 429, 432, 433, 451)


def address(query: Query, name: str, usual: str = "") -> str:
    url = str(query.settings.get(f"knowledge.urls.{name}") or usual).strip()
    try:
        if urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname:
            return url
    except ValueError:
        pass
    raise SearchError("error", f"set `knowledge.urls.{name}` to an address like https://host/path")


def with_fields(url: str, **fields: object) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode(fields)}"


def fetch(
    query: Query, url: str, headers: Mapping[str, str] | None = None, body: bytes | None = None, hint: str = ""
) -> http.Response:
    """A reply with status 200. `hint` is the usual cure for this site's 403."""
    response = http.fetch(url, query.deadline, headers, body)
    status, said = response.status, f"HTTP {response.status}"
    if status == 200:
        return response
    if 300 <= status < 400:
        target = response.headers.get("location", "").partition("?")[0]
        if re.search(CHALLENGE, target):
            raise SearchError("blocked", f"{said}, to a check for robots")
        raise SearchError("error", f"{said}, to {target}; redirects are not followed, so set it in `knowledge.urls`")
    if status in _REFUSALS or re.search(CHALLENGE, response.body.decode("utf-8", "replace")):
        cure = f"; {hint}" if hint and status == 403 else ""
        wait = response.headers.get("retry-after", "")
        raise SearchError("blocked", said + cure, float(wait) if re.fullmatch(r"[0-9]{1,9}", wait) else None)
    raise SearchError("error", said + ("; check the key" if status == 401 else ""))


def parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        if re.search(CHALLENGE, data.decode("utf-8", "replace")):
            raise SearchError("blocked", "it answered with a check for robots") from None
        raise SearchError("unparsed", "the reply is not JSON") from None


def field(document: Any, *path: str) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def snippets_in(results: Any, text_key: str) -> list[Snippet]:
    """A list that has entries, and none that can be read, is not an empty result."""
    if not isinstance(results, list):
        raise SearchError("unparsed", "the reply has no list of results")
    readable = [result for result in results if isinstance(field(result, text_key), str)]
    if results and not readable:
        raise SearchError("unparsed", f"no result has '{text_key}'")
    return [Snippet(str(r.get("title") or ""), str(r.get("url") or ""), r[text_key]) for r in readable]
