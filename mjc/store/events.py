"""Progress events, kept for an hour so that any process on this home can follow a running review."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from typing import Any

from mjc.errors import StoreError
from mjc.records import Event, build, plain
from mjc.store.database import Store
from mjc.text import json_line

Listener = Callable[[Event], object]
_KEPT_S = 3600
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
    with store.transaction(_PATIENCE_S) as db:
        if event.kind == "started":
            db.execute("DELETE FROM events WHERE at < ?", (event.at - _KEPT_S,))
        row = (event.review_id, event.at, json_line(plain(event)))
        db.execute("INSERT INTO events (review_id, at, event) VALUES (?, ?, ?)", row)


def after(store: Store, seq: int, review_id: str | None = None, limit: int = 1000) -> list[tuple[int, Event]]:
    """Events with their sequence numbers, oldest first."""
    of_review, parameters = ("AND review_id = ?", (seq, review_id, limit)) if review_id else ("", (seq, limit))
    rows = store.rows(f"SELECT seq, event FROM events WHERE seq > ? {of_review} ORDER BY seq LIMIT ?", parameters)
    return [(row["seq"], build(Event, json.loads(row["event"]))) for row in rows]
