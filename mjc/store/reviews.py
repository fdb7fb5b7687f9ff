"""Finished reviews and deliberations: saving, finding, and the cache, which is a look-up among them."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mjc.errors import InputError, NotFoundError
from mjc.records import Call, Case, Review, build, case_from_dict, plain
from mjc.store.database import Store
from mjc.text import json_line, one_line, well_formed

DELIBERATION = "deliberation"  # the one `kind` whose document is not a review
_TITLE_CHARS = 200


class Stored(NamedTuple):
    kind: str
    origin: str
    input: dict[str, Any]
    document: dict[str, Any]
    calls: tuple[Call, ...]

    @property
    def case(self) -> Case:
        return case_from_dict(self.input)

    @property
    def review(self) -> Review:
        if self.kind == DELIBERATION:
            raise InputError(f"{self.document['id']} is a deliberation, not a review")
        return replace(Review.from_dict(self.document), calls=self.calls)


def save(
    store: Store,
    case: Case,
    document: Mapping[str, Any],
    calls: Sequence[Call],
    origin: str,
    cache_key: str | None = None,
) -> None:
    """Keep a finished document. A deliberation is saved with its question as the case's content."""
    heading = " · ".join(filter(None, (case.path, case.task[: _TITLE_CHARS // 2], case.content[: 2 * _TITLE_CHARS])))
    row = {
        "id": document["id"],
        "created": time.time(),
        "origin": origin,
        "kind": case.kind,
        "subject": case.subject,
        "title": one_line(well_formed(heading), _TITLE_CHARS),
        "verdict": document["outcome" if case.kind == DELIBERATION else "verdict"],
        "decided_by": document.get("decided_by"),
        "cached": document.get("cached", False),
        "issues": len(document.get("issues", ())),
        "api_calls": document["api_calls"],
        "tokens": document["tokens"]["total"],
        "cost_usd": document["cost_usd"],
        "elapsed_s": document["elapsed_s"],
        "cache_key": cache_key,
    }
    body = (json_line(plain(case)), json_line(document), json_line(plain(calls)))
    with store.transaction() as db:
        seq = db.execute(f"INSERT INTO reviews ({', '.join(row)}) VALUES (:{', :'.join(row)})", row).lastrowid
        db.execute("INSERT INTO bodies VALUES (?, ?, ?, ?)", (seq, *body))


def load(store: Store, id_or_prefix: str) -> Stored:
    """By its id, the start of its id, or "last"."""
    if id_or_prefix == "last":
        found = select(store, "1 ORDER BY seq DESC LIMIT 1")
    else:
        found = select(store, "id >= ?1 AND id < ?1 || '~' AND ?1 != '' LIMIT 2", (well_formed(id_or_prefix),))
    if not found:
        raise NotFoundError(f"no stored review has the id '{id_or_prefix}'; `mjc history` lists them")
    if len(found) > 1:
        raise InputError(f"several ids start with '{id_or_prefix}'; give more of it")
    return found[0]


def cached(store: Store, cache_key: str, ttl_s: float) -> Review | None:
    found = select(store, "cache_key = ? AND created > ? ORDER BY seq DESC LIMIT 1", (cache_key, time.time() - ttl_s))
    return found[0].review if found else None


def select(store: Store, condition: str, parameters: Sequence[Any] = ()) -> list[Stored]:
    """Whole records. `condition` is SQL of ours; users' values go in `parameters`."""
    rows = store.rows(
        f"SELECT kind, origin, bodies.* FROM reviews JOIN bodies USING (seq) WHERE {condition}", parameters
    )
    return [
        Stored(
            row["kind"],
            row["origin"],
            json.loads(row["input"]),
            json.loads(row["document"]),
            tuple(build(Call, call) for call in json.loads(row["calls"])),
        )
        for row in rows
    ]


def history(
    store: Store,
    limit: int = 20,
    before: int | None = None,
    verdict: str | None = None,
    kind: str | None = None,
    search: str | None = None,
) -> list[dict[str, Any]]:
    """Newest first. `before` is the `seq` of the last row of the page before. `search` is words, in any order."""
    filters = {"seq < ?": before, "verdict = ?": verdict, "kind = ?": kind}
    conditions = [condition for condition, value in filters.items() if value]
    values = [well_formed(value) if isinstance(value, str) else value for value in filters.values() if value]
    for patterns in map(_spellings, _words(search or "")):
        conditions.append("(" + " OR ".join(["id || ' ' || title LIKE ? ESCAPE '!'"] * len(patterns)) + ")")
        values += patterns
    where = " AND ".join(conditions) or "1"
    rows = store.rows(f"SELECT * FROM reviews WHERE {where} ORDER BY seq DESC LIMIT ?", (*values, limit))
    return [{**{k: v for k, v in row.items() if k != "cache_key"}, "cached": bool(row["cached"])} for row in rows]


def _words(search: str) -> list[str]:
    if len(search) > _TITLE_CHARS:
        raise InputError(f"a search may have {_TITLE_CHARS} characters")
    return one_line(well_formed(search)).split()


def _spellings(word: str) -> set[str]:
    """Patterns for LIKE, which knows the case of ASCII letters only."""
    cases = {word} if word.isascii() else {word, word.lower(), word.upper(), word.capitalize()}
    return {"%" + re.sub(r"[%_!]", r"!\g<0>", case) + "%" for case in cases}


def totals(store: Store, ttl_s: float) -> dict[str, Any]:
    return store.rows(
        """SELECT count(*) AS reviews, coalesce(sum(cached), 0) AS cache_hits,
                  count(DISTINCT CASE WHEN created > ? THEN cache_key END) AS cache_entries,
                  coalesce(sum(api_calls), 0) AS api_calls, coalesce(sum(tokens), 0) AS tokens,
                  total(cost_usd) AS cost_usd, count(*) - count(cost_usd) AS unpriced FROM reviews""",
        (time.time() - ttl_s,),
    )[0]


def prune(store: Store, keep: int) -> int:
    """Delete all but the newest `keep`, give the room back to the disk, and return how many went."""
    with store.transaction() as db:
        old = "seq <= (SELECT seq FROM reviews ORDER BY seq DESC LIMIT 1 OFFSET ?)"
        db.execute(f"DELETE FROM events WHERE review_id IN (SELECT id FROM reviews WHERE {old})", (keep,))
        deleted = db.execute(f"DELETE FROM reviews WHERE {old}", (keep,)).rowcount
        db.execute("DELETE FROM memos WHERE expires < ?", (time.time(),))
    with store.connection() as db:
        db.execute("VACUUM")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return deleted
