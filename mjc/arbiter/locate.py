"""Finds a judge's quote in the text, forgiving spacing, case, quote marks and small slips, but never another number."""

from __future__ import annotations

import functools
import re
import unicodedata
from array import array

Span = tuple[int, int]

_IGNORED = "\"'`‘’“”„«»「」『』*\\\u200b\ufeff"
_SAME = {"–": "-", "—": "-", "−": "-", "。": ".", "、": ","}
_EDGES = ".,;:!?"
_SLIP_FROM = 16  # a shorter quote must be right to the letter
_SLIP_UP_TO = 600
_SIMILAR = 0.9
_ANCHOR = 6
_ELLIPSIS_GAP = 600


@functools.lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if character.isspace() or character in _IGNORED:
        return ""
    parts = unicodedata.normalize("NFKD", _SAME.get(character, character)).casefold()
    return "".join(part for part in parts if not unicodedata.combining(part))


def fold(text: str) -> str:
    return "".join(map(_fold_character, text))


class Locator:
    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, quote: str, slips: bool = True) -> Span | None:
        quote = quote.strip()
        wanted = fold(quote).strip(_EDGES)
        if not wanted or (len(wanted) < 3 and not any(character.isalnum() for character in wanted)):
            return None
        start = self.text.find(quote)
        while start >= 0:
            if self._is_whole(start, start + len(quote)):
                return start, start + len(quote)
            start = self.text.find(quote, start + 1)
        return self._find_folded(wanted) or self._find_elided(wanted) or (self._find_near(wanted) if slips else None)

    @functools.cached_property
    def _folded(self) -> tuple[str, array[int]]:
        """The folded text, and where each of its characters came from."""
        pieces = list(map(_fold_character, self.text))
        return "".join(pieces), array("l", (offset for offset, piece in enumerate(pieces) for _ in piece))

    def _unfold(self, start: int, end: int) -> Span:
        origins = self._folded[1]
        return origins[start], origins[end - 1] + 1

    def _is_whole(self, start: int, end: int) -> bool:
        """ "19" is not in "1958", nor "art" in "start"; a longer quote may break off inside a word."""
        joined = "[0-9]{2}" if end - start >= _SLIP_FROM else "[0-9]{2}|[A-Za-z]{2}"
        return not any(re.fullmatch(joined, self.text[max(0, at - 1) : at + 1]) for at in (start, end))

    def _find_folded(self, wanted: str) -> Span | None:
        folded = self._folded[0]
        start = folded.find(wanted)
        while start >= 0:
            span = self._unfold(start, start + len(wanted))
            if self._is_whole(*span):
                return span
            start = folded.find(wanted, start + 1)
        return None

    def _find_elided(self, wanted: str) -> Span | None:
        pieces = [piece.strip(_EDGES) for piece in re.split(r"\[?\.{3,}\]?", wanted)]
        if len(pieces) < 2 or min(map(len, pieces)) < 4:
            return None
        folded = self._folded[0]
        start = end = folded.find(pieces[0])
        for piece in pieces:
            at = folded.find(piece, end, end + _ELLIPSIS_GAP + len(piece)) if start >= 0 else -1
            if at < 0:
                return None
            end = at + len(piece)
        return self._unfold(start, end)

    def _find_near(self, wanted: str) -> Span | None:
        if not _SLIP_FROM <= len(wanted) <= _SLIP_UP_TO:
            return None
        from difflib import SequenceMatcher

        folded, slack = self._folded[0], len(wanted) // 10 + 1
        offsets = range(0, len(wanted) - _ANCHOR + 1, max(_ANCHOR, len(wanted) // 8))
        anchors = ((folded.find(wanted[offset : offset + _ANCHOR]), offset) for offset in offsets)
        best: tuple[float, Span | None] = (_SIMILAR, None)
        for guess in sorted({at - offset for at, offset in anchors if at >= 0}):
            base = max(0, guess - slack)
            window = folded[base : guess + len(wanted) + slack]
            blocks = [b for b in SequenceMatcher(None, window, wanted, False).get_matching_blocks() if b.size > 1]
            if blocks:
                start, end = base + blocks[0].a, base + blocks[-1].a + blocks[-1].size
                likeness = 2 * sum(block.size for block in blocks) / (len(wanted) + end - start)
                same_numbers = re.findall(r"\d+", wanted) == re.findall(r"\d+", folded[start:end])
                if likeness >= best[0] and same_numbers:
                    best = likeness, self._unfold(start, end)
        return best[1]
