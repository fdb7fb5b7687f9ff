"""Issues that are not confirmed: one more chance to be checked, and else the reason why they change nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc.factcheck.checking import check
from mjc.factcheck.facts import find_facts
from mjc.factcheck.stage import CHECKERS, FACTUAL, checkers
from mjc.records import Case, Issue, Review
from mjc.repair import asking, gates
from mjc.repair.passages import change_for, checks_of, excerpt, failure, passages_of, spans_of
from mjc.repair.records import Change
from mjc.repair.workshop import Workshop, working
from mjc.text import Lines

_KEPT = {
    "refuted": "The fact check refuted the issue, so the original stays.",
    "dismissed": "The issue was dismissed, so the original stays.",
}


def settle(shop: Workshop, case: Case, review: Review) -> list[Issue]:
    """The judges' issues, with a fact check for those that the verdict did not need one for.

    When every judge raised an issue, they check it themselves; that settles it only with words cited from evidence.
    """
    issues = [issue for issue in review.issues if issue.status not in ("certain", "unlocated")]
    case, seats = shop.masked(case), working(shop.seats, review)
    unchecked = [
        issue
        for issue in issues
        if issue.blocks and issue.status == "unchecked" and issue.start is not None
        if issue.type in FACTUAL or (issue.type == "logical_error" and find_facts(issue.quote))
    ]
    if not unchecked or not shop.brief.options.factcheck or review.verdict == "unreviewed":
        return issues
    seats = [seat for seat in seats if seat.family not in shop.brief.options.avoid_families] or seats
    outsiders = {issue: checkers(issue, seats, review.rounds) for issue in unchecked}
    raisers = seats[:CHECKERS] if case.sources or shop.settings.get("knowledge.backends") else []
    sitting = shop.sitting(replace(case, content=excerpt(case.content, spans_of(unchecked))))
    checked = check(sitting, {issue: outsiders[issue] or raisers for issue in unchecked})
    shop.evidence.extend(sitting.sections.get("evidence", ()))
    settled = {old: new for old, new in checked.items() if outsiders[old] or new.basis == "evidence"}
    return [settled.get(issue, issue) for issue in issues]


def left_alone(shop: Workshop, case: Case, review: Review, issues: Sequence[Issue], soften: bool) -> list[Change]:
    """Why each issue that is not confirmed changes nothing, with softer wording on offer for the unknown ones."""
    safe, lines = shop.masked(case), Lines(case.content)
    seats = working(shop.producers, review)[:1] if soften else []
    unknown = [i for i in issues if seats and i.blocks and i.status == "unknown" and i.start is not None]
    changes = []
    for passage, revisions in asking.revise(shop, safe, "soften", passages_of(safe.content, unknown), seats).items():
        original = safe.content[passage.start : passage.end]
        decision = failure(revisions) or gates.weigh_softening(original, revisions[0].text or "")
        changes.append(change_for(safe, lines, passage, decision, revisions))
    for issue in issues:
        if issue not in unknown and (why := _why_left(issue)):
            changes.append(
                Change(
                    "refused", *why, issue.quote, issue.suggestion, issue.line, (issue.id,), checks=checks_of([issue])
                )
            )
    return changes


def _why_left(issue: Issue) -> tuple[str, str] | None:
    if issue.status in _KEPT:
        return issue.status, f"{_KEPT[issue.status]} {issue.finding}".strip()
    if not issue.blocks or (issue.status == "confirmed" and issue.start is not None):
        return None
    if issue.start is None or (issue.status == "unchecked" and issue.type not in FACTUAL):
        return "not_a_value", f"Replacing a value cannot mend this: {issue.description}"
    if issue.status == "unchecked":
        return "unconfirmed", (
            "No judge who did not raise the issue has checked it. With the fact check on, give a --source, or name "
            "another model with --producers."
        )
    return "unconfirmed", f"The fact check could not settle the issue. {issue.finding}".strip()
