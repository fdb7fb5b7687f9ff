"""Routes that read what is stored, and record what people made of it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from mjc.bench.savings import savings
from mjc.bench.trust import committee_figures
from mjc.deliberation.records import Deliberation
from mjc.dispositions import dispose
from mjc.errors import InputError, NotFoundError, StoreError
from mjc.records import plain
from mjc.reports import markdown
from mjc.store import dispositions, reviews
from mjc.store.database import Store
from mjc.web.access import ADMIN
from mjc.web.messages import JSON, Field, Request, Response, reply
from mjc.web.site import Site

_PAGE = 25
_MAX_REASON_CHARS = 2000
FILTERS = {
    "search": Field(str, "Words in the id, the path, the task or the start of the content."),
    "verdict": Field(str, "Only this verdict, or this outcome of a deliberation."),
    "kind": Field(str, "Only this kind."),
    "limit": Field(range(1, 201), f"Rows in a page. By default, {_PAGE}."),
    "before": Field(range(1, 2**53), "The `next` of the page before."),
}
DISPOSITION = {
    "issue_id": Field(str, "The issue's id.", required=True),
    "action": Field({"adopt", "reject"}, "Whether the issue is right or wrong.", required=True),
    "reason": Field(str, "Why. A rejection needs one."),
}
PERIOD = {"days": Field(range(1, 367), "How many days, up to today.")}
EXPORT = {"format": Field({"markdown", "json"}, "By default, markdown.")}


def history(site: Site, request: Request) -> Response:
    filters = {name: value for name, value in request.values.items() if name != "limit"}
    limit = request.values.get("limit", _PAGE)
    with _reader(site) as store:
        rows = reviews.history(store, limit + 1, **filters)
    return reply({"reviews": rows[:limit], "next": rows[limit - 1]["seq"] if len(rows) > limit else None})


def record(site: Site, request: Request) -> Response:
    job = site.job_for(request)
    try:
        stored = reviews.load(site.store, request.parts["id"])
    except (NotFoundError, StoreError):
        if not job or job.status != "done":
            raise
        return reply({"document": job.result(), "input": None, "origin": None, "calls": [], "dispositions": []})
    kept = {"document": stored.document, "input": stored.input, "origin": stored.origin, "calls": plain(stored.calls)}
    return reply({**kept, "dispositions": dispositions.of_review(site.store, stored.document["id"])})


def list_dispositions(site: Site, request: Request) -> Response:
    site.job_for(request)
    review_id = reviews.load(site.store, request.parts["id"]).document["id"]
    return reply({"dispositions": dispositions.of_review(site.store, review_id)})


def add_disposition(site: Site, request: Request) -> Response:
    """Without the admin token the caller may be the agent under review, which must not lift its own block."""
    site.job_for(request)
    actor = dispositions.PERSON if request.role == ADMIN else "agent"
    issue_id, action, reason = (request.values.get(name, "") for name in DISPOSITION)
    if len(reason) > _MAX_REASON_CHARS:
        raise InputError(f"the reason is over the limit of {_MAX_REASON_CHARS:,} characters")
    return reply(dispose(site.settings(), request.parts["id"], issue_id, action, reason, actor))


def export(site: Site, request: Request) -> Response:
    site.job_for(request)
    stored = reviews.load(site.store, request.parts["id"])
    if request.values.get("format") == "json":
        body, suffix, media_type = reply(stored.document).body, "json", JSON
    else:
        body, suffix, media_type = _as_markdown(stored).encode("utf-8", "replace"), "md", "text/markdown; charset=utf-8"
    name = "".join(filter(str.isalnum, stored.document["id"]))
    return Response(body, 200, media_type, {"Content-Disposition": f'attachment; filename="mjc-{name}.{suffix}"'})


def committee(site: Site, request: Request) -> Response:
    return reply(committee_figures(site.settings()))


def spend(site: Site, request: Request) -> Response:
    return reply(savings(site.settings(), **request.values))


def _as_markdown(stored: reviews.Stored) -> str:
    if stored.kind == reviews.DELIBERATION:
        return Deliberation.from_dict(stored.document).trace.to_markdown()
    return markdown.render(stored.review, stored.case.content)


@contextlib.contextmanager
def _reader(site: Site) -> Iterator[Store]:
    """A connection of its own, so that a long search holds up no review."""
    with contextlib.closing(Store(site.store.path)) as store:
        yield store
