"""Picks the passages of a user's notes that bear on a review."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mjc.records import Source
from mjc.text import terms

_PASSAGE_CHARS = 600
_TOTAL_CHARS = 3000


def relevant(notes: Sequence[Source], about: str) -> tuple[Source, ...]:
    """For each file, the passages that share the rarest words with `about`, in their own order."""
    passages = [(number, passage) for number, note in enumerate(notes) for passage in _passages(note.text)]
    wanted = terms(about) if passages else set()
    shared = [terms(passage) & wanted for _, passage in passages]
    holders = Counter(term for found in shared for term in found)
    scores = [sum(math.log(1 + len(passages) / holders[term]) for term in sorted(found)) for found in shared]
    chosen, room = [], _TOTAL_CHARS
    for index in sorted(range(len(passages)), key=lambda i: -scores[i]):
        if scores[index] and len(passages[index][1]) <= room:
            chosen.append(index)
            room -= len(passages[index][1])
    kept = ["\n".join(passages[i][1] for i in sorted(chosen) if passages[i][0] == n) for n in range(len(notes))]
    return tuple(Source(note.name, text) for note, text in zip(notes, kept) if text)


def _passages(text: str) -> Iterator[str]:
    for block in re.split(r"\n[ \t\r]*\n|\n(?=[-*#] )", text):
        for start in range(0, len(block), _PASSAGE_CHARS):
            yield block[start : start + _PASSAGE_CHARS].strip()
