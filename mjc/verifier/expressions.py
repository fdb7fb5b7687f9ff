"""Parses tokens into expressions, and works each out exactly under one of its ordinary readings."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mjc.verifier import units
from mjc.verifier.numbers import Number
from mjc.verifier.tokens import OPERATORS, Token

MAX_TERMS = 120
MAX_BITS = 4000
_MAX_UNIT_WORDS = 6
_EDGE = Token("stop", "", -1, -1)


class Term(NamedTuple):
    """A number, a bracket, or a function ("-", "^", "!", "root", "frac", "mixed", "*") of other terms."""

    kind: str
    start: int
    end: int
    number: Number | None = None
    parts: tuple[Term, ...] = ()
    signs: tuple[Token, ...] = ()  # between the parts of a "sum", which is any row of terms
    words: tuple[Token, ...] = ()  # what follows it: its unit, or the rest of the clause

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def numbers(self) -> list[Number]:
        return [term.number for term in self.walk() if term.number]


class Reading(NamedTuple):
    order: str = "usual"  # or one of the looser orders of `_rank`
    percent: str = "share"  # "label": 5% is 5. "markup": 80 + 10% is 88.
    scaled: bool = True  # whether "million" multiplies, or is one more unit word
    converted: bool = False  # whether 2 hours is 7200
    brackets_negate: bool = False  # as in accounts
    dots_group: bool = False  # 1.200 is 1200
    nudged: Number | None = None  # this number is taken one step higher


class Unreadable(Exception):
    """It has no value that we can be sure of, or can afford."""


class Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else _EDGE

    def row(self) -> Term | None:
        """As many terms as operators join, from here. It stops before an operator that no term follows."""
        parts: list[Term] = []
        signs: list[Token] = []
        resume = self.at
        while term := self._signed():
            words = self._words()
            parts.append(term._replace(words=words))
            resume, sign = self.at, self.peek()
            if sign.kind in OPERATORS and len(words) <= _MAX_UNIT_WORDS:
                self.at += 1
            elif words and _takes_a_share(parts, signs, words, sign):
                parts[-1], sign = term, words[0]._replace(kind="of")
            else:
                break
            signs.append(sign)
        self.at = resume
        if not parts:
            return None
        return Term("sum", parts[0].start, parts[-1].end, None, tuple(parts), tuple(signs[: len(parts) - 1]))

    def _signed(self) -> Term | None:
        first = self.peek()
        if first.kind != "-" and (first.kind != "+" or self.peek(-1).kind in OPERATORS):
            return self._product()
        self.at += 1
        term = self._product()
        return Term("-", first.start, term.end, None, (term,)) if term and first.kind == "-" else term

    def _product(self) -> Term | None:
        """4(7), (2)(3) and 2√9."""
        parts = []
        while term := self._power():
            parts.append(term)
            after = self.peek()
            touching = after.start == term.end or (term.kind == "sum" and after.start == term.end + 1)
            if not (after.kind == "root" or (after.kind == "group" and touching and _bracket(after))):
                break
        if len(parts) < 2:
            return parts[0] if parts else None
        return Term("*", parts[0].start, parts[-1].end, None, tuple(parts))

    def _power(self, depth: int = 0) -> Term | None:
        base, sign = self._primary(), self.peek()
        if base and sign.kind == "power":
            self.at += 1
            name = "!" if sign.text == "!" else "cube" if sign.text in ("³", "cubed", "的立方") else "square"
            return Term(name, base.start, sign.end, None, (base,))
        if not base or sign.kind != "^" or depth > 3:
            return base
        resume = self.at
        negative = self.peek(1).kind == "-"
        self.at += 1 + negative
        exponent = self._power(depth + 1)
        if not exponent:
            self.at = resume
            return base
        if negative:
            exponent = Term("-", exponent.start, exponent.end, None, (exponent,))
        return Term("^", base.start, exponent.end, None, (base, exponent))

    def _primary(self) -> Term | None:
        token, term, taken = self.peek(), None, 1
        if token.kind == "number":
            term = _number(token)
            fraction, length = self._fraction_at(1)
            if fraction and token.text.isdigit() and _is_proper(fraction):
                term, taken = Term("mixed", term.start, fraction.end, None, (term, fraction)), 1 + length
        elif token.kind == "group":
            term = _bracket(token)
        elif token.kind == "frac":
            term, taken = self._fraction_at(0)
        elif token.kind == "root" and self.peek(1).text != "[":
            under = _number(self.peek(1)) if self.peek(1).kind == "number" else _bracket(self.peek(1))
            term, taken = under and Term("root", token.start, under.end, None, (under,)), 2
        self.at += taken if term else 0
        return term

    def _fraction_at(self, ahead: int) -> tuple[Term | None, int]:
        first, second, third = (self.peek(ahead + n) for n in range(3))
        if first.kind == "frac" and (top := _bracket(second)) and (bottom := _bracket(third)):
            return Term("frac", first.start, third.end, None, (top, bottom)), 3
        if (first.kind, second.text, third.kind) == ("number", "/", "number") and first.end + 1 == third.start:
            return Term("frac", first.start, third.end, None, (_number(first), _number(third))), 3
        return None, 0

    def _words(self) -> tuple[Token, ...]:
        first = self.at
        while True:
            token, after = self.peek(), self.peek(1)
            joins = token.text == "/" or (token.text == "-" and token.end == after.start == self.peek(-1).end + 1)
            if joins and after.kind == "word" and (self.at > first or not _is_letter(after)):
                self.at += 2
            elif token.kind == "word" or (token.kind == "group" and all(t.kind == "word" for t in token.inside)):
                self.at += 1
            else:
                return tuple(self.tokens[first : self.at])


def _is_letter(word: Token) -> bool:
    return len(word.text) == 1 and word.text.isascii() and not units.named(word.text)


def _number(token: Token) -> Term:
    return Term("number", token.start, token.end, token.number)


def _bracket(token: Token) -> Term | None:
    if token.kind != "group" or not token.inside:
        return None
    parser = Parser(token.inside)
    row = parser.row()
    return row._replace(start=token.start, end=token.end) if row and parser.at == len(token.inside) else None


def _is_proper(fraction: Term) -> bool:
    numbers = fraction.numbers
    return len(numbers) == 2 and numbers[0].value < numbers[1].value


def _takes_a_share(parts: list[Term], signs: list[Token], words: tuple[Token, ...], after: Token) -> bool:
    """15% of 80, 3/4 of the 20, 80的15%."""
    said, last = [word.text for word in words], parts[-1]
    if said[-1] == "的" and len("".join(said)) < 5:
        return bool(after.number and (after.number.percent or after.number.form == "fraction"))
    if said not in (["of"], ["of", "the"]) or after.kind not in ("number", "group"):
        return False
    if last.number and (last.number.percent or last.number.value < 1):
        return True
    return last.kind in ("frac", "sum") or bool(signs and signs[-1].text == "/" and signs[-1].end == last.start)


def unit_of(term: Term) -> units.Unit | None:
    if term.number and term.number.currency:
        return units.named("$")
    return next(filter(None, (units.named(word.text) for word in term.words[:2] if word.kind == "word")), None)


def evaluate(term: Term, reading: Reading) -> Fraction:
    try:
        value = _sum(term, reading) if term.kind == "sum" else _function(term, reading)
    except ZeroDivisionError:
        raise Unreadable from None
    if value.numerator.bit_length() + value.denominator.bit_length() > MAX_BITS:
        raise Unreadable
    if reading.converted and (unit := unit_of(term)) and term.words[:1] and term.words[0].text not in ("/", "per"):
        value *= unit.sizes[0]
    if reading.converted:
        for word, after in zip(term.words, term.words[1:]):
            if word.text in ("/", "per") and (unit := units.named(after.text)):
                value /= unit.sizes[0]
    return value


def _plain(number: Number, reading: Reading) -> Fraction:
    value = number.value + number.step if number is reading.nudged else number.value
    if reading.dots_group and number.step * 1000 == number.scale:
        value *= 1000
    if number.percent and reading.percent != "label":
        value /= 100
    return value if reading.scaled else value / number.scale


def _function(term: Term, reading: Reading) -> Fraction:
    if term.number:
        return _plain(term.number, reading)
    first, *rest = (evaluate(part, reading) for part in term.parts)
    if term.kind == "-":
        return -first
    if term.kind == "*":
        return math.prod(rest, start=first)
    if term.kind == "frac":
        return first / rest[0]
    if term.kind == "mixed":
        return first + rest[0]
    if term.kind == "!":
        if first.denominator > 1 or not 0 <= first <= 100:
            raise Unreadable
        return Fraction(math.factorial(int(first)))
    return _raised(first, rest[0] if rest else Fraction({"square": "2", "cube": "3", "root": "1/2"}[term.kind]))


def _raised(base: Fraction, exponent: Fraction) -> Fraction:
    size = base.numerator.bit_length() + base.denominator.bit_length()
    if size * abs(exponent.numerator) > MAX_BITS or exponent.denominator > 2 or (exponent.denominator > 1 and base < 0):
        raise Unreadable
    power: Fraction = base**exponent.numerator
    if exponent.denominator == 1:
        return power
    return Fraction(math.isqrt(power.numerator * power.denominator * 10**60), power.denominator * 10**30)


def _sum(row: Term, reading: Reading) -> Fraction:
    if len(row.parts) > MAX_TERMS:
        raise Unreadable
    values = [evaluate(part, reading) for part in row.parts]
    if reading.brackets_negate:
        values = [-v if p.kind == "sum" and p.parts[0].number and not p.signs else v for v, p in zip(values, row.parts)]
    if reading.percent == "markup":
        return _marked_up(row, values)
    stack, pending = values[:1], list[tuple[int, str]]()
    for index, sign in enumerate(row.signs):
        rank = _rank(sign, row.parts[index], row.parts[index + 1], reading.order)
        while pending and pending[-1][0] >= rank:
            stack[-2:] = [_apply(pending.pop()[1], *stack[-2:])]
        pending.append((rank, sign.kind))
        stack.append(values[index + 1])
    while pending:
        stack[-2:] = [_apply(pending.pop()[1], *stack[-2:])]
    return stack[0]


def _marked_up(row: Term, values: list[Fraction]) -> Fraction:
    total = values[0]
    for sign, part, value in zip(row.signs, row.parts[1:], values[1:]):
        share = sign.kind in "+-" and part.number is not None and part.number.percent
        total = _apply(sign.kind, total, total * value if share else value)
    return total


def _rank(sign: Token, left: Term, right: Term, order: str) -> int:
    """How tightly a sign binds.

    "fractions": 6 / 1/2 is 12, and so with "divisor" is 6 / 1 / 2. "spacing": 2+3 * 4 is 20. "written": left to right.
    "bar": a slash divides all before it by all after it.
    """
    rank = {"+": 1, "-": 1, "^": 4, "of": 2}.get(sign.kind, 2)
    tight = sign.end == right.start and sign.start == (left.words[-1] if left.words else left).end
    if order == "written":
        return 2 if tight and sign.text == "/" and left.number and left.number.value < 10 else 1
    if order == "divisor":
        return 3 if sign.text == "/" and left.number and left.number.value == 1 else rank
    if order == "bar":
        return 0 if sign.kind in ("/", "of") else rank
    if order == "fractions":
        return 3 if tight and sign.text == "/" else rank
    return rank + 5 * tight if order == "spacing" else rank


def _apply(sign: str, left: Fraction, right: Fraction) -> Fraction:
    if sign == "^":
        raise Unreadable  # the power of a unit, as in 3 m^2
    return (
        left + right if sign == "+" else left - right if sign == "-" else left / right if sign == "/" else left * right
    )


def is_single(row: Term) -> bool:
    return all(term.kind in ("sum", "-", "number") and not term.signs for term in row.walk())


def divides(row: Term) -> bool:
    return any(term.kind in ("frac", "root") or any(s.kind == "/" for s in term.signs) for term in row.walk())


def noun_of(term: Term) -> str:
    words = [word.text for word in term.words if word.kind == "word"]
    return re.sub("(?<=..)(?:ies|es|s|e|y)$", "", words[0]) if words and term.words[0].text != "/" else ""
