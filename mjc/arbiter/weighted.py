"""The arithmetic of the `weighted` rule.

Each judge has a weight, and the score is the weight of those who object with a located blocking issue. Under
`pass_below` the content passes, from `block_at` it is blocked, and between the two it goes to a person.

A seat that gave neither a pass nor such an objection is counted against whichever verdict is being tried. So a
verdict stands only if no vote of that seat could have changed it, which takes the place of a quorum.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, Optional

Ballot = Optional[str]  # "pass", "fail", "unsure" (it answered, with neither) or None (no answer)


class Weighting(NamedTuple):
    weights: tuple[tuple[str, int], ...]  # in the order of asking
    pass_below: int
    block_at: int

    @property
    def judges(self) -> tuple[str, ...]:
        return tuple(judge for judge, _ in self.weights)

    @property
    def total(self) -> int:
        return sum(weight for _, weight in self.weights)


class Count(NamedTuple):
    outcome: str  # pass, block, need_human or unreviewed
    asked: tuple[str, ...]  # the seats that it took
    score: int


def weigh(weighting: Weighting, ballots: Mapping[str, Ballot]) -> Count:
    """Take the seats in order until the rest cannot matter. Ballots past that point are not looked at."""
    held = dict.fromkeys(("pass", "fail", "unsure", None), 0)
    pending, asked = weighting.total, 0

    def side(score: int) -> str:
        if score + held["unsure"] + held[None] < weighting.pass_below:
            return "pass"
        return "block" if score >= weighting.block_at else "need_human"

    while side(held["fail"]) != side(held["fail"] + pending):
        judge, weight = weighting.weights[asked]
        held[ballots.get(judge)] += weight
        pending, asked = pending - weight, asked + 1

    score, outcome = held["fail"], side(held["fail"])
    could_pass = score + held["unsure"] < weighting.pass_below
    could_block = score + held[None] + pending >= weighting.block_at
    if outcome == "need_human" and held[None] and (could_pass or could_block):
        outcome = "unreviewed"
    return Count(outcome, weighting.judges[:asked], score)
