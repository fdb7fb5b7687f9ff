"""The fact check: issues go to judges who did not raise them, and come back confirmed, refuted or unknown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mjc.arbiter import rules
from mjc.committee.panel import by_grade
from mjc.committee.sitting import Hearing, Sitting
from mjc.factcheck.checking import check
from mjc.providers.seat import Seat
from mjc.records import Issue, Round

FACTUAL = ("factual_error", "hallucination")
CHECKERS = 2


def fact_check(sitting: Sitting, hearing: Hearing) -> Hearing:
    verdict = hearing.ruling.verdict
    if (
        not sitting.brief.options.factcheck
        or verdict == "unreviewed"
        or hearing.stopped_early
        or sitting.caller.stopped
    ):
        return hearing
    doubted = [issue for issue in hearing.issues if issue.blocks and (verdict == "pass" or issue.type in FACTUAL)]
    doubted += [issue for issue in hearing.challenges if issue.blocks]
    failed = {opinion.seat for opinion in hearing.opinions if opinion.verdict == "abstain"}
    working = [seat for seat in sitting.brief.panel.everyone if seat.name not in failed]
    checked = check(sitting, {issue: checkers(issue, working, hearing.rounds) for issue in doubted})
    if not checked:
        return hearing
    issues = tuple(checked.get(issue, issue) for issue in hearing.issues)
    challenges = tuple(checked.get(issue, issue) for issue in hearing.challenges)
    standing = [now for before, now in zip(hearing.issues, issues) if before.blocks]
    ruling = rules.after_fact_check(hearing.ruling, standing, challenges)
    decided_by = hearing.decided_by if ruling == hearing.ruling else "factcheck"
    return replace(hearing, ruling=ruling, decided_by=decided_by, issues=issues, challenges=challenges)


def checkers(issue: Issue, seats: Sequence[Seat], rounds: Iterable[Round]) -> list[Seat]:
    """The best of the seats that did not raise the issue, of another family where there is one."""
    opinions = [opinion for held in rounds for opinion in held.opinions if opinion.judge in issue.raised_by]
    barred = {*issue.raised_by, *(opinion.seat for opinion in opinions)}
    families = {opinion.family for opinion in opinions} | {seat.family for seat in seats if seat.name in barred}
    free = [seat for seat in reversed(by_grade(seats)) if seat.name not in barred]
    return ([seat for seat in free if seat.family not in families] or free)[:CHECKERS]
