"""A second review does not start from nothing: it recalls the last one, and says what is fixed, open and new."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from mjc.arbiter.clusters import recurs
from mjc.arbiter.locate import Locator
from mjc.committee.dismissals import scope
from mjc.committee.sitting import Sitting
from mjc.errors import StoreError
from mjc.records import Case, Issue, Review, build, plain
from mjc.store import dispositions, reviews
from mjc.text import digest


def recall(sitting: Sitting) -> Sitting:
    case, dismissed, previous = sitting.case, sitting.brief.dismissals, None
    with contextlib.suppress(StoreError):  # saving will say so
        if sitting.store:
            rejected = dispositions.rejected(sitting.store, scope(case))
            # The subject already says which file; a path as it was typed from another folder would only mislead.
            dismissed += tuple(issue if case.origins else replace(issue, path=None) for _, issue in rejected)
        if sitting.store and case.subject:
            latest = "subject = ? AND kind = ? AND verdict != 'unreviewed' ORDER BY seq DESC LIMIT 1"
            previous = next((s.review for s in reviews.select(sitting.store, latest, (case.subject, case.kind))), None)
    return replace(sitting, dismissed=dismissed, previous=previous)


def still_there(previous: Review | None, content: str) -> list[Issue]:
    """The judges' blocking issues of last time whose words have not changed, and what they found left out."""
    text = Locator(content)
    judged = [issue for issue in _outstanding(previous) if issue.blocks and not issue.check]
    return [issue for issue in judged if issue.start is None or text.find(issue.quote, slips=False)]


def compared(review: Review, previous: Review | None, case: Case) -> Review:
    """Add `rereview`. An issue that comes back keeps its id, even when a judge quotes a little more or less."""
    if previous is None or review.verdict == "unreviewed":
        return review
    waiting = {issue.id: issue for issue in _outstanding(previous)}
    taken = set(waiting)
    issues, found = [], {"open": list[str](), "new": list[str]()}
    for issue in review.issues:
        same = (old for old in (waiting.get(issue.id), *waiting.values()) if old and recurs(old, issue, case.content))
        old = next(same, None) if issue.status != "unlocated" else None
        if old:
            issue = replace(issue, id=waiting.pop(old.id).id)
        elif issue.id in taken:
            issue = replace(issue, id=digest([issue.id, issue.description, issue.start])[:8])
        issues.append(issue)
        if issue.stands:
            found["open" if old else "new"].append(issue.id)

    text, coverage = Locator(case.content), review.sections.get("coverage", {})
    all_read = coverage.get("read_chars") == len(case.content)
    fixed, not_checked = [], []
    for old in waiting.values():
        changed = old.start is not None and not text.find(old.quote, slips=False)
        if changed or all_read or old.check:
            fixed.append({"id": old.id, "quote": old.quote, "description": old.description, "text_changed": changed})
        else:
            not_checked.append(plain(old))  # no judge read it this time, so it is carried to the next
    section = {"previous": previous.id, "fixed": fixed, **found, "not_checked": not_checked}
    return replace(review, issues=tuple(issues), sections={**review.sections, "rereview": section})


def _outstanding(previous: Review | None) -> list[Issue]:
    if previous is None:
        return []
    carried = previous.sections.get("rereview", {}).get("not_checked", ())
    return [*(issue for issue in previous.issues if issue.stands), *(build(Issue, issue) for issue in carried)]
