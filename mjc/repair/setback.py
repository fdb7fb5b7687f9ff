"""Whether a repair made a text worse, by the reviews before and after it. Pure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc.records import Issue, Review
from mjc.repair.edits import placed
from mjc.repair.records import Change
from mjc.rewrite import Edit

# `need_human` and `revise` both mean "not yet": moving between them is no setback by itself.
_RANK = {"pass": 0, "need_human": 1, "revise": 1, "unreviewed": 1, "reject": 2}


def setback(before: Review, after: Review, edits: Sequence[Edit] = ()) -> str:
    """Why the repair must be withdrawn, or "" if it may stand. `edits` are its replaced values, in order."""
    if after.verdict == "unreviewed":
        return f"The result could not be reviewed. {after.reason}"
    if after.verdict == "pass":
        return ""
    if _RANK[after.verdict] > _RANK[before.verdict]:
        return f"The verdict went from {before.verdict} to {after.verdict}."
    was, now = ([issue for issue in review.issues if issue.blocks] for review in (before, after))
    untouched = [issue for issue in was if not any(_overlaps(issue, edit.start, edit.end) for edit in edits)]
    for issue in now:
        # A quote that also takes in an error that was left may well be about that one.
        if not any(old.quote and old.quote in issue.quote for old in untouched):
            for start, end, _ in placed(edits):
                if _overlaps(issue, start, end):
                    return f"The new value drew a blocking issue: {issue.description}"
    # Judges do not read a text in which code has proved an error, so what they find later is not new.
    if len(now) > len(was) and (before.rounds or not after.rounds):
        return f"Blocking issues went from {len(was)} to {len(now)}."
    if after.decided_by == "verifier" and before.decided_by != "verifier":
        return f"The result has an error that the original had not. {after.reason}"
    return ""


def withdrawn(changes: Sequence[Change], reason: str) -> list[Change]:
    return [
        replace(change, outcome="withdrawn", rule="worse", reason=reason) if change.outcome == "applied" else change
        for change in changes
    ]


def _overlaps(issue: Issue, start: int, end: int) -> bool:
    return issue.start is not None and issue.start < end and start < (issue.end or 0)
