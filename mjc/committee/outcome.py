"""Writes up a hearing as the review document, and keeps it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mjc.arbiter import rules
from mjc.arbiter.confidence import confidence, diversity
from mjc.committee import cache, clauses, origins, rereview
from mjc.committee.joining import coverage, worst_votes
from mjc.committee.sitting import Hearing, Sitting
from mjc.errors import StoreError
from mjc.providers.caller import usage
from mjc.records import OBJECTIONS, Issue, Review
from mjc.store import reviews
from mjc.text import count

_STOPPED = {
    "deadline": "The deadline came before the review was complete.",
    "budget": "The budget ran out before the review was complete.",
    "cancelled": "The review was cancelled.",
}


def by_code(sitting: Sitting) -> Hearing | None:
    """The end of a review in which no judge is asked, or None when judges must be."""
    options, seats = sitting.brief.options, sitting.brief.panel.seats
    if _proved(sitting.leads):
        return None if options.full and seats else Hearing(_proof(sitting.leads), "verifier")
    if options.offline:
        return Hearing(rules.Ruling("pass", "Code found no provable error. No model read it (--offline)."), "verifier")
    if not seats:
        return Hearing(rules.Ruling("unreviewed", "Code found no provable error, and there are no judges to read it."))
    return None


def unless_cut_short(sitting: Sitting, hearing: Hearing) -> Hearing:
    """A block stands, as does a pass with nothing left to ask. Any other verdict needed the stages that were cut."""
    stopped, verdict = sitting.caller.stopped, hearing.ruling.verdict
    if not stopped or verdict in OBJECTIONS:
        return hearing
    falsified = any(held.kind == "falsifier" and not held.opinions[0].error for held in hearing.rounds)
    open_points = any(issue.blocks for issue in (*hearing.issues, *hearing.challenges))
    whole = verdict == "pass" and not open_points and (falsified or not sitting.brief.options.falsifier)
    if whole and stopped != "cancelled":
        return hearing
    reason = f"{hearing.ruling.reason} " if verdict == "unreviewed" else ""
    return replace(hearing, ruling=rules.Ruling("unreviewed", reason + _STOPPED[stopped]), decided_by=None)


def write_up(review_id: str, sitting: Sitting, hearing: Hearing) -> Review:
    ruling, decided_by = hearing.ruling, hearing.decided_by
    if _proved(sitting.leads) and ruling.verdict != "reject":
        ruling, decided_by = _proof(sitting.leads), "verifier"
    challenges = [i if i.status == "confirmed" else replace(i, severity="advice") for i in hearing.challenges]
    issues = sorted(
        (*sitting.leads, *hearing.issues, *challenges), key=lambda i: (not i.blocks, i.start is None, i.start or 0)
    )
    panel = sitting.brief.panel.seats
    spread = diversity([seat.family for seat in panel])
    unread = coverage(sitting.case, sitting.brief.parts, [False] * len(sitting.brief.parts))
    sitting.sections.setdefault("coverage", unread)  # when code alone decided
    if sitting.brief.options.recording:
        sitting.notes.append(sitting.brief.options.recording)
        sitting.sections["recording"] = sitting.brief.options.recording
    rows = clauses.table(sitting, hearing)
    contested = sum(row["status"] == "contested" for row in rows)
    asked = len(hearing.opinions if sitting.brief.rule.weighting else hearing.seats)  # a spared seat is no abstention
    judged = confidence(ruling.verdict, hearing.opinions, asked, spread, issues, contested)
    return Review(
        review_id,
        ruling.verdict,
        decided_by,
        ruling.reason,
        confidence=1.0 if _proved(sitting.leads) else judged if decided_by else None,
        diversity=spread,
        panel=tuple(seat.name for seat in panel),
        rule=sitting.brief.rule.name,
        seats=hearing.seats,
        issues=tuple(issues),
        votes=rules.tally(hearing.opinions),
        rounds=hearing.rounds,
        notes=(*sitting.brief.notes, *_stand_ins(hearing), *sitting.notes),
        sections={**clauses.sections(sitting, hearing, rows), **_round2(sitting, hearing), **sitting.sections},
    )


def reuse(review_id: str, earlier: Review) -> Review:
    sections = {name: section for name, section in earlier.sections.items() if name != "rereview"}
    return replace(earlier, id=review_id, cached=True, cached_from=earlier.id, sections=sections)


def finish(sitting: Sitting, review: Review, elapsed_s: float) -> Review:
    """Add what belongs to this run and not to the judgement, and store it. A store that fails costs a note."""
    brief, caller, case = sitting.brief, sitting.caller, sitting.case
    review = replace(
        review,
        kind=case.kind,
        path=case.path,
        subject=case.subject,
        created_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        issues=tuple(origins.place_in_files(review.issues, case)),
        calls=tuple(caller.calls),
        elapsed_s=round(elapsed_s, 3),
        **usage(caller.calls, brief.settings.get("yuan_per_usd")),
    )
    review = rereview.compared(review, sitting.previous, case)
    whole = review.rounds and not (review.cached or review.verdict == "unreviewed" or caller.degraded or caller.stopped)
    if sitting.store:
        try:
            key = cache.key_for(brief, sitting.dismissed) if whole else None
            reviews.save(sitting.store, case, review.to_dict(), review.calls, brief.options.origin, key)
        except StoreError as error:
            return replace(review, notes=(*review.notes, f"Warning: this review was not stored: {error}"))
    return review


def _proved(issues: Sequence[Issue]) -> int:
    return sum(issue.blocks for issue in issues)


def _proof(issues: Sequence[Issue]) -> rules.Ruling:
    return rules.Ruling("revise", f"Code proved {count(_proved(issues), 'error')}.")


def _round2(sitting: Sitting, hearing: Hearing) -> dict[str, Any]:
    if not sitting.brief.options.round2:
        return {}
    first = worst_votes(o for held in hearing.rounds if held.kind == "committee" for o in held.opinions)
    last = {opinion.seat: rules.vote(opinion) for opinion in hearing.opinions}
    return {"round2": [{"judge": o.judge, "before": rules.vote(o), "after": last[o.seat]} for o in first]}


def _stand_ins(hearing: Hearing) -> list[str]:
    swaps = {o.seat: o.judge for held in hearing.rounds for o in held.opinions if o.judge != o.seat}
    return [f"{seat} was unavailable, and {judge} answered in its place." for seat, judge in swaps.items()]
