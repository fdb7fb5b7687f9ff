"""Runs a deliberation: seats the panel, fetches what the protocol asks for, and keeps the result."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from mjc.deliberation import experts, jobs, protocol
from mjc.deliberation.briefing import Brief, prepare
from mjc.deliberation.records import Deliberation, Expert, Member, Terms, Vote
from mjc.errors import StoreError
from mjc.providers.budget import Budget, worst_case
from mjc.providers.caller import Answer, Caller, Job, usage
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.records import Case, Source, new_id
from mjc.settings import Settings
from mjc.store import reviews
from mjc.store.database import Store, open_store
from mjc.store.events import Announcer, Listener
from mjc.text import count, estimate_tokens, one_line

T = TypeVar("T")
_SHORTEST_REPLY = 200  # tokens; a vote fits in it
_STOPPED = {
    "budget": "The budget ran out, so this is only what had been reached.",
    "deadline": "The deadline came, so this is only what had been reached.",
    "cancelled": "It was cancelled, so this is only what had been reached.",
}


def deliberate(
    question: str,
    context: str,
    terms: Terms,
    settings: Settings,
    *,
    listener: Listener | None = None,
    stop: Deadline | None = None,
    review_id: str | None = None,
) -> Deliberation:
    """Bad input raises `MjcError` before any call; whatever the experts do ends in an outcome.

    `listener` hears each event, from any thread. Cancelling `stop` ends the deliberation.
    """
    started, review_id = time.monotonic(), review_id or new_id()
    brief = prepare(question, context, terms, settings)
    store = open_store(settings.store_path) if terms.store else None
    emit = Announcer(review_id, store, listener)
    with (stop or Deadline()).within(brief.timeout_s) as deadline:
        caller = Caller(deadline, Budget(terms.max_cost, terms.max_tokens), settings.secrets(), emit, brief.everyone)
        emit(
            "started",
            title=one_line(brief.matter.question[:200], 100),
            rubric=reviews.DELIBERATION,
            origin=terms.origin,
            seats=list(dict.fromkeys(seat.name for seat in brief.everyone)),
            timeout_s=brief.timeout_s,
        )
        result = _held(review_id, brief, brief.overseer, caller) if brief.overseer else _not_held(review_id, brief)
    result = replace(
        result,
        created_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        calls=tuple(caller.calls),
        elapsed_s=round(time.monotonic() - started, 3),
        **usage(caller.calls, settings.get("yuan_per_usd")),
    )
    result = _kept(store, brief, result) if store else result
    emit("finished", verdict=result.outcome, decision=result.decision, reason=result.reason)
    return result


def _not_held(review_id: str, brief: Brief) -> Deliberation:
    matter, reason = brief.matter, "There are no judges to seat the experts on."
    return Deliberation(review_id, matter.question, matter.options, None, "no_quorum", reason, notes=brief.notes)


def _held(review_id: str, brief: Brief, overseer: Seat, caller: Caller) -> Deliberation:
    matter, notes = brief.matter, list(brief.notes)
    panel = _seated(brief, _chosen(brief, overseer, caller, notes))
    state = protocol.State(tuple(m.name for m in panel), matter.options, brief.terms.rounds, brief.terms.converge)
    ruling = None
    while state.step != "done":
        if state.step == "override":
            caller.emit("stage", "override")
            (job,) = _capped(caller, [jobs.override(overseer, matter, state.standing)])
            ruling = _signed("overseer", caller.ask(job))
            state = protocol.after_override(state, ruling)
        else:
            question = _clarifying(brief, overseer, caller, state)
            votes = _ballot(brief, caller, panel, state, question)
            state = protocol.after_ballot(state, votes, question, cut_short=caller.stopped is not None)

    stopped = None if state.outcome == "unanimous" else caller.stopped
    last = {vote.expert: vote.position for vote in state.standing}
    if len({member.family for member in panel}) == 1:
        notes.append("Every expert is of one model family, so their agreement says less than it seems to.")
    swaps = {(panel[m].name, v.judge) for b in state.ballots for m, v in zip(panel, b.votes) if v.judge != m.judge}
    notes += [f"{seat} was unavailable, and {judge} answered in its place." for seat, judge in sorted(swaps)]
    return Deliberation(
        review_id,
        matter.question,
        matter.options,
        state.decision,
        state.outcome,
        f"{state.reason} {_STOPPED[stopped]}" if stopped else state.reason,
        *protocol.confidence(state),
        positions=protocol.positions(state),
        dissent=protocol.dissent(state),
        experts=tuple(replace(m, position=last.get(m.name), eliminated=m.name in state.eliminated) for m in panel),
        rounds=state.ballots,
        convergence=state.attempts,
        overseer=overseer.name,
        override=ruling if state.outcome == "override" else None,
        stopped=stopped,
        notes=tuple(notes),
    )


def _chosen(brief: Brief, overseer: Seat, caller: Caller, notes: list[str]) -> list[tuple[Expert, str]]:
    """The experts, each with where it came from. Code fills whatever places the overseer leaves."""
    matter, to_write = brief.matter, brief.size - brief.from_pool
    picked: list[Expert] = []
    written: list[Expert] = []
    if to_write:
        job = jobs.select(overseer, matter, brief.pool, min(brief.from_pool, len(brief.pool)), to_write)
        answer = _if_it_can_be_spared(caller, job, brief.size)
        if answer.value:
            picked, written = answer.value
        if len(written) < to_write:
            why = answer.error or f"it wrote {len(written)} of {to_write}"
            notes.append(f"The pool filled places that were the overseer's to write ({why}).")
    rest = [expert for expert in brief.pool if expert not in picked]
    places = brief.size - len(written) - len(picked)
    picked += experts.pick(rest, places, matter.question, matter.context, [*picked, *written])
    spare = [expert for expert in experts.shipped_pool() if expert.hat not in {e.hat for e in (*picked, *written)}]
    added = experts.pick(spare, brief.size - len(written) - len(picked), matter.question, matter.context, picked)
    if added:
        notes.append(f"{count(len(added), 'expert')} came from the shipped pool, to make a panel of {brief.size}.")
    origins = ["user" if brief.terms.experts else "pool"] * len(picked) + ["pool"] * len(added)
    return list(zip(experts.tidied([*picked, *added, *written]), origins + ["overseer"] * len(written)))


def _seated(brief: Brief, chosen: Sequence[tuple[Expert, str]]) -> dict[Member, Seat]:
    own = [brief.own_seats.get(expert.name) if origin == "user" else None for expert, origin in chosen]
    # Each gets its own copy of its seat, by which its answer is told from another expert's on the same model.
    return {
        Member(expert.name, expert.hat, expert.disposition, expert.focus, origin, seat.name, seat.family): replace(seat)
        for (expert, origin), seat in zip(chosen, experts.spread(own, brief.seats))
    }


def _clarifying(brief: Brief, overseer: Seat, caller: Caller, state: protocol.State) -> str | None:
    if not brief.terms.clarify or len({vote.position for vote in state.standing}) < 2:
        return None
    return _if_it_can_be_spared(caller, jobs.clarify(overseer, brief.matter, state.standing), brief.size).value or None


def _ballot(
    brief: Brief, caller: Caller, panel: dict[Member, Seat], state: protocol.State, question: str | None
) -> list[Vote]:
    number = len(state.ballots) + 1

    def hear(answer: Answer[Vote]) -> bool:
        vote = _signed(next(member.name for member, seat in panel.items() if seat is answer.asked), answer)
        said = {"verdict": vote.position or "abstain", "conviction": vote.conviction, "error": vote.error}
        caller.emit(
            "voted", state.step, answer.asked.name, expert=vote.expert, round=number, elapsed_s=vote.elapsed_s, **said
        )
        return False

    caller.emit("stage", state.step, round=number, question=question, experts=list(state.experts))
    asked = [jobs.vote(seat, brief.matter, member, state.standing, question) for member, seat in panel.items()]
    return [_signed(m.name, answer) for m, answer in zip(panel, caller.ask_all(_capped(caller, asked), hear))]


def _signed(expert: str, answer: Answer[Vote]) -> Vote:
    vote = answer.value or Vote("", "", None, error=answer.error)
    return replace(vote, expert=expert, judge=answer.seat.name, elapsed_s=round(answer.elapsed_s, 3))


def _tokens_left(budget: Budget) -> int | None:
    return None if budget.max_tokens is None else budget.max_tokens - budget.spent.tokens


def _capped(caller: Caller, asked: Sequence[Job[T]], sharing: int = 0) -> list[Job[T]]:
    """A call reserves its longest reply, so under a cap on tokens each asks for no more than its share."""
    left = _tokens_left(caller.budget)
    if left is None:
        return list(asked)
    shares = (left // (len(asked) + sharing) - worst_case(job.seat, job.prompt, 0).tokens for job in asked)
    return [replace(j, max_tokens=min(j.seat.max_tokens, max(_SHORTEST_REPLY, s))) for j, s in zip(asked, shares)]


def _if_it_can_be_spared(caller: Caller, job: Job[T], voters: int) -> Answer[T]:
    """The overseer's optional calls must not use up the tokens that the vote after them needs."""
    left = _tokens_left(caller.budget)
    if left is not None and left < (1 + voters) * (estimate_tokens(job.prompt) + _SHORTEST_REPLY):
        return Answer(job.seat, job.seat, None, "not asked, to leave the budget for the votes")
    caller.emit("stage", job.stage)
    return caller.ask(_capped(caller, [job], voters)[0])


def _kept(store: Store, brief: Brief, result: Deliberation) -> Deliberation:
    matter = brief.matter
    sources = (Source("context", matter.context),) if matter.context else ()
    case = Case(matter.question, sources=sources, kind=reviews.DELIBERATION)
    try:
        reviews.save(store, case, result.to_dict(), result.calls, brief.terms.origin)
    except StoreError as error:
        return replace(result, notes=(*result.notes, f"Warning: this deliberation was not stored: {error}"))
    return result
