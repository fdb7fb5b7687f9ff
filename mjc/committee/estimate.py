"""What a review would cost, with no call made."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mjc.committee import prompts
from mjc.committee.panel import by_grade
from mjc.committee.sitting import Sitting
from mjc.providers.budget import worst_case
from mjc.providers.seat import Seat
from mjc.text import estimate_tokens

_USUAL_REPLY_TOKENS = 300
_CHECKERS = 2


def estimate(sitting: Sitting, needs_judges: bool) -> dict[str, Any]:
    """The worst case has every stage run and every reply at its cap. It leaves out retries and per-issue checks."""
    brief, panel = sitting.brief, sitting.brief.panel
    seats = list(panel.seats) if needs_judges else []
    first = [panel.screen] if panel.screen and seats else seats
    if brief.rule.weighting:
        seats = [seat for judge in brief.rule.weighting.judges for seat in seats if seat.name == judge]
        first = seats[:1]
    attacker = [panel.falsifier or by_grade(seats)[-1]] if seats and brief.options.falsifier else []
    extra = [*attacker, *(by_grade(seats)[-1:] if brief.options.answer_first else ())]
    dearest = sorted(panel.everyone, key=lambda seat: -seat.price.output if seat.price else 0)
    checkers = dearest[:_CHECKERS] if seats and brief.options.factcheck and len(dearest) > 1 else []
    debates = brief.debate_rounds if len(seats) > 1 else 0
    worst = [*(seat for seat in first if seat not in seats), *seats * (1 + debates), *extra, *checkers]
    asked_for_parts = [prompts.review(replace(sitting, part=part)) for part in brief.parts]

    def cost(asked: Sequence[Seat], at_cap: bool) -> float | None:
        total = 0.0
        for seat, prompt in itertools.product(asked, asked_for_parts):
            if seat.price is None:
                return None
            usual = seat.price.of(estimate_tokens(prompt), _USUAL_REPLY_TOKENS)
            total += worst_case(seat, prompt, seat.max_tokens).usd if at_cap else usual
        return round(total, 6)

    return {
        "dry_run": True,
        "seats": [{"judge": seat.name, "family": seat.family, "grade": seat.grade} for seat in panel.seats],
        "screen": panel.screen and panel.screen.name,
        "falsifier": attacker[0].name if attacker else None,
        "rule": brief.rule.name,
        "parts": len(brief.parts),
        "prompt_tokens": sum(map(estimate_tokens, asked_for_parts)),
        "api_calls": 0,
        "likely_calls": (len(first) + len(extra)) * len(brief.parts),
        "likely_cost_usd": cost([*first, *extra], at_cap=False),
        "max_calls": len(worst) * len(brief.parts),
        "max_cost_usd": cost(worst, at_cap=True),
        "notes": list(brief.notes),
    }
