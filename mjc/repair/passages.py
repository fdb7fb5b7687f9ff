"""The sentences that hold issues, and the record of what became of each. Pure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from mjc.factcheck.facts import sentence_around
from mjc.records import Case, Issue
from mjc.repair.gates import Decision, Span
from mjc.repair.records import Change
from mjc.text import Lines

_WINDOW = 1500


class Passage(NamedTuple):
    """The sentences around some issues."""

    start: int
    end: int
    issues: tuple[Issue, ...]


class Revision(NamedTuple):
    producer: str
    text: str | None
    error: str | None = None


def spans_of(issues: Sequence[Issue]) -> list[Span]:
    return [(issue.start, issue.end) for issue in issues if issue.start is not None and issue.end is not None]


def passages_of(content: str, issues: Sequence[Issue]) -> list[Passage]:
    """Issues that share a sentence are revised together."""
    passages: list[Passage] = []
    for issue in sorted((issue for issue in issues if issue.start is not None), key=lambda issue: issue.start or 0):
        passage = Passage(*sentence_around(content, *spans_of([issue])[0]), (issue,))
        if passages and passage.start < passages[-1].end:
            last = passages.pop()
            passage = Passage(last.start, max(last.end, passage.end), (*last.issues, issue))
        passages.append(passage)
    return passages


def failure(revisions: Sequence[Revision]) -> Decision | None:
    failed = "; ".join(f"{r.producer} gave no revision: {r.error}" for r in revisions if r.text is None)
    return Decision("refused", "producer_failed", failed) if failed else None


def change_for(
    case: Case, lines: Lines, passage: Passage, decision: Decision, revisions: Sequence[Revision] = ()
) -> Change:
    return Change(
        decision.outcome,
        decision.rule,
        decision.reason,
        case.content[passage.start : passage.end],
        decision.suggestion,
        lines.position(passage.start)[0],
        tuple(issue.id for issue in passage.issues),
        tuple(revision.producer for revision in revisions),
        tuple(revision._asdict() for revision in revisions),
        checks_of(passage.issues),
    )


def checks_of(issues: Sequence[Issue]) -> tuple[dict[str, Any], ...]:
    kept = ("id", "status", "checked_by", "basis", "citations")
    return tuple({name: getattr(issue, name) for name in kept} for issue in issues if issue.checked_by)


def excerpt(content: str, spans: Sequence[tuple[int, int]]) -> str:
    """The content near these spans, which is all of a short text."""
    windows: list[list[int]] = []
    for start, end in sorted(spans):
        if windows and start - _WINDOW <= windows[-1][1]:
            windows[-1][1] = max(windows[-1][1], end + _WINDOW)
        else:
            windows.append([max(0, start - _WINDOW), end + _WINDOW])
    return "\n[…]\n".join(content[start:end] for start, end in windows)
