"""Tells a calculation from what only looks like one: a label, a range, a score, algebra in words."""

from __future__ import annotations

import re
from fractions import Fraction

from mjc.verifier.equations import Equation
from mjc.verifier.expressions import Reading, Term, divides, evaluate, is_single, noun_of, unit_of
from mjc.verifier.sentence import Sentence, could_be_year

_OTHER_ALGEBRA = (
    r"\bmod(?:ul[oau][rs]?)?\b|pmod|bmod|congruen|\bbinary|\bbase[- ](?:[0-9]|two|eight|sixteen)|\bhex|\boctal|\bxor\b"
    r"|boolean|bitwise|\bgf\(|\bz_|finite field|overflow|wraps? ?around|clock arithmetic|[0-9]-hour clock|on a clock"
    r"|u?int(?:8|16|32)|[0-9] ?db\b|\braid\b|usable|synerg|orwell|riddle|puzzle|brain ?teaser|\bjoke|concat"
    r"|javascript|进制|取模|模[ 0-9运]|同余|异或|布尔|协同|脑筋|谜"
)
_WITH_BASE = "principal|in total|includ|本息|本金"
_SPORT = r"\b(?:scores?|scoreline|won|wins?|beat|lost|draw|record|aggregate|formation)\b|比分|战胜|战绩"
_MONEY_NAMES = r"[$€£¥₹₩]|\b(?:usd|eur|gbp|cny|rmb|jpy|yen|yuan|euro|peso|rupee)|[美欧日港]元|人民币|英镑"


def is_claim(equation: Equation, sentence: Sentence) -> bool:
    """Whether it states a calculation, and is not a label, a range, a score or a rate."""
    left, right = equation.left, equation.right
    if _is_range(left) or _is_range(right) or sentence.text[left.start : left.end] in ("24/7", "9/11"):
        return False
    if (
        left.signs
        and left.parts[0].kind == "root"
        and left.parts[0].parts[0].number
        and sentence.text[left.start] != "\\"
    ):
        return False  # the root may cover the whole row
    if is_single(left):
        bare = not any(term.words for term in (*left.walk(), *right.walk()))
        big = left.numbers[0].value > 1 and not left.numbers[0].percent
        return (
            equation.sign.kind == "=" and bare and equation.last and not is_single(right) and (big or equation.chained)
        )
    if equation.sign.kind == "is" or not equation.sign.text.isascii():
        return equation.sign.kind == "=" or _is_spoken_sum(equation)
    return True


def _is_range(row: Term) -> bool:
    """3-5, with the lower number first and no spaces."""
    if not any(sign.kind == "-" for sign in row.signs[:1] + row.signs[-1:]):
        return False
    return len(row.signs) == 1 and _has_range(row)


def _has_range(row: Term) -> bool:
    return any(
        sign.kind == "-" and a.end == sign.start and sign.end == b.start and a.number and b.number
        and a.number.value < b.number.value
        for a, sign, b in zip(row.parts, row.signs, row.parts[1:])
    )  # fmt: skip


def _is_spoken_sum(equation: Equation) -> bool:
    """ "Is" says less than "=": a 2 x 4 is 8 feet long, and 20% of 50 users are 18."""
    left, right = equation.left, equation.right
    said = [word.text for word in right.parts[-1].words]
    if not is_single(right) or {"more", "less", "fewer", "higher", "lower", "above", "below", "years"} & {*said[:3]}:
        return False
    for sign, after in zip(left.signs, left.parts[1:]):
        if (sign.text == "x" and said) or (
            sign.text in ("-", "–", "/", "x") and sign.end == after.start and len(left.signs) == 1
        ):
            return False
    noun = noun_of(left.parts[-1])
    if len(left.parts[-1].words) > 1 or (noun and not noun.isascii() and len(left.parts[-1].words[0].text) > 2):
        return False
    return not noun or not said or noun[:1] == said[0][:1]


