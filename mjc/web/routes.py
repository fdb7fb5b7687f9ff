"""Every route of the API, and the checks that a request passes on its way to one."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl, unquote

from mjc.web import archive, configuring, deliberating, openapi, pages, reviewing, streams
from mjc.web.access import ADMIN_ONLY, ADMIN_OR_LOCAL, EVERYONE, REVIEWERS, require
from mjc.web.messages import Refusal, Request, Response, from_body, from_query, reply
from mjc.web.openapi import Route
from mjc.web.site import Site


def _describe(site: Site, request: Request) -> Response:
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else "http"
    return reply(openapi.document(ROUTES, f"{scheme}://{request.headers['host']}", bool(site.access.api_token)))


# A route with no summary serves the console alone, and is left out of the OpenAPI document.
ROUTES = (
    Route("POST", "/api/review", reviewing.review, REVIEWERS, reviewing.REVIEW, "review",
          "Review a text. Any verdict is a 200; only pass means that it may ship.", "Review", may_wait=True),
    Route("POST", "/api/estimate", reviewing.estimate, REVIEWERS, reviewing.REVIEW, "estimateReview",
          "The seats, calls and cost of a review, with no call made.", "Estimate"),
    Route("POST", "/api/deliberate", deliberating.deliberate, REVIEWERS, deliberating.DELIBERATE, "deliberate",
          "Ask a panel of experts to decide an open question.", "Deliberation", may_wait=True),
    Route("GET", "/api/reviews", archive.history, ADMIN_ONLY, archive.FILTERS, "listReviews",
          "Stored reviews, newest first.", "History"),
    Route("GET", "/api/reviews/{id}", reviewing.poll, REVIEWERS, {}, "getReview",
          "The document of a review or deliberation, or 202 while it runs.", "Document", may_wait=True),
    Route("POST", "/api/reviews/{id}/cancel", reviewing.cancel, REVIEWERS, {}, "cancelReview",
          "Stop a review or deliberation, and get its document.", "Document", may_wait=True),
    Route("GET", "/api/reviews/{id}/events", streams.of_review, REVIEWERS, streams.RESUME, "streamReview",
          "Its progress as server-sent events, ending with the event done.", streams.EVENT_STREAM),
    Route("GET", "/api/reviews/{id}/record", archive.record, REVIEWERS, {}, "getRecord",
          "The document with its input, raw replies and dispositions.", "Record"),
    Route("GET", "/api/reviews/{id}/dispositions", archive.list_dispositions, REVIEWERS, {}, "listDispositions",
          "What was made of its issues, oldest first.", "Dispositions"),
    Route("POST", "/api/reviews/{id}/dispositions", archive.add_disposition, ADMIN_OR_LOCAL, archive.DISPOSITION,
          "addDisposition", "Adopt or reject an issue. It counts only with the admin token.", "Disposition"),
    Route("GET", "/api/reviews/{id}/export", archive.export, REVIEWERS, archive.EXPORT),
    Route("GET", "/api/health", pages.health, EVERYONE, {}, "health", "Whether the server is up.", "Health"),
    Route("GET", "/api/openapi.json", _describe, EVERYONE),
    Route("GET", "/api/live", streams.live, ADMIN_ONLY, streams.RESUME),
    Route("GET", "/api/committee", archive.committee, ADMIN_ONLY),
    Route("GET", "/api/savings", archive.spend, ADMIN_ONLY, archive.PERIOD),
    Route("POST", "/api/demo", reviewing.play_demo, REVIEWERS, reviewing.ASYNC),
    Route("GET", "/api/session", pages.session, EVERYONE),
    Route("POST", "/api/session", pages.sign_in, EVERYONE, pages.SIGN_IN),
    Route("GET", "/api/settings", configuring.show, ADMIN_ONLY),
    Route("POST", "/api/settings", configuring.change, ADMIN_ONLY, configuring.CHANGES),
    Route("POST", "/api/keys/{provider}", configuring.save_key, ADMIN_ONLY, configuring.KEY),
    Route("POST", "/api/keys/{provider}/test", configuring.try_key, ADMIN_ONLY),
)  # fmt: skip
_PATTERNS = [(re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(r.path)) + "/?"), r) for r in ROUTES]


def answer(site: Site, method: str, target: str, headers: Mapping[str, str], body: Callable[[], bytes]) -> Response:
    """`body` reads the body, and is called only once the caller is known to be entitled."""
    path, _, query_text = target.partition("?")
    method = "GET" if method == "HEAD" else method
    is_api = path.startswith("/api/")
    site.access.check_source(headers, is_api)
    query = dict(parse_qsl(query_text))
    if not is_api:
        if method != "GET":
            raise Refusal(405, "pages take GET; the API is under /api/", {"Allow": "GET"})
        return pages.serve(site, path, query, headers)
    route, parts = _find(method, path)
    role = site.access.role(headers)
    require(role, route.allowed)
    values = from_body(body(), route.fields) if method == "POST" else from_query(query, route.fields)
    return route.handler(site, Request(role, headers, parts, values))


def _find(method: str, path: str) -> tuple[Route, dict[str, str]]:
    found = {route.method: (route, match) for pattern, route in _PATTERNS if (match := pattern.fullmatch(path))}
    if not found:
        raise Refusal(404, "there is no such route; /api/openapi.json lists them")
    if method not in found:
        raise Refusal(405, f"this route takes {' or '.join(found)}", {"Allow": ", ".join(found)})
    route, match = found[method]
    return route, {name: unquote(part) for name, part in match.groupdict().items()}
