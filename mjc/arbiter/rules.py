"""Every rule that turns votes into a verdict.

Judges mostly err by passing bad work, so the rules lean one way:

- Thresholds count seats, not answers. A seat that abstains can never make a pass easier.
- An objection counts as a block only with a blocking issue that code has located. A bare one goes to a person.
- A lone objection that points at real text is checked, not outvoted.
- An outage is neither a pass nor a finding: it is `unreviewed`.

`weighted` keeps these but the third, since its labels have shown what each judge's objection is worth.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mjc.arbiter.weighted import Ballot, Weighting, weigh
from mjc.records import OBJECTIONS, VOTES, Issue, Opinion
from mjc.text import count

CONFIDENT = 0.7  # a minority at least this sure earns a debate; a less sure one goes straight to the fact check


class Rule(NamedTuple):
    name: str = "majority"
    weighting: Weighting | None = None  # what `weighted` learnt


class Ruling(NamedTuple):
    verdict: str
    reason: str
    contested: bool = False  # a debate could change it
    learnt: bool = False  # labels set the threshold, so mere doubt about an outweighed objection does not move it


def vote(opinion: Opinion) -> str:
    """The vote as counted: a pass that lists a located blocking issue is an objection."""
    return "revise" if opinion.verdict == "pass" and opinion.blocking else opinion.verdict


def ballot(opinion: Opinion) -> Ballot:
    """The vote as weights are learnt and applied. A stand-in was never measured, so its vote is not the seat's."""
    if opinion.verdict == "abstain" or opinion.judge != opinion.seat:
        return None
    return "fail" if opinion.blocking else "pass" if opinion.verdict == "pass" else "unsure"


def tally(opinions: Sequence[Opinion]) -> dict[str, int]:
    votes = [vote(opinion) for opinion in opinions]
    return {name: votes.count(name) for name in (*VOTES, "abstain")}


