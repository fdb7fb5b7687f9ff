"""Reads dates and times of day."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mjc.verifier import lexicon, numerals

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTH_NUMBERS = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_DAY_BEFORE = r"(?<![0-9a-z_.,:/$#])([0-9][0-9]?)(?:st|nd|rd|th)?(?: of |[ -])$"
_DAY_AFTER = r"\.? +(?:the )?([0-9][0-9]?)(?:st|nd|rd|th)?(?![0-9a-z_%]|[.,:][0-9])"
_YEAR_AFTER = r"\.?(?:,? +|[,-]| of )([12][0-9]{3})(?![0-9a-z_%]|[.,][0-9])"
_RANGE_START = r"(?<![0-9a-z_.,:/-])([0-9][0-9]?)(?:[-–]| – | to )$"
_RANGE_END = r"(?:[-–~至到]| – )(([0-9][0-9]?)(?:th|st|nd|rd|日|号)?)(?:, ([12][0-9]{3}))?(?![0-9a-z月:/])"
_NUMERIC = r"(?<![0-9a-z_./-])([0-9]{1,4})([-/.])([0-9][0-9]?)\2([0-9]{1,4})(?![0-9a-su-z_]|[-./][0-9])"
_COUNT = "[0-9]{1,2}|[一二三四五六七八九十]{1,3}"
_CHINESE = f"(?<![0-9])(?:([0-9]{{4}}|[〇零一二三四五六七八九]{{4}}) ?年 ?)?({_COUNT}) ?月(?: ?({_COUNT}) ?[日号號])?"
_CLOCK = (
    r"(?<![0-9a-su-z.,:$])([0-9][0-9]?)(?::([0-5][0-9])(?::([0-5][0-9]))?|\.([0-5][0-9])(?= ?[ap]\.?m))?"
    r"(?: ?([ap])(?:m\b|\.m\b\.?))?(?![0-9]|:[0-9])|\b(noon|midnight)\b"
)
_CHINESE_CLOCK = (
    f"(凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚)? ?(?<![0-9.])({_COUNT}|两) ?"
    f"(?:[点时](?:整|钟|(半)|([一三])刻| ?零?({_COUNT}) ?分|([0-5][0-9]))?|:([0-5][0-9]))(?![0-9一二三四五六七八九])"
)

Day = tuple[int, int, int]  # year, month, day; 0 where the text gives none


class Date(NamedTuple):
    start: int
    end: int
    readings: tuple[Day, ...]  # 03/04/2024 has two. They may not exist in the calendar.


class Clock(NamedTuple):
    start: int
    end: int
    seconds: int  # since midnight
    half_known: bool  # whether it says which half of the day


def days_in(year: int, month: int) -> int:
    """With no year, February has 29."""
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def exists(day: Day) -> bool:
    return 1 <= day[1] <= 12 and day[2] <= days_in(day[0], day[1])


def read_dates(text: str) -> list[Date]:
    """Every date in folded text, in order: a day and month, a month and year, or all three."""
    lowered = text.lower()
    found = [*_with_month_name(text, lowered), *_in_figures(lowered), *_in_chinese(lowered)]
    kept: list[Date] = []
    for date in sorted(found):
        if not kept or date.start >= kept[-1].end:
            kept += _with_other_end(date, lowered, kept[-1].end if kept else 0)
    return kept


def _with_other_end(date: Date, text: str, floor: int) -> list[Date]:
    """A range may name its month once: March 3–7, 2024; 3–7 March; 5月1日至10日."""
    year, month, day = date.readings[0]
    if not day or (year and text[date.start].isalpha() and text[date.start].isascii()):
        return [date]
    if text[date.start].isdigit() and text[date.start : date.end].isascii():
        first = re.compile(_RANGE_START).search(text, max(floor, date.start - 8), date.start)
        named = text[date.start + 2 : date.end].strip("0123456789-/.")
        return (
            [Date(*first.span(1), ((year, month, int(first[1])),)), date]
            if first and named and 0 < int(first[1]) < day
            else [date]
        )
    last = re.compile(_RANGE_END).match(text, date.end)
    if not last or not day < int(last[2]) < 32:
        return [date]
    year = int(last[3] or year)
    return [
        date._replace(readings=((year, month, day),)),
        Date(last.start(1), last.end(), ((year, month, int(last[2])),)),
    ]


def _with_month_name(text: str, lowered: str) -> Iterator[Date]:
    if _MONTH_NUMBERS.keys().isdisjoint(re.findall("[a-z]+", lowered)):
        return
    for word in re.finditer("[a-z]+", lowered):
        month = _MONTH_NUMBERS.get(word[0])
        if not month or (text[word.start()].islower() and word[0] in ("may", "march", "mar", "dec", "sep")):
            continue
        start, end = word.span()
        day = 0
        after = re.compile(_DAY_AFTER).match(lowered, end)
        before = re.compile(_DAY_BEFORE).search(lowered, max(0, start - 8), start)
        if before and not (after and re.compile(_YEAR_AFTER).match(lowered, after.end())):
            start, day = before.start(), int(before[1])
        elif after:
            end, day = after.end(), int(after[1])
        year = re.compile(_YEAR_AFTER).match(lowered, end)
        if (day or year) and day < 40:
            yield Date(start, year.end() if year else end, ((int(year[1]) if year else 0, month, day),))


def _in_figures(text: str) -> Iterator[Date]:
    if text.count("-") < 2 and text.count("/") < 2 and text.count(".") < 2:
        return
    for match in re.finditer(_NUMERIC, text):
        first, second, third = int(match[1]), int(match[3]), int(match[4])
        if len(match[1]) == 4 and len(match[4]) < 3:
            readings = [(first, second, third)]
        elif len(match[4]) == 4 and len(match[1]) < 3:
            readings = [(third, first, second), (third, second, first)]
        else:
            continue
        likely = [
            day for day in dict.fromkeys(readings) if 1000 <= day[0] < 2200 and 0 < day[1] < 13 and 0 < day[2] < 40
        ]
        if likely:
            yield Date(*match.span(), tuple(likely))


def _in_chinese(text: str) -> Iterator[Date]:
    for match in re.finditer(_CHINESE, text) if "月" in text else ():
        year = int("".join(str(lexicon.DIGITS.get(sign, sign)) for sign in match[1] or "0"))
        month, day = _count(match[2]), _count(match[3])
        if month and (year or day):
            yield Date(*match.span(), ((year, month, day),))


def _count(word: str | None) -> int:
    return 0 if not word else int(word) if word.isdigit() else numerals.chinese_integer(word) or 0


def read_clocks(text: str) -> list[Clock]:
    """Times of day in folded text, in order: 9:30, 5 pm, noon, 下午三点半."""
    lowered = text.lower()
    found = [] if text.isascii() else list(_chinese_clocks(lowered))
    if not any(cue in lowered for cue in (":", "am", "pm", ".m", "noon", "midnight")):
        return found
    taken = {at for clock in found for at in range(clock.start, clock.end)}
    for match in re.finditer(_CLOCK, lowered):
        hour, minute, second, dotted, half, name = match.groups()
        if name:
            found.append(Clock(*match.span(), 43200 if name == "noon" else 0, True))
        elif (minute or half) and int(hour) <= (12 if half else 24) and (second or match.start() not in taken):
            hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
            seconds = hours * 3600 + int(minute or dotted or 0) * 60 + int(second or 0)
            found.append(Clock(*match.span(), seconds, bool(half) or hours > 12 or hour[0] == "0"))
    return sorted(found)


def _chinese_clocks(text: str) -> Iterator[Clock]:
    for match in re.finditer(_CHINESE_CLOCK, text) if "点" in text or "时" in text or ":" in text else ():
        part, hour, half, quarters, *minutes = match.groups()
        hours = _count(hour)
        minute = 30 if half else 15 * _count(quarters) + sum(map(_count, minutes))
        if hours > 24 or minute > 59 or (not part and (minutes[2] or match[0].strip() in ("一点", "一时"))):
            continue
        if part in ("下午", "傍晚") or (part in ("晚上", "晚", "夜里") and hours > 4) or (part == "中午" and hours < 3):
            hours += 12 if hours < 12 or (hours == 12 and part != "下午") else 0
        elif part == "凌晨":
            hours %= 12
        start = match.start(1 if part else 2)
        yield Clock(start, match.end(), hours * 3600 + minute * 60, bool(part) or hours > 12)
