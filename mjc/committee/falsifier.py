"""The falsifier: one adversarial reviewer of a passing text. It has no vote, and its challenges need confirming."""

from __future__ import annotations

from dataclasses import replace

from mjc.committee import prompts
from mjc.committee.panel import by_grade
from mjc.committee.rounds import ask
from mjc.committee.sitting import Hearing, Sitting
from mjc.records import Round


def falsify(sitting: Sitting, hearing: Hearing) -> Hearing:
    if not sitting.brief.options.falsifier or hearing.ruling.verdict != "pass" or sitting.caller.stopped:
        return hearing
    panel = sitting.brief.panel
    answered = {opinion.seat for opinion in hearing.opinions if opinion.verdict != "abstain"}
    seat = panel.falsifier or by_grade([seat for seat in panel.everyone if seat.name in answered])[-1]
    (opinion,) = ask(sitting, "falsifier", [(seat, prompts.falsify(sitting))])
    if opinion.error:
        sitting.notes.append("The falsifier gave no answer, so the pass rests on the committee alone.")
    rounds = (*hearing.rounds, Round("falsifier", (opinion,)))
    return replace(hearing, rounds=rounds, challenges=(*hearing.challenges, *opinion.issues))
