"""Small JSON values by topic and key, with an optional expiry."""

from __future__ import annotations

import json
import time
from typing import Any

from mjc.store.database import Store


def get(store: Store, topic: str, key: str) -> Any:
    sql = "SELECT value FROM memos WHERE topic = ? AND key = ? AND (expires IS NULL OR expires > ?)"
    rows = store.rows(sql, (topic, key, time.time()))
    return json.loads(rows[0]["value"]) if rows else None


def put(store: Store, topic: str, key: str, value: Any, ttl_s: float | None = None) -> None:
    expires = None if ttl_s is None else time.time() + ttl_s
    with store.transaction() as db:
        db.execute("REPLACE INTO memos VALUES (?, ?, ?, ?)", (topic, key, json.dumps(value), expires))
