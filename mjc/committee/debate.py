"""Debate: about named issues, without names, bounded, and over when nobody moves."""

from __future__ import annotations

from dataclasses import replace

from mjc.arbiter import clusters, rules
from mjc.committee import prompts
from mjc.committee.rounds import ask, rule_on
from mjc.committee.sitting import Hearing, Sitting
from mjc.records import Issue, Opinion, Round


def debate(sitting: Sitting, hearing: Hearing) -> Hearing:
    for number in range(sitting.brief.debate_rounds):
        audit = sitting.brief.options.round2 and not number and hearing.issues and len(hearing.opinions) > 1
        over = hearing.stopped_early or sitting.caller.stopped or hearing.ruling.verdict == "unreviewed"
        if over or not (hearing.ruling.contested or audit):
            break
        before = [rules.vote(opinion) for opinion in hearing.opinions]
        hearing = _debate_round(sitting, hearing)
        if before == [rules.vote(opinion) for opinion in hearing.opinions]:
            break
    return hearing


def _debate_round(sitting: Sitting, hearing: Hearing) -> Hearing:
    seats = {seat.name: seat for seat in sitting.brief.panel.seats}
    voters = [opinion for opinion in hearing.opinions if opinion.verdict != "abstain"]

    def shown(opinion: Opinion) -> list[Issue]:
        """An audit covers advice too."""
        live = [issue for issue in opinion.issues if issue.status == "unchecked"]
        return live if sitting.brief.options.round2 else list(opinion.blocking)

    def prompt_for(own: Opinion) -> str:
        others = clusters.merge(issue for other in voters if other is not own for issue in shown(other))
        return prompts.debate(sitting, rules.vote(own), shown(own), others)

    heard = ask(sitting, "debate", [(seats[opinion.seat], prompt_for(opinion)) for opinion in voters])
    # A judge who fails now keeps its earlier vote: an outage must not withdraw an objection.
    fresh = {opinion.seat: opinion for opinion in heard if opinion.verdict != "abstain"}
    standing = [fresh.get(opinion.seat, opinion) for opinion in hearing.opinions]
    ruled = rule_on(sitting, "debate", hearing.seats, standing, (*hearing.rounds, Round("debate", heard)))
    return replace(ruled, challenges=hearing.challenges)
