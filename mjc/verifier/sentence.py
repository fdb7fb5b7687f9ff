"""One sentence as the checks see it.

A sentence's `shape` is its words in lower case, with one capital for each thing that was read:

    N number   P percentage   F fraction (3/4)   R range (3-5)   D date   T time of day   Y year
    X a name, version or anything else that cannot be trusted as a number

"Sales rose from $1.2M to $1.5M, up 25%" has the shape "sales rose from N to N, up P". So a check is a small pattern
over shapes, and never has to know how a number is spelt.
"""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cached_property

from mjc.verifier.dates import Clock, Date, read_clocks, read_dates
from mjc.verifier.findings import Span
from mjc.verifier.numbers import Number, read_numbers, respell

_BEFORE_A_YEAR = ("in ", "fiscal ", "fy ", "since ", "during ", "year ", "for ", "end of ", "q1 ", "q2 ", "q3 ", "q4 ")


class Sentence:
    def __init__(self, prose: str, original: str, start: int, end: int) -> None:
        self.start = start
        self.text = prose[start:end]
        self.lower = self.text.lower()
        self._prose = prose
        self._original = original

    def mentions(self, pattern: str, reach: int = 0) -> bool:
        """Whether the sentence, or the `reach` characters before it, hold the pattern."""
        return bool(re.search(pattern, self._prose[max(0, self.start - reach) : self.start].lower() + self.lower))

    def follows(self, pattern: str) -> bool:
        """Whether the line before the sentence holds the pattern."""
        return bool(
            re.search(pattern, "".join(self._prose[max(0, self.start - 80) : self.start].splitlines(True)[-1:]))
        )

    @property
    def original(self) -> str:
        return self._original[self.start : self.start + len(self.text)]

    def quoted(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())

    def edit(self, number: Number, value: Fraction, most: int = 4) -> tuple[int, int, str]:
        return number.start, number.end, respell(number, value, self.original, most)

    def spelt(self, number: Number, value: Fraction, most: int = 4) -> str:
        """`value` in the style of `number`, for a description."""
        return " ".join(respell(number, value, self.text, most).split())

    @cached_property
    def moments(self) -> list[Date | Clock]:
        dates = read_dates(self.text)
        taken = {at for date in dates for at in range(date.start, date.end)}
        clocks = [clock for clock in read_clocks(self.text) if clock.start not in taken]
        return sorted([*dates, *clocks], key=lambda moment: moment.start)

    @cached_property
    def shape(self) -> Shape:
        return Shape(self)


class Shape:
    def __init__(self, sentence: Sentence) -> None:
        self.numbers: dict[int, Number] = {}  # each by its place in `text`
        self.pairs: dict[int, tuple[Number, Number]] = {}  # the two numbers of an F or an R
        self.dates: dict[int, Date] = {}
        self.clocks: dict[int, Clock] = {}
        self._lower = sentence.lower.replace("，", ",").replace("；", ";")
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._ends: dict[int, int] = {}
        self._done = 0
        taken = {at for moment in sentence.moments for at in range(moment.start, moment.end)}
        numbers = [n for n in read_numbers(sentence.text) if n.figures[0] not in taken and n.end - 1 not in taken]
        things: list[Number | Date | Clock] = [*numbers, *sentence.moments]
        for thing in sorted(things, key=lambda thing: thing.start):
            self._add(thing)
        self._add_words(len(self._lower))
        self.text = "".join(self._pieces)

    def span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` stands in the sentence."""
        return self._starts[start], self._ends.get(end - 1, self._starts[end - 1] + 1)

    def _add(self, thing: Number | Date | Clock) -> None:
        if isinstance(thing, Number) and self._join(thing):
            return
        self._add_words(thing.start)
        self._separate(max(thing.start, self._done), "N")
        at = len(self._starts)
        if isinstance(thing, Number):
            kind = "X" if not thing.sure else "P" if thing.percent else "Y" if self._is_year(thing) else "N"
            self.numbers[at] = thing
        elif isinstance(thing, Date):
            kind, self.dates[at] = "D", thing
        else:
            kind, self.clocks[at] = "T", thing
        self._pieces.append(kind)
        self._starts.append(thing.start)
        self._ends[at] = self._done = thing.end

    def _is_year(self, number: Number) -> bool:
        if not could_be_year(number):
            return False
        before, after = self._lower[max(0, number.start - 9) : number.start], self._lower[number.end : number.end + 2]
        return "年" in after or before.endswith(_BEFORE_A_YEAR) or (before.endswith("(") and after.startswith(")"))

    def _join(self, number: Number) -> bool:
        """Take in the second half of 3/4, 3-5 or 1 1/2."""
        at = len(self._starts) - 1
        gap, last = self._lower[self._done : number.start], self._pieces[-1] if self._pieces else ""
        if gap not in ("/", "-", "–", "~", "^", ":") or last not in ("N", "P", "F", "R", "X", "Y"):
            return False
        first = self.numbers.pop(at, None)
        plain = first is not None and first.sure and number.sure and gap not in "^:"
        self._pieces[-1] = "X" if not plain else "F" if gap == "/" else "R"
        if first and plain:
            self.pairs[at] = (first, number)
        self._ends[at] = self._done = number.end
        return True

    def _add_words(self, end: int) -> None:
        for word in re.compile(r"\S+").finditer(self._lower, self._done, end):
            self._separate(word.start(), word[0][0])
            self._pieces.append(word[0])
            self._starts += range(*word.span())
            self._done = word.end()

    def _separate(self, start: int, first: str) -> None:
        """One space for any run of them, and none beside Chinese or inside punctuation."""
        if start > self._done and self._pieces and first < "\u3000" and first not in ",.;:)":
            last = self._pieces[-1][-1]
            if last < "\u3000" and last != "(":
                self._pieces.append(" ")
                self._starts.append(start - 1)


def could_be_year(number: Number) -> bool:
    return number.end - number.start == 4 and number.step == 1 and 1500 <= number.value <= 2100
