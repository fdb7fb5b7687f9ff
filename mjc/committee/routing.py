"""The first vote: from the screen to the budget pair to the flagship, never back, and no seat asked twice.

Under `weighted` the order is the profile's, and there is no screen.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc.arbiter import rules
from mjc.arbiter.weighted import Weighting
from mjc.committee import profiles, prompts
from mjc.committee.panel import by_grade
from mjc.committee.rounds import ask, rule_on
from mjc.committee.sitting import Hearing, Sitting
from mjc.providers.seat import Seat
from mjc.records import Opinion, Round


def first_vote(sitting: Sitting) -> Hearing:
    panel = sitting.brief.panel
    if sitting.brief.rule.weighting:
        return _one_by_one(sitting, sitting.brief.rule.weighting)
    if panel.screen is None:
        return _committee(sitting, panel.seats, (), ())

    bar = sitting.brief.settings.get("current.screen_conf")
    (screened,) = ask(sitting, "screen", [(panel.screen, prompts.review(sitting))])
    rounds = (Round("screen", (screened,)),)
    if rules.clears_screen(screened, bar):
        ruling = rules.Ruling("pass", "The screen passed it with confidence, so the committee was not asked.")
        return Hearing(ruling, "screen", (screened.seat,), (screened,), rounds, screened.issues)

    pair = by_grade(panel.seats)[:2]
    hearing = _committee(sitting, pair, (screened,), rounds)
    if len(pair) < len(panel.seats) and not rules.pair_agrees(hearing.opinions, bar):
        hearing = _committee(sitting, panel.seats, (screened, *hearing.opinions), rounds)
    # A screen that holds no seat has no vote, but what it found is still checked.
    unheard = screened.seat not in hearing.seats and hearing.ruling.verdict == "pass"
    return replace(hearing, challenges=screened.blocking) if unheard else hearing


def _committee(sitting: Sitting, seats: Sequence[Seat], given: Sequence[Opinion], earlier: Sequence[Round]) -> Hearing:
    names = [seat.name for seat in seats]
    by_seat = {opinion.seat: opinion for opinion in given if opinion.seat in names}
    reused = tuple(by_seat.values())

    def enough(heard: Sequence[Opinion]) -> bool:
        return sitting.brief.options.fail_fast and rules.settled(sitting.brief.rule, (*reused, *heard), names)

    prompt = prompts.review(sitting)
    pending = [(seat, prompt) for seat in seats if seat.name not in by_seat]
    if pending and not enough(()):
        by_seat.update((opinion.seat, opinion) for opinion in ask(sitting, "committee", pending, enough))
    opinions = tuple(by_seat[name] for name in names if name in by_seat)
    hearing = rule_on(sitting, "committee", names, opinions, (*earlier, Round("committee", opinions)))
    return replace(hearing, stopped_early=len(opinions) < len(names))


def _one_by_one(sitting: Sitting, weighting: Weighting) -> Hearing:
    """The weights were learnt for these very models, so no sibling stands in for one that is down."""
    seats = {seat.name: replace(seat, siblings=()) for seat in sitting.brief.panel.seats}
    prompt = prompts.review(sitting)
    opinions: tuple[Opinion, ...] = ()
    while unasked := rules.seats_needed(weighting, opinions)[len(opinions) :]:
        opinions += ask(sitting, "committee", [(seats[unasked[0]], prompt)])
    sitting.sections["weighting"] = profiles.as_data(weighting)
    hearing = rule_on(sitting, "committee", list(seats), opinions, (Round("committee", opinions),))
    # Spared seats are not called back for a fact check, unless a falsifier's challenges will need one.
    challenged = sitting.brief.options.falsifier and hearing.ruling.verdict == "pass"
    return replace(hearing, stopped_early=len(opinions) < len(seats) and not challenged)
