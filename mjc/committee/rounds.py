"""One round of asking, and the ruling on it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from mjc.arbiter import clusters, rules
from mjc.committee import dismissals
from mjc.committee.opinions import OpinionReader, schema, signed
from mjc.committee.sitting import Hearing, Sitting
from mjc.providers.caller import Answer, Job
from mjc.providers.seat import Seat
from mjc.records import Opinion, Round


def ask(
    sitting: Sitting,
    stage: str,
    prompts: Sequence[tuple[Seat, str]],
    enough: Callable[[Sequence[Opinion]], bool] | None = None,
) -> tuple[Opinion, ...]:
    """Seats answer in parallel, blind to each other. Those still pending once there is `enough` are left out."""
    rubric = sitting.brief.rubric
    reader = OpinionReader(sitting.case, rubric, whole=sitting.case.content == sitting.brief.case.content)
    heard: list[Opinion] = []

    def as_counted(answer: Answer[Opinion]) -> Opinion:
        return dismissals.overrule(signed(answer), sitting.dismissed, sitting.case)

    def hear(answer: Answer[Opinion]) -> bool:
        opinion = as_counted(answer)
        heard.append(opinion)
        detail = {"verdict": rules.vote(opinion), "confidence": opinion.confidence, "issues": len(opinion.issues)}
        sitting.caller.emit("voted", stage, opinion.seat, error=opinion.error, elapsed_s=opinion.elapsed_s, **detail)
        return enough is not None and enough(heard)

    sitting.caller.emit("stage", stage)
    jobs = [
        Job(seat, stage, prompt, functools.partial(reader.read, prompt=prompt), schema(rubric, seat.max_issues))
        for seat, prompt in prompts
    ]
    return tuple(map(as_counted, sitting.caller.ask_all(jobs, hear)))


def rule_on(
    sitting: Sitting, stage: str, seats: Sequence[str], opinions: Sequence[Opinion], rounds: Sequence[Round]
) -> Hearing:
    ruling = rules.decide(sitting.brief.rule, opinions, seats)
    issues = clusters.merge(issue for opinion in opinions for issue in opinion.issues)
    decided_by = None if ruling.verdict == "unreviewed" else stage
    return Hearing(ruling, decided_by, tuple(seats), tuple(opinions), tuple(rounds), tuple(issues))


def standing_votes(rounds: Sequence[Round]) -> list[Opinion]:
    """Each committee seat's last word. An abstention withdraws no earlier vote."""
    last: dict[str, Opinion] = {}
    for opinion in (o for held in rounds if held.kind in ("committee", "debate") for o in held.opinions):
        if opinion.verdict != "abstain" or opinion.seat not in last:
            last[opinion.seat] = opinion
    return list(last.values())
