"""Mends what the verifier proved, with no call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc import verifier
from mjc.committee import dismissals, rereview
from mjc.records import Case, Issue
from mjc.repair.edits import combined
from mjc.repair.records import Change
from mjc.repair.setback import withdrawn
from mjc.repair.workshop import Workshop
from mjc.rewrite import Edit, apply
from mjc.text import place

_MAX_PASSES = 8  # a mended total can show that the share computed from it is wrong too


def mend_by_code(shop: Workshop, case: Case) -> tuple[Case, tuple[Edit, ...], list[Change]]:
    """The mended case, its edits and the changes. All are withdrawn if they leave more errors, or never settle."""
    dismissed = rereview.recall(shop.sitting(shop.masked(case))).dismissed
    original, edits, changes = case, tuple[Edit, ...](), list[Change]()
    first = proved = _proved(shop.masked(case), dismissed)
    for _ in range(_MAX_PASSES):
        fixes = _fixes(proved, case.content)
        if not fixes:
            break
        changes += [_change(issue, "applied", "proved", issue.description) for issue, _ in fixes]
        edits = combined(edits, case.content, [edit for _, edit in fixes])
        case = replace(case, content=apply(original.content, edits))
        proved = _proved(shop.masked(case), dismissed)
    if len(proved) > len(first) or _fixes(proved, case.content):
        case, edits, proved = original, (), [issue for issue in first if not _edit(issue, original.content)]
        changes = withdrawn(changes, "Mending this made other figures wrong; a person must say which is meant.")
    reason = "Code proved an error, but not what belongs in its place. "
    return case, edits, changes + [_change(i, "refused", "unfixable", reason + i.description) for i in proved]


def _proved(case: Case, dismissed: Sequence[Issue]) -> list[Issue]:
    found = place(verifier.verify(case.content, [source.text for source in case.sources]), case.content)
    marked = (dismissals.mark(issue, dismissed, case) for issue in found)
    return [issue for issue in marked if issue.status == "certain" and issue.blocks]


def _fixes(issues: Sequence[Issue], content: str) -> list[tuple[Issue, Edit]]:
    """One of two edits that overlap waits for the next pass."""
    found = [(issue, edit) for issue in issues if (edit := _edit(issue, content))]
    fixes: list[tuple[Issue, Edit]] = []
    for issue, edit in sorted(found, key=lambda fix: fix[1]):
        if not fixes or fixes[-1][1].end < edit.start:
            fixes.append((issue, edit))
    return fixes


def _edit(issue: Issue, content: str) -> Edit | None:
    """Just what differs between quote and suggestion. Both are masked, and the content is not."""
    if not issue.fixable or issue.start is None or issue.quote == issue.suggestion:
        return None
    head = _shared(issue.quote, issue.suggestion)
    tail = _shared(issue.quote[head:][::-1], issue.suggestion[head:][::-1])
    start, end = issue.start + head, issue.start + len(issue.quote) - tail
    if content[start:end] != issue.quote[head : len(issue.quote) - tail]:
        return None
    return Edit(start, end, issue.suggestion[head : len(issue.suggestion) - tail])


def _shared(one: str, other: str) -> int:
    """How many characters the two begin with in common."""
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def _change(issue: Issue, outcome: str, rule: str, reason: str) -> Change:
    new = issue.suggestion if outcome == "applied" else ""
    return Change(outcome, rule, reason, issue.quote, new, issue.line, (issue.id,), ("verifier",))
