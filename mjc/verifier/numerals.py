"""Numbers written in words, in English and Chinese."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from mjc.verifier.lexicon import CHINESE, DIGITS, ENGLISH, PLACES, SCALES

_RUN = f"[{CHINESE}]+(?:点[零一二三四五六七八九]+(?![十百刻]|分(?!钟))[万萬亿億]*)?"
# One character is a number only beside a sign or a measure: 一 is also part of 一共, 统一 and 一起.
_BEFORE_ONE = "加减乘除以于得是为之=+-×÷*/从由到至去上、"
_AFTER_ONE = "加减乘除等=+-×÷*/、个只人名位天日周年月岁元块米斤吨克秒倍折成次件本张台条家里的和与"
_UNITS_AFTER_ONE = ("小时", "分钟", "公里", "公斤", "英", "厘米", "毫", "星期", "分之", "磅", "升")


class Numeral(NamedTuple):
    start: int
    end: int
    value: Fraction
    step: Fraction  # one unit in the last place given
    scale: int = 1


def english(text: str) -> Iterator[Numeral]:
    """Whole numbers such as "twenty-five" and "two hundred and five". `text` is in lower case."""
    words = list(re.finditer("[a-z]+", text))
    taken = 0
    for index, word in enumerate(words):
        if index >= taken and word[0] in ENGLISH:
            taken, numeral = _english_from(words, index)
            yield numeral


def _english_from(words: list[re.Match[str]], first: int) -> tuple[int, Numeral]:
    text = words[first].string
    total, group, scale, last = 0, ENGLISH[words[first][0]], 1, first
    for index in range(first + 1, min(len(words), first + 24)):
        word, before = words[index][0], words[last][0]
        if text[words[index - 1].end() : words[index].start()] not in (" ", "-"):
            break
        if word == "and" and index == last + 1 and before in SCALES:
            continue
        if word == "hundred" and 0 < group < 100 and index == last + 1:
            group, scale = group * 100, 1
        elif word in SCALES and group and index == last + 1 and word != "hundred":
            total, group, scale = total + group * SCALES[word], 0, SCALES[word]
        elif word in ENGLISH and (before in SCALES or (ENGLISH[before] >= 20 and 0 < ENGLISH[word] < 10)):
            group, scale = group + ENGLISH[word], 1
        else:
            break
        last = index
    return last + 1, Numeral(words[first].start(), words[last].end(), Fraction(total + group), Fraction(scale), scale)


def chinese(text: str) -> Iterator[Numeral]:
    for match in re.finditer(_RUN, text):
        start, end = match.span()
        if text[end - 1 : end + 1] in ("千米", "千克", "千瓦", "千卡") or (text[end - 1] == "两" and end - start > 1):
            end -= 1  # the last character belongs to the unit
        if end - start == 2 and text[end : end + 1] == "折" and all(sign in DIGITS for sign in match[0]):  # 八五折
            yield Numeral(start, end, Fraction(DIGITS[text[start]] * 10 + DIGITS[text[start + 1]]), Fraction(1))
        if end - start == 1 and not _stands_alone(text, start):
            continue
        if 0 < end - start <= 24 and (read := chinese_value(text[start:end])):
            yield Numeral(start, end, *read)


def _stands_alone(text: str, at: int) -> bool:
    before, after = text[max(0, at - 1) : at], text[at + 1 : at + 3]
    if before and before in "第期周统唯之" and not text.endswith("分之", 0, at):
        return False
    if after and (after[0] in _AFTER_ONE or after.startswith((*_UNITS_AFTER_ONE, "千米", "千克"))):
        return True
    return text.endswith("分之", 0, at) or (bool(before) and before in _BEFORE_ONE and not after[:1].isalpha())


def chinese_value(word: str) -> tuple[Fraction, Fraction, int] | None:
    """The value, step and scale of 三百零五, 一点五万 or 两万五. None for what is no single number, such as 三四."""
    whole, _, decimals = word.partition("点")
    if whole[0] in PLACES and whole[0] != "十":
        return None
    body = word.rstrip("万萬亿億")
    scale = 1
    for sign in word[len(body) :]:
        scale *= PLACES[sign]
    if decimals:
        digits = "".join(str(DIGITS[sign]) for sign in decimals if sign in DIGITS)
        integer = chinese_integer(whole)
        step = Fraction(scale, 10 ** len(digits))
        return None if integer is None else (integer * scale + int(digits) * step, step, scale)
    integer = chinese_integer(whole)
    return None if integer is None else (Fraction(integer), Fraction(scale), scale)


def chinese_integer(word: str) -> int | None:
    total, section, digit, place = 0, 0, None, 1
    for sign in word:
        if sign in DIGITS:
            if digit:
                return None
            digit, place = DIGITS[sign], place if DIGITS[sign] else 1
            continue
        place = PLACES[sign]
        if place < 10**4:
            section += (digit or 1) * place
        elif place > total:
            total, section = (total + section + (digit or 0)) * place, 0
        else:
            total, section = total + (section + (digit or 0)) * place, 0
        digit = None
    return total + section + (digit or 0) * max(1, place // 10)  # 两万五 is 25,000
