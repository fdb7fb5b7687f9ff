"""Debate: about named issues, without names, bounded, and over when nobody moves."""

from __future__ import annotations

from dataclasses import replace

from mjc.arbiter import clusters, rules
from mjc.committee import prompts
from mjc.committee.rounds import ask, rule_on
from mjc.committee.sitting import Hearing, Sitting
from mjc.records import Opinion, Round


def debate(sitting: Sitting, hearing: Hearing) -> Hearing:
    for _ in range(sitting.brief.debate_rounds):
        if not hearing.ruling.contested or hearing.stopped_early or sitting.caller.stopped:
            break
        before = [rules.vote(opinion) for opinion in hearing.opinions]
        hearing = _debate_round(sitting, hearing)
        if before == [rules.vote(opinion) for opinion in hearing.opinions]:
            break
    return hearing


def _debate_round(sitting: Sitting, hearing: Hearing) -> Hearing:
    seats = {seat.name: seat for seat in sitting.brief.panel.seats}
    voters = [opinion for opinion in hearing.opinions if opinion.verdict != "abstain"]

    def prompt_for(own: Opinion) -> str:
        others = clusters.merge(issue for other in voters if other is not own for issue in other.blocking)
        return prompts.debate(sitting, rules.vote(own), own.blocking, others)

    heard = ask(sitting, "debate", [(seats[opinion.seat], prompt_for(opinion)) for opinion in voters])
    # A judge who fails now keeps its earlier vote: an outage must not withdraw an objection.
    fresh = {opinion.seat: opinion for opinion in heard if opinion.verdict != "abstain"}
    standing = [fresh.get(opinion.seat, opinion) for opinion in hearing.opinions]
    ruled = rule_on(sitting, "debate", hearing.seats, standing, (*hearing.rounds, Round("debate", heard)))
    return replace(ruled, challenges=hearing.challenges)
