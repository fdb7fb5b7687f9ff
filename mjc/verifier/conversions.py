"""Two amounts in different units that are stated as equal and are not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier import units
from mjc.verifier.findings import Finding
from mjc.verifier.numbers import coarse_step, rounds_to, spell
from mjc.verifier.sentence import Sentence
from mjc.verifier.units import Amount

_EQUALS = (
    r"\.?(?: ?= ?|,? (?:which )?(?:is |are )?(?:exactly |equal to |equivalent to |the same as )"
    r"|,? (?:which |that )?(?:equals?|is|are|makes?|converts? to|comes to)(?: exactly)? "
    r"| (?:in|to|into) [a-z]+ (?:is|gives|equals) |,? i\.e\.,? "
    r"|,?(?:就?是|就?等于|即|也就是|折?合|相当于|换算成[^N]{0,4}[是为]|为) ?)"
)
_ASIDE = r"\.? ?\((?:or |即|合|i\.e\.,? |= ?)?"
_HOLDS = r" (?:has|contains) |有"
_NOT_A_CONVERSION = (
    r"\b(?:scale|map|model|blueprint|drawing|represents?|mars|martian|venus|jupiter|saturn|mercury|neptune|uranus|pluto"
    r"|moon|lunar|planet"
    r"|dog|cat|game|in-game|minecraft|simulat\w+|compress\w*|gzip\w*|zipp\w+|feels?|felt|wind ?chill|sidereal)\b"
    r"|比例|地图|图上|[火金木土水]星|月球|天上|游戏|压缩|古代|[秦汉唐宋明清]代|旧制"
)
# Working time, and the round figures that are in everyday use.
_WORKING = {
    ("day", "hour"): (8, Fraction(15, 2)),
    ("week", "day"): (5,),
    ("week", "hour"): (40, 35, Fraction(75, 2)),
    ("month", "week"): (4,),
    ("month", "day"): (20, 21, 22),
    ("month", "hour"): (160, 730),
    ("year", "day"): (250, 252, 260),
    ("year", "hour"): (2000, 2080),
}
_DIFFERENCE = (
    r"differ|chang|ris[ei]|rose|drop|f[ae]ll|[id][ne]creas|warm|cool|interval|degree\b|\bby\b|delta|range|[差升降变每]"
)
_CLOSES = (
    r"$|[.,;:)。!|—]| ?\n| ?[-–(|=]| (?:and|so|or|but|exactly|long|tall|high|wide|in total|total|which|because|since"
    r"|of (?:data|storage))\b|[的整]"
)


def check(sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    found = list(units.amounts(shape))
    for first, second in zip(found, found[1:]):
        if first.unit.dimension != second.unit.dimension or first.unit.dimension == "money":
            continue
        if first.unit == second.unit and (len(first.parts) == len(second.parts) or first.value == second.number.value):
            continue
        link = _link(first, second, shape.text)
        if link and not sentence.mentions(_NOT_A_CONVERSION, 120):
            yield from _judge(*((second, first) if link == "in" else (first, second)), link, sentence)
    for match in (
        re.finditer(r"(?:there are|^) ?(N) [a-z]+ in an? ([a-z]+)(?=$|[.,;)]| ?\n| and| so)", shape.text)
        if " in a" in shape.text
        else ()
    ):
        stated, unit = units.amount_at(shape, match.start(1)), units.named(match[2])
        if (
            stated
            and unit
            and unit != stated.unit
            and unit.dimension == stated.unit.dimension != "money"
            and not sentence.mentions(_NOT_A_CONVERSION, 120)
        ):
            one = stated.number._replace(value=Fraction(1), step=Fraction(1), scale=1)
            yield from _judge(Amount(match.start(2), match.end(), ((one, unit),)), stated, "in", sentence)


def _link(first: Amount, second: Amount, text: str) -> str | None:
    """How the words between two amounts equate them, if they do and each stands whole."""
    before, gap, after = (
        text[max(0, first.start - 14) : first.start],
        text[first.end : second.start],
        text[second.end :],
    )
    if re.search(
        r"(?:[+*/×÷x^=]|[NFRXP%a-z)] -|\b(?:per|every|each|times|plus|minus|half of|of|than|by)"
        r"|[NFRXP](?: [a-z]+)?(?: and)?|[每加减乘第]|[乘除]以|[NF][^ -~。]{1,2}) ?$",
        before,
    ):
        bullet = re.fullmatch(r" ?[*+] ", before)
        chain = before.rstrip().endswith("=") and not re.search(r"[+*/×÷-]", text[: first.start].lstrip("-* "))
        noun = re.search(
            r"(?:length|distance|height|weight|mass|temperature|size|limit|total|speed|depth|width|duration|timeout"
            r"|span) of $",
            text[: first.start],
        )
        if not (bullet or chain or noun):
            return None
    if re.fullmatch(_ASIDE, gap):
        return "aside" if re.match(r"\.?\)", after) else None
    if not re.match(_CLOSES, after) or re.match(r" ?[-(] ?[NF]|,? (?:and|or) [NF](?! [a-z]+ (?:is|=))", after):
        return None
    if re.fullmatch(_EQUALS, gap):
        loose = re.search(r"\b(?:in|for|after|at|within|first|last|next|remaining|about) $", before) and " is " in gap
        return None if loose else "equals"
    if gap in (", or ", " or ") and first.unit.system != second.unit.system:
        return "aside"
    if (
        gap == ", or "
        and first.unit.dimension in ("time", "data")
        and not re.search(r"\b(?:either|choose|every)\b", text)
    ):
        return "or"
    if re.fullmatch(_HOLDS, gap) and first.value == 1:
        return "equals"
    return "in" if gap == " in " and before.endswith("there are ") else None


def _judge(given: Amount, stated: Amount, link: str, sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    options = list(_converted(given, stated, sentence))
    if not options or any(_fits(value, ratio, given, stated, link) for value, ratio in options):
        return
    right = options[0][0]
    ratio = stated.value / right if right else Fraction(1)
    same_system = given.unit.system == stated.unit.system
    if (
        link in ("aside", "or")
        and same_system
        and max(given.value, stated.value) < 300
        and not (Fraction(1, 2) < ratio < 2 or (link == "aside" and ratio in (10, Fraction(1, 10))))
    ):
        return  # "30 minutes (2 hours)" may be two different things
    if link == "or" and (
        stated.value % 5 == 0 and given.value < 10 and given.number.step == 1 and stated.value < right
    ):
        return
    if given.unit.dimension != "temperature" and not Fraction(1, 1100) < ratio < 1100:
        return
    places = max(stated.number.step / stated.number.scale, Fraction(1, 10**6))
    shown = (
        right
        if (right * 1000).denominator == 1 or abs(right) < Fraction(1, 10)
        else round(right / min(places, Fraction(1, 10) if abs(right) > 10 else Fraction(1, 100)))
        * min(places, Fraction(1, 10) if abs(right) > 10 else Fraction(1, 100))
    )
    (start, end), source = shape.span(stated.start, stated.end), sentence.quoted(*shape.span(given.start, given.end))
    unit = sentence.text[stated.number.end : end]
    said = (
        f"{'One ' * (shape.text[given.start] != 'N')}{source} is {spell(shown)}{unit}, not"
        f" {sentence.quoted(start, end)}."
    )
    edit = sentence.edit(stated.number, shown)
    if len(stated.parts) > 1:
        (big, big_unit), small = stated.parts[0], stated.number
        whole, rest = divmod(shown, round(big_unit.sizes[0] / stated.unit.sizes[0]))
        middle = sentence.original[big.end : small.start]
        edit = (
            (big.start, small.end, f"{whole}{middle}{spell(rest)}")
            if len(stated.parts) == 2
            else (start, end, spell(shown) + unit)
        )
    span = shape.span(
        min(given.start, stated.start),
        max(given.end, stated.end) + (link == "aside" and shape.text[stated.end : stated.end + 1] == ")"),
    )
    sure = len(given.unit.sizes + stated.unit.sizes) == 2 and stated.number.form == "digits" and link != "or"
    yield Finding("unit", span, said, edit, sure, (shape.span(given.start, given.end), (start, end), stated.number[:2]))


def _converted(given: Amount, stated: Amount, sentence: Sentence) -> Iterator[tuple[Fraction, Fraction]]:
    """Each value that `given` can have in the stated unit, the usual one first, with the ratio of the two units."""
    if given.unit.dimension == "temperature":
        scales = {
            "C": (Fraction(1), Fraction(0)),
            "F": (Fraction(5, 9), Fraction(32)),
            "K": (Fraction(1), Fraction("273.15")),
        }
        (size, zero), (other_size, other_zero) = scales[given.unit.system], scales[stated.unit.system]
        ratio = size / other_size
        yield (given.value - zero) * ratio + other_zero, ratio
        if "(" in sentence.text or sentence.mentions(_DIFFERENCE, 120):
            yield given.value * ratio, ratio
        if "K" in (given.unit.system, stated.unit.system):
            yield (given.value - int(zero)) * ratio + int(other_zero), ratio
        return
    ratios = [size / other for size in given.unit.sizes for other in stated.unit.sizes]
    if given.unit.dimension == "data":
        in_bits = [bool(re.match(r" ?[kKMGTP]i?b", sentence.text[a.number.end :])) for a in (given, stated)]
        ratios += [
            ratio * factor for ratio in ratios for factor, bits in zip((Fraction(1, 8), Fraction(8)), in_bits) if bits
        ]
    names = (given.unit.name, stated.unit.name)
    ratios += [Fraction(n) for n in _WORKING.get(names, ())] + [1 / Fraction(n) for n in _WORKING.get(names[::-1], ())]
    if names in (("year", "day"), ("month", "day"), ("year", "week")):
        ratios.insert(0, Fraction({"year": 365 if names[1] == "day" else 52, "month": 30}[names[0]]))
    if names == ("month", "day") and 28 * given.value <= stated.value <= 31 * given.value:
        yield stated.value, ratios[0]
    yield from ((given.value * ratio, ratio) for ratio in ratios)


def _fits(value: Fraction, ratio: Fraction, given: Amount, stated: Amount, link: str) -> bool:
    number, source = stated.number, given.number
    exact = given.unit.system == stated.unit.system and len(given.unit.sizes + stated.unit.sizes) == 2
    step = number.step if exact and (value / number.step).denominator == 1 else coarse_step(number)
    if given.unit.dimension == "temperature":
        oven = (
            min(abs(given.value), abs(stated.value)) >= 100
            and stated.value % 5 == 0 == given.value % 5
            and link == "aside"
        )
        slack = 14 * max(ratio, Fraction(1)) * 5 / 9 if oven else source.step * ratio / 2 if link == "aside" else 0
        return rounds_to(value, stated.value, step if abs(value) > 500 else number.step, slack)
    if rounds_to(value, stated.value, number.step) or (
        abs(value - stated.value) <= min(step / 2, abs(value) / (4 if link == "aside" else 9))
        and (not exact or value % 1)
    ):
        return True
    if step > number.step and not exact and 0 < value - stated.value < min(step, value / 10):
        return True
    if (link != "equals" and link != "in") or source.step < 1:
        # Either may be the rounded one: 3 miles (5 km), 1.6 km is 1 mile.
        blur = (source.step if exact else min(coarse_step(source), max(source.step, abs(given.value) / 8))) * ratio / 2
        if abs(value - stated.value) <= blur and (
            not exact
            or (source.step < 1 and abs(value - stated.value) < abs(value) / 50)
            or link == "or"
            or given.value > 20
        ):
            return True
    # The factor may have been rounded: 2.2 lb to the kilo, 1.6 km to the mile, 3.28 ft to the metre.
    rough = [
        Fraction(f"{float(r):.{digits}g}") ** power
        for r, power in ((ratio, 1), (1 / ratio, -1))
        for digits in (2, 3, 4)
    ]
    return given.unit.system != stated.unit.system and any(
        rounds_to(given.value * r, stated.value, number.step) for r in rough
    )
