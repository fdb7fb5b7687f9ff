"""Small pure helpers for text: positions, search terms, digests, and making it safe to print."""

from __future__ import annotations

import bisect
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mjc.records import Issue

_ACTIVE = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"  # what a terminal obeys, beyond ASCII controls
_CI_COMMAND = r"(?i)(?<=#)#(?=(?:vso|teamcity)?\[)"  # CI runners obey ##[ and its kin anywhere in a line
_COMMON_WORDS = (
    "a about all also an and any are as at be been but by can for from has have how if in into is it its may more no "
    "not of on or our should so than that the their then there these they this to was we were what when which who "
    "will with would you your"
)
_COMMON = frozenset(_COMMON_WORDS.split())


class Lines:
    """Turns offsets into 1-based lines and columns."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect.bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def span(self, line: int) -> tuple[int, int]:
        """Where a line starts and ends, less its line feed."""
        return self._starts[line - 1], self._starts[line] - 1 if line < len(self._starts) else len(self._text)


def place(issues: Iterable[Issue], content: str, path: str | None = None) -> list[Issue]:
    """Give issues their line, column and id. An id rests on the quoted words, so it survives a move."""
    lines = Lines(content)
    seen: Counter[str] = Counter()
    placed = []
    for issue in issues:
        words = " ".join((issue.quote or issue.clause or issue.description).casefold().split())
        seen[words] += 1
        issue = replace(issue, path=path, id=digest([words, seen[words]])[:8])
        if issue.start is not None and issue.end is not None:
            line, column = lines.position(issue.start)
            end_line, end_column = lines.position(issue.end)
            issue = replace(issue, line=line, column=column, end_line=end_line, end_column=end_column)
        placed.append(issue)
    return placed


def terms(text: str) -> set[str]:
    """The words that carry meaning. Chinese has no spaces, so it gives pairs of characters."""
    found: set[str] = set()
    for word in re.findall(r"[\u4e00-\u9fff]+|[^\W_\u4e00-\u9fff]+", text.casefold()):
        if "\u4e00" <= word[0] <= "\u9fff":
            found.update(word[i : i + 2] for i in range(max(1, len(word) - 1)))
        elif word not in _COMMON and len(word) > 1:
            found.add(word)
    return found


def estimate_tokens(text: str) -> int:
    """On the high side for English, and about right for Chinese and code."""
    return len(text.encode("utf-8", "replace")) // 3 + 1


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and UTF-8 cannot. Offsets do not move."""
    return text.encode("utf-8", "replace").decode()


def printable(text: str) -> str:
    """Text that a terminal or CI log shows and does not obey. Line feeds and tabs stay, and offsets do not move."""
    return re.sub(f"[\x00-\x08\x0b-\x1f{_ACTIVE}]", "\ufffd", re.sub(_CI_COMMAND, "\ufffd", text))


def one_line(text: str, limit: int = 300) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def json_line(data: Any) -> str:
    """One line of JSON that keeps Chinese readable and is safe on a terminal."""
    dumped = re.sub(_CI_COMMAND, r"\\u0023", json.dumps(data, ensure_ascii=False))
    return re.sub(f"[{_ACTIVE}\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", dumped)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
