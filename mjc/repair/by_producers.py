"""Takes a review's confirmed issues to the producers, and their revisions through the gates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mjc.providers.seat import Seat
from mjc.records import Case, Issue, Review
from mjc.repair import asking, gates
from mjc.repair.gates import Decision
from mjc.repair.passages import Passage, Revision, change_for, failure, passages_of, spans_of
from mjc.repair.records import Change
from mjc.repair.support import gated
from mjc.repair.workshop import Workshop, working
from mjc.rewrite import Edit
from mjc.text import Lines


def mend_by_producers(
    shop: Workshop, case: Case, review: Review, issues: Sequence[Issue]
) -> tuple[tuple[Edit, ...], list[Change]]:
    """The value-for-value edits that the confirmed issues allow."""
    safe, lines = shop.masked(case), Lines(case.content)
    passages = passages_of(safe.content, [issue for issue in issues if issue.blocks and issue.status == "confirmed"])
    pair = _pair(working(shop.producers, review))
    if len(pair) < 2:
        reason = "It takes producers of two model families to change a fact; name them with --producers."
        return (), [
            change_for(safe, lines, passage, Decision("refused", "no_producers", reason)) for passage in passages
        ]
    protected = spans_of([issue for issue in issues if issue.status in ("refuted", "dismissed")])
    edits, changes = [], []
    for passage, revisions in asking.revise(shop, safe, "revise", passages, pair).items():
        decision = _weigh(safe, passage, revisions)
        change = change_for(safe, lines, passage, decision, revisions)
        for swap in decision.swaps:
            old = swap.old._replace(start=passage.start + swap.old.start, end=passage.start + swap.old.end)
            swapped = replace(change, old=safe.content[old.start : old.end], new=swap.text)
            swapped = replace(swapped, line=lines.position(old.start)[0])
            if gates.may_change(old, spans_of(passage.issues), protected) and "*" not in swapped.old + swapped.new:
                changes.append(gated(shop, safe, review, passage, swap._replace(old=old), swapped))
            else:
                reason = "No confirmed issue covers this value, or a refuted one does."
                changes.append(replace(swapped, outcome="refused", rule="unconfirmed", reason=reason))
            if changes[-1].outcome == "applied":
                edits.append(Edit(old.start, old.end, swap.text))
        if not decision.swaps:
            changes.append(change)
    return tuple(edits), changes


def _pair(seats: Sequence[Seat]) -> list[Seat]:
    return [*seats[:1], *[seat for seat in seats if seat.family != seats[0].family][:1]]


def _weigh(case: Case, passage: Passage, revisions: Sequence[Revision]) -> Decision:
    quotes = [(start - passage.start, end - passage.start) for start, end in spans_of(passage.issues)]
    said = (words for issue in passage.issues for words in (issue.description, issue.suggestion, issue.finding))
    context = "\n".join([case.task, case.content, *(source.text for source in case.sources), *said])
    unwrapped = case.content[passage.start : passage.end].replace("\n", " ")
    texts = [" ".join((revision.text or "").split()) for revision in revisions]
    return failure(revisions) or gates.weigh(unwrapped, quotes, texts, context)
