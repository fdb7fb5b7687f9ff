"""Ties a stated length of time to the two moments that it is said to lie between."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mjc.verifier import units
from mjc.verifier.sentence import Shape
from mjc.verifier.units import Amount

# These patterns run on a shape in which the moments are A and B, and the length is L.
_ZH = "[^ -~。]"
_TO = r"(?: ?(?:[-–—~→]|->) ?| (?:to|until|till|through|thru) )"
_ENDED = (
    "merg|end|finish|clos|complet|resolv|deliver|arriv|ship|done|approv|releas|fix|land|due|return|left|back|recover"
    "|restor|stop|deploy|launch|conclud|receiv|sign|publish|wrapp|expir|retir|check|reopen|went live|answer"
)
_EVENTS = rf"A(?:[,;]| and|, and|,? then| but)(?: [a-z]+){{0,3}}? (?:{_ENDED})[a-z]*(?: [a-z-]+){{0,2}}:? B"
_RANGE = rf"(?:A{_TO}B|A and B|{_EVENTS})"
_EXACTLY = r"(?:exactly |just |only |a full |precisely )?"
_TOOK = (
    r"(?:(?:so|and|which|that|it|this|the (?:whole |entire )?"
    r"(?:trip|journey|process|thing|gap|span|period|duration|total|difference)|there|for|in total|i\.e\.) )*"
    r"(?:is|are|was|were|that's|that’s|=|took|takes|taking|last(?:s|ed|ing)|spans?|spann(?:ed|ing)|equals|makes|gives"
    r"|covers|totall?ing"
    r"|an? (?:total|span|period|duration|gap) of|(?:total|duration|elapsed|total time):?)"
)
_SPANS = (
    rf"{_RANGE}(?: inclusive|, inclusive,?| utc| gmt| [ecmp][sd]?t)?"
    rf"(?:[,.;:]? ?[—–-]? ?\(?{_TOOK} {_EXACTLY}|[,:] (?:or )?| ?\(| ?[—–|] ?| - ){_EXACTLY}(?:an? )?L",
    rf"{_EVENTS},? after {_EXACTLY}L",
    rf"A(?:[,;]| and|, and|,? then)(?: [a-z-]+){{1,5}} B(?:, | \(){_EXACTLY}L later(?=$|[.,;)]| ?\n)",
    r"从?A(?:到|至)B(?:的|这)L(?:间|里|中|期间)",
    r"(?:\b(?:are|is|it's|that's|were|was|took|takes|lasted|lasts|ran|runs|spans|spanned|ran for|runs for|the"
    rf"|for) ){_EXACTLY}L"
    rf"(?:,| long,?|:)? \(?(?:from A{_TO}B)",
    rf"(?:there (?:are|were)|that's|it is|it's|the) {_EXACTLY}L between A and B",
    r"\bL(?: (?:passed|elapsed)) (?:between A and B|from A to B)",
    rf"\bL(?: [a-z]+)?(?: \(|, from |: | \(from )A{_TO}B(?=[).]|$)",
    r"\bL(?: [a-z]+){1,2} (?:runs|ran|lasts|lasted) from A to B",
    rf"A(?:,| and|, and)(?: [a-z]+){{0,4}},? {_EXACTLY}L later,? ?\(?(?:on |in |at )?B",
    rf"A(?:{_ZH}{{0,6}}?,?{_ZH}{{0,6}}?| ?[-–—~] ?)B{_ZH}{{0,6}}?[,(。]? ?"
    rf"(?:前后|总|一|全程|中间|之间|{_ZH}{{0,2}}(?=时长|历时|用时|耗时))?"
    r"(?:共计?|历时|用时|耗时|为期|持续|相隔|相差|间隔|合计|总计|时长|经过|工期|周期|花|是|(?<=\()|(?<=B)有|(?<=B,)"
    r"|(?<=之间)有)(?:了|有|为|是|用了|用时|历时|耗时)?(?:整整)?L",
    r"(?:为期|历时|共)L[,(] ?[从自]?A(?:[到至]| ?[-–—~] ?)B",
)
_STEPS = (
    r"\bL (?:(?P<back>before|prior to)|after|from) A(?: is| was| will be| would be| falls on|,? i\.e\.,?) (?:on )?B",
    rf"B(?: is| was|, which is|,) {_EXACTLY}L (?:(?P<back>before)|after) A",
    r"A (?:\+|plus|(?P<back>-|minus)) L (?:=|is|gives) B",
    r"A(?:的|再过|加上?|往后)?L(?:之?后|以后|(?P<back>之?前))?,?(?:是|为|即|就是)B",
)
_CLOSES = (
    r"$|[.,;:)。!|—]| ?\n| ?[-–(|]| (?:total|in total|in all|long|inclusive|altogether|overall|end to end|apart|and|so"
    r"|which|to (?:complete|finish))\b|时间|整|的时间"
)
_WEEKDAY = (
    r"(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?,? (?=D)"
    r"|(?<=D) ?\((?:[a-z]{3,9}|(?:星期|周).)\))"
)
_PART_OF_IT = (
    r"\b(?:business|working|work ?days?|weekdays?|trading|school|exclud\w+|except|not counting|minus|less|net|effort"
    r"|off|per|each|every"
    r"|daily|weekly|breaks?|lunch|paid|billable|late|early|delay\w*|ahead|behind|notice|remaining|left|extension"
    r"|extended|moved|postponed|or)\b"
    r"|工作日|交易日|扣除|除去|不含|不包括|休息|午休|每|其中|推迟|提前|延[期长迟]|剩"
)


class Interval(NamedTuple):
    """Places in the shape."""

    first: int
    last: int
    length: Amount
    span: tuple[int, int]
    between: bool  # the count may leave out both ends


def intervals(shape: Shape, moments: list[int]) -> Iterator[Interval]:
    """Each length of time, with the two moments nearest to it, where the words say that it is their distance."""
    if len(moments) < 2:
        return
    lengths = [a for a in units.amounts(shape) if a.unit.dimension == "time" and a.start not in moments]
    for length in lengths[:8]:
        index = sum(at < length.start for at in moments)
        for first in range(max(0, index - 2), min(index + 1, len(moments) - 1)):
            if interval := _tied(shape, moments[first], moments[first + 1], length, len(moments) > 2):
                yield interval


def _tied(shape: Shape, one: int, other: int, length: Amount, crowded: bool) -> Interval | None:
    if re.search(_PART_OF_IT, shape.text.replace(", or N", ", N")):
        return None
    dropped = {at for match in re.finditer(_WEEKDAY, shape.text) for at in range(*match.span())}
    dropped.update(range(length.start + 1, length.end))
    places = [at for at in range(len(shape.text)) if at not in dropped]
    letters = {one: "A", other: "B", length.start: "L"}
    text = "".join(letters.get(at, shape.text[at]) for at in places)
    for pattern in (*_SPANS, *_STEPS):
        if not pattern.isascii() and _ZH in pattern and text.isascii():
            continue
        swapped = pattern.startswith("B")
        match = re.search(pattern, text.translate({65: 66, 66: 65}) if swapped else text)
        if not match or (
            match[0].endswith("L")
            and not re.match(_CLOSES, text[match.end() :])
            and not re.search(r"\ban? L$", match[0])
        ):
            continue
        if crowded and re.search(r"[DT](?:,| and|, and|;|[,、和及])[^()]{0,24}$", text[: match.start()]):
            continue  # the length may cover earlier moments too
        if " and B" in match[0] and "between A" not in text and "apart" not in text and "A and B" in match[0]:
            continue
        if re.search("A[和与、及]B", match[0]) and not re.search("之间|相隔|相差|间隔", match[0]):
            continue
        end = length.end if match[0].endswith("L") else places[match.end() - 1] + 1
        ends = (other, one) if swapped != bool(match.groupdict().get("back")) else (one, other)
        return Interval(
            *ends, length, (places[match.start()], end), bool(re.search("between|之间|相隔|间隔|中间", text))
        )
    return None
