"""The specific facts in a text: numbers, dates and names, with keys that are equal however each was spelt. Pure."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from mjc.factcheck.names import find_names
from mjc.verifier.values import Value, find_values

_YEARS = range(1000, 2200)
_REACH = 400  # how far a sentence is followed to either side
_WRAP = r"(?<=[\w,，、])\n *(?!\d{1,2}[.)] )[\w$(]"  # a line feed inside a sentence
_SENTENCE_END = rf"(?!{_WRAP})[\n。！？]|(?<![A-Z])(?<!\b[A-Z][a-z])(?<!Mrs)(?<!Prof)[.!?](?=[\"'”’)*]* +[^a-z\s])"
LIST_MARK = r"[ \t]{0,20}(?:#{1,6} )?\d{1,2}[.)] "


class Fact(NamedTuple):
    start: int
    end: int
    sort: str  # "number", "date" or "name"
    keys: frozenset[str]  # a date has one for each of its year, month and day; a name, one for each word
    parts: frozenset[str]  # what it is made of; a replacement must be made of the same
    sure: bool = True  # not so for "one", or for a sentence's first word

    def fits(self, other: Fact) -> bool:
        """The same value, perhaps in more or less detail: 1932 and 3 May 1932, or Varga and Ilse Varga."""
        return self.keys <= other.keys or other.keys <= self.keys

    def is_rival_of(self, other: Fact) -> bool:
        return (self.sort == "name") == (other.sort == "name") and not self.fits(other)


def find_facts(text: str, context: str = "") -> list[Fact]:
    """In the order of the text, with no overlap. A list's numbering is no fact."""
    numbering = {match.end() - 2 for match in re.finditer(f"(?m)^{LIST_MARK}", text)}
    values = [_of_value(value) for value in find_values(text) if value.end not in numbering]
    rest = blanked(text, values, None)
    names = [as_name(text, *name) for name in find_names(rest, context)]
    facts: list[Fact] = []
    for fact in sorted([*values, *names], key=lambda fact: (fact.start, -fact.end)):
        if fact.keys and (not facts or facts[-1].end <= fact.start):
            facts.append(fact)
    return facts


def as_name(text: str, start: int, end: int, sure: bool = True) -> Fact:
    words = re.findall(r"\w+(?:\.\d+)*", text[start:end].casefold())
    return Fact(start, end, "name", frozenset(f"name:{word}" for word in words), frozenset(["name"]), sure)


class Holdings:
    """Tells whether a text gives a value. A name counts in any case, and wherever its words stand."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._folded = text.casefold()
        self._words = set(re.findall(r"[^\W\u4e00-\u9fff]+(?:\.\d+)*", self._folded))

    @functools.cached_property
    def _values(self) -> dict[str, set[frozenset[str]]]:
        by_key: dict[str, set[frozenset[str]]] = {}
        for fact in map(_of_value, find_values(self._text)):
            for key in fact.keys:
                by_key.setdefault(key, set()).add(fact.keys)
        return by_key

    def gives(self, keys: frozenset[str]) -> bool:
        """`keys` are all or some of one fact's."""
        words = [key[len("name:") :] for key in keys if key.startswith("name:")]
        if words:
            return all(word in (self._words if word.isascii() else self._folded) for word in words)
        return bool(keys) and any(keys <= held for held in self._values.get(min(keys), ()))


def blanked(text: str, facts: Sequence[Fact], blank: str | None) -> str:
    """The text with `blank` in place of these facts, which are in order. None keeps every offset."""
    pieces, at = [], 0
    for fact in facts:
        pieces += [text[at : fact.start], "~" * (fact.end - fact.start) if blank is None else blank]
        at = fact.end
    return "".join([*pieces, text[at:]])


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span grown to whole sentences."""
    boundary = re.compile(_SENTENCE_END)
    floor, ceiling = max(0, start - _REACH), min(len(text), end + _REACH)
    before = [mark.end() for mark in boundary.finditer(text, floor, start + 5) if mark.end() <= start]
    after = boundary.search(text, max(start, end - 1), ceiling)
    left = before[-1] if before else (floor and text.find(" ", floor, start) + 1) or floor
    right = after.end() if after else ceiling if ceiling == len(text) else max(end, text.rfind(" ", end, ceiling))
    while left < start and text[left] in " \t\"'”’)":
        left += 1
    return left, max(end, right - (text[right - 1 : right] == "\n"))


def _of_value(value: Value) -> Fact:
    if value.number is None:
        year, month, day = value.days[0]
        named = {"number": year, "month": month, "day": day} if len(value.days) == 1 else {"number": year}
        keys = {f"{part}:{size}" for part, size in named.items() if size}
        keys |= {f"date:{value.key}"} if len(value.days) > 1 else set()  # 03/04/2024 equals only itself
        return Fact(value.start, value.end, "date", frozenset(keys), frozenset(k.partition(":")[0] for k in keys))
    number = value.number
    year_like = number.value.denominator == 1 and int(number.value) in _YEARS and value.end - value.start == 4
    return Fact(
        value.start,
        value.end,
        "date" if year_like else "number",
        frozenset([f"{value.kind}:{'-' if number.value < 0 else ''}{value.key}"]),
        frozenset(filter(None, (value.kind, number.currency))),
        number.form != "words" or number.value != 1,
    )
