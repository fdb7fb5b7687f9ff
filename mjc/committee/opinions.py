"""Reads a judge's reply into a vote, and pins each of its issues to the text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mjc.arbiter.locate import Locator, Span
from mjc.committee import clauses, origins
from mjc.committee.replies import choice_schema, object_schema, read_object, text_of, word_of
from mjc.committee.rubrics import Rubric
from mjc.providers.caller import Answer, Unreadable
from mjc.providers.seat import Completion
from mjc.records import ISSUE_TYPES, VOTES, Case, Issue, Opinion

_TEXT = {"type": "string"}
_ISSUE = {
    "type": choice_schema(*ISSUE_TYPES),
    "severity": choice_schema("blocking", "advice"),
    "quote": _TEXT,
    "description": _TEXT,
    "suggestion": _TEXT,
}
_MAX_ISSUES = 200
_BLOCKING = ("blocking", "blocker", "block", "critical", "high", "major", "error", "severe")
_ADVICE = ("advice", "advisory", "minor", "low", "info", "nit", "suggestion", "warning", "non_blocking")


def schema(rubric: Rubric, max_issues: int | None) -> dict[str, Any]:
    keys = [clause.key for clause in rubric.clauses]
    bound = {"maxItems": max_issues} if max_issues else {}
    issue = object_schema(**_ISSUE, **({"clause": choice_schema("none", *keys)} if keys else {}))
    asked = {"clauses": object_schema(**dict.fromkeys(keys, choice_schema(*clauses.STATUSES)))} if keys else {}
    asked["issues"] = {"type": "array", "items": issue, **bound}
    if rubric.has_commitments:
        asked["unrequested"] = {"type": "array", "items": _TEXT, **bound}
    return object_schema(**asked, verdict=choice_schema(*VOTES), confidence={"type": "number"})


class OpinionReader:
    def __init__(self, case: Case, rubric: Rubric, whole: bool = True) -> None:
        """`whole` is false for one part of the content, from which nobody can tell that something is left out."""
        self._rubric = rubric
        self._whole = whole
        self._text = case.content
        # A quote of several lines of a diff may come with or without the + and - before each.
        self._content = [Locator(text) for text in dict.fromkeys((case.content, origins.without_margins(case)))]
        self._asked = [Locator(case.task), *map(Locator, case.commitments)]
        self._sources = [Locator(source.text) for source in case.sources]

    def read(self, completion: Completion, prompt: str) -> Opinion:
        """The vote, with no judge's name on it yet. Raises `Unreadable`."""
        reply = read_object(completion, "verdict", prompt)
        verdict = word_of(reply, "verdict").replace("needs_", "need_")
        if verdict not in VOTES:
            raise Unreadable(f"the verdict must be one of {', '.join(VOTES)}")
        listed = reply.get("issues") or []
        listed = [listed] if isinstance(listed, dict) else listed
        if not isinstance(listed, list):
            raise Unreadable("'issues' must be a list")
        entries = [entry if isinstance(entry, dict) else {"quote": entry, "description": entry} for entry in listed]
        issues = dict.fromkeys(_issue(entry, verdict) for entry in entries)
        weightiest = sorted(issues, key=lambda issue: issue.severity != "blocking")[:_MAX_ISSUES]
        located = [self._locate(issue) for issue in weightiest if issue.quote or issue.description]
        statuses = clauses.read_statuses(reply.get("clauses"), self._rubric)
        if self._whole:
            located += clauses.implied_omissions(statuses, located, verdict, self._rubric)
        extra = reply.get("unrequested")
        unrequested = [text_of({"": entry}, "") for entry in extra[:_MAX_ISSUES]] if isinstance(extra, list) else []
        return Opinion(
            "",
            "",
            verdict,
            _confidence(reply),
            issues=tuple(located),
            clauses=statuses,
            unrequested=tuple(filter(None, unrequested)),
        )

    def _locate(self, issue: Issue) -> Issue:
        issue = replace(issue, clause=clauses.named_by(issue, self._rubric))
        span = _find(self._content, issue.quote)
        # A quote from a source is close to the content where the content is wrong, and still is not the content.
        if span is None and not _find(self._sources, issue.quote):
            span = _find(self._content, issue.quote, slips=True)
        if span:
            return replace(issue, quote=self._text[span[0] : span[1]], start=span[0], end=span[1])
        quotes_task = _find(self._asked, issue.quote)
        if issue.type not in ("omission", "risk") or not (quotes_task or issue.clause):
            return replace(issue, status="unlocated")
        severity = issue.severity if self._whole else "advice"
        return replace(issue, quote=issue.quote if quotes_task else "", severity=severity)


def _find(texts: Sequence[Locator], quote: str, slips: bool = False) -> Span | None:
    return next(filter(None, (text.find(quote, slips) for text in texts)), None)


def signed(answer: Answer[Opinion]) -> Opinion:
    """The answer as an opinion under the name of who gave it, or as an abstention that says why."""
    opinion = answer.value or Opinion("", "", "abstain", error=answer.error)
    return replace(
        opinion,
        judge=answer.seat.name,
        family=answer.seat.family,
        seat=answer.asked.name,
        elapsed_s=round(answer.elapsed_s, 3),
        issues=tuple(replace(issue, raised_by=(answer.seat.name,)) for issue in opinion.issues),
    )


def _issue(entry: Mapping[str, Any], verdict: str) -> Issue:
    kind = word_of(entry, "type")
    kind = next((known for known in ISSUE_TYPES if kind[:4] == known[:4]), "factual_error")
    severity = word_of(entry, "severity")
    blocking = severity in _BLOCKING or (severity not in _ADVICE and verdict != "pass")
    return Issue(
        kind,
        "blocking" if blocking and kind != "style" else "advice",
        "unchecked",
        text_of(entry, "quote"),
        text_of(entry, "description", "why", "reason", "explanation"),
        text_of(entry, "suggestion"),
        clause=text_of(entry, "clause") or None,
    )


def _confidence(reply: Mapping[str, Any]) -> float | None:
    try:
        stated = float(text_of(reply, "confidence").rstrip("%"))
    except ValueError:
        return None
    return stated if 0 <= stated <= 1 else stated / 100 if 1 < stated <= 100 else None
