"""A part of a whole that does not fit its percentage: "30 of 120 (20%)"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.findings import Finding
from mjc.verifier.numbers import Number, rounds_to
from mjc.verifier.sentence import Sentence, could_be_year

_NOUN = r"(?: [a-z-]+){0,2}?"
_OF = r"(?:out )?of (?:the |all |our |its |their |a total of |every |those |these )?"
_RATIO = rf"(?:(?P<part>N)(?P<noun>{_NOUN}) {_OF}(?P<whole>N)|(?P<both>F))"
_SAYS = r"(?:or|i\.e\.,?|which is|that is|that's|that’s|is|equals|for an?|an?|giving an?|representing)"
_ZH = r"[^ -~。]"
_ENGLISH = (
    rf"{_RATIO}(?P<words>(?: [a-z'-]+){{0,5}}?)(?: ?\((?:or )?|[,.]? {_SAYS} |, | ?[—–=:] ?| - )"
    r"(?:an? (?P<rate>[a-z]+) rate of )?(?P<p>P)",
    rf"(?P<p>P)(?P<words>(?: [a-z'-]+){{0,4}}?) ?\({_RATIO}(?: [a-z]+)?\)",
    rf"(?P<part>N)(?P<noun>{_NOUN}) (?:is|are|was|represents?|makes? up) (?P<p>P) of (?:the )?(?P<whole>N)"
    r"(?! ?[-+*/×=(]| more| less)",
    rf"\b(?:out )?of (?:the )?(?P<whole>N)(?: [a-z-]+){{0,3}}, (?:only )?(?P<part>N)(?P<words>(?: [a-z'-]+){{0,4}}?)"
    rf"(?: ?\(|, {_SAYS} )(?P<p>P)",
)
_CHINESE = (
    rf"(?P<whole>N)(?P<noun>{_ZH}{{0,7}}?)(?:[中里]|,其中),?(?:只|仅|共)?(?:有|通过了?|完成了?|答对了?)?(?P<part>N)"
    rf"(?P<words>{_ZH}{{0,8}}?)(?:,(?:占比?|占总{_ZH}{{1,2}}的|比例|即|(?P<rate>{_ZH}{{1,3}})率)(?:为|是|达到?)?"
    r"|\((?:占比?)?)(?P<p>P)",
    # 全班40人，其中男生24人，占60%: the first number of the sentence, and the same measure word after both
    rf"^[^NPFR]*(?P<whole>N)(?P<noun>{_ZH}{{1,2}}),其中{_ZH}{{1,8}}?(?P<part>N)(?P=noun),占比?(?:为|是|达到?)?(?P<p>P)",
    rf"(?P<part>N){_ZH}{{0,2}}[占是](?:总数|全部|全班)?(?P<whole>N){_ZH}{{0,2}}的(?P<p>P)",
)
_ENDS = r"$|[.,;:)。!|]| ?\n| (?:of (?:the total|them|all)|in total|overall|rate|and|but|[-–—(|])|$"
_GROWN = (
    r"(?P<whole>N)(?: [a-z]+)? (?:(?P<up>increased|raised|marked up)|decreased|reduced|lowered) by (?P<p>P) "
    r"(?:is|=|equals|gives|becomes) (?P<part>N)",
    r"\b(?:(?P<up>increas|rais)|decreas|reduc|lower)(?:e|ing)? (?P<whole>N) by (?P<p>P) "
    r"(?:gives|to get|yields|results in|makes) (?P<part>N)",
    r"(?P<p>P) (?:(?P<up>more than|increase on|raise on|markup on)|less than|decrease on) (?:an? )?(?P<whole>N)"
    r"(?: salary)? (?:is|=|equals|gives|makes it|brings it to) (?P<part>N)",
    rf"(?P<whole>N){_ZH}?(?:(?P<up>增加|增长|上涨|提高|涨价)|减少|下降|降低)了?(?P<p>P)后?,?"
    r"(?:是|为|等于|变为|变成|达到)(?P<part>N)",
)


def check(sentence: Sentence) -> Iterator[Finding]:
    text = sentence.shape.text
    if "P" not in text:
        return
    patterns = [*(_ENGLISH if " of " in f" {text}" or "F" in text else ()), *(() if text.isascii() else _CHINESE)]
    judged = [
        (match.start("p"), _share(match, sentence)) for pattern in patterns for match in re.finditer(pattern, text)
    ]
    fitting = {at for at, finding in judged if not finding}
    yield from (finding for at, finding in judged if finding and at not in fitting)
    if re.search("by P|P (?:more|less|[a-z]+ on)|P后?,?[是为等变达]", text):
        yield from filter(None, (_grown(match, sentence) for pattern in _GROWN for match in re.finditer(pattern, text)))


def _blur(number: Number) -> Fraction:
    return number.step / 2 if number.scale > 1 or (number.step < 1 and not number.currency) else Fraction(0)


def _share(match: re.Match[str], sentence: Sentence) -> Finding | None:
    shape, named = sentence.shape, match.groupdict()
    stated = shape.numbers[match.start("p")]
    if named.get("both"):
        part, whole = shape.pairs[match.start("both")]
        if whole.value < 32 and (sentence.mentions(r"\b(?:on|by|of|since|until|due|date:?) \d+/") or part.value == 24):
            return None
    else:
        part, whole = (shape.numbers[match.start(name)] for name in ("part", "whole"))
        one, other = (units.amount_at(shape, match.start(name)) for name in ("part", "whole"))
        if (one and other and one.unit != other.unit) or part.currency != whole.currency:
            return None
    if part.scale == 1 < whole.scale and part.value * whole.scale <= whole.value and part.value < 1000:
        # 3 of 12 million
        part = part._replace(value=part.value * whole.scale, step=part.step * whole.scale, scale=whole.scale)
    if (
        not 0 <= part.value <= whole.value
        or not whole.value
        or stated.value < 0
        or not _is_about_the_ratio(match, whole)
    ):
        return None
    right = part.value / whole.value * 100
    slack = 100 * (part.value + _blur(part)) / (whole.value - _blur(whole)) - right
    opposite = not re.search("^$|^(?: [a-z]+s)$", named.get("words") or "") and not _names_the_same(match)
    if any(
        rounds_to(value, stated.value, stated.step, slack) for value in ([right, 100 - right] if opposite else [right])
    ):
        return None
    right = right if (right * 100).denominator == 1 else round(right, 1 + (stated.step < Fraction(1, 10) or right < 1))
    top, bottom = (sentence.quoted(number.start, number.end) for number in (part, whole))
    said = f"{top} of {bottom} is {sentence.spelt(stated, right)}, not {sentence.quoted(stated.start, stated.end)}."
    end = match.end() + (match.string[match.end() : match.end() + 1] == ")" and "(" in match[0] and ")" not in match[0])
    figures = tuple((number.start, number.end) for number in (part, whole, stated))
    return Finding(
        "percentage",
        shape.span(min(match.start(name) for name in ("part", "whole", "both", "p") if named.get(name)), end),
        said,
        sentence.edit(stated, right),
        stated.form == "digits",
        figures,
    )


def _names_the_same(match: re.Match[str]) -> bool:
    """ "45 of 50 passed, a 90% pass rate": then it is not the rate of the other five."""
    rate = match.groupdict().get("rate") or "".join(re.findall(r"^ ([a-z]+) rate", match.string[match.end() :]))
    return bool(rate) and rate[:4] in (match.groupdict().get("words") or "")


def _is_about_the_ratio(match: re.Match[str], whole: Number) -> bool:
    text, named = match.string, match.groupdict()
    before, words = text[: match.start()], named.get("words") or ""
    if re.search(
        r"\b(?:step|page|part|phase|day|week|chapter|stage|item|task|question|round|epoch|batch|slide|level|top"
        r"|rank(?:ed|s)?|figure|table|attempt|progress|used|using|rated|rating):? $|[#+*/×=-] ?$|N $",
        before[-12:],
    ) and before.strip() not in ("-", "*", "+"):
        return False
    if re.search(
        r"\b(?:and|but|while|with|by|than|least|above|below|over|under|up|down|stars|full|target|threshold|goal|scored?"
        r"|had"
        r"|have|has|got|rose|fell|grew|to|at)\b|[增降涨跌超]",
        words,
    ) or (could_be_year(whole) and not words):
        return False
    if match.start("p") == match.start():
        return not re.search(r"\b(?:up|down|by|rose|fell|grew|increased|decreased) $", before[-12:]) and not re.search(
            "increase|decrease|growth|more|less|off", words
        )
    if match.end("p") < match.end():
        return True
    rest = text[match.end() :]
    rate = named.get("rate") or "".join(re.findall(r"^ ([a-z]+)(?: rate\b|\)|\.|$)", rest))
    if rate:
        return rate[:4] in words or bool(
            re.match(
                "pass|succ|fail|error|accu|correct|compl|resp|conv|win|attend|hit|turnout|通过|合格|及格|成功|失败"
                "|正确|准确|完成|出勤|转化|命中",
                rate,
            )
        )
    return bool(re.match(_ENDS, rest)) and not (match[0].endswith(", P") and rest[:1] == " ")


def _grown(match: re.Match[str], sentence: Sentence) -> Finding | None:
    shape = sentence.shape
    base, rate, stated = (shape.numbers[match.start(name)] for name in ("whole", "p", "part"))
    if re.match(r" ?[-+*/×x(=] ?|的", match.string[match.end() :]) or could_be_year(base) or base.scale != stated.scale:
        return None
    change = base.value * rate.value / 100
    right = base.value + (change if match["up"] else -change)
    slack = _blur(base) * 2 + base.value * _blur(rate) / 100
    if any(rounds_to(value, stated.value, stated.step, slack) for value in (right, change)):
        return None
    first, percent = (sentence.quoted(number.start, number.end) for number in (base, rate))
    said = (
        f"{first} {'plus' if match['up'] else 'less'} {percent} is {sentence.spelt(stated, right)}, not"
        f" {sentence.quoted(stated.start, stated.end)}."
    )
    figures = tuple((number.start, number.end) for number in (base, rate, stated))
    return Finding(
        "percentage", shape.span(*match.span()), said, sentence.edit(stated, right), stated.form == "digits", figures
    )
