"""The first vote: from the screen to the budget pair to the flagship, never back, and no seat asked twice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc.arbiter import rules
from mjc.committee import prompts
from mjc.committee.panel import by_grade
from mjc.committee.rounds import ask, rule_on
from mjc.committee.sitting import Hearing, Sitting
from mjc.providers.seat import Seat
from mjc.records import Opinion, Round


def first_vote(sitting: Sitting) -> Hearing:
    panel = sitting.brief.panel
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
