"""Puts issues to checkers, with any evidence, and holds each checker to the words that it cites."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mjc.arbiter.locate import Locator, fold
from mjc.committee import prompts
from mjc.committee.replies import choice_schema, object_schema, read_object, text_of, word_of
from mjc.committee.sitting import Sitting
from mjc.factcheck.snippets import Evidence, Snippet
from mjc.providers.caller import Job, Unreadable
from mjc.providers.seat import Completion, Seat
from mjc.records import Case, Issue
from mjc.settings import Settings
from mjc.text import estimate_tokens, one_line

# Asked whether an objection is "refuted", small models answer about the content. So the words name the content.
_ASKED = {"content_is_wrong": "confirmed", "content_is_right": "refuted", "cannot_tell": "unknown"}
_STATUSES = {**_ASKED, **{status: status for status in _ASKED.values()}}
_BATCH = 10
_SHORTEST_CITATION = 8  # in UTF-8 bytes, less spaces: a word or two of English, or three Chinese characters
_REPLY_TOKENS = 1000
_TEXT = {"type": "string"}
_CHECK = object_schema(number={"type": "integer"}, cite=_TEXT, reason=_TEXT, status=choice_schema(*_ASKED))
_OPENING = (
    "You are the fact checker. Reviewers object to some quoted words of the content below, and reviewers can be "
    "mistaken. For each objection, decide whether the quoted words are wrong. Prefer sources and snippets to your "
    "memory; a snippet can be off the subject, and the lack of one proves nothing."
)
_REPLY = """Reply with one JSON object and nothing else. Its key checks is a list with one entry for each objection. \
Each entry has number, cite (the few words that you relied on, copied exactly from a source or snippet; empty if you \
relied on memory), reason (one short sentence) and status: content_is_wrong, content_is_right or cannot_tell."""


class Finding(NamedTuple):
    status: str
    reason: str
    citation: Mapping[str, Any] | None = None


def check(sitting: Sitting, assigned: Mapping[Issue, Sequence[Seat]]) -> dict[Issue, Issue]:
    """Each issue that has checkers, as they leave it."""
    assigned = {issue: seats for issue, seats in assigned.items() if seats}
    if not assigned:
        return {}
    sitting.caller.emit("stage", "factcheck")
    evidence: Mapping[Issue, Evidence] = {}
    if sitting.brief.settings.get("knowledge.backends"):
        from mjc.factcheck.evidence import gather

        evidence = gather(sitting, list(assigned))
    batches = [
        (seat, batch)
        for seat in {seat.name: seat for seats in assigned.values() for seat in seats}.values()
        for batch in in_batches([issue for issue in assigned if seat in assigned[issue]], sitting.brief.settings)
    ]
    answers = sitting.caller.ask_all([_job(sitting.case, seat, batch, evidence) for seat, batch in batches])
    findings: dict[Issue, dict[str, Finding]] = {issue: {} for issue in assigned}
    for (_, batch), answer in zip(batches, answers):
        for index, issue in enumerate(batch):
            if answer.value:
                findings[issue][answer.seat.name] = answer.value[index]
            else:
                findings[issue][answer.seat.name] = Finding("", f"{answer.asked.name} gave no answer: {answer.error}")
    return {issue: _with_findings(issue, found) for issue, found in findings.items()}


def in_batches(items: Sequence[Any], settings: Settings) -> list[Sequence[Any]]:
    size = _BATCH if settings.get("factcheck.batch") else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def numbered_schema(key: str, entry: Mapping[str, Any]) -> dict[str, Any]:
    return object_schema(**{key: {"type": "array", "items": entry}})


def read_numbered(completion: Completion, key: str, prompt: str, expected: int) -> list[list[dict[str, Any]]]:
    """The entries of the reply's list `key` for each number from 1 to `expected`."""
    listed = read_object(completion, key, prompt)[key]
    entries = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    return [[entry for entry in entries if text_of(entry, "number") == str(n)] for n in range(1, expected + 1)]


def _with_findings(issue: Issue, findings: Mapping[str, Finding]) -> Issue:
    firm = {finding.status for finding in findings.values()} & {"confirmed", "refuted"}
    if len(firm) != 1:
        answered = sorted(findings.values(), key=lambda finding: not finding.status)
        reason = "The checkers disagreed." if firm else answered[0].reason
        return replace(issue, status="unknown", checked_by=tuple(findings), finding=reason, basis=None, citations=())
    agreeing = sorted((f for f in findings.values() if f.status in firm), key=lambda finding: not finding.citation)
    citations = tuple({str(f.citation): f.citation for f in agreeing if f.citation}.values())
    return replace(
        issue,
        status=agreeing[0].status,
        checked_by=tuple(findings),
        finding=agreeing[0].reason,
        basis="evidence" if citations else "memory",
        citations=citations,
    )


def _job(case: Case, seat: Seat, issues: Sequence[Issue], evidence: Mapping[Issue, Evidence]) -> Job[list[Finding]]:
    opening = [_OPENING, prompts.ground_rules(), _REPLY, prompts.material(case)]
    closing = [prompts.fence("objections", prompts.listed(issues)), "Are the quoted words wrong? Reply with the JSON."]
    room = seat.context - min(seat.max_tokens, _REPLY_TOKENS) - estimate_tokens("".join(opening + closing))
    snippets = _fitting([evidence[issue].snippets for issue in issues if issue in evidence], room)
    shown = [prompts.fence("snippet", f"{snippet.title}\n{snippet.text}") for snippet in snippets]
    prompt = "\n\n".join([*opening, *shown, *closing])
    citable = [*(Snippet(source.name, "", source.text) for source in (*case.sources, *case.memory)), *snippets]
    read = functools.partial(_read, prompt=prompt, expected=len(issues), citable=citable)
    return Job(seat, "factcheck", prompt, read, numbered_schema("checks", _CHECK))


def _fitting(found: Sequence[Sequence[Snippet]], room: int) -> list[Snippet]:
    """As many snippets as the checker's context holds, each issue's best first."""
    ranked = sorted(((rank, s) for snippets in found for rank, s in enumerate(snippets)), key=lambda pair: pair[0])
    kept = []
    for snippet in dict.fromkeys(snippet for _, snippet in ranked):
        room -= estimate_tokens(prompts.fence("snippet", snippet.title + snippet.text))
        if room < 0:
            break
        kept.append(snippet)
    return kept


def _read(completion: Completion, prompt: str, expected: int, citable: Sequence[Snippet]) -> list[Finding]:
    findings = []
    for number, entries in enumerate(read_numbered(completion, "checks", prompt, expected), 1):
        statuses = {_STATUSES.get(word_of(entry, "status"), "") for entry in entries}
        if len(statuses) != 1 or "" in statuses:
            raise Unreadable(f"objection {number} needs one status: {', '.join(_ASKED)}")
        cited, reason = text_of(entries[0], "cite"), text_of(entries[0], "reason")
        citation = _citation(cited, citable)
        if cited and citable and not citation:
            reason += f" (It cited “{one_line(cited, 100)}”, which code could not match to a source or snippet.)"
        findings.append(Finding(statuses.pop(), reason, citation))
    return findings


def _citation(cited: str, citable: Sequence[Snippet]) -> dict[str, Any] | None:
    if len(fold(cited).encode()) < _SHORTEST_CITATION:
        return None
    for held in citable:
        if span := Locator(held.text).find(cited, slips=False):
            link = {"url": held.url} if held.url else {}
            return {"source": held.title or held.url or held.backend, "quote": held.text[span[0] : span[1]], **link}
    return None
