"""The protocol of a deliberation: a state machine with no I/O, clock or settings.

`State.step` names what the runner must fetch next, and the function of that step takes the result:

    vote, debate -> after_ballot        override -> after_override        done

    vote ── no quorum ──────────────────────────────────────────────────────── no_quorum
      ├──── all agree ──────────────────────────────────────────────────────── unanimous
      └──── debate, while rounds are left and someone moved ── all agree ───── unanimous
              └──── each strategy in turn ── supermajority, elimination, override, or else deadlock

It ends because each ballot uses up a round, and each attempt a strategy.

Absence never helps a side. An expert that has not voted stays in the count at the mean weight of those that have,
supports nothing, and cannot be eliminated. One that fails in a debate keeps its earlier vote, but unanimity needs
every expert's voice in one round.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mjc.deliberation.records import GRADES, SIZES, Attempt, Ballot, Dissent, Vote
from mjc.text import count

SUPERMAJORITY = Fraction(4, 5)


@dataclass(frozen=True)
class State:
    experts: tuple[str, ...]
    options: tuple[str, ...]
    debates_left: int
    strategies: tuple[str, ...]  # those not yet tried
    step: str = "vote"
    ballots: tuple[Ballot, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    decision: str | None = None
    outcome: str = ""
    reason: str = ""

    @property
    def standing(self) -> tuple[Vote, ...]:
        """Each expert's last real vote, in seating order."""
        last = {vote.expert: vote for ballot in self.ballots for vote in ballot.votes if vote.position is not None}
        return tuple(last[name] for name in self.experts if name in last)

    @property
    def absent(self) -> int:
        return len(self.experts) - len(self.standing)

    @property
    def eliminated(self) -> tuple[str, ...]:
        """An elimination that settled nothing removes nobody."""
        return self.attempts[-1].eliminated if self.outcome == "elimination" else ()


def after_ballot(state: State, votes: Sequence[Vote], question: str | None = None, cut_short: bool = False) -> State:
    """`votes` has one for each expert. `cut_short` says that no more can be asked."""
    before = {vote.expert: vote.position for vote in state.standing}
    counted = tuple(_counted(vote, before.get(vote.expert)) for vote in votes)
    moved = any(vote.position not in (None, before.get(vote.expert)) for vote in counted)
    ballot = Ballot(len(state.ballots) + 1, state.step, counted, {}, question)
    heard = replace(state, ballots=(*state.ballots, ballot))
    state = replace(state, ballots=(*state.ballots, replace(ballot, shares=positions(heard))))

    seated = len(state.experts)
    if 2 * state.absent >= seated:
        reason = f"Only {seated - state.absent} of {seated} experts voted, and a quorum is {seated // 2 + 1}."
        return _done(state, "no_quorum", None, reason)
    if len({vote.position for vote in counted}) == 1 and counted[0].position is not None:
        when = f"after {count(len(state.ballots) - 1, 'round')} of debate" if before else "at the first vote"
        return _done(state, "unanimous", counted[0].position, f"All {seated} experts agreed {when}.")
    if cut_short:
        # A supermajority was really reached. The other strategies are for a debate that has run its course.
        return _converge(replace(state, strategies=tuple(s for s in state.strategies if s == "supermajority")))
    if moved and state.debates_left:
        return replace(state, step="debate", debates_left=state.debates_left - 1)
    return _converge(state)


def after_override(state: State, ruling: Vote) -> State:
    if ruling.position is None:
        return _converge(_tried(state, Attempt("override", None, f"The overseer gave no decision: {ruling.error}")))
    detail = f"The panel did not agree. This is the decision of one model, {ruling.judge}, as overseer."
    return _done(_tried(state, Attempt("override", ruling.position, detail)), "override", ruling.position, detail)


def weight(vote: Vote) -> Fraction:
    """From 1/3, for low conviction on poor evidence, to 1."""
    return (_worth(vote.conviction) + _worth(vote.evidence_quality)) / 2


def support(position: str | None, votes: Sequence[Vote], absent: int) -> Fraction:
    if not votes:
        return Fraction(0)
    share = sum((weight(vote) for vote in votes if vote.position == position), Fraction(0)) / sum(map(weight, votes))
    return share * Fraction(len(votes), len(votes) + absent)


def positions(state: State) -> dict[str, float]:
    return {option: _rounded(support(option, state.standing, state.absent)) for option in state.options}


