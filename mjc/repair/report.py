"""A repair for a person to read: each change and refusal with its reason, and the diff."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Iterator

from mjc.repair.records import Change, Repair
from mjc.reports.terminal import Paint
from mjc.reports.wording import money
from mjc.text import count, one_line

_STYLES = {"applied": "green", "suggested": "blue", "refused": "yellow", "withdrawn": "red"}


def render(repair: Repair, name: str, colour: bool = False) -> str:
    paint, about = Paint(colour), repair.sections
    rows = [row for change in repair.changes for row in _rows(change, one_line(name), paint)]
    rows += [f"note: {one_line(note, 600)}" for note in about.get("notes", ())]
    searches = (attempt for search in about["evidence"] for attempt in search["backends"] if attempt["status"] != "ok")
    rows += dict.fromkeys("note: a search failed. {backend}: {status} ({detail})".format(**a) for a in searches)
    outcomes = Counter(change.outcome for change in repair.changes)
    totals = [", ".join(f"{outcomes[word]} {word}" for word in _STYLES if outcomes[word]) or "No change"]
    if "rejections" in about:
        totals.append(f"written by {one_line(about['producer'])} and sent back {count(about['rejections'], 'time')}")
    totals += [f"{count(about['api_calls'], 'call')} in all", *([money(about["cost_usd"])] * bool(about["api_calls"]))]
    return "\n".join([*rows, " · ".join(totals)])


def unified_diff(before: str, after: str, name: str) -> str:
    """For `patch` and `git apply`, so the texts keep their own line ends."""
    lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    label = one_line(name, 4096) + "\t" * (" " in name)
    rows = difflib.unified_diff(next(lines), next(lines), f"a/{label}", f"b/{label}")
    return "".join(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows)


def _rows(change: Change, name: str, paint: Paint) -> Iterator[str]:
    where = f"{name}:{change.line}:" if change.line else f"{name}:"
    words = " -> ".join(f"“{one_line(text, 200)}”" for text in (change.old, change.new) if text)
    yield f"{paint(where, 'bold')} {paint(change.outcome, _STYLES[change.outcome])} [{change.rule}] {words}".rstrip()
    by = f" ({one_line(', '.join(change.by))})" if change.by and change.outcome == "applied" else ""
    yield f"     = {one_line(change.reason, 800)}{by}"
    for check in change.checks:
        basis = f", from {check['basis']}" if check["basis"] else ""
        cited = "".join(f"; {citation['source']}: “{citation['quote']}”" for citation in check["citations"])
        yield "     = " + one_line(
            f"fact check ({', '.join(check['checked_by'])}{basis}): {check['status']}{cited}", 600
        )
    for revision in change.revisions if change.outcome == "refused" else ():
        if revision["text"] is not None:
            yield paint(f"     = {one_line(revision['producer'])}: “{one_line(revision['text'], 200)}”", "dim")
