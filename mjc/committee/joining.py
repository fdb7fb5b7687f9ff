"""Hears each part of a case, and joins the hearings. The worst part decides, and an unread part allows no pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mjc.arbiter import clusters, rules
from mjc.committee import clauses, dismissals
from mjc.committee.sitting import Hearing, Part, Sitting
from mjc.records import OBJECTIONS, Case, Issue, Opinion
from mjc.text import Lines, count

_WORST_FIRST = ("reject", "revise", "unreviewed", "abstain", "need_human", "pass")
_BEST_STATUS_FIRST = ("met", "partial", "unclear", "missing", "not_applicable")


def part_by_part(sitting: Sitting, hear: Callable[[Sitting], Hearing]) -> Hearing:
    parts = sitting.brief.parts
    hearings: list[Hearing] = []
    for number, part in enumerate(parts, 1):
        inside = range(part.start, part.start + len(part.case.content))
        leads = tuple(lead for lead in sitting.leads if lead.start in inside and lead.status != "dismissed")
        hearings.append(_in_the_whole(hear(replace(sitting, part=part, leads=leads)), number, part.start))
        if sitting.caller.stopped or (sitting.brief.options.fail_fast and hearings[-1].ruling.verdict in OBJECTIONS):
            break
    read = [hearing.ruling.verdict != "unreviewed" for hearing in hearings] + [False] * (len(parts) - len(hearings))
    sitting.sections["coverage"] = coverage(sitting.case, parts, read)
    if len(parts) == 1:
        return hearings[0]
    if any(part.case.sources != sitting.case.sources for part in parts):
        sitting.notes.append(
            "The sources were read in pieces: a contradiction can be found, a claim with no support cannot."
        )
    return _joined(sitting, hearings, read.count(False))


def coverage(case: Case, parts: Sequence[Part], read: Sequence[bool]) -> dict[str, Any]:
    lines = Lines(case.content)
    unread = {part.start: len(part.case.content) for part, was_read in zip(parts, read) if not was_read}
    return {
        "chars": len(case.content),
        "read_chars": len(case.content) - sum(unread.values()),
        "parts": [
            {
                "label": part.label,
                "lines": [lines.position(at)[0] for at in (part.start, part.start + len(part.case.content) - 1)],
                "read": was_read,
            }
            for part, was_read in zip(parts, read)
        ],
        "skipped": [{"path": path, "reason": reason} for path, reason in case.skipped],
    }


def worst_votes(opinions: Iterable[Opinion]) -> list[Opinion]:
    """One opinion for each seat: its worst vote on any part, and the best status that it gave each clause."""
    by_seat: dict[str, list[Opinion]] = {}
    for opinion in opinions:
        by_seat.setdefault(opinion.seat, []).append(opinion)
    return [
        replace(
            min(own, key=lambda opinion: _WORST_FIRST.index(rules.vote(opinion))),
            clauses={
                key: min((o.clauses[key] for o in own if key in o.clauses), key=_BEST_STATUS_FIRST.index)
                for opinion in own
                for key in opinion.clauses
            },
            unrequested=tuple(dict.fromkeys(text for opinion in own for text in opinion.unrequested)),
        )
        for own in by_seat.values()
    ]


def _in_the_whole(hearing: Hearing, number: int, offset: int) -> Hearing:
    def moved(issues: Sequence[Issue]) -> tuple[Issue, ...]:
        return tuple(
            i if i.start is None or i.end is None else replace(i, start=i.start + offset, end=i.end + offset)
            for i in issues
        )

    def with_moved(opinions: Sequence[Opinion]) -> tuple[Opinion, ...]:
        return tuple(replace(opinion, issues=moved(opinion.issues)) for opinion in opinions)

    if number == 1:
        return hearing
    return replace(
        hearing,
        opinions=with_moved(hearing.opinions),
        rounds=tuple(replace(held, part=number, opinions=with_moved(held.opinions)) for held in hearing.rounds),
        issues=moved(hearing.issues),
        challenges=moved(hearing.challenges),
    )


def _joined(sitting: Sitting, hearings: Sequence[Hearing], unread: int) -> Hearing:
    parts = sitting.brief.parts
    worst, part = min(zip(hearings, parts), key=lambda pair: _WORST_FIRST.index(pair[0].ruling.verdict))
    opinions = worst_votes(opinion for hearing in hearings for opinion in hearing.opinions)
    issues = clusters.distinct(issue for hearing in hearings for issue in hearing.issues)
    ruling, decided_by = rules.Ruling(worst.ruling.verdict, f"In {part.label}: {worst.ruling.reason}"), worst.decided_by
    absent = [] if unread else _absent_from_every_part(sitting, opinions, issues)
    if ruling.verdict not in OBJECTIONS:
        if unread:
            cause = f" {ruling.reason}" if ruling.verdict == "unreviewed" else ""
            ruling, decided_by = rules.Ruling("unreviewed", f"{unread} of {len(parts)} parts went unread.{cause}"), None
        elif missing := sum(issue.blocks for issue in absent):
            ruling = rules.Ruling("revise", f"The judges found {count(missing, 'clause')} in none of the parts.")
        elif ruling.verdict == "pass":
            ruling = rules.Ruling("pass", f"The judges passed each of the {len(parts)} parts.")
    return Hearing(
        ruling,
        decided_by,
        tuple(dict.fromkeys(seat for hearing in hearings for seat in hearing.seats)),
        tuple(opinions),
        tuple(held for hearing in hearings for held in hearing.rounds),
        (*issues, *absent),
        tuple(clusters.distinct(issue for hearing in hearings for issue in hearing.challenges)),
    )


def _absent_from_every_part(sitting: Sitting, opinions: Sequence[Opinion], issues: Sequence[Issue]) -> list[Issue]:
    """No single part shows that something is left out, so that is settled here, from the statuses."""
    raised = {issue.clause for issue in issues if issue.type == "omission" and not issue.blocks}
    absent = []
    for clause in sitting.brief.rubric.clauses if len({part.start for part in sitting.brief.parts}) > 1 else ():
        said = {o.judge: o.clauses[clause.key] for o in opinions if clause.key in o.clauses}
        if set(said.values()) == {"missing"} and (clause.required or clause.commitment or clause.key in raised):
            issue = clauses.omission(clause, raised_by=tuple(said))
            absent.append(dismissals.mark(issue, sitting.dismissed, sitting.case))
    return absent
