"""A price that does not fit its discount: "20% off $80 is $60", 原价200元，打八折，现价150元."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier.findings import Finding
from mjc.verifier.numbers import Number, rounds_to, spell
from mjc.verifier.sentence import Sentence, Shape

_DISCOUNT = (
    r"P (?:off|discount)\b|discount(?:ed)? (?:of|by|is) P|(?:marked down|reduced)(?: by)? P|N折|(?:优惠|降价)了?P"
)
_CONDITIONS = (
    r"\b(?:tax|vat|shipping|delivery|fees?|tip|extra|additional|another|further|plus|minimum|min|max(?:imum)?"
    r"|cap(?:ped)?"
    r"|over|above|up to|spend|orders?|each|per|both|pair|second|if|unless|or|either|coupon code|month(?:ly)?"
    r"|year(?:ly)?|annual(?:ly)?)\b"
    r"|[满再税另每券或]|运费|邮费|叠加|最高|封顶|以上|会员费|第[二2]"
)
_BEFORE_RESULT = (
    r"(?:\b(?:is|be|to|now|costs?|pays?|paid|paying|for|becomes|at|leaves|gives|makes it|price(?: of|:)?"
    r"|saves?(?: you)?|saving|only|just)|[=→]) $"
    r"|(?:[是为价付需要卖省剩后得]|等于|便宜|花了?|省了|=|→):?(?:为|是)? ?$"
)
_SAVING = r"sav|discount (?:is|of|amount)|[省]|便宜|优惠了"


def check(sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    offers = list(re.finditer(_DISCOUNT, shape.text))
    if len(offers) != 1 or sentence.mentions(_CONDITIONS) or re.search("[FR]", shape.text):
        return
    offer = offers[0]
    at = next(at for at in range(*offer.span()) if at in shape.numbers)
    prices = [
        place
        for place in shape.numbers
        if place != at and shape.text[place] in "NP" and not _is_an_article(shape, place)
    ]
    rate = _rate(shape.numbers[at])
    if len(prices) != 2 or rate is None or not all(_is_price(shape, place) for place in prices):
        return
    first, second = (shape.numbers[place] for place in prices)
    lead = shape.text[prices[0] + 1 : prices[1]]
    reversed_order = re.search(
        r"(?:was|from|original(?:ly)?(?: price)?(?: of| was| is)?|regular(?:ly)?(?: price)?(?: of)?|off(?: the)?"
        r"|原价[为是]?) ?$",
        lead,
    )
    if not (re.search(_BEFORE_RESULT, lead) or reversed_order) or not first.value or not second.value:
        return
    if re.search(
        r"\b(?:and|while|but|whereas) (?:the|an?|this|that|our) (?!(?:[a-z]+ )?(?:price|total|cost))|而", lead
    ):
        return  # the second price is of another thing
    low, high = sorted((first, second), key=lambda number: number.value)
    if _fits(low, high, rate, shape.numbers[at]):
        return
    full, stated = (second, first) if reversed_order and second.value > first.value else (first, second)
    saving = bool(re.search(_SAVING, shape.text[: prices[0]] if stated is first else lead[-16:]))
    right = full.value * (rate if saving else 1 - rate)
    right = round(right, 2)
    said = (
        f"{spell(rate * 100)}% off {sentence.quoted(full.start, full.end)} {'saves' if saving else 'leaves'} "
        f"{sentence.spelt(stated, right)}, not {sentence.quoted(stated.start, stated.end)}."
    )
    span = shape.span(min(prices[0], offer.start()), max(prices[1] + 1, offer.end()))
    sure = offer.end() <= prices[1] and stated is second and stated.value < full.value and stated.form == "digits"
    figures = tuple((number.start, number.end) for number in (first, second, shape.numbers[at]))
    yield Finding("percentage", span, said, sentence.edit(stated, right), sure, figures)


def _rate(number: Number) -> Fraction | None:
    """The share taken off. 八折 and 八五折 name the share that is left."""
    if number.percent:
        return number.value / 100 if 0 < number.value < 100 else None
    return 1 - number.value / (10 if number.value < 10 else 100) if 1 <= number.value < 100 else None


def _is_an_article(shape: Shape, at: int) -> bool:
    return shape.numbers[at].form == "words" and shape.numbers[at].value == 1


def _is_price(shape: Shape, at: int) -> bool:
    number = shape.numbers[at]
    money = re.compile(r" ?(?:元|块|[美欧日]元|dollars|euros|pounds|yuan|usd|eur|€|is\b|[.,。]|$|打)").match(
        shape.text, at + 1
    )
    return not number.percent and bool(number.currency or money)


def _fits(low: Number, high: Number, rate: Fraction, stated: Number) -> bool:
    """The smaller amount may be the price or the saving, and the larger the price before or after."""
    for share in (1 - rate, rate, rate / (1 - rate)):
        step = Fraction(1, 20) if low.value % 1 >= Fraction(95, 100) else low.step
        if rounds_to(high.value * share, low.value, step) or abs(high.value * share - low.value) < step:
            return True
    step = stated.step / 100
    return rounds_to(1 - low.value / high.value, rate, step)
