"""Reads numbers as people write them, with the precision that each one shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from mjc.verifier import lexicon, numerals

MAX_DIGITS = 40
CURRENCIES = "$€£¥₹₩"
ONE = Fraction(1)

_FIGURES = (
    r"(?:[0-9]+|(?<![0-9a-wyzA-WYZ_.)])(?=\.[0-9]))(?:(?:[.,]|\{,\}|,\\!|\\,)[0-9]+| [0-9]{3}(?![0-9]))*"
    r"(?:[eE][-+]?[0-9]+)?"
)
_GROUPED = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]+)?"
_WORD = r" {0,3}-?([A-Za-z]+)(?![A-Za-z0-9])"
_SCALE_WORDS = {**lexicon.SCALES, "lakh": 10**5, "crore": 10**7, "bn": 10**9, "mn": 10**6, "mil": 10**6, "dozen": 12}
_SCALE_LETTERS = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
_MONEY_LETTERS = {**_SCALE_LETTERS, "m": 10**6, "MM": 10**6, "mm": 10**6, "b": 10**9, "T": 10**12, "tn": 10**12}
_CHINESE_SCALE = r" ?((?:[十百千]?[万萬亿億]){1,2}|千(?![米克瓦卡焦字赫帕])|百(?![分帕]))"
_CODES = ("USD", "EUR", "GBP", "RMB", "CNY", "JPY", "INR", "Rs")
_VULGAR = dict(zip("½⅓⅔¼¾⅕⅛⅜⅝⅞", ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (1, 8), (3, 8), (5, 8), (7, 8))))


class Number(NamedTuple):
    start: int  # the span takes in the sign, currency, scale and per cent mark
    end: int
    value: Fraction  # 1.2M is 1200000, and 15% is 15
    step: Fraction  # one unit in the last place shown: 100000 for 1.2M
    figures: tuple[int, int]  # the span of the digits or words alone
    scale: int = 1
    currency: str = ""
    percent: bool = False
    form: str = "digits"  # or "words", "fraction", "name" (Q3, v2) or "doubtful" (1.2.3, 1,5, 10 000)

    @property
    def sure(self) -> bool:
        return self.form not in ("name", "doubtful")


def read_numbers(text: str, signed: bool = True) -> list[Number]:
    """Every number in folded text, in order. With `signed`, a minus that can only be a sign is read as one."""
    found = list(_in_digits(text))
    lowered = text.lower()
    spelt = list(numerals.english(lowered)) if has_number_word(lowered) else []
    if not text.isascii():
        spelt += numerals.chinese(text)
    if spelt:
        found = sorted(found + [_spelt(numeral, text) for numeral in spelt], key=lambda number: number.start)
    if not text.isascii():
        found += (_vulgar(match) for match in re.finditer(f"[{''.join(_VULGAR)}]", text))
        found.sort(key=lambda number: number.start)
    joined: list[Number] = []
    for number in found:
        if joined and number.start < joined[-1].end:
            continue
        whole = _joined(joined[-1], number, text) if joined and number.start - joined[-1].end < 3 else None
        if whole:
            joined[-1] = whole
        else:
            joined.append(number)
    return [_with_sign(number, text) for number in joined] if signed and ("-" in text or "负" in text) else joined


def has_number_word(lowered: str) -> bool:
    return not lexicon.ENGLISH.keys().isdisjoint(re.findall("[a-z]+", lowered))


def _in_digits(text: str) -> Iterator[Number]:
    for match in re.finditer(_FIGURES, text):
        start, end = match.span()
        if start == end:
            continue
        value, step, form = _parse(match[0])
        first, currency = start, ""
        before = text[max(0, start - 4) : start]
        if (mark := before.rstrip(" ")[-1:]) and mark in CURRENCIES:
            first, currency = start - len(before) + before.rindex(mark), mark
        elif before.endswith(_CODES):
            currency = "¤"
        elif before[-1:] in ("h", "m") and before[-2:-1].isdigit():
            pass  # the 30 of 1h30m
        elif before[-1:].isascii() and (before[-1:].isalpha() or before[-1:] == "_") and not _after_times(before):
            form = "name"
        yield _with_suffix(Number(first, end, value, step, (start, end), 1, currency, False, form), text)


def _after_times(before: str) -> bool:
    """Whether the letter before a number is the x of 3x4, and not of 0x1F or of "box2"."""
    if before[-1] not in "xX" or before[-2:-1].isalpha():
        return False
    return before[-2:-1] != "0" or before[-3:-2].isdigit() or before[-3:-2] == "."


def _parse(figures: str) -> tuple[Fraction, Fraction, str]:
    if len(figures) > MAX_DIGITS:
        return ONE, ONE, "name"
    if figures.isdigit():
        return Fraction(int(figures)), ONE, "digits"
    form = "doubtful" if " " in figures else "digits"
    body, _, exponent = figures.lower().partition("e")
    body = body.replace("{,}", ",").replace("\\!", "").replace("\\,", ",").replace(" ", ",")
    if ("," in body and not re.fullmatch(_GROUPED, body)) or body.count(".") > 1 or len(exponent.lstrip("+-")) > 2:
        return ONE, ONE, "name" if body.count(".") > 1 else "doubtful"
    whole, _, decimals = body.replace(",", "").partition(".")
    step = Fraction(1, 10 ** len(decimals))
    if exponent:
        step *= Fraction(10) ** int(exponent)
    return int(whole + decimals) * step, step, form


def _with_suffix(number: Number, text: str) -> Number:
    end = number.end
    after = text[end : end + 4].lstrip(" ")[:1]
    if after == "%":
        return number._replace(end=text.index("%", end) + 1, percent=True)
    if text.endswith("百分之", 0, number.start):
        return number._replace(start=number.start - 3, percent=True)
    scale = 1
    if after in lexicon.PLACES and (match := re.compile(_CHINESE_SCALE).match(text, end)):
        for sign in match[1]:
            scale *= lexicon.PLACES[sign]
    elif match := re.compile(_WORD).match(text, end):
        word = match[1].lower()
        if word in ("percent", "pct"):
            return number._replace(end=match.end(), percent=True)
        if word == "per" and text[match.end() : match.end() + 6].lower().rstrip(" .,;)") == " cent":
            return number._replace(end=match.end() + 5, percent=True)
        letters = _MONEY_LETTERS if number.currency else _SCALE_LETTERS if match.start(1) == end else {}
        scale = _SCALE_WORDS.get(word.removesuffix("s")) or letters.get(match[1], 1)
    if scale == 1 or not match:
        return number
    return number._replace(end=match.end(), value=number.value * scale, step=number.step * scale, scale=scale)


def _spelt(numeral: numerals.Numeral, text: str) -> Number:
    start, end, value, step, scale = numeral
    part = re.compile("[ -]([a-z]+?)s?(?= of )").match(text, end)
    if part and (parts := lexicon.PARTS.get(part[1], 0)) > value:
        return Number(start, part.end(), value / parts, Fraction(1, parts), (start, part.end()), form="fraction")
    return _with_suffix(Number(start, end, value, step, (start, end), scale, form="words"), text)


def _vulgar(match: re.Match[str]) -> Number:
    top, bottom = _VULGAR[match[0]]
    number = Number(*match.span(), Fraction(top, bottom), Fraction(1, bottom), match.span(), form="fraction")
    return _with_suffix(number, match.string)


def _joined(first: Number, second: Number, text: str) -> Number | None:
    """Two pieces that are one number: 1½, 3亿5000万, 1万5, 三分之一."""
    gap = text[first.end : second.start]
    whole = first._replace(end=second.end, figures=(first.figures[0], second.end), percent=second.percent)
    if gap == "分之" and first.value:
        return whole._replace(value=second.value / first.value, step=1 / first.value, form="fraction")
    if second.form == "fraction" and gap in ("", " ") and first.step == 1 and second.value < 1:
        return whole._replace(value=first.value + second.value, step=second.step, form="fraction")
    if not gap and text[first.end - 1] in lexicon.PLACES and second.value < first.scale:
        shift = first.scale // 10 if second.value < 10 and second.step == 1 else 1
        return whole._replace(value=first.value + second.value * shift, step=second.step * shift, form="words")
    return None


def _with_sign(number: Number, text: str) -> Number:
    start = number.start
    if text[start - 1 : start] not in ("-", "负") or start == 0:
        return number
    before = text[max(0, start - 2) : start - 1]
    if text[start - 1] == "-" and before and ((before.isascii() and before.isalnum()) or before in "%)-°年月日元万亿"):
        return number
    return number._replace(start=start - 1, value=-number.value)


def spell(value: Fraction, places: int = 0, grouped: bool = True, most: int = 4) -> str:
    """In decimals: exactly if `most` places can do it, else rounded to two more than `places`."""
    exact = next((n for n in range(places, max(places, most) + 1) if (value * 10**n).denominator == 1), None)
    if exact is None:
        exact = places or 2
        while abs(value) * 10**exact < 10 and exact < MAX_DIGITS:
            exact += 1
    whole, decimals = divmod(int(abs(value) * 10**exact + Fraction(1, 2)), 10**exact)
    return f"{'-' if value < 0 else ''}{whole:{',' if grouped else ''}}" + (f".{decimals:0{exact}}" if exact else "")


def respell(number: Number, value: Fraction, text: str, most: int = 4) -> str:
    """What `text[number.start:number.end]` should read, in the style that it has."""
    first, last = number.figures
    figures = text[first:last]
    before = re.sub("[-−－负]", "", text[number.start : first])
    sign = "-" if value < 0 else ""
    if number.form != "digits":
        if number.form == "fraction" and value.denominator > 1:
            return f"{value}{text[last : number.end]}"
        scale = number.scale if last < number.end else 1
        after = "%" if before == "百分之" else text[last : number.end]  # digits go with the sign, not the words
        return sign + before.removeprefix("百分之") + spell(abs(value) / scale, 0, False, most) + after
    places = len(re.split("[.．]", figures + ".")[1]) if "e" not in figures.lower() else 0
    grouped = "," in figures or "，" in figures or (bool(number.currency) and abs(number.value) < 1000)
    spelt = spell(abs(value) / number.scale, places, grouped, most)
    if "{,}" in figures:
        spelt = spelt.replace(",", "{,}")
    if "０" <= figures[0] <= "９":
        spelt = "".join(chr(ord(sign) + 0xFEE0) for sign in spelt)
    return sign + before + spelt + text[last : number.end]


def rounds_to(value: Fraction, shown: Fraction, step: Fraction, slack: Fraction | int = 0) -> bool:
    """Whether rounding or truncation at `step` turns `value`, give or take `slack`, into `shown`."""
    if abs(value - shown) <= step / 2 + slack:
        return True
    return value * shown >= 0 and 0 <= abs(value) - abs(shown) < step + slack


def coarse_step(number: Number) -> Fraction:
    """The step if trailing zeros are only there to fill places: 100 for 1,200."""
    step = number.step
    while step >= number.scale and number.value and number.value % (step * 10) == 0:
        step *= 10
    return step
