"""Tries every ordinary way to read an equation: other orders, units, scales and rounding."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.equations import Equation
from mjc.verifier.expressions import Reading, Term, Unreadable, divides, evaluate, is_single, noun_of, unit_of
from mjc.verifier.meanings import may_mean_something_else
from mjc.verifier.numbers import Number, coarse_step, rounds_to
from mjc.verifier.sentence import Sentence

_MAGNITUDE = r"differen|decreas|declin|drop|loss|lose|lost|less|fewer|short|deficit|reduc|down|owe|[差少降亏跌减]"
_ROUNDED_TAILS = ("33", "66", "67", "17", "83", "14")
_EVERYDAY_FACTORS = {"time": (60, 3600, 24, 7, 12, 365, 1000), "money": (100,), "mass": (1000, 16), "volume": (1000,)}
_PERIODS = (60, 3600, 86400, 24, 7, 5, 8, 40, 12, 52, 30, 365)
_RATE = r"/ ?[^0-9 $(]| per |[mk]ph|[rqb]ps|wh\b|%|每"
_CLOSE = Fraction(1, 10**13)  # what binary floating point gets wrong


def holds(equation: Equation, sentence: Sentence) -> bool:
    left, right = equation.left, equation.right
    value = evaluate(left, Reading())
    if value == evaluate(right, Reading()):
        return True
    if may_mean_something_else(equation, sentence, value):
        return True
    factors = _factors(equation, sentence)
    lefts, rights = (
        list(_suffixes(left, sentence.lower[: left.start])),
        list(_prefixes(equation)),
    )
    for reading in _readings(equation, sentence):
        for one, other in itertools.product(lefts, rights):
            try:
                if _agree(one, other, reading, factors, equation):
                    return True
            except Unreadable:
                continue
    return False


def _readings(equation: Equation, sentence: Sentence) -> Iterator[Reading]:
    terms = [*equation.left.walk(), *equation.right.walk()]
    numbers = [term.number for term in terms if term.number]
    signs = [sign for term in terms for sign in term.signs]
    informal = any(n.currency or n.percent for n in numbers) or any(part.words for part in equation.left.parts)
    cramped = informal or any(sign.end == b.start for term in terms for sign, b in zip(term.signs, term.parts[1:]))
    orders = ["usual"]
    if any(len(term.signs) > 1 for term in terms):
        orders += ["fractions", "spacing"]
        orders += ["written"] if informal or any(sign.text.isalpha() for sign in signs) else []
        orders += ["divisor"] if [sign.text for sign in signs].count("/") > 1 else []
        orders += ["bar"] if cramped and any(sign.text in ("/", "of") for sign in signs) else []
    bracketed = any(
        term.kind == "sum" and not term.signs and term.parts[0].number
        for term in terms[1:]
        if term is not equation.right
    )
    choices = itertools.product(
        orders,
        ("share", "label", "markup") if any(number.percent for number in numbers) else ("share",),
        (True, False) if any(number.scale > 1 for number in numbers) else (True,),
        (False, True) if any(term.words and unit_of(term) for term in terms) else (False,),
        (False, True) if bracketed and all(sign.kind in "+-" for sign in signs) else (False,),
        (False, True) if any(n.step * 1000 == n.scale and n.value >= 1 for n in numbers) else (False,),
    )
    return (Reading(*choice) for choice in choices)


def _suffixes(row: Term, before: str) -> Iterator[Term]:
    """The row, and what it is if a bullet is a minus, or a dash only follows a label: "Day 2 - 3 + 4"."""
    yield row
    first = row.parts[0]
    if before.strip() in ("-", "–"):
        yield row._replace(parts=(Term("-", first.start, first.end, None, (first,)), *row.parts[1:]))
    for index, sign in enumerate(row.signs[:2]):
        worded = before.rstrip()[-1:].isalpha() or row.parts[index].words
        labels = sign.kind == "-" and sign.end < row.parts[index + 1].start and worded
        if (labels or sign.kind == "of") and len(row.signs) > index + 1:
            yield row._replace(parts=row.parts[index + 1 :], signs=row.signs[index + 1 :])


def _prefixes(equation: Equation) -> Iterator[Term]:
    """The right side, and each start of it that a running calculation may mean: 5 + 3 = 8 * 2 = 16."""
    row = equation.right
    yield row
    if row.parts[-1].kind == "!":
        yield row._replace(parts=(*row.parts[:-1], row.parts[-1].parts[0]))
    for length in range(1, min(len(row.parts), 4)):
        if not equation.last or row.signs[length - 1].text not in ("/", "+", "*", "×") or row.parts[length - 1].words:
            yield row._replace(parts=row.parts[:length], signs=row.signs[: length - 1])


def _factors(equation: Equation, sentence: Sentence) -> set[Fraction]:
    """What the left side may silently have been multiplied by: a change of unit, of scale or of sign."""
    terms = [*equation.left.walk(), *equation.right.walk()]
    numbers = [term.number for term in terms if term.number]
    found: set[int | Fraction] = {1}
    if any(number.percent for number in numbers) or sentence.mentions("percent|%|百分"):
        found.add(100)
    scales = {number.scale for number in numbers}
    if len(scales) > 1 or sentence.mentions("thousand|illion|[万亿]"):
        found |= {10**3, 10**4, 10**6, 10**8, 10**9}
    known = {unit for term in terms for word in term.words[:5] if (unit := units.named(word.text))}
    known |= {unit for term in terms if (unit := unit_of(term))}
    for one, other in itertools.permutations(known, 2):
        if one.dimension == other.dimension:
            found |= {a / b for a in one.sizes for b in other.sizes}
    result = equation.right.parts[-1]
    if unit := unit_of(result):
        found |= set(_EVERYDAY_FACTORS.get(unit.dimension, (12, 100, 1000)))
    if any(unit.dimension == "data" for unit in known) or re.match("kilo|mega|giga|[kmg][a-z]{1,3}$", noun_of(result)):
        found |= {base**power * bits for base in (1000, 1024) for power in range(5) for bits in (1, 8, Fraction(1, 8))}
    if any(unit.dimension in ("time", "speed") for unit in known) and _has_rate(equation, sentence):
        found |= {factor * period for factor in found for period in _PERIODS} if len(found) < 30 else set(_PERIODS)
    factors = {Fraction(factor) ** power for factor in found for power in (1, -1)}
    dressed = result.words or any(number.currency or number.percent for number in equation.right.numbers)
    return factors | {-factor for factor in factors} if dressed or sentence.mentions(_MAGNITUDE) else factors


def _has_rate(equation: Equation, sentence: Sentence) -> bool:
    """Whether a period may have been converted on the way: 60 mph × 30 minutes, 5% × $1,000 × 6 months."""
    written = sentence.lower[equation.left.start : equation.right.end + 12]
    return any(sign.kind in "*/" for sign in equation.left.signs) and bool(re.search(_RATE, written))


def _agree(left: Term, right: Term, reading: Reading, factors: set[Fraction], equation: Equation) -> bool:
    value, shown = evaluate(left, reading), evaluate(right, reading)
    if abs(value - shown) <= abs(value) * _CLOSE:
        return True
    slack = sum((_sway(left, reading, n, value) for n in left.numbers if _looks_rounded(n, left)), Fraction())
    if not is_single(right):
        loose = (n for n in right.numbers if n.step < 1 or n.scale > 1 or (value.denominator > 1 and n.value > 9))
        slack += sum(_sway(right, reading, number, shown) for number in loose if divides(left) or number.step != 1)
        return any(abs(value * factor - shown) <= slack * abs(factor) for factor in factors)
    (stated,) = right.numbers
    step = 2 * _sway(right, reading, stated, shown)
    if is_single(left):
        return False
    for factor in factors:
        moved = value * factor
        if abs(factor) != 1 and abs(moved - shown) > abs(moved) / 50:
            continue  # a guess at a unit needs a close fit
        if rounds_to(moved, shown, step, slack * abs(factor)):
            return True
    if value and "/" in [word.text for word in right.parts[0].words[:3]] and _is_inverted(left, right):
        return rounds_to(1 / value, shown, step) or rounds_to(value, shown, step)
    whole_things = bool(right.parts[0].words or stated.currency) and not stated.percent
    if whole_things and divides(left) and 0 < shown - value < step:
        return True  # 17 / 5 = 4 buses
    coarse = step * coarse_step(stated) / stated.step
    if coarse > step and abs(value - shown) <= min(coarse / 2, abs(value) / 20):
        return (value / step).denominator > 1 or (coarse >= 1000 * step and value % (coarse / 10) != 0)
    return _takes_in_earlier(value, shown, equation)


def _is_inverted(left: Term, right: Term) -> bool:
    """5 km / 25 min = 5 min/km."""
    return len(left.parts) == 2 and left.signs[0].text == "/" and noun_of(left.parts[1]) == noun_of(right.parts[0])


def _sway(row: Term, reading: Reading, number: Number, value: Fraction) -> Fraction:
    """How far the value moves if the number is off by half its last place."""
    return abs(evaluate(row, reading._replace(nudged=number)) - value) / 2


def _looks_rounded(number: Number, row: Term) -> bool:
    if number.step >= number.scale:
        return False
    digits = str(number.value / number.step)
    if number.scale > 1 or (number.percent and all(other.percent for other in row.numbers)):
        return True
    multiplies = any(
        term.kind not in ("sum", "number", "-") or any(s.kind not in "+-" for s in term.signs) for term in row.walk()
    )
    if number.step < Fraction(1, 100):
        return digits[-1] not in "05" and (multiplies or len(digits) > 2)
    return digits.endswith(_ROUNDED_TAILS) and (multiplies or not number.currency)


def _takes_in_earlier(value: Fraction, shown: Fraction, equation: Equation) -> bool:
    """As in "3 boxes hold 2 + 4 = 18". A number that the sum already uses is only being introduced."""
    used = {number.value for number in equation.left.numbers}
    unused = [number.value for number in equation.earlier if number.value not in used]
    return any(shown in (size * value, size + value, size - value) for size in unused)
