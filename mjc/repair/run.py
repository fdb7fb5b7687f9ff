"""Repairs a text: code first, then the producers, then a second review that can withdraw their work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mjc.providers.deadline import Deadline
from mjc.records import Case, Options
from mjc.repair.by_code import mend_by_code
from mjc.repair.by_producers import mend_by_producers
from mjc.repair.edits import combined
from mjc.repair.records import Repair
from mjc.repair.setback import setback, withdrawn
from mjc.repair.unsettled import left_alone, settle
from mjc.repair.workshop import workshop
from mjc.rewrite import apply
from mjc.settings import Settings
from mjc.store.events import Listener


def repair(
    case: Case,
    options: Options,
    settings: Settings,
    *,
    producers: Sequence[Any] = (),
    listener: Listener | None = None,
    stop: Deadline | None = None,
) -> Repair:
    """The mended text with its review. The options' `timeout` and `max_cost` cover all of it."""
    with workshop(case, options, settings, producers, None, listener, stop) as shop:
        case, edits, changes = mend_by_code(shop, case)
        review = shop.review(case)
        issues = settle(shop, case, review)
        swaps, proposed = mend_by_producers(shop, case, review, issues)
        changes += left_alone(shop, case, review, issues, soften=review.verdict != "unreviewed")
        if swaps:
            mended = replace(case, content=apply(case.content, swaps))
            again = shop.review(mended)
            if reason := setback(review, again, swaps):
                proposed = withdrawn(proposed, reason)
            else:
                case, review, edits = mended, again, combined(edits, case.content, swaps)
        return shop.result(case.content, review, sorted(changes + proposed, key=lambda c: c.line or 0), edits)
