"""An issue's line of text, with its quote underlined."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from mjc.records import Issue
from mjc.text import Lines, printable

_CONTEXT_CHARS = 50
_QUOTE_CHARS = 160


class Excerpt(NamedTuple):
    number: str  # the line's number, padded
    text: str
    marks: str  # what goes under the text


def width(text: str) -> int:
    """In a terminal's columns."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def excerpt(issue: Issue, content: str, lines: Lines) -> Excerpt | None:
    """The quote's first line, cut to size. None for an issue that has no place in the content."""
    if issue.start is None or issue.end is None:
        return None
    start = issue.start
    line_start, line_end = lines.span(lines.position(start)[0])
    end = min(issue.end, line_end, start + _QUOTE_CHARS)
    left, right = max(line_start, start - _CONTEXT_CHARS), min(line_end, end + _CONTEXT_CHARS)
    shown = printable(content[left:right].replace("\t", " ").rstrip("\r"))
    opening, closing = "…" if left > line_start else "", "…" if right < line_end else ""
    marks = " " * width(opening + shown[: start - left]) + "^" * max(1, width(shown[start - left : end - left]))
    return Excerpt(f"{issue.line or '':>4}", opening + shown + closing, marks)
