"""Puts code around each edit: a few lines, and the function that it is in, with the comment above that."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mjc.changes.model import Hunk

CONTEXT_LINES = 5
_REACH = 40  # the most lines, each way, that are shown for the sake of a function
_SEARCH = 300  # a function that starts further up than the reach is still named
_DEFINITION = re.compile(
    r"(?:\w+(?:\(\w+\))? ){0,4}(?:def|fn|func|fun|function|sub)\b[ *(]"
    r"|(?!(?:if|else|for|foreach|while|switch|catch|try|do|with|return|class)\b)[\w<(\[].*\)[^(){};]{0,80}\{$"
)
_PREAMBLE = ("#", "//", "/*", "*", "@", "--")  # comments and decorators


def surround(edits: Sequence[Hunk], lines: Sequence[str], context: int, is_code: bool) -> list[Hunk]:
    """Hunks with context, from `edits` that have none and the `lines` of the new file."""
    hunks: list[Hunk] = []
    body: list[str] = []
    shown = wanted = 0  # how far the last hunk goes, and how far it should
    for edit in edits:
        start = edit.new_start - 1
        end = start + edit.count("+")
        first, last, heading = _function(lines, start, end) if is_code and context else (start, end, "")
        first = max(0, min(first, start - context))
        if not hunks or first > wanted:
            body += [f" {line}" for line in lines[shown:wanted]]
            body, shown = [], first
            hunks.append(Hunk(edit.old_start - (start - first), first + 1, body, heading))
        body += [*(f" {line}" for line in lines[shown:start]), *edit.lines]
        shown, wanted = end, max(wanted, last, end + context)
    body += [f" {line}" for line in lines[shown:wanted]]
    return hunks


def _function(lines: Sequence[str], start: int, end: int) -> tuple[int, int, str]:
    """The lines to show for the function around an edit, and its first line where that is too far up."""
    head = _head(lines, start, removal=start == end)
    if head is None:
        return start, end, ""
    last = max(end, head + 1)
    while last < min(len(lines), end + _REACH) and _is_inside(lines[last], _indent(lines[head])):
        last += 1
    if start - head > _REACH:
        return start, last, lines[head].strip()[:100]
    first = head
    while first > max(0, start - _REACH) and lines[first - 1].lstrip().startswith(_PREAMBLE):
        first -= 1
    return first, last, ""


def _head(lines: Sequence[str], start: int, removal: bool) -> int | None:
    """Where the function starts that holds this line, or that this line is a comment on."""
    below = start
    while below < min(len(lines), start + _REACH) and lines[below].lstrip().startswith(_PREAMBLE):
        below += 1
    if below < len(lines) and _defines(lines[below]):
        return below
    depth = None
    for at in range(min(start - removal, len(lines) - 1), max(-1, start - _SEARCH), -1):
        line = lines[at]
        if line.strip() and not line.lstrip().startswith((")", "{")) and (depth is None or _indent(line) < depth):
            if _defines(line):
                return at
            depth = _indent(line)
            if depth == 0:
                break
    return None


def _defines(line: str) -> bool:
    return len(line) < 300 and bool(_DEFINITION.match(line.strip()))


def _is_inside(line: str, depth: int) -> bool:
    return not line.strip() or _indent(line) > depth or line.lstrip().startswith((")", "{"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
