"""Dates that do not exist, and weekdays that do not fit their date."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator

from mjc.verifier.dates import MONTHS, Date, Day, days_in, exists
from mjc.verifier.findings import Finding
from mjc.verifier.sentence import Sentence

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NAME = r"\b(?P<day>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b"
_CHINESE_NAME = r"(?:星期|周|礼拜)(?P<day>[一二三四五六日天])"
_BEFORE = rf"{_NAME}\.?(?:,? +(?:the )?| ?\()$"
_AFTER = (
    r"(?: *\( *|,? +(?:which )?(?:is|was|falls on|fell on|will be|will fall on|lands on) +(?:on )?(?:an? )?|, +an? +"
    rf"|,? +(?=[a-z]+ *(?:[.,)|\n]|$))){_NAME}(?!['’-])"
)
_OTHER_CALENDAR = r"lunar|julian|old style|hijri|fiction|swed|30/360|excel|lotus|\btest|农历|阴历|旧历|儒略|测试"
_UNUSABLE = (
    r"\b(?:pars\w+|validat\w+|input|errors?|throws?|raises?|fails?|accept\w*|edge case|rolls?|clamp\w*|because|only has"
    r"|has only|no)\b|没有|只有|校验|非法|报错|输入"
)
_LAST_JULIAN_YEAR = 1923


def check(sentence: Sentence) -> Iterator[Finding]:
    for date in sentence.moments:
        if not isinstance(date, Date) or not date.readings[0][2]:
            continue
        real = [day for day in date.readings if exists(day)]
        finding = _weekday(date, real, sentence) if real else _missing(date, sentence)
        if finding and not sentence.mentions(_OTHER_CALENDAR, 60):
            yield finding


def _missing(date: Date, sentence: Sentence) -> Finding | None:
    year, month, day = date.readings[0]
    before, written, after = (
        sentence.lower[: date.start],
        sentence.lower[date.start : date.end],
        sentence.lower[date.end :],
    )
    if day > 32 + 7 * bool(year and re.search("[a-z月]", written)) or sentence.mentions(_UNUSABLE):
        return None
    if month == 2 and day == 29 and year % 4 == 0 and year < 1800:
        return None  # a leap year in the Julian calendar
    if not re.search("[a-z月]", written) and (
        "." in written or re.search(r"(?:version|build|release|id|no\.|#|ref|order|编号|版本):? *$", before)
    ):
        return None
    if not year and not re.search("[0-9](?:st|nd|rd|th)|[日号]", written):
        # "In April 31 people came", "of 31 June bookings"
        dated = re.search(r"\b(?:on|by|until|due|dated|for|is|from|to|before|after|deadline:?|date:?) +$", before)
        if not dated or not re.match(r" *(?:$|[.,;:)|\n]|(?:at|and|to|in|for|with)\b)", after):
            return None
    if "月" in written and month == 2 and day == 30 and not re.search("[0-9]", written):
        return None  # the lunar calendar has 二月三十
    if month > 12:  # only 2024年13月1日 is read so; 2024-13-01 may put the day first
        return (
            Finding("date", (date.start, date.end), "This date does not exist: a year has 12 months.") if year else None
        )
    last = days_in(year, month)
    name = MONTHS[month - 1].title() + (f" {year}" if year and month == 2 else "")
    said = f"This date does not exist: {name} has {'at most ' if month == 2 and not year else ''}{last} days."
    spelt = list(re.finditer(rf"(?<![0-9]){day}(?:st|nd|rd|th)?(?![0-9])|[二三]十[一二九]?(?=[日号])", written))[-1]
    mended = f"{last}{('st' if last == 31 else 'th') if spelt[0][-1] in 'tdh' else ''}"
    return Finding("date", (date.start, date.end), said, (date.start + spelt.start(), date.start + spelt.end(), mended))


def _weekday(date: Date, days: list[Day], sentence: Sentence) -> Finding | None:
    lower = sentence.lower
    if days[0][0] < 1583:
        return None
    before = re.compile(_BEFORE).search(lower, max(0, date.start - 20), date.start)
    after = re.compile(_AFTER).match(lower, date.end)
    if not lower.isascii():
        after = after or re.compile(
            rf" *[(,，]? *(?:这天|当天|那天)?(?:是|为)?{_CHINESE_NAME}(?![次期年个前后报]|[之以]前)"
        ).match(lower, date.end)
        before = before or re.compile(rf"{_CHINESE_NAME} *[(,，]? *$").search(lower, max(0, date.start - 8), date.start)
    matches = [
        match
        for match in (before, after)
        if match and (match["day"] not in ("sat", "sun", "wed") or sentence.text[match.start("day")].isupper())
    ]
    possible = {weekday for day in days for weekday in _weekdays_of(day)}
    if not matches or any(_index(match["day"]) in possible for match in matches):
        return None
    match = matches[0]
    around = (
        lower[max(0, match.start() - 14) : match.start()] if match is before else lower[match.end() : match.end() + 8]
    )
    if re.search(
        r"(?:every|each|to|through|[-–每至到~]|[0-9],?) *$"
        if match is before
        else r"^ *(?:[-–至到~]|to |through|,? ?(?:[0-9]+ [a-z]{3}|[a-z]{3,9} [0-9]))",
        around,
    ) and not re.search(r"^\W*$|[0-9]{4} *(?:to|through|[-–]) *$", around):
        return None
    right = _weekdays_of(days[0])[0]
    stated = match["day"]
    name = (
        ("一二三四五六日"[right]) if not stated.isascii() else _WEEKDAYS[right][: None if stated.endswith("day") else 3]
    )
    span = (min(date.start, match.start()), max(date.end, match.end("day")))
    options = " or a ".join(dict.fromkeys(_WEEKDAYS[_weekdays_of(day)[0]] for day in days))
    said = f"{sentence.quoted(date.start, date.end)} is a {options}, not a {_WEEKDAYS[_index(stated)]}."
    return Finding("weekday", span, said, (*match.span("day"), name))  # either may be the slip, so no blind fix


def _index(name: str) -> int:
    if name.isascii():
        return [weekday[:3].lower() for weekday in _WEEKDAYS].index(name[:3])
    return min(6, "一二三四五六日天".index(name))


def _weekdays_of(day: Day) -> list[int]:
    """By today's calendar, and by the Julian one for as long as any country kept it."""
    weekday = datetime.date(*day).weekday()
    century = (day[0] - (day[1] < 3)) // 100
    return [weekday, (weekday + century - century // 4 - 2) % 7] if day[0] <= _LAST_JULIAN_YEAR else [weekday]
