"""A duration that does not fit its two times of day."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from mjc.verifier.findings import Finding
from mjc.verifier.intervals import Interval, intervals
from mjc.verifier.numbers import rounds_to
from mjc.verifier.sentence import Sentence
from mjc.verifier.units import DAY

_ELSEWHERE = (
    r"\b(?:[ecmp][sd]?t|utc|gmt|bst|ces?t|jst|ist|local|zones?|flights?|fl(?:y|ies|ew)|plane|land(?:s|ed|ing)|daylight"
    r"|dst|clocks)\b"
    r"|时区|时差|当地|航班|起飞|飞行|夏令"
)
_ANOTHER_DAY = (
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|next|tomorrow|yesterday|days|[次翌明昨]日|[明昨后]天|第二天|周.|星期"
)


def check(sentence: Sentence) -> Iterator[Finding]:
    shape = sentence.shape
    for interval in intervals(shape, sorted(shape.clocks)):
        if interval.length.unit.name in ("hour", "minute", "second") and not _crosses_zones(sentence):
            yield from _judge(interval, sentence)


def _crosses_zones(sentence: Sentence) -> bool:
    zones = set(re.findall(_ELSEWHERE, sentence.lower))
    return len(zones) > 1 or any(len(zone) > 4 or not zone.endswith(("t", "utc")) for zone in zones)


def _judge(interval: Interval, sentence: Sentence) -> Iterator[Finding]:
    shape, length = sentence.shape, interval.length
    first, last = shape.clocks[interval.first], shape.clocks[interval.last]
    size = length.unit.sizes[0]
    stated, step = length.value * size, length.number.step * size
    cycle = DAY if first.half_known and last.half_known else DAY // 2
    gap = (last.seconds - first.seconds) % cycle
    gaps = [Fraction(seconds) for seconds in range(gap, DAY + 1, cycle)]
    if sentence.text[first.end : last.start].strip() in ("-", "–"):  # it may be a subtraction
        gaps += [Fraction((first.seconds - last.seconds) % length_of_day) for length_of_day in (cycle, DAY)]
    if re.match(r" ?[-+] ?[0-9]", sentence.text[max(first.end, last.end) :]):
        return
    if shape.dates or sentence.mentions(_ANOTHER_DAY):
        gaps.append(Fraction(gap + (stated - gap + cycle // 2) // cycle * cycle))
    if all(re.fullmatch("[0-9]+:[0-9]+", sentence.text[clock.start : clock.end]) for clock in (first, last)):
        gaps += [Fraction(abs(last.seconds - first.seconds), 60)] * (size < 3600)  # minutes and seconds
    if (
        gap >= 8 * 3600
        and stated in (7 * 3600, 27000, 8 * 3600)
        and gap - stated <= 3600
        and ((first.seconds // 3600 in (8, 9) and stated > 7 * 3600) or sentence.mentions("work|office|shift|班|工作"))
    ):
        return  # a working day, less its lunch
    if any(rounds_to(seconds, stated, step) for seconds in gaps) or length.value < 0:
        return
    hours, minutes = divmod(Fraction(gap, 60), 60)
    words = [
        f"{n} {unit}{'s' * (n != 1)}"
        for n, unit in ((hours, "hour"), (int(minutes), "minute"), (gap % 60, "second"))
        if n
    ]
    start, end = shape.span(length.start, length.end)
    ends = [sentence.quoted(clock.start, clock.end) for clock in (first, last)]
    said = f"{ends[0]} to {ends[1]} is {' '.join(words) or 'no time'}, not {sentence.quoted(start, end)}."
    if len(length.parts) == 1 and length.number.form == "digits" and (gap / size * 100).denominator == 1:
        edit = sentence.edit(length.number, gap / size)
    elif sentence.text[start:end].isascii():
        edit = (start, end, " ".join(words))
    else:
        edit = (
            start,
            end,
            "".join(f"{n}{unit}" for n, unit in ((hours, "小时"), (int(minutes), "分钟"), (gap % 60, "秒")) if n),
        )
    sure = (
        0 < gap <= DAY // 2
        and not shape.dates
        and "-" not in sentence.text[start:end]
        and length.number.form == "digits"
    )
    figures = ((start, end), first[:2], last[:2])
    yield Finding("duration", shape.span(*interval.span), said, edit, sure, figures)
