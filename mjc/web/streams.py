"""Progress as server-sent events."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator

from mjc.errors import NotFoundError, StoreError
from mjc.records import Event, plain
from mjc.store import events, reviews
from mjc.store.database import Store
from mjc.text import json_line
from mjc.web.jobs import Job
from mjc.web.messages import Field, Request, Response, is_count
from mjc.web.site import Site

EVENT_STREAM = "text/event-stream"
RESUME = {"after": Field(range(2**53), "The id of the last event heard, where there is no Last-Event-ID header.")}
_POLL_S = 0.2
_HEARTBEAT_S = 5  # also how soon a stream learns that its client has gone
_RECENT = 8
_OPENING = b"retry: 1000\n\n"
_HEARTBEAT = b": waiting\n\n"
_DONE = b"event: done\ndata: {}\n\n"


def live(site: Site, request: Request) -> Response:
    """Every process's events. A new stream starts with all that the running reviews, and the latest few, have said."""
    seen, newest = _resumed(request), events.newest(site.store)
    backlog = [] if seen else events.current(site.store, newest, _RECENT)
    return _stream(_everything(site.store, backlog, seen or newest))


def of_review(site: Site, request: Request) -> Response:
    job, review_id = site.job_for(request), request.parts["id"]
    if job:
        return _stream(_from_job(job, _resumed(request)))
    if not events.is_running(site.store, review_id):
        try:
            review_id = reviews.load(site.store, review_id).document["id"]
        except NotFoundError:
            if not events.after(site.store, 0, review_id, limit=1):
                raise
    return _stream(_from_store(site.store, review_id, _resumed(request)))


def _resumed(request: Request) -> int:
    seen = request.headers.get("last-event-id", "")
    return int(seen) if is_count(seen) else int(request.values.get("after", 0))


def _stream(chunks: Iterator[bytes]) -> Response:
    def opened() -> Iterator[bytes]:
        yield _OPENING
        with contextlib.suppress(StoreError):  # the client connects again, and is told why
            yield from chunks

    return Response(opened(), media_type=EVENT_STREAM, headers={"X-Accel-Buffering": "no"})


def _messages(numbered: list[tuple[int, Event]]) -> bytes:
    return "".join(f"id: {seq}\ndata: {json_line(plain(event))}\n\n" for seq, event in numbered).encode()


def _from_job(job: Job, seen: int) -> Iterator[bytes]:
    while True:
        changed = job.wait_for_more(seen, _HEARTBEAT_S)
        done, fresh = job.status == "done", job.events[seen:]
        yield _messages(list(enumerate(fresh, seen + 1))) if changed else _HEARTBEAT
        seen += len(fresh)
        if done:
            yield _DONE
            return


def _everything(store: Store, backlog: list[tuple[int, Event]], seen: int) -> Iterator[bytes]:
    yield _messages(backlog)
    yield from _from_store(store, None, seen)


def _from_store(store: Store, review_id: str | None, seen: int) -> Iterator[bytes]:
    spoke = time.monotonic()
    while True:
        over = review_id is not None and not events.is_running(store, review_id)
        fresh = events.after(store, seen, review_id)
        if fresh:
            seen, spoke = fresh[-1][0], time.monotonic()
            yield _messages(fresh)
            continue
        if over:
            yield _DONE
            return
        if review_id is None and events.newest(store) < seen:
            seen = 0  # the store was deleted or pruned
        if time.monotonic() - spoke > _HEARTBEAT_S:
            spoke = time.monotonic()
            yield _HEARTBEAT
        time.sleep(_POLL_S)