def two_thirds(seats: int) -> int:
    return -(-2 * seats // 3)


def decide(rule: Rule, opinions: Sequence[Opinion], seats: Sequence[str]) -> Ruling:
    """A seat with no opinion counts as one that abstained."""
    if rule.weighting:
        return _weighted(rule.weighting, opinions)
    voters = [opinion for opinion in opinions if opinion.verdict != "abstain"]
    if 2 * len(voters) <= len(seats):
        return Ruling("unreviewed", f"No quorum: {len(voters)} of {count(len(seats), 'seat')} voted.")
    return _veto(voters, len(seats)) if rule.name == "veto" else _majority(voters, len(seats))


def settled(rule: Rule, opinions: Sequence[Opinion], seats: Sequence[str]) -> bool:
    """Whether the seats yet to answer can no longer lift a block. A pass is never settled: any of them may object."""
    return decide(rule, opinions, seats).verdict in OBJECTIONS


def seats_needed(weighting: Weighting, opinions: Sequence[Opinion]) -> tuple[str, ...]:
    """The seats that `weighted` asks, given these opinions. The first with no opinion yet is the next to ask."""
    return weigh(weighting, {opinion.seat: ballot(opinion) for opinion in opinions}).asked


def clears_screen(opinion: Opinion, bar: float) -> bool:
    return vote(opinion) == "pass" and (opinion.confidence or 0) >= bar


def pair_agrees(pair: Sequence[Opinion], bar: float) -> bool:
    """Whether the budget seats agree surely enough to spare the flagship."""
    sure = all((opinion.confidence or 0) >= bar for opinion in pair)
    votes = {vote(opinion) for opinion in pair}
    return sure and (votes == {"pass"} or (votes <= set(OBJECTIONS) and all(opinion.blocking for opinion in pair)))


def after_fact_check(ruling: Ruling, standing: Sequence[Issue], challenges: Sequence[Issue]) -> Ruling:
    """`standing` are the seats' blocking issues and `challenges` those of non-voters, each with its checked status."""
    if ruling.verdict == "unreviewed":
        return ruling
    confirmed = sum(issue.status == "confirmed" for issue in (*standing, *challenges))
    if confirmed and ruling.verdict not in OBJECTIONS:
        return Ruling("revise", f"The fact check confirmed {count(confirmed, 'blocking issue')}.")
    all_refuted = bool(standing) and all(issue.status == "refuted" for issue in standing)
    if ruling.verdict != "pass":
        if all_refuted and not confirmed:
            return Ruling("need_human", "Judges objected, but the fact check refuted every blocking issue.")
        return ruling
    if ruling.learnt:
        return ruling
    if any(issue.status == "unknown" for issue in standing):
        return Ruling("need_human", "Most judges passed it, but the fact check could not settle an objection.")
    return Ruling("pass", "Most judges passed it, and the fact check refuted the objection.") if all_refuted else ruling


def _majority(voters: Sequence[Opinion], seats: int) -> Ruling:
    votes, needed = tally(voters), two_thirds(seats)
    objections = votes["revise"] + votes["reject"]
    if votes["pass"] >= needed:
        sure = any(o.blocking and (o.confidence is None or o.confidence >= CONFIDENT) for o in voters)
        return Ruling("pass", f"{votes['pass']} of {count(seats, 'judge')} passed it.", contested=sure)
    if objections >= needed:
        if not any(opinion.blocking for opinion in voters):
            return Ruling("need_human", "Judges objected, but none named a blocking issue that is in the text.")
        verdict = "reject" if votes["reject"] >= needed else "revise"
        return Ruling(verdict, f"{objections} of {count(seats, 'judge')} objected.")
    sides = sum(map(bool, (votes["pass"], objections, votes["need_human"])))
    counted = f"{votes['pass']} passed, {objections} objected and {votes['need_human']} asked for a person"
    return Ruling("need_human", f"No side has {needed} of {count(seats, 'seat')}: {counted}.", contested=sides > 1)


def _veto(voters: Sequence[Opinion], seats: int) -> Ruling:
    vetoes = [opinion for opinion in voters if opinion.blocking]
    passes = tally(voters)["pass"]
    contested = 0 < passes < len(voters)
    if vetoes:
        verdict = "reject" if any(opinion.verdict == "reject" for opinion in vetoes) else "revise"
        return Ruling(verdict, f"{len(vetoes)} of {count(seats, 'judge')} raised a blocking issue.", contested)
    if passes < len(voters):
        return Ruling("need_human", "A judge did not pass it, but named no blocking issue in the text.", contested)
    if passes < two_thirds(seats):
        return Ruling("need_human", f"Only {passes} of {count(seats, 'seat')} passed it, and the rest abstained.")
    return Ruling("pass", f"{passes} of {count(seats, 'judge')} passed it, and none objected.")


def _weighted(weighting: Weighting, opinions: Sequence[Opinion]) -> Ruling:
    ballots = {opinion.seat: ballot(opinion) for opinion in opinions}
    outcome, asked, score = weigh(weighting, ballots)
    weighed = f"With {count(len(asked), 'judge')} asked, objections weigh {score} of {weighting.total}"
    if outcome == "pass":
        return Ruling("pass", f"{weighed} and cannot reach {weighting.pass_below}, so it passes.", learnt=True)
    if outcome == "block":
        rejects = {o.seat for o in opinions if o.seat in asked and o.verdict == "reject" and ballots[o.seat] == "fail"}
        unusable = sum(weight for judge, weight in weighting.weights if judge in rejects) >= weighting.block_at
        return Ruling("reject" if unusable else "revise", f"{weighed}, and {weighting.block_at} blocks.", learnt=True)
    silent, unsure = (", ".join(seat for seat in asked if ballots.get(seat) == kind) for kind in (None, "unsure"))
    if outcome == "unreviewed":
        return Ruling("unreviewed", f"The verdict depends on {silent}, which did not vote.")
    if unsure:
        return Ruling("need_human", f"{unsure} did not pass it, but named no blocking issue in the text.", learnt=True)
    return Ruling("need_human", f"{weighed}: too much to pass, and too little to block.", learnt=True)
