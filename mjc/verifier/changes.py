"""A percentage change that does not fit its two ends: "from 80 to 100, a 20% increase"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.change_claims import BREAKS, DIRECTIONS, WHEN, YEARLY, Claim, in_chinese, in_english
from mjc.verifier.findings import Finding
from mjc.verifier.numbers import Number, rounds_to, spell
from mjc.verifier.sentence import Sentence, Shape, could_be_year

_WITHIN_A_YEAR = r"\bq[1-4]\b|quarter|month|week|季|月|[上本]周|环比"
_OTHER_BASIS = (
    r"\bcagr\b|compound|annuali[sz]ed|%\)? (?:a|per|each|every) |annual(?:ly)? (?:growth|rate|incr)|% annual|on average"
    r"|real terms|inflation"
    r"|constant[- ]currenc|like-for-like|organic|currency|per capita|年均|复合|可比|扣除|剔除|实际增|每年|平均每"
)


def check(sentence: Sentence) -> Iterator[Finding]:
    lower = sentence.lower
    claims = (
        list(in_chinese(sentence.shape)) if not lower.isascii() and re.search("[从由比较与年月原前]", lower) else []
    )
    if re.search(r"from|→|[-=]>|⇒|compared|versus|\bvs\b|against|than|over|\bw(?:as|ere)\b", lower):
        claims += in_english(sentence.shape)
    judged = [(claim, _judge(claim, sentence)) for claim in claims]
    # Where one percentage can be tied to two pairs of numbers, either may be the one that is meant.
    fitting = {claim.stated for claim, finding in judged if not finding}
    fitting_pairs = {(claim.before, claim.after) for claim, finding in judged if not finding}
    for claim, finding in judged:
        if finding and claim.stated not in fitting and (claim.before, claim.after) not in fitting_pairs:
            yield finding


def _judge(claim: Claim, sentence: Sentence) -> Finding | None:
    shape = sentence.shape
    ends = _comparable(claim, shape)
    stated = shape.numbers[claim.stated]
    if not ends or (claim.word == "-" and stated.value >= 0) or sentence.mentions(_OTHER_BASIS):
        return None
    if (
        sentence.mentions(YEARLY)
        and sentence.mentions(_WITHIN_A_YEAR)
        and not sentence.mentions("year (?:ago|earlier)|last year|去年同期")
    ):
        return None
    before, after = ends
    direction = -1 if stated.value < 0 else claim.direction
    size, step = abs(stated.value), stated.step
    in_points = claim.points not in ("", "成")
    if claim.points == "成":
        size, step = size * 10, step * 10
    elif re.search("basis|bp|基点", claim.points):
        size, step = size / 100, Fraction(1, 10) if size % 10 == 0 else step / 100
    if in_points and not before.percent:
        return None
    orders = (
        [(before, after), (after, before)]
        if claim.reversible or (not direction and claim.word not in ("change", "changed"))
        else [(before, after)]
    )
    fits = [_fits(a, b, size, step, in_points) for a, b in orders]
    if any(fit and direction * (b.value - a.value) >= 0 for fit, (a, b) in zip(fits, orders)):
        return None if in_points or claim.reversible else _wrong_base_lead(claim, sentence, before, after, size)
    if (
        not in_points
        and claim.after < claim.stated < claim.before
        and rounds_to(after.value / before.value * 100, size, step)
    ):
        return None  # the first number is the difference
    if claim.word in ("faster", "slower", "speedup", "improvement", "improved", "difference") and (
        before.percent or claim.word == "difference"
    ):
        return None
    timed = units.amount_at(shape, claim.after) or re.search(r"/s\b|per second|[rqtf]ps\b", sentence.lower)
    if claim.word in ("faster", "slower", "speedup") and not timed:
        return None  # from 4 to 8 workers, 30% faster
    bare = not (before.currency or before.percent or timed) and max(before.value, after.value) <= 31
    if (
        bare
        and direction * (after.value - before.value) < 0
        and not any(fits)
        and not _fits(after, before, size, step, in_points)
    ):
        return None  # traffic drops 30% from 2 to 4 at night
    return _finding(claim, sentence, before, after, direction, size)


def _wrong_base_lead(claim: Claim, sentence: Sentence, before: Number, after: Number, size: Fraction) -> Finding | None:
    """From 1.2M to 1.5M can be 20% once rounding is undone, but 20% is also just what the wrong base gives."""
    gap = abs(after.value - before.value) * 100
    if not after.value or gap / after.value != size or abs(gap / before.value - size) < 2 or not claim.direction:
        return None
    finding = _finding(claim, sentence, before, after, claim.direction, size)
    return finding._replace(
        description=f"{finding.description} Only rounding of the two could explain it.", certain=False
    )


def _comparable(claim: Claim, shape: Shape) -> tuple[Number, Number] | None:
    """The two ends in one unit and scale, if they measure one thing."""
    before, after = shape.numbers[claim.before], shape.numbers[claim.after]
    if (
        before.value <= 0
        or after.value < 0
        or (could_be_year(before) and could_be_year(after) and abs(after.value - before.value) < 100)
    ):
        return None
    if claim.after < claim.before and could_be_year(before) and 1980 < before.value < 2050:
        return None  # up 10% from 2019
    if claim.reversible and re.search(r"\b(?:plan|target|budget|forecast|expect|estimate|goal|score)", shape.text):
        return None
    if before.percent != after.percent or (before.currency and after.currency and before.currency != after.currency):
        return None
    if any(
        re.search(r"[NF] $|[+*/×=] ?$", shape.text[max(0, at - 2) : at])
        or re.match(" ?[FN+*×]", shape.text[at + 1 : at + 3])
        for at in claim[:2]
    ):
        return None
    one, other = units.amount_at(shape, claim.before), units.amount_at(shape, claim.after)
    if one and other:
        if one.unit.dimension != other.unit.dimension or (
            one.unit.dimension == "temperature" and one.unit != other.unit
        ):
            return None
        before, after = (
            a.number._replace(value=a.value * a.unit.sizes[0], step=a.number.step * a.unit.sizes[0])
            for a in (one, other)
        )
        if one.unit != other.unit and len(one.unit.sizes + other.unit.sizes) > 2:
            before = before._replace(scale=2, step=before.value / 8)
    tails = [re.compile(r"(?:[ -]?[a-z/]+){0,4}").match(shape.text, at + 1) for at in claim[:2]]
    said = [re.findall("[a-z]+", tail[0] if tail else "") for tail in tails]
    nouns = [
        words[0][:4]
        for words in said
        if words and words[0] not in WHEN | BREAKS | DIRECTIONS.keys() | {"compared", "vs", "versus"}
    ]
    rates = [
        re.search(r"(?:/|\b(?:per|an?|each) )(hour|day|week|month|year|hr|mo|yr|min|sec)(?! (?:ago|earlier))", tail[0])
        for tail in tails
        if tail
    ]
    if (len(set(nouns)) > 1 and not (one and other)) or len({rate[1][0] for rate in rates if rate}) > 1:
        return None
    if bool(before.currency) != bool(after.currency) and nouns:
        return None
    if (before.scale == 1) != (after.scale == 1) and not 1 / 100 < after.value / before.value < 100:
        scale = max(before.scale, after.scale)  # from 1.2 to 1.5 million
        before, after = (
            n if n.scale > 1 else n._replace(value=n.value * scale, step=n.step * scale, scale=scale)
            for n in (before, after)
        )
    return before, after


def _blur(number: Number, size: Fraction) -> Fraction:
    """How far the true figure may be from the one shown. Counts and prices are exact; 1.2M is not."""
    if number.scale == 1:
        exact = number.step >= 1 or (number.currency and number.step == Fraction(1, 100) and number.value >= 1)
        return Fraction(0) if exact else number.step / 2
    # Beside a round percentage, "2 million" means 2.0 million.
    return number.step / (
        20 if number.value < 10 * number.step and number.step >= number.scale and size % 5 == 0 else 2
    )


def _fits(before: Number, after: Number, size: Fraction, step: Fraction, in_points: bool) -> bool:
    blur_before, blur_after = _blur(before, size), _blur(after, size)
    if in_points:
        slack = blur_before + blur_after + (Fraction(1) if step < 1 <= min(before.step, after.step) else 0)
        return rounds_to(abs(after.value - before.value), size, step, slack)
    if not after.value and not size - 100:
        return True
    if before.value <= blur_before:
        return True  # the base could be nothing at all, and so the change anything
    low = ((after.value - blur_after) / (before.value + blur_before) - 1) * 100
    high = ((after.value + blur_after) / (before.value - blur_before) - 1) * 100
    step = step * 10 if size >= 200 and size % 10 == 0 else step
    return any(rounds_to(min(max(signed, low), high), signed, step) for signed in (size, -size))


def _finding(
    claim: Claim, sentence: Sentence, before: Number, after: Number, direction: int, size: Fraction
) -> Finding:
    shape = sentence.shape
    stated, ends = shape.numbers[claim.stated], [shape.numbers[at] for at in claim[:2]]
    gap = after.value - before.value
    in_points = claim.points not in ("", "成")
    right = abs(gap) if in_points else abs(gap) / before.value * 100
    per_unit = size / abs(stated.value) if stated.value else 1
    shown = right / per_unit
    places = 1 if shown >= 1 else 2
    shown = shown if (shown * 100).denominator == 1 else round(shown, places + (stated.step < Fraction(1, 10)))
    amount = f"{spell(right)} percentage point{'s' * (right != 1)}" if in_points else f"{spell(shown * per_unit)}%"
    start, end = (sentence.quoted(number.start, number.end) for number in ends)
    said = (
        f"From {start} to {end} is {'an increase' if gap > 0 else 'a decrease'} of {amount}"
        if gap
        else f"From {start} to {end} is no change"
    )
    wrong_way = direction * gap < 0
    points_as_percent = before.percent and not in_points and rounds_to(abs(gap), size, stated.step)
    if wrong_way:
        said += f", not {'an increase' if direction > 0 else 'a decrease'}"
    elif points_as_percent:
        said += f", or {spell(abs(gap))} percentage point{'s' * (abs(gap) != 1)}"
    else:
        said += f", not {spell(size)}{'' if in_points else '%'}"
        if after.value and not in_points and rounds_to(abs(gap) / after.value * 100, size, stated.step):
            said += f", which takes {end} as the base"
    first, last = shape.span(*claim.span)
    edit = sentence.edit(stated, shown if stated.value >= 0 or gap > 0 else -shown)
    if wrong_way:
        edit = _turned(claim, sentence, edit, first, last)
    sure = not (
        wrong_way
        or points_as_percent
        or claim.reversible
        or claim.points == "成"
        or (not direction and claim.word != "change")
    )
    figures = tuple((number.start, number.end) for number in (*ends, stated))
    return Finding(
        "percentage",
        (first, last),
        said + ".",
        edit,
        sure and stated.form == "digits" and not (before.percent and not in_points),
        figures,
        # "78% → 85% (+7%)" is common shorthand for points.
        certain=wrong_way or not (points_as_percent and claim.word in ("+", "-")),
    )


def _turned(
    claim: Claim, sentence: Sentence, edit: tuple[int, int, str], first: int, last: int
) -> tuple[int, int, str]:
    """The edit, with the word of direction turned round as well."""
    text = sentence.original[first : edit[0]] + edit[2] + sentence.original[edit[1] : last]
    if claim.word.isascii():
        pairs = (
            ("up", "down"),
            ("rose", "fell"),
            ("increased", "decreased"),
            ("higher", "lower"),
            ("more", "less"),
            ("+", "-"),
        )
        past = claim.word.endswith("ed") or claim.word in ("grew", "shrank")
        fallback = ("decrease" if claim.direction > 0 else "increase") + "d" * past
        opposite = next((pair[1 - pair.index(claim.word)] for pair in pairs if claim.word in pair), fallback)
    else:
        opposite = (
            ("降幅" if claim.direction > 0 else "增幅")
            if "幅" in claim.word
            else "下降"
            if claim.direction > 0
            else "增长"
        )
    head, found, rest = text.rpartition(claim.word)
    text = head + opposite + rest if found and claim.word != "-" else text
    return first, last, re.sub(r"\ban decrease", "a decrease", re.sub(r"\ba increase", "an increase", text))
