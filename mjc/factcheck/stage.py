"""The fact check: issues go to judges who did not raise them, and come back confirmed, refuted or unknown."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mjc.arbiter import rules
from mjc.committee import prompts
from mjc.committee.panel import by_grade
from mjc.committee.replies import choice_schema, object_schema, read_object, text_of, word_of
from mjc.committee.sitting import Hearing, Sitting
from mjc.providers.caller import Job, Unreadable
from mjc.providers.seat import Completion, Seat
from mjc.records import Issue

_FACTUAL = ("factual_error", "hallucination")
_STATUSES = ("confirmed", "refuted", "unknown")
_CHECKERS = 2
_BATCH = 10
_CHECK = object_schema(number={"type": "integer"}, reason={"type": "string"}, status=choice_schema(*_STATUSES))
_SCHEMA = object_schema(checks={"type": "array", "items": _CHECK})
_REPLY = """Reply with one JSON object and nothing else. Its key checks is a list with one entry for each objection. \
Each entry has number, reason (one sentence) and status: confirmed (the objection is right and the content is wrong), \
refuted (the objection is wrong and the content is right) or unknown (you cannot tell)."""


class Finding(NamedTuple):
    status: str
    reason: str


def fact_check(sitting: Sitting, hearing: Hearing) -> Hearing:
    verdict = hearing.ruling.verdict
    if (
        not sitting.brief.options.factcheck
        or verdict == "unreviewed"
        or hearing.stopped_early
        or sitting.caller.stopped
    ):
        return hearing
    doubted = [issue for issue in hearing.issues if issue.blocks and (verdict == "pass" or issue.type in _FACTUAL)]
    checked = _check(sitting, hearing, [*doubted, *(issue for issue in hearing.challenges if issue.blocks)])
    if not checked:
        return hearing
    issues = tuple(checked.get(issue, issue) for issue in hearing.issues)
    challenges = tuple(checked.get(issue, issue) for issue in hearing.challenges)
    standing = [now for before, now in zip(hearing.issues, issues) if before.blocks]
    ruling = rules.after_fact_check(hearing.ruling, standing, challenges)
    decided_by = hearing.decided_by if ruling == hearing.ruling else "factcheck"
    return replace(hearing, ruling=ruling, decided_by=decided_by, issues=issues, challenges=challenges)


def _checkers(sitting: Sitting, hearing: Hearing, issue: Issue) -> list[Seat]:
    """Judges who did not raise the issue and have not failed, of another family where there is one."""
    opinions = [opinion for held in hearing.rounds for opinion in held.opinions]
    raisers = [opinion for opinion in opinions if opinion.judge in issue.raised_by]
    barred = {opinion.seat for opinion in raisers} | {o.seat for o in hearing.opinions if o.verdict == "abstain"}
    free = [seat for seat in reversed(by_grade(sitting.brief.panel.everyone)) if seat.name not in barred]
    outsiders = [seat for seat in free if seat.family not in {opinion.family for opinion in raisers}]
    return (outsiders or free)[:_CHECKERS]


def _check(sitting: Sitting, hearing: Hearing, issues: Sequence[Issue]) -> dict[Issue, Issue]:
    assigned = {issue: _checkers(sitting, hearing, issue) for issue in issues}
    size = _BATCH if sitting.brief.settings.get("factcheck.batch") else 1
    batches: list[tuple[Seat, list[Issue]]] = []
    for seat in sitting.brief.panel.everyone:
        own = [issue for issue, seats in assigned.items() if seat in seats]
        batches += [(seat, own[start : start + size]) for start in range(0, len(own), size)]
    if not batches:
        return {}
    sitting.caller.emit("stage", "factcheck")
    answers = sitting.caller.ask_all([_job(sitting, seat, batch) for seat, batch in batches])
    findings: dict[Issue, dict[str, Finding]] = {issue: {} for issue, seats in assigned.items() if seats}
    for (_, batch), answer in zip(batches, answers):
        for index, issue in enumerate(batch):
            failed = Finding("unknown", f"{answer.asked.name} gave no answer: {answer.error}")
            findings[issue][answer.seat.name] = answer.value[index] if answer.value else failed
    return {issue: _with_findings(issue, found) for issue, found in findings.items()}


def _with_findings(issue: Issue, findings: dict[str, Finding]) -> Issue:
    firm = {finding.status for finding in findings.values()} - {"unknown"}
    status = firm.pop() if len(firm) == 1 else "unknown"
    reason = next(
        (finding.reason for finding in findings.values() if finding.status == status), "The checkers disagreed."
    )
    return replace(issue, status=status, checked_by=tuple(findings), finding=reason)


def _job(sitting: Sitting, seat: Seat, issues: Sequence[Issue]) -> Job[list[Finding]]:
    opening = (
        "You are the fact checker. A reviewer objects to the content below. Decide whether each objection is right."
    )
    objections = prompts.fence("objections", prompts.listed(issues))
    prompt = "\n\n".join((opening, prompts.ground_rules(), prompts.material(sitting.case), objections, _REPLY))
    return Job(seat, "factcheck", prompt, functools.partial(_read, prompt=prompt, expected=len(issues)), _SCHEMA)


def _read(completion: Completion, prompt: str, expected: int) -> list[Finding]:
    checks = read_object(completion, "checks", prompt)["checks"]
    entries = [entry for entry in checks if isinstance(entry, dict)] if isinstance(checks, list) else []
    findings = []
    for number in range(1, expected + 1):
        own = [entry for entry in entries if text_of(entry, "number") == str(number)]
        statuses = {word_of(entry, "status") for entry in own}
        if len(statuses) != 1 or not statuses <= set(_STATUSES):
            raise Unreadable(f"objection {number} needs one status: confirmed, refuted or unknown")
        findings.append(Finding(statuses.pop(), text_of(own[0], "reason")))
    return findings
