"""Finds evidence for a review's issues, and records in the document how each backend answered."""

from __future__ import annotations

from collections.abc import Sequence

from mjc.committee.sitting import Sitting
from mjc.factcheck.queries import query_about
from mjc.factcheck.search import search
from mjc.factcheck.snippets import Evidence, Query
from mjc.records import Issue

_MAX_QUERIES = 10
_UNSEEN_BY_THE_CACHE = ("folder", "cmd")  # they change while the settings stay the same


def gather(sitting: Sitting, issues: Sequence[Issue]) -> dict[Issue, Evidence]:
    case, caller = sitting.case, sitting.caller
    queries = {issue: query_about(case, issue) for issue in issues if issue.start is not None}
    distinct = [text for text in dict.fromkeys(queries.values()) if text]
    with caller.deadline.within(caller.deadline.remaining() / 2) as deadline:  # the checkers need the rest
        blank = Query("", sitting.brief.settings, deadline, under_review=case.path, keep=sitting.store is not None)
        found = {text: search(blank._replace(text=text), sitting.store) for text in distinct[:_MAX_QUERIES]}
    notes = [f"Evidence was sought for only {_MAX_QUERIES} of {len(distinct)} questions."] * (
        len(found) < len(distinct)
    )
    for text, evidence in found.items():
        quotes = [issue.quote for issue, query in queries.items() if query == text]
        sitting.sections.setdefault("evidence", []).append({"about": quotes, **evidence.to_dict()})
        notes += [f"Warning: a search failed, so evidence may have been missed. {why}" for why in evidence.failures]
        # Such a review must not be served again from the cache.
        caller.degraded |= any(a.status != "ok" or a.backend in _UNSEEN_BY_THE_CACHE for a in evidence.attempts)
    sitting.notes.extend([note for note in dict.fromkeys(notes) if note not in sitting.notes])
    return {issue: found[text] for issue, text in queries.items() if text in found}
