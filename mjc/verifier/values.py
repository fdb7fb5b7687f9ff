"""The numbers and dates in a text, with keys that are equal however each was spelt."""

from __future__ import annotations

from typing import NamedTuple

from mjc.verifier.dates import Day, read_dates
from mjc.verifier.folding import fold
from mjc.verifier.numbers import MAX_DIGITS, Number, read_numbers, spell


class Value(NamedTuple):
    """`text[start:end]`, with its currency mark, scale and per cent sign.

    A number's key is its size in plain decimals, with no sign: "1200000" for $1.2M and for 一百二十万, "15" for 15%.
    A date's key is "2024-03-05", "2024-03" or, with no year, "--03-05". 03/04/2024 has both keys, joined by "|".
    """

    start: int
    end: int
    kind: str  # "number", "percent" or "date"
    key: str
    number: Number | None = None  # its exact value and the precision shown
    days: tuple[Day, ...] = ()  # each reading of a date


def find_values(text: str) -> list[Value]:
    """In the order of the text, with no overlap. Names and versions (Q3, v2, 1.2.3) are not values."""
    text = fold(text)
    dates = [Value(start, end, "date", "|".join(map(_key, days)), None, days) for start, end, days in read_dates(text)]
    taken = {at for date in dates for at in range(date.start, date.end)}
    numbers = [
        Value(number.start, number.end, "percent" if number.percent else "number", _size(number, text), number)
        for number in read_numbers(text)
        if number.form != "name" and number.figures[0] not in taken and number.end - 1 not in taken
    ]
    return sorted(dates + numbers, key=lambda value: value.start)


def _size(number: Number, text: str) -> str:
    if number.form == "doubtful" and number.value == number.scale:  # such as 1,5: only the same spelling is equal
        return text[slice(*number.figures)]
    return spell(abs(number.value), grouped=False, most=MAX_DIGITS)


def _key(day: Day) -> str:
    return f"{day[0] or '-'}-{day[1]:02}" + (f"-{day[2]:02}" if day[2] else "")
