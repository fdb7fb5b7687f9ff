"""What people, and agents, said of issues. Rows are only added; a person's latest word on an issue stands."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from mjc.records import Issue, build
from mjc.store.database import Store
from mjc.text import json_line

PERSON = "person"  # the one actor whose word lifts a block or trains a score
_COLUMNS = ("created", "review_id", "issue_id", "subject", "action", "reason", "actor", "issue")


def add(store: Store, entries: Sequence[Mapping[str, Any]]) -> None:
    """All of them, or none."""
    rows = [{**entry, "issue": json_line(entry["issue"])} for entry in entries]
    with store.transaction() as db:
        db.executemany(f"INSERT INTO dispositions ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})", rows)


def of_review(store: Store, review_id: str) -> list[dict[str, Any]]:
    return _select(store, "review_id = ?", review_id)


def by_people(store: Store) -> list[dict[str, Any]]:
    return _select(store, "actor = ?", PERSON)


def rejected(store: Store, subject: str | None = None) -> list[tuple[str, Issue]]:
    """The issues that stand rejected by a person, with their subjects."""
    rows = by_people(store) if subject is None else _select(store, "actor = ? AND subject = ?", PERSON, subject)
    latest = {(row["subject"], row["issue_id"]): row for row in rows}
    return [
        (row["subject"], build(Issue, row["issue"], dismissal=row["reason"]))
        for row in latest.values()
        if row["action"] == "reject"
    ]


def _select(store: Store, condition: str, *values: str) -> list[dict[str, Any]]:
    rows = store.rows(f"SELECT {', '.join(_COLUMNS)} FROM dispositions WHERE {condition} ORDER BY seq", values)
    return [{**row, "issue": json.loads(row["issue"])} for row in rows]
