"""Progress events, kept until an hour after a review ends, so that any process on this home can follow it."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from mjc.errors import StoreError
from mjc.records import Event, build, plain
from mjc.store.database import Store
from mjc.text import json_line

Listener = Callable[[Event], object]
Numbered = list[tuple[int, Event]]
_KEPT_S = 3600
_LONGEST_REVIEW_S = 86_400
_GRACE_S = 2
_FORGET = """DELETE FROM events WHERE review_id IN (
    SELECT review_id FROM events WHERE at < ?1 AND (kind = 'finished' OR at < ?2))"""
_PATIENCE_S = 0.25


class Announcer:
    """Call it to send an event of one review to its listener and to the store."""

    def __init__(self, review_id: str, store: Store | None, listener: Listener | None) -> None:
        self._review_id = review_id
        self._store = store
        self._listener = listener

    def __call__(self, kind: str, stage: str = "", judge: str = "", **detail: Any) -> None:
        event = Event(self._review_id, kind, time.time(), stage, judge, detail)
        store = self._store
        if store:
            try:
                append(store, event)
            except StoreError:
                self._store = None  # the live view is not worth making a review wait twice
        if self._listener:
            self._listener(event)


def append(store: Store, event: Event) -> None:
    row = (event.review_id, event.kind, event.at, json_line(plain(event)))
    with store.connection(_PATIENCE_S) as db:
        if event.kind == "finished":
            db.execute(_FORGET, (event.at - _KEPT_S, event.at - _LONGEST_REVIEW_S))
        db.execute("INSERT INTO events (review_id, kind, at, event) VALUES (?, ?, ?, ?)", row)


def after(store: Store, seq: int, review_id: str | None = None, limit: int = 1000) -> Numbered:
    """Events with their sequence numbers, oldest first."""
    if review_id:
        return _select(store, "seq > ? AND review_id = ? ORDER BY seq LIMIT ?", (seq, review_id, limit))
    return _select(store, "seq > ? ORDER BY seq LIMIT ?", (seq, limit))


def newest(store: Store) -> int:
    seq: int = store.rows("SELECT coalesce(max(seq), 0) AS seq FROM events")[0]["seq"]
    return seq


def current(store: Store, up_to: int, finished: int) -> Numbered:
    """All events up to that number of the reviews that have not finished, and of the latest few that have."""
    condition = """seq <= ?1 AND review_id NOT IN (
        SELECT review_id FROM events WHERE kind = 'finished' AND seq <= ?1 ORDER BY seq DESC LIMIT -1 OFFSET ?2)"""
    return _select(store, f"{condition} ORDER BY seq", (up_to, finished))


def is_running(store: Store, review_id: str) -> bool:
    """A process that was killed never says that it finished, so a review past its deadline is not running."""
    ends = _select(store, "review_id = ? AND kind IN ('started', 'finished')", (review_id,))
    if [event.kind for _, event in ends] != ["started"]:
        return False
    started = ends[0][1]
    return time.time() < started.at + float(started.detail.get("timeout_s") or _KEPT_S) + _GRACE_S


def _select(store: Store, condition: str, parameters: Sequence[Any]) -> Numbered:
    rows = store.rows(f"SELECT seq, event FROM events WHERE {condition}", parameters)
    return [(row["seq"], build(Event, json.loads(row["event"]))) for row in rows]
