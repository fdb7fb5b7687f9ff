"""Splits a case that is too long for a seat. Nothing is dropped: every piece of content meets every piece of source."""

from __future__ import annotations

import bisect
import re
from collections.abc import Sequence
from dataclasses import replace

from mjc.committee.rubrics import Rubric
from mjc.committee.sitting import Part
from mjc.errors import InputError
from mjc.providers.seat import Seat
from mjc.records import Case, Source
from mjc.text import Lines, estimate_tokens, one_line

MAX_PARTS = 200
_PROMPT_TOKENS = 900  # instructions, leads and a debate's issues
_LEAST_TOKENS = 300
_HEADING = r"(?m)^(?:diff --git |#{1,6} ).*"
# Where to cut, best first: a file or heading, a hunk, a paragraph, a line, a sentence, a word.
_CUTS = (r"\n(?=diff --git |#{1,6} )", r"\n(?=@@)", r"\n[ \r]*\n", r"\n", r"[.!?] |[。！？]", r"\s")
_SOME_CONTENT = (
    "The content is {label}; the notes outline the whole. Judge only this part. Report nothing as left out, since it "
    "may be in another part."
)
_SOME_SOURCES = (
    "You see only some of the sources. Report what they contradict, and not what they merely do not mention."
)


def split(case: Case, rubric: Rubric, seats: Sequence[Seat]) -> tuple[Part, ...]:
    if not seats:
        return (Part(case),)
    seat = min(seats, key=_room)
    always = [case.task, *(note.text for note in case.memory), *(c.key + c.title + c.asks for c in rubric.clauses)]
    room = _room(seat) - sum(map(estimate_tokens, always))
    content, sources = estimate_tokens(case.content), sum(map(_cost, case.sources))
    if content + sources <= room:
        return (Part(case),)
    if room < _LEAST_TOKENS:
        raise InputError(
            f"{seat.name} has a context of {seat.context:,} tokens, which the task and instructions fill; "
            "shorten the task, pass it as --source, or raise that model's `context` in the settings"
        )
    outline_room = room // 8
    content_room = content if content <= room // 2 else max(room // 2, room - sources) - outline_room
    spans = _spans(case.content, content_room)
    groups = _groups(case.sources, room - content_room - (outline_room if len(spans) > 1 else 0))
    if len(spans) * len(groups) > MAX_PARTS:
        raise InputError(
            f"this would take {len(spans) * len(groups):,} parts to fit {seat.name}, over the limit of {MAX_PARTS}; "
            "review less at once, or seat judges with more context"
        )
    lines, headings = Lines(case.content), list(re.finditer(_HEADING, case.content))
    parts = []
    for number, (start, end) in enumerate(spans, 1):
        first, last = lines.position(start)[0], lines.position(end - 1)[0]
        piece = replace(case, content=case.content[start:end], origins=case.origins[first - 1 : last + 1])
        label, cautions = "all", []
        if len(spans) > 1:
            label = f"part {number} of {len(spans)}"
            piece = replace(piece, memory=(*case.memory, Source("outline", _outline(headings, start, outline_room))))
            cautions.append(_SOME_CONTENT.format(label=label))
        if len(groups) > 1:
            cautions.append(_SOME_SOURCES)
        for index, group in enumerate(groups, 1):
            against = f", against sources {index} of {len(groups)}" if len(groups) > 1 else ""
            parts.append(Part(replace(piece, sources=group), start, label + against, " ".join(cautions)))
    return tuple(parts)


def _room(seat: Seat) -> int:
    return seat.context - min(seat.max_tokens, seat.context // 4) - _PROMPT_TOKENS


def _cost(source: Source) -> int:
    return estimate_tokens(source.text) + 15  # and its fence


def _spans(text: str, tokens: int) -> list[tuple[int, int]]:
    spans, start = [], 0
    while start < len(text):
        window = text[start : start + 3 * tokens].encode()[: 3 * tokens].decode(errors="ignore")
        size = len(window)
        for cut in _CUTS if start + size < len(text) else ():
            ends = [match.end() for match in re.finditer(cut, window)]
            if ends and ends[-1] > size // 3:
                size = ends[-1]
                break
        spans.append((start, start + size))
        start += size
    return spans


def _groups(sources: Sequence[Source], tokens: int) -> list[tuple[Source, ...]]:
    if sum(map(_cost, sources)) <= tokens:
        return [tuple(sources)]
    groups: list[list[Source]] = [[]]
    used = 0
    for source in sources:
        for start, end in _spans(source.text, tokens - 16):
            piece = Source(source.name, source.text[start:end])
            if groups[-1] and used + _cost(piece) > tokens:
                groups.append([])
                used = 0
            groups[-1].append(piece)
            used += _cost(piece)
    return [tuple(group) for group in groups]


def _outline(headings: Sequence[re.Match[str]], start: int, tokens: int) -> str:
    """Where this part starts, and the whole's headings as far as there is room."""
    passed = bisect.bisect_right([heading.start() for heading in headings], start)
    rows = [f"This part starts under: {one_line(headings[passed - 1][0], 120)}"] if passed else []
    rows += ["Outline of the whole:" if headings else "The whole has no headings."]
    for index, heading in enumerate(headings):
        tokens -= estimate_tokens(heading[0][:80])
        if tokens < 0:
            rows.append(f"and {len(headings) - index} more")
            break
        rows.append(one_line(heading[0], 80))
    return "\n".join(rows)
