"""A stated sum or average that does not fit the numbers listed beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.findings import Finding
from mjc.verifier.numbers import Number, coarse_step, rounds_to
from mjc.verifier.sentence import Sentence, Shape, could_be_year

_UNIT = r"(?: ?[a-z°]{1,9}\b(?<!and)|[^ -~。、和与及的]{1,2})??"
_LIST = rf"(?P<list>[NP](?:{_UNIT}(?:, and |, ?| and | & |[、和与及])[NP]){{1,60}}){_UNIT}"
_KIND = r"(?P<kind>sum|total|average|mean|product)"
_ZH_KIND = r"(?P<kind>总和|之和|和|合计|总计|总共|一共|共计|共|总分|总数|总额|平均[数值分]?|均值|相加|加起来|乘积)"
_BARE = (
    rf"\b{_KIND} of (?:the )?(?:[a-z]+ ){{0,2}}?[(\[]?{_LIST}[)\]]? "
    r"(?:is|=|equals|was|comes to|would be|is equal to):? (?P<stated>[NP])",
    rf"(?<![NP] ){_LIST}[)\]]?[,.;]? \(?(?:(?:which|that|and|so|these|they|their|the|for|an?|giving|with|together|have"
    rf"|has) ){{0,3}}"
    r"(?P<kind>add(?:s|ed|ing)? up to|sums? to|sum|total(?:s|l?ing|l?ed)?|averag(?:es?|ing|ed)|mean)"
    r"(?: (?:score|time|value|price))?(?: of| is| was|:| =| out to| to)? (?P<stated>[NP])",
    rf"\b(?P<kind>add)(?:ing)? (?:up )?{_LIST}(?: together)?,? "
    r"(?:gives(?: us)?|yields|makes|to get|we get|results in) (?P<stated>[NP])",
    rf"{_LIST}[,。]?(?:这?N?个?数|它们|[三两四五]者|其)?的?{_ZH_KIND}(?:成绩|价格)?(?:是|为|等于|得|有|:)? ?"
    r"(?P<stated>[NP])",
)
_TOTAL = (
    r"(?:[,;:.—–(-] ?| )(?:(?:for|making|giving|which is|that is|that's) )?"
    r"(?:an? (?:grand |combined )?total(?: cost)? of|total(?:l?ing)|(?:which )?add(?:s|ing) up to"
    r"|(?<=[,;.] )(?:so )?(?:the )?total(?: is|:))"
    r" (?P<stated>N)|(?:,| ?[—–]) ?(?:so |or |for |making )?(?P<first>N)(?: [a-z]+)? "
    r"(?:in total|in all|altogether|total)(?=[.,;)]|$| ?\n)"
    r"|[,;。](?:[三两四五]项|N[项者])?(?:合计|总计|总共|一共|共计|共)(?:支出|花费|花了|需要?|有|为|是|达)?"
    r"(?P<chinese>N)"
)
_OPEN_ENDED = (
    r"\b(?:includ\w+|such as|among|others?|more|rest|remain\w+|etc|each|per|apiece|every|plus"
    r"|(?<!N for )(?<!N in )(?<!N on )(?:tax|tip|shipping|fees?)"  # unless it has its own figure
    r"|already|previous\w*|so far"
    r"|weighted|geometric|harmonic|moving|squares?|digits?|between|from|respectively for|unique|distinct|both"
    r"|overlap\w*|twice|half|times|than|now|again)\b"
    r"|其中|包括|等(?!于)|其[他余]|每|各|加权|几何|累计|去掉|之间|比|倍|半|另|还|剩|单价"
)


def check(sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    text = shape.text
    if text.count("N") + text.count("P") < 3 or re.search(_OPEN_ENDED, text):
        return
    seen = set()
    for pattern in _BARE[: 3 if text.isascii() else 4]:
        for match in re.finditer(pattern, text):
            places = [at for at in range(*match.span("list")) if at in shape.numbers]
            if len(places) > 2 and re.match(r"N ?[^ ,、]+,", text[places[0] :]) and text[places[1] + 1] in ",、":
                del places[0]  # "three scores, 70, 80 and 90"
            seen.add(match.start("stated"))
            if _is_whole_list(match, places, shape):
                yield from _judge(match["kind"], places, match.start("stated"), match.span(), sentence)
    for match in re.finditer(_TOTAL, text):
        stated = match.start(match.lastgroup or 0)
        places = [] if stated in seen else _items(shape, match.start(), stated)
        if places:
            yield from _judge("total", places, stated, (places[0], match.end()), sentence, labelled=True)


def _is_whole_list(match: re.Match[str], places: list[int], shape: Shape) -> bool:
    text, numbers = shape.text, [shape.numbers[at] for at in places]
    if re.search(
        r"[NPXFRD](?: ?[^ ]{1,12}){0,3}?(?:,|, and| and|[、和与及]) ?$|[-+*/×=] $",
        text[max(2, match.start("list") - 40) : match.start("list")],
    ):
        return False
    if re.search(
        r"(?:\b(?:[a-z]*(?:row|column|step|item|week|day|table|question|chapter|section|grade|group|line|page|room"
        r"|phase|level|aged?|year)s?)|第) ?$",
        text[max(0, places[0] - 16) : places[0]],
    ):
        return False
    stated = shape.numbers[match.start("stated")]
    if re.match(
        r" ?(?:[-+*/×÷x=(^] ?[N(]|[N(]| and N| or N|、N|个数| numbers| values| items)", text[match.end() :]
    ) and not text.startswith(" (", match.end()):
        return False
    if (
        stated.value == len(places)
        or all(map(could_be_year, numbers))
        or (match["kind"] == "和" and "的和" not in match[0])
    ):
        return False
    return len({number.percent for number in (*numbers, stated)}) == 1 and bool(stated.currency) <= any(
        n.currency for n in numbers
    )


def _items(shape: Shape, end: int, stated: int) -> list[int]:
    """The numbers before a total, if each has a clause of its own and all count the same thing as the total."""
    text, total = shape.text, shape.numbers[stated]
    places = [at for at in range(end) if text[at] in "NPFR"]
    if len(places) < 2 or any(text[at] != "N" for at in places) or re.search(r"[=×*+]| x ", text):
        return []
    if not all(re.search(r"[,;、和及]|\band\b", text[a:b]) for a, b in zip(places, places[1:])):
        return []
    if re.match(r" ?(?:[-+*/×÷=(] ?N|N)", text[stated + 1 :]) or any(
        shape.numbers[at].currency != total.currency for at in places
    ):
        return []
    nouns = [re.match(r"(?: ?[a-z]{1,3}|[^ -~。、])?", text[at + 1 :]) for at in (*places, stated)]
    said = [noun[0] if noun else "" for noun in nouns]
    if total.currency or len(set(said)) == 1:
        return places
    if not text.isascii():
        return []
    # 12 unit, 8 integration and 5 browser tests, for a total of 26
    return places if said[-1] in ("", said[0], said[-2]) or f"{said[-1]}" in text[places[0] : end] else []


def _judge(
    kind: str, places: list[int], at: int, span: tuple[int, int], sentence: Sentence, labelled: bool = False
) -> Iterator[Finding]:
    shape = sentence.shape
    numbers, stated = [shape.numbers[place] for place in places], shape.numbers[at]
    named = {amount.unit for place in (*places, at) if (amount := units.amount_at(shape, place))}
    if len(named) > 1 or any(len(a.parts) > 1 for a in units.amounts(shape) if a.start == at):
        return
    if (
        numbers[-1].scale > 1
        and all(number.scale == 1 for number in numbers[:-1])
        and numbers[0].value < 1000
        and not numbers[0].currency
    ):
        scale = numbers[-1].scale  # 1.2, 1.5 and 2 million
        numbers = [
            n if n.scale > 1 else n._replace(value=n.value * scale, step=n.step * scale, scale=scale) for n in numbers
        ]
    values = [number.value for number in numbers]
    slack = sum((number.step / 2 for number in numbers if _may_be_rounded(number)), Fraction())
    right, name = sum(values, Fraction()), "add up to"
    if re.match("averag|mean|平均|均值", kind):
        right, slack, name = right / len(values), slack / len(values), "average"
        # "Classes of 20 and 30 averaged 75" is about something else.
        if not min(values) <= stated.value <= max(values) and not sentence.mentions(
            r"(?:average|mean) of \W?[0-9]|的平均[数值]"
        ):
            return
    elif kind in ("product", "乘积"):
        right, name = Fraction(1), "multiply to"
        for value in values:
            right *= value
    elif (
        not kind.startswith(("sum", "add", "和", "之和", "总和", "相加"))
        and not right / 2 < stated.value < right * 3 / 2
    ):
        return
    step = coarse_step(stated) if coarse_step(stated) >= 1000 and right % (coarse_step(stated) / 10) else stated.step
    if rounds_to(right, stated.value, step, slack) or (labelled and _another_sum(values, stated.value)):
        return
    said = (
        f"These {len(values)} numbers {name} {sentence.spelt(stated, right)}, not"
        f" {sentence.quoted(stated.start, stated.end)}."
    )
    figures = tuple((number.start, number.end) for number in (*numbers, stated))
    yield Finding(
        "arithmetic",
        shape.span(*span),
        said,
        sentence.edit(stated, right),
        not labelled and stated.form == "digits",
        figures,
    )


def _may_be_rounded(number: Number) -> bool:
    return (
        number.percent
        or (number.scale > 1 and number.value > 9 * number.step)
        or (number.step < 1 and not number.currency)
    )


def _another_sum(values: list[Fraction], total: Fraction) -> bool:
    """One item may be a refund, or part of another."""
    whole = sum(values, Fraction())
    return any(total in (whole - value, whole - 2 * value) for value in values)
