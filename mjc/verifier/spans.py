"""A number of days, weeks, months or years that does not fit its two dates."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.dates import Day, days_in, exists
from mjc.verifier.findings import Finding
from mjc.verifier.intervals import Interval, intervals
from mjc.verifier.numbers import spell
from mjc.verifier.sentence import Sentence, could_be_year

_UNITS = ("day", "week", "month", "year", "decade", "century")
_COUNTS_WORKDAYS = r"leave|sprint|pto|vacation|holiday|absen|work|office|class|train|假|班|课|培训"
_AGE = (
    r"(?:born|\(|生于|出生)[^DN]{0,40}(D)[^DN]{0,40}?(?:died|passed away|[-–]|卒于|逝世|去世)[^DN]{0,30}(D)[^DN]{0,12}?"
    r"(?:aged|at age|at the age of|享年|终年) ?(N)"
)


def check(sentence: Sentence) -> Iterator[Finding]:
    if sentence.mentions(r"\bb\.?c\.?e?\b|公元前|农历|lunar|fiscal|财年"):
        return
    shape = sentence.shape
    moments = {at: date.readings for at, date in shape.dates.items()}
    if not moments:
        moments = {
            at: ((int(n.value), 0, 0),) for at, n in shape.numbers.items() if could_be_year(n) and shape.text[at] != "X"
        }
        yield from _year_ranges(sentence)
    for interval in intervals(shape, sorted(moments)):
        if interval.length.unit.name in _UNITS:
            yield from _judge(interval, moments[interval.first], moments[interval.last], sentence)
    if match := re.search(_AGE, shape.text) if "age" in shape.text or "年N岁" in shape.text else None:
        yield from _age(match, sentence)


def _year_ranges(sentence: Sentence) -> Iterator[Finding]:
    """1990–2005 (12 years)."""
    shape = sentence.shape
    for match in re.finditer(r"R年? ?\((N)(?: years|年)\)|(N) years \(R\)", shape.text):
        first, last = shape.pairs[match.start() + match[0].index("R")]
        length = units.amount_at(shape, match.start(match.lastindex or 0))
        if length and could_be_year(first) and could_be_year(last):
            ends = [((int(year.value), 0, 0),) for year in (first, last)]
            at = match.start() + match[0].index("R")
            yield from _judge(Interval(at, at, length, match.span(), False), ends[0], ends[1], sentence)


def _bounds(day: Day) -> tuple[datetime.date, datetime.date]:
    """The first and last day that a date, a month or a year can mean."""
    year, month, number = day
    return datetime.date(year, month or 1, number or 1), datetime.date(
        year, month or 12, number or days_in(year, month or 12)
    )


def _pairs(first: Day, last: Day) -> Iterator[tuple[Day, Day]]:
    """The two dates with their years filled in, in each way that gives another distance."""
    wraps = last[1:] < first[1:]
    if first[0] or last[0]:
        yield (first[0] or last[0] - wraps, *first[1:]), (last[0] or first[0] + wraps, *last[1:])
    else:
        yield from (((year, *first[1:]), (year + wraps, *last[1:])) for year in (2021, 2023, 2024))


def _judge(
    interval: Interval, firsts: tuple[Day, ...], lasts: tuple[Day, ...], sentence: Sentence
) -> Iterator[Finding]:
    length = interval.length
    pairs = [pair for first in firsts for last in lasts for pair in _pairs(first, last)]
    pairs = [pair for pair in pairs if all(day[0] > 0 and (not day[1] or exists(day)) for day in pair)]
    size = length.unit.sizes[0] / units.DAY
    if not pairs or length.value < 0 or (not (firsts[0][0] or lasts[0][0]) and length.value * size > 360):
        return
    if not pairs[0][0][1] and length.unit.name not in ("year", "decade", "century"):
        return
    distances = []
    for first, last in pairs:
        (earliest, first_end), (last_start, latest) = _bounds(first), _bounds(last)
        if latest < earliest:
            (earliest, first_end), (last_start, latest) = _bounds(last), _bounds(first)
        shortest, longest = (last_start - first_end).days, (latest - earliest).days
        if _fits(shortest, longest, interval, size) or _counts_workdays(earliest, latest, interval, sentence):
            return
        distances.append(Fraction(shortest + longest, 2) / size)
    right = distances[0] if size == 1 else round(distances[0], 1 if pairs[0][0][2] else 0)
    if len(length.parts) > 1:
        right -= length.value - length.number.value
    stated, name = length.number, length.unit.name
    (start, first_end_at), (last_at, end) = (sentence.shape.span(at, at + 1) for at in (interval.first, interval.last))
    ends = (
        sentence.quoted(start, end)
        if start == last_at
        else f"{sentence.quoted(start, first_end_at)} to {sentence.quoted(last_at, end)}"
    )
    whole = round(distances[0], 1 if pairs[0][0][2] else 0)
    both = f" ({spell(right + 1)} counting both ends)" if size == 1 and len(length.parts) == 1 else ""
    said = (
        f"{ends} is {spell(whole)} {name.replace('ury', 'urie')}{'' if whole == 1 else 's'}{both}, not"
        f" {spell(length.value)}."
    )
    sure = (
        len(set(distances)) == 1
        and size == 1
        and bool(pairs[0][0][2])
        and len(length.parts) == 1
        and stated.form == "digits"
    )
    figures = (sentence.shape.span(length.start, length.end), (stated.start, stated.end))
    edit = sentence.edit(stated, right) if right > 0 else None
    yield Finding(
        "date-span",
        sentence.shape.span(*interval.span),
        said,
        edit,
        sure and edit is not None and not sentence.mentions("inclusive|both|含|包括"),
        figures,
    )


def _fits(shortest: int, longest: int, interval: Interval, size: Fraction) -> bool:
    length = interval.length
    stated = length.value * size
    if size == 1:
        uneven = 3 if any(unit.name in ("month", "year") for _, unit in length.parts) else 0
        return shortest - interval.between - uneven - Fraction(1, 2) <= stated <= longest + 1 + uneven
    # A part week or month may be dropped, rounded or counted; an exact one may not.
    step = min(length.number.step, Fraction(1)) * size
    margin = step - (Fraction(1, 2) if size == 7 else 3 if step > 20 else 0)
    return shortest - margin < stated < longest + max(margin, Fraction(2))


def _counts_workdays(first: datetime.date, last: datetime.date, interval: Interval, sentence: Sentence) -> bool:
    days = (last - first).days + 1
    weeks, rest = divmod(days, 7)
    if interval.length.unit.name != "day":
        return False
    if (
        rest == 5
        and interval.length.value == weeks * 5 + 5
        and (not first.weekday() or str(first.year) not in sentence.text)
    ):
        return True  # from a Monday to a Friday
    if not sentence.mentions(_COUNTS_WORKDAYS):
        return False
    return weeks * 5 + max(0, rest - 2) - 1 <= interval.length.value <= weeks * 5 + min(rest, 5) and days > 5


def _age(match: re.Match[str], sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    born, died = (shape.dates[match.start(group)].readings for group in (1, 2))
    stated = shape.numbers[match.start(3)]
    if len(born + died) > 2 or not all(born[0] + died[0]) or born > died:
        return
    age = died[0][0] - born[0][0] - (died[0][1:] < born[0][1:])
    if not 0 <= stated.value - age <= (0 if match[0].isascii() else 2):  # 虚岁 counts from one, at each new year
        said = f"These dates give an age of {age}, not {spell(stated.value)}."
        yield Finding(
            "date-span",
            shape.span(match.start(1), match.end()),
            said,
            sentence.edit(stated, Fraction(age)),
            False,
            (stated[:2],),
        )
