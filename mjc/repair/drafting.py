"""Has a model write a text, and sends the draft back until it passes, under the same rules as a repair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mjc.errors import InputError
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.records import Case, Issue, Options, Review, new_id
from mjc.repair import asking, gates
from mjc.repair.by_code import mend_by_code
from mjc.repair.by_producers import mend_by_producers
from mjc.repair.records import Change, Repair
from mjc.repair.setback import setback, withdrawn
from mjc.repair.unsettled import left_alone, settle
from mjc.repair.workshop import Workshop, author_for, workshop
from mjc.rewrite import Edit, apply
from mjc.settings import Settings
from mjc.store.events import Listener

MAX_REJECTIONS = 3
_SELF_JUDGED = "The producer's family judged its own work, since no other family has a seat."


@dataclass(frozen=True)
class _Draft:
    case: Case
    review: Review
    issues: tuple[Issue, ...] | None = None  # once its review's issues have been to the producers
    refusal: str = ""  # why the last attempt on it was not taken


def produce(
    case: Case,
    options: Options,
    settings: Settings,
    *,
    producer: Any = None,
    producers: Sequence[Any] = (),
    max_rev: int = MAX_REJECTIONS,
    listener: Listener | None = None,
    stop: Deadline | None = None,
) -> Repair:
    """Write what `case.task` asks for, sending the draft back at most `max_rev` times. `case.content` is not read."""
    if not case.task.strip():
        raise InputError("the task is empty: say what to write with --task")
    if max_rev not in range(MAX_REJECTIONS + 1):
        raise InputError(f"--max-rev must be from 0 to {MAX_REJECTIONS}")
    author = author_for(producer, options, settings)
    options = replace(options, avoid_families=(*options.avoid_families, author.family))
    with workshop(replace(case, content="?"), options, settings, producers, author, listener, stop) as shop:
        first = asking.write(shop, author, shop.masked(case))
        if first.value is None:
            reason = f"{author.name} wrote no draft: {first.error}"
            failure = Change("refused", "producer_failed", reason, by=(author.name,))
            nothing = Review(new_id(), "unreviewed", None, reason)
            return shop.result("", nothing, [failure], producer=author.name, first_draft=None, rejections=0, notes=[])
        case, _, changes = mend_by_code(shop, replace(case, content=first.value))
        draft, rejections = _Draft(case, shop.review(case)), 0
        while rejections < max_rev and _may_go_back(shop, draft, changes):
            draft, made = _sent_back(shop, author, draft)
            changes += made
            rejections += 1
        own_family = any(seat.family == author.family for seat in shop.brief.panel.everyone)
        return shop.result(
            draft.case.content,
            draft.review,
            changes,
            producer=first.seat.name,
            first_draft=first.value,
            rejections=rejections,
            notes=[_SELF_JUDGED] if own_family else [],
        )


def _may_go_back(shop: Workshop, draft: _Draft, changes: Sequence[Change]) -> bool:
    outage = shop.caller.stopped or shop.reviews[-1].verdict == "unreviewed"
    if outage or draft.review.verdict == "pass" or (changes and changes[-1].rule == "producer_failed"):
        return False
    return any(issue.blocks for issue in (draft.review.issues if draft.issues is None else draft.issues))


def _sent_back(shop: Workshop, author: Seat, draft: _Draft) -> tuple[_Draft, list[Change]]:
    """One attempt. Confirmed values are replaced first; the author rewrites when there is none to replace."""
    case, review, issues = draft.case, draft.review, draft.issues
    swaps, changes = tuple[Edit, ...](), list[Change]()
    if issues is None:
        issues = (*settle(shop, case, review), *(issue for issue in review.issues if issue.status == "certain"))
        swaps, changes = mend_by_producers(shop, case, review, issues)
        changes += left_alone(shop, case, review, [issue for issue in issues if not issue.blocks], soften=False)
    text = apply(case.content, swaps)
    if not swaps and any(issue.blocks for issue in issues):
        changes.append(_rewritten(shop, author, shop.masked(case), issues, draft.refusal))
        text = changes[-1].new if changes[-1].outcome == "applied" else text
    if text == case.content:
        return _Draft(case, review, issues, changes[-1].reason if changes else ""), changes
    mended, by_code, proved = mend_by_code(shop, replace(case, content=text))
    again = shop.review(mended)
    if reason := setback(review, again, () if by_code else swaps):
        return _Draft(case, review, issues, reason), withdrawn(changes + proved, reason)
    return _Draft(mended, again), changes + proved


def _rewritten(shop: Workshop, author: Seat, case: Case, issues: Sequence[Issue], refusal: str) -> Change:
    blocking = [issue for issue in issues if issue.blocks]
    answer = asking.rewrite(shop, author, case, blocking, refusal)
    if answer.value is None:
        decision = gates.Decision("refused", "producer_failed", f"{author.name} gave no rewrite: {answer.error}")
    else:
        given = "\n".join([case.task, *(source.text for source in case.sources)])
        decision = gates.weigh_rewrite(case.content, answer.value, issues, given)
    ids = tuple(issue.id for issue in blocking)
    return Change(*decision[:3], case.content, answer.value or "", None, ids, (answer.seat.name,))
