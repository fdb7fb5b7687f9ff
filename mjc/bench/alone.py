"""What one judge made of a review's content by itself."""

from __future__ import annotations

from mjc.arbiter import rules
from mjc.arbiter.weighted import Ballot
from mjc.records import OBJECTIONS, Opinion, Review

FIRST_ROUNDS = ("screen", "committee")
WORST_FIRST = ("reject", "revise", "unreviewed", "need_human", "pass")


def first_votes(review: Review, seat: str) -> list[Opinion]:
    """What a seat said before it saw another's issues: one opinion for each part of the content that it read."""
    first_rounds = (held for held in review.rounds if held.kind in FIRST_ROUNDS)
    return list({held.part: o for held in first_rounds for o in held.opinions if o.seat == seat}.values())


def lone_verdict(review: Review, seat: str) -> str:
    """As a committee of this one seat would have ruled. A stand-in's vote is not the seat's own."""
    opinions = first_votes(review, seat)
    verdicts = [rules.decide(rules.Rule(), [o] if o.judge == seat else [], [seat]).verdict for o in opinions]
    if len(opinions) < max((held.part for held in review.rounds), default=1):
        verdicts.append("unreviewed")
    return min(verdicts, key=WORST_FIRST.index)


def recorded(verdict: str) -> Ballot:
    """A lone verdict as a file of votes spells it."""
    return "fail" if verdict in OBJECTIONS else {"pass": "pass", "need_human": "unsure"}.get(verdict)
