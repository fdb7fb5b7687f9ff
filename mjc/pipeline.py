"""The one chain that every review goes through."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from mjc import verifier
from mjc.committee import briefing, cache, clauses, dismissals, origins, outcome, rereview
from mjc.committee.debate import debate
from mjc.committee.falsifier import falsify
from mjc.committee.joining import part_by_part
from mjc.committee.routing import first_vote
from mjc.committee.sitting import Brief, Hearing, Sitting
from mjc.factcheck.answer_first import answer_first
from mjc.factcheck.stage import fact_check
from mjc.providers.budget import Budget
from mjc.providers.caller import Caller
from mjc.providers.deadline import Deadline
from mjc.records import Case, Options, Review, new_id
from mjc.settings import Settings
from mjc.store.database import open_store
from mjc.store.events import Announcer, Listener
from mjc.text import one_line


def review(
    case: Case,
    options: Options,
    settings: Settings,
    *,
    listener: Listener | None = None,
    stop: Deadline | None = None,
    budget: Budget | None = None,
    review_id: str | None = None,
) -> Review:
    """Review one case. Bad input raises `MjcError` before any call; whatever judges do ends in a verdict.

    `listener` hears each event, from any thread. Cancelling `stop` ends the review. `budget` may be shared.
    """
    started, review_id = time.monotonic(), review_id or new_id()
    brief = briefing.prepare(case, options, settings)
    store = open_store(settings.store_path) if options.store else None
    # A batch's rows would flood the live view, and storing their events is a third of their cost.
    emit = Announcer(review_id, None if options.origin == "batch" else store, listener)
    with (stop or Deadline()).within(brief.timeout_s) as deadline:
        caller = Caller(deadline, budget or Budget(options.max_cost), settings.secrets(), emit, brief.panel.everyone)
        emit("started", **_introduction(brief))
        sitting = _verified(rereview.recall(Sitting(brief, caller, store)))
        result = outcome.finish(sitting, _judged(review_id, sitting), time.monotonic() - started)
    emit("finished", verdict=result.verdict, reason=result.reason)
    return result


def dry_run(case: Case, options: Options, settings: Settings) -> dict[str, Any]:
    """The seats, calls and cost of reviewing this case, with no call made."""
    from mjc.committee.estimate import estimate

    sitting = _verified(Sitting(briefing.prepare(case, options, settings), Caller(Deadline()), None))
    return estimate(sitting, needs_judges=outcome.by_code(sitting) is None)


def _judged(review_id: str, sitting: Sitting) -> Review:
    hearing = outcome.by_code(sitting)
    if hearing is None:
        if earlier := cache.look_up(sitting):
            return outcome.reuse(review_id, earlier)
        hearing = part_by_part(sitting, _heard)
    return outcome.write_up(review_id, sitting, hearing)


def _heard(sitting: Sitting) -> Hearing:
    hearing = first_vote(sitting)
    for stage in (debate, falsify, answer_first, fact_check, outcome.unless_cut_short):
        hearing = stage(sitting, hearing)
    return hearing


def _verified(sitting: Sitting) -> Sitting:
    if not sitting.brief.options.verify:
        return sitting
    sitting.caller.emit("stage", "verifier")
    case = sitting.case
    leads = verifier.verify(origins.prose(case), [] if case.origins else [source.text for source in case.sources])
    if sitting.brief.options.offline:
        leads += clauses.never_addressed(sitting.brief.rubric, case.content)
    return replace(sitting, leads=tuple(dismissals.mark(lead, sitting.dismissed, case) for lead in leads))


def _introduction(brief: Brief) -> dict[str, Any]:
    case = brief.case
    return {
        "title": one_line(case.path or case.task[:200] or case.content[:200], 100),
        "rubric": case.kind,
        "origin": brief.options.origin,
        "seats": [seat.name for seat in brief.panel.seats],
        "timeout_s": brief.timeout_s,
    }
