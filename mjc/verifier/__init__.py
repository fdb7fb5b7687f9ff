"""Proves errors by code. Pure: text in, issues out."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from mjc.records import Issue

_NUMBER = r"\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = rf"\b({'|'.join(_MONTHS)})[a-z]*\.? (\d\d?)\b"


def verify(text: str, sources: Sequence[str] = ()) -> list[Issue]:
    """Issues in the order of the text, each with `start` and `end`."""
    return sorted([*_sums(text), *_changes(text), *_spans(text)], key=lambda issue: issue.start or 0)


def _value(number: str) -> Fraction:
    return Fraction(number.replace(",", ""))


def _differs(stated: str, right: Fraction) -> bool:
    return abs(_value(stated) - right) >= Fraction(1, 10 ** len(stated.partition(".")[2]))


def _issue(match: re.Match[str], check: str, description: str, right: Fraction) -> Issue:
    start, end = match.span("stated")
    shown = f"{float(right):.10g}"
    mended = match.string[match.start() : start] + shown + match.string[end : match.end()]
    return Issue(
        "factual_error", "blocking", "certain", match[0], description.format(shown), mended,
        start=match.start(), end=match.end(), raised_by=("verifier",), check=check, fixable=True,
    )  # fmt: skip


def _sums(text: str) -> Iterator[Issue]:
    pattern = rf"(?<![\w.,])(?<![-+*/×] )({_NUMBER}(?: \+ {_NUMBER}){{1,30}}) = (?P<stated>{_NUMBER})(?! ?[-+*/×\d])"
    for match in re.finditer(pattern, text):
        total = sum(map(_value, match[1].split(" + ")), Fraction())
        if _differs(match["stated"], total):
            yield _issue(match, "arithmetic", "The sum is {}.", total)


def _changes(text: str) -> Iterator[Issue]:
    pattern = rf"from \$?({_NUMBER}) to \$?({_NUMBER}), an? (?P<stated>{_NUMBER})% (?:increase|decrease)"
    for match in re.finditer(pattern, text):
        before, after = _value(match[1]), _value(match[2])
        if before and _differs(match["stated"], abs(after - before) / before * 100):
            yield _issue(match, "percentage", "The change is {}%.", abs(after - before) / before * 100)


def _spans(text: str) -> Iterator[Issue]:
    for match in re.finditer(rf"(?i){_DATE}[^.\d]{{1,30}}{_DATE}, took (?P<stated>\d{{1,3}}) days", text):
        try:
            first, last = (datetime.date(2001, _MONTHS.index(match[i].lower()) + 1, int(match[i + 1])) for i in (1, 3))
        except ValueError:
            continue
        days = (last - first).days
        if days > 0 and first.month > 2 and int(match["stated"]) not in (days, days + 1):
            yield _issue(match, "date-span", "That is {} days.", Fraction(days))
