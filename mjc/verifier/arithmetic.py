"""Equations that are false under every ordinary reading."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier.equations import Equation, equations
from mjc.verifier.expressions import Reading, Term, Unreadable, divides, evaluate, is_single, unit_of
from mjc.verifier.findings import Finding
from mjc.verifier.meanings import is_claim
from mjc.verifier.numbers import spell
from mjc.verifier.readings import holds
from mjc.verifier.sentence import Sentence
from mjc.verifier.tokens import tokenize


def check(sentence: Sentence) -> Iterator[Finding]:
    for equation in equations(tokenize(sentence)):
        try:
            equation = _without_exclamation(equation)
            if is_claim(equation, sentence) and not holds(equation, sentence):
                yield _finding(equation, sentence)
        except Unreadable:
            continue


def _without_exclamation(equation: Equation) -> Equation:
    """In "2 + 2 = 5!" the mark ends the sentence."""
    right = equation.right
    if [part.kind for part in right.parts] != ["!"] or any(term.kind == "!" for term in equation.left.walk()):
        return equation
    number = right.parts[0].parts[0]
    if right.numbers[0].value < 20 and evaluate(equation.left, Reading()) == evaluate(right, Reading()):
        return equation
    return equation._replace(right=right._replace(parts=(number,), end=number.end))


def _finding(equation: Equation, sentence: Sentence) -> Finding:
    left, right = equation.left, equation.right
    span = (left.start, right.end)
    figures = ((left.start, left.end), (right.start, right.end))
    if is_single(left) and not is_single(right):
        value = evaluate(right, Reading())
        said = (
            f"{sentence.quoted(right.start, right.end)} is {spell(value)}, not {sentence.quoted(left.start, left.end)}."
        )
        (stated,) = left.numbers
        return Finding(
            "arithmetic", span, said, (left.start, left.end, sentence.edit(stated, value)[2]), False, figures
        )
    value, sure = _intended(left, right)
    source = sentence.quoted(left.start, equation.sign.start)
    running = (
        not equation.last
        and right.parts[0].number
        and not any(n.value == right.numbers[0].value for n in left.numbers)
        and len(right.signs) == 1
        and len(left.signs) == 1
    )
    if not is_single(right) and not running:
        other = spell(evaluate(right, Reading()))
        said = f"{source} is {spell(value)}, but {sentence.quoted(right.start, right.end)} is {other}."
        exact = str(value) if divides(right) else spell(value)
        return Finding("arithmetic", span, said, (right.start, right.end, exact), False, figures)
    result, stated = right.parts[0], right.numbers[0]
    start, end = (stated.start, stated.end) if result.kind == "sum" else (result.start, result.end)
    if result.kind == "sum" and result.parts[0].kind == "-":
        start = result.parts[0].start
    value *= 100 if stated.percent else 1
    said = f"{source} is {sentence.spelt(stated, value)}, not {sentence.quoted(start, end)}."
    edit = (start, end, sentence.edit(stated, value)[2])
    return Finding("arithmetic", span, said, edit, sure and equation.last and stated.form == "digits", figures)


def _intended(left: Term, right: Term) -> tuple[Fraction, bool]:
    """The value under the reading that comes nearest to the stated result, and whether it is the only likely one."""
    terms = [*left.walk(), *right.walk()]
    stated, shown = right.numbers[0], evaluate(right, Reading())
    values = [evaluate(left, Reading("fractions"))]
    if stated.percent and any(number.value == 100 and not number.percent for number in left.numbers):
        values.append(values[0] / 100)
    if (
        any(part.number and part.number.percent for part in left.parts[1:])
        and not left.numbers[0].percent
        and all(s.kind in "+-" for s in left.signs)
    ):
        values = [evaluate(left, Reading(percent="markup"))]
    if stated.scale > 1 and all(number.scale == 1 for number in left.numbers):
        values.append(values[0] * stated.scale)
    unit = unit_of(right.parts[-1])
    if unit and len({u for term in terms if (u := unit_of(term)) and u.dimension == unit.dimension}) > 1:
        converted = evaluate(left, Reading("fractions", converted=True)) / unit.sizes[0]
        values = [converted] if all(sign.kind in "+-" for sign in left.signs) else [*values, converted]
    best = min(
        values, key=lambda value: abs(abs(value / shown) - 1) + abs(abs(shown / value) - 1) if value and shown else 0
    )
    return best, len(set(values)) == 1 and evaluate(left, Reading("spacing")) == evaluate(left, Reading())
