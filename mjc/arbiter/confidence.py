"""How far to lean on a verdict. A discounted self-report, not a probability; docs/verdicts.md gives the formula."""

from __future__ import annotations

from collections.abc import Sequence

from mjc.arbiter.rules import vote
from mjc.records import OBJECTIONS, Issue, Opinion

_UNSTATED = 0.5
_LOW_DIVERSITY = 0.8
_ALL_BLOCKERS_SINGLE = 0.75
_EACH_CONTRADICTION = 0.9


def diversity(families: Sequence[str]) -> str:
    return "ok" if len(set(families)) == len(families) else "low"


def confidence(
    verdict: str, opinions: Sequence[Opinion], seats: int, spread: str, issues: Sequence[Issue], contested_clauses: int
) -> float | None:
    voters = [opinion for opinion in opinions if opinion.verdict != "abstain"]
    if not voters:
        return None
    side = OBJECTIONS if verdict in OBJECTIONS else (verdict,)
    agreeing = [opinion for opinion in voters if vote(opinion) in side] or voters
    stated = [_UNSTATED if opinion.confidence is None else opinion.confidence for opinion in agreeing]
    value = sum(stated) / len(stated) * len(voters) / seats
    if spread == "low":
        value *= _LOW_DIVERSITY
    single = [len(issue.raised_by) == 1 and issue.status != "confirmed" for issue in issues if issue.blocks]
    if single:
        value *= 1 - (1 - _ALL_BLOCKERS_SINGLE) * sum(single) / len(single)
    dissent = any(vote(opinion) not in side for opinion in voters)
    return round(value * _EACH_CONTRADICTION ** (contested_clauses + dissent), 2)
