"""Reads a judge's reply into a vote, and pins each of its issues to the text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mjc.arbiter.locate import Locator
from mjc.committee.replies import choice_schema, object_schema, read_object, text_of, word_of
from mjc.providers.caller import Answer, Unreadable
from mjc.providers.seat import Completion
from mjc.records import ISSUE_TYPES, VOTES, Case, Issue, Opinion

_TEXT = {"type": "string"}
_ISSUE = object_schema(
    type=choice_schema(*ISSUE_TYPES),
    severity=choice_schema("blocking", "advice"),
    quote=_TEXT,
    description=_TEXT,
    suggestion=_TEXT,
)

_MAX_ISSUES = 200
_BLOCKING = ("blocking", "blocker", "block", "critical", "high", "major", "error", "severe")
_ADVICE = ("advice", "advisory", "minor", "low", "info", "nit", "suggestion", "warning", "non_blocking")


def schema(max_issues: int | None) -> dict[str, Any]:
    issues = {"type": "array", "items": _ISSUE, **({"maxItems": max_issues} if max_issues else {})}
    return object_schema(issues=issues, verdict=choice_schema(*VOTES), confidence={"type": "number"})


class OpinionReader:
    def __init__(self, case: Case) -> None:
        self._content = Locator(case.content)
        self._task = Locator(case.task)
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
        located = tuple(self._locate(issue) for issue in weightiest if issue.quote or issue.description)
        return Opinion("", "", verdict, _confidence(reply), issues=located)

    def _locate(self, issue: Issue) -> Issue:
        span = self._content.find(issue.quote, slips=False)
        # A quote from a source is close to the content where the content is wrong, and still is not the content.
        if span is None and not any(source.find(issue.quote, slips=False) for source in self._sources):
            span = self._content.find(issue.quote)
        if span:
            return replace(issue, quote=self._content.text[span[0] : span[1]], start=span[0], end=span[1])
        if issue.type in ("omission", "risk") and self._task.find(issue.quote):
            return issue
        return replace(issue, status="unlocated")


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
    )


def _confidence(reply: Mapping[str, Any]) -> float | None:
    try:
        stated = float(text_of(reply, "confidence").rstrip("%"))
    except ValueError:
        return None
    return stated if 0 <= stated <= 1 else stated / 100 if 1 < stated <= 100 else None
