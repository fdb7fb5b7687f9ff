"""Asks the backends in turn, with a cache and a rate limit, and says how each one answered."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import threading
import time
from typing import Any

from mjc.arbiter.locate import fold
from mjc.errors import MjcError, StoreError
from mjc.factcheck.snippets import SNIPPET_CHARS, Attempt, Evidence, Found, Query, SearchError, Snippet
from mjc.masking import mask
from mjc.providers.seat import CallError
from mjc.store import memos
from mjc.store.database import Store
from mjc.text import digest, one_line, terms

ENOUGH = 3
_MAX_BACKENDS = 3
_PAUSE_S = 60  # how long a site that blocked us is left alone, unless it says how long
_LONGEST_PAUSE_S = 86_400
_LONGEST_TEXT = 50_000  # of a result, in which to look for its snippet
_EMPTY_TTL_S = 600
_MODULES = {  # each has a function of the backend's name, and is imported only when that is asked
    "folder": "folder",
    "cmd": "program",
    **dict.fromkeys(("wikipedia", "brave", "tavily", "searxng"), "services"),
    **dict.fromkeys(("bing", "sogou", "baidu", "browser"), "pages"),
}
_turns: dict[str, float] = {}
_turn_lock = threading.Lock()


def search(query: Query, store: Store | None, wanted: int = ENOUGH) -> Evidence:
    """Merged results, or the first backend's that has any. A failure is in `attempts`, and is never raised."""
    settings = query.settings
    query = query._replace(text=mask(query.text, settings.secrets()), limit=max(query.limit, wanted))
    needed = max(ENOUGH, wanted) if settings.get("repair.evidence_gate.merge_backends") else 1
    snippets: list[Snippet] = []
    attempts: list[Attempt] = []
    seen: set[str] = set()
    for name in list(dict.fromkeys(settings.get("knowledge.backends")))[:_MAX_BACKENDS] if query.text else ():
        attempt, found = ask(name, query, store)
        attempts.append(attempt)
        for snippet in found:
            marks = {fold(snippet.text), snippet.url.partition("://")[2].removeprefix("www.").rstrip("/")} - {""}
            if seen.isdisjoint(marks):
                snippets.append(snippet)
            seen |= marks
        if len(snippets) >= needed:
            break
    return Evidence(query.text, tuple(snippets), tuple(attempts))


def ask(name: str, query: Query, store: Store | None, fresh: bool = False) -> tuple[Attempt, list[Snippet]]:
    """One backend's answer. `fresh` passes over the cache, and over any pause that the site did not ask for."""
    knowledge, environ = query.settings.get("knowledge"), query.settings.environ
    setup = [knowledge["urls"], knowledge["browser"], knowledge.get("contact"), environ.get("MJC_KNOWLEDGE_CMD")]
    who = digest([name, setup])
    key = digest([who, query.text, query.limit])
    store = None if name == "folder" else store  # its index is its cache, and follows the files
    if not fresh and (kept := _recall(store, "evidence", key)) is not None:
        return Attempt(name, "ok", len(kept), cached=True), [Snippet(*snippet) for snippet in kept]
    if (pause := _recall(store, "evidence-pause", who)) and (pause["asked"] or not fresh):
        return Attempt(name, "blocked", detail=f"{pause['detail']}; not asked again yet", cached=True), []
    try:
        found = _fetch(name, query, store, who)
        found = found if found.snippets else _fetch(name, query, store, who)
    except SearchError as error:
        detail = _safe(str(error), query, 300)
        if error.status == "blocked":
            pause_s = min(_PAUSE_S if error.wait_s is None else error.wait_s, _LONGEST_PAUSE_S)
            _keep(store, "evidence-pause", who, {"detail": detail, "asked": error.wait_s is not None}, pause_s)
        return Attempt(name, error.status, detail=detail), []
    ttl_s = 3600 * knowledge["ttl_hours"]
    _keep(store, "evidence", key, found.snippets, ttl_s if found.snippets else min(ttl_s, _EMPTY_TTL_S))
    _keep(store, "evidence-pause", who, None, 0)
    return Attempt(name, "ok", len(found.snippets), _safe(found.detail, query, 300)), found.snippets


def _fetch(name: str, query: Query, store: Store | None, who: str) -> Found:
    run = getattr(importlib.import_module(f"mjc.factcheck.backends.{_MODULES[name]}"), name)
    interval_s = 0 if name == "folder" else query.settings.get("knowledge.min_interval_s")
    if not query.deadline.sleep(_wait_for_turn(store, who, interval_s)):
        raise SearchError("error", "no time was left to ask it")
    try:
        with query.deadline.within(query.settings.get("knowledge.timeout_s")) as limit:
            found: Found = run(query._replace(deadline=limit))
    except (CallError, MjcError, OSError) as error:
        raise SearchError("error", str(error)) from None
    tidy = (_tidy(snippet, name, query) for snippet in found.snippets if snippet.text.strip())
    return Found(list(itertools.islice(tidy, query.limit)), found.detail)


def _wait_for_turn(store: Store | None, who: str, interval_s: float) -> float:
    """Takes the backend's next free turn. The store passes the last one on to the next process."""
    with _turn_lock:
        now = time.time()
        turn = max(now, _turns.get(who, 0), _recall(store, "evidence-turn", who) or 0)
        _turns[who] = turn + interval_s
        _keep(store, "evidence-turn", who, _turns[who], _turns[who] - now)
    return turn - now


def _tidy(snippet: Snippet, name: str, query: Query) -> Snippet:
    url = snippet.url if snippet.url.startswith(("http://", "https://", "file://")) else ""
    text = " ".join(mask(snippet.text, query.settings.secrets())[:_LONGEST_TEXT].split())
    return Snippet(_safe(snippet.title, query, 200), _safe(url, query, 1000), _closest(text, query.text), name)


def _closest(text: str, query: str) -> str:
    """The stretch of a long text that has the most of the query's words."""
    wanted, starts = terms(query), range(0, max(1, len(text) - SNIPPET_CHARS // 2), SNIPPET_CHARS // 3)
    start = (
        0
        if len(text) <= SNIPPET_CHARS
        else max(starts, key=lambda at: len(wanted & terms(text[at : at + SNIPPET_CHARS])))
    )
    end = start + SNIPPET_CHARS
    # Half of a number would be another number.
    while 0 < start < min(end, len(text)) and _joins(text[start - 1]):
        start += 1
    while start < end < len(text) and _joins(text[end]):
        end -= 1
    return one_line(text[start:end], SNIPPET_CHARS)


def _joins(character: str) -> bool:
    return character.isascii() and character != " "


def _safe(text: str, query: Query, limit: int) -> str:
    return one_line(mask(text, query.settings.secrets()), limit)


def _recall(store: Store | None, topic: str, key: str) -> Any:
    with contextlib.suppress(StoreError):  # a search goes on without its cache
        return store and memos.get(store, topic, key)
    return None


def _keep(store: Store | None, topic: str, key: str, value: Any, ttl_s: float) -> None:
    with contextlib.suppress(StoreError):
        if store:
            memos.put(store, topic, key, value, ttl_s)