def may_mean_something_else(equation: Equation, sentence: Sentence, value: Fraction) -> bool:
    """Whether it is a false equation only if we assume what its words, or those around it, leave open."""
    left, right = equation.left, equation.right
    shown, result = evaluate(right, Reading()), right.parts[-1]
    numbers, stated = left.numbers, right.numbers[0]
    written = sentence.lower[left.start : (result.words[:2] or (result,))[-1].end]
    if sentence.mentions(_OTHER_ALGEBRA, 300) or len(set(re.findall(_MONEY_NAMES, written)) - {"usd"}) > 1:
        return True
    if (
        _has_range(left)
        and (left.parts[-1].words or any(p.words for p in left.parts) or _has_range(right))
        and value < 0
    ):
        return True
    if _has_range(right) or (
        re.fullmatch(r"\d+[-–]\d+", written[: left.end - left.start]) and sentence.mentions(_SPORT)
    ):
        return True
    if divides(left) and re.match(
        r".{0,20}(?:remainder|left ?over|\br\.? ?\d|余|…|\.\.\.)", sentence.lower[right.end :]
    ):
        return True
    if (
        [term.kind for term in left.parts] == ["^"]
        and len(numbers) == 2
        and int(numbers[0].value) ^ int(numbers[1].value) == shown
    ):
        return True
    is_share = all(number.percent for number in numbers) or (0 < value <= 1 and _is_fraction(left))
    if (
        is_share
        and not stated.percent
        and (is_single(right) or len(numbers) == 2 < shown)
        and (shown > 1 or noun_of(left.parts[-1]))
    ):
        return True  # 3/4 = 15 pupils names the share of an unstated whole
    if (
        len(numbers) == 2
        and divides(left)
        and numbers[0].value < 13
        and numbers[1].value < 32
        and sentence.mentions(r"\b(?:on|date|due|by) \d+/")
    ):
        return True
    if [sign.kind for sign in left.signs] == ["-"] and len(numbers) == 2:
        # A range, as in "pages 10 - 20 = 11 pages", or years with a birthday between.
        ranged = result.words and (
            abs(value) + 1 == shown or (value < 12 and shown == 12 - value and noun_of(result) == "hour")
        )
        if ranged and (
            value < 0 or (not any(part.words for part in left.parts) and noun_of(result) in ("hour", "da", "pag"))
        ):
            return True
        if all(map(could_be_year, numbers)) and abs(abs(value) - shown) == 1 and result.words:
            return True
    if (
        any(n.percent for n in numbers)
        and shown - value in {n.value for n in numbers}
        and sentence.mentions(_WITH_BASE)
    ):
        return True
    if stated.form == "words" and shown == 1 and result.words:
        return True  # a figure of speech: one plus one makes one family
    if "°" in written and (value - shown) % 360 == 0:
        return True
    if result.words and shown == len(left.parts) and all(sign.kind == "+" for sign in left.signs):
        return True  # it counts the terms: 3.9 + 3.10 = 2 versions
    return _has_word_variables(left, result, value, shown)


def _is_fraction(row: Term) -> bool:
    tight = all(
        sign.kind in "+-" or (sign.text == "/" and sign.end == after.start)
        for sign, after in zip(row.signs, row.parts[1:])
    )
    return divides(row) and tight and not any(number.currency for number in row.numbers)


def _has_word_variables(left: Term, result: Term, value: Fraction, shown: Fraction) -> bool:
    """Unlike things may each stand for an amount: 2 cows + 3 hens = 14 legs, 2m + 3 = 11, 3 boxes * 2 = 24 eggs."""
    terms = [term for term in left.walk() if term.number or term.words]
    nouns = [noun_of(term) for term in terms]
    letters = {noun for noun in nouns if len(noun) == 1 and noun.isascii()}
    scaled = any(
        n.scale > 1 and n.end == n.figures[1] + 1 and not n.currency and n.scale not in (10**4, 10**8)
        for n in left.numbers
    )
    if (letters and not result.words and not result.numbers[0].currency) or (
        scaled and result.numbers[0].scale == 1 and shown < 1000
    ):
        return True
    named = set(nouns) - {""}
    if not named or not value:
        return False
    money = [bool(term.number and term.number.currency) for term in terms]
    same = named == {noun_of(result)} or all(money)
    if (
        not same
        and noun_of(result) not in named
        and not any(money)
        and shown > value
        and (shown / value).denominator == 1
    ):
        return True
    adds = all(sign.kind in "+-" for sign in left.signs) and bool(left.signs)
    if not adds or same or (len(named) == 1 and all(nouns) and not noun_of(result) and not result.numbers[0].currency):
        return False
    kinds = {unit and unit.dimension for unit in map(unit_of, [*left.parts, result])}
    if len(kinds) == 1 and None not in kinds:
        return False
    if len(named) == 1 and all(nouns):
        return not value / 2 < shown < value * 2
    sizes = [abs(evaluate(part, Reading())) for part in left.parts]
    priced = bool(result.numbers[0].currency) and not any(money)
    return (
        priced
        or not value * 2 / 3 < shown < value * 3 / 2
        or any(
            size and (shown - value) % size == 0 and (shown > value or any(s.kind == "-" for s in left.signs))
            for size in sizes
        )
    )