def confidence(state: State) -> tuple[float, dict[str, float]]:
    """The figure and its parts. Agreement is over the whole panel, so eliminating a dissenter does not raise it."""
    backers = [vote for vote in state.standing if vote.position == state.decision]
    agreement = support(state.decision, state.standing, state.absent)
    conviction = sum((_worth(vote.conviction) for vote in backers), Fraction(0)) / (len(backers) or 1)
    evidence = sum((_worth(vote.evidence_quality) for vote in backers), Fraction(0)) / (len(backers) or 1)
    parts = {"agreement": agreement, "conviction": conviction, "evidence_quality": evidence}
    return _rounded(agreement * (conviction + evidence) / 2), {name: _rounded(part) for name, part in parts.items()}


def dissent(state: State) -> tuple[Dissent, ...]:
    """Whoever differs from the decision, and so everyone when there is none; and what the eliminated objected to."""
    return tuple(
        Dissent(v.expert, v.judge, str(v.position), v.reasoning, v.dissent_points, v.expert in state.eliminated)
        for v in state.standing
        if v.position != state.decision or (v.expert in state.eliminated and v.dissent_points)
    )


def _converge(state: State) -> State:
    while state.strategies:
        strategy, state = state.strategies[0], replace(state, strategies=state.strategies[1:])
        if strategy == "override":
            return replace(state, step="override")
        attempt = _supermajority(state) if strategy == "supermajority" else _elimination(state)
        state = _tried(state, attempt)
        if attempt.decision is not None:
            return _done(state, strategy, attempt.decision, attempt.detail)
    leader, share = _leader(state.standing, state.absent)
    missing = f", with {count(state.absent, 'expert')} absent" if state.absent else ""
    return _done(state, "deadlock", None, f"No position won: “{leader}” has {_percent(share)} of the weight{missing}.")


def _supermajority(state: State) -> Attempt:
    leader, share = _leader(state.standing, state.absent)
    won = share >= SUPERMAJORITY
    detail = f"“{leader}” has {_percent(share)} of the weight, and {_percent(SUPERMAJORITY)} decides."
    return Attempt("supermajority", leader if won else None, detail)


def _elimination(state: State) -> Attempt:
    votes, gone = list(state.standing), []
    obstacle = f"No fewer than {SIZES[0]} voting experts may remain."
    while len(votes) > SIZES[0]:
        weakest = _least_confident(votes)
        if weakest is None:
            obstacle = "The least confident experts are tied across positions."
            break
        votes.remove(weakest)
        gone.append(weakest.expert)
        leader, share = _leader(votes, state.absent)
        if share >= SUPERMAJORITY:
            detail = f"Without {', '.join(gone)}, the least confident, “{leader}” has {_percent(share)} of the weight."
            return Attempt("elimination", leader, detail, tuple(gone))
    tried = f"Leaving out {', '.join(gone)} settled nothing. " if gone else ""
    return Attempt("elimination", None, tried + obstacle, tuple(gone))


def _least_confident(votes: Sequence[Vote]) -> Vote | None:
    """Among equals, one on the weaker side. None where only seating order could choose between the leading sides."""
    rank = {vote: (weight(vote), support(vote.position, votes, 0)) for vote in votes}
    lowest = [vote for vote in votes if rank[vote] == min(rank.values())]
    leading = rank[lowest[0]][1] == _leader(votes, 0)[1]
    return None if leading and len({vote.position for vote in lowest}) > 1 else lowest[-1]


def _leader(votes: Sequence[Vote], absent: int) -> tuple[str | None, Fraction]:
    return max(((vote.position, support(vote.position, votes, absent)) for vote in votes), key=lambda pair: pair[1])


def _counted(vote: Vote, before: str | None) -> Vote:
    if vote.position is None:
        return vote
    return replace(vote, weight=_rounded(weight(vote)), moved_from=None if before == vote.position else before)


def _tried(state: State, attempt: Attempt) -> State:
    return replace(state, attempts=(*state.attempts, attempt))


def _done(state: State, outcome: str, decision: str | None, reason: str) -> State:
    return replace(state, step="done", outcome=outcome, decision=decision, reason=reason)


def _worth(grade: str | None) -> Fraction:
    return Fraction(GRADES.index(grade) + 1, len(GRADES))


def _rounded(share: Fraction) -> float:
    return round(float(share), 3)


def _percent(share: Fraction) -> str:
    return f"{int(share * 100)}%"  # downwards, so that 79.6 is not shown as enough
