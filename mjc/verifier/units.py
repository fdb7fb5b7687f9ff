"""Units, and amounts such as "2 hours 30 minutes" in a sentence's shape."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from mjc.verifier.numbers import Number
from mjc.verifier.sentence import Shape

DAY = 86400
# dimension, system, each size that the unit ordinarily has (the usual one first), names. A name may take an "s".
_ROWS = """
length si 1e-9 nanometer nanometre nm 纳米
length si 1e-6 micrometer micrometre micron µm μm 微米
length si 0.001 millimeter millimetre mm 毫米
length si 0.01 centimeter centimetre cm 厘米 公分
length si 0.1 decimeter decimetre dm 分米
length si 1 meter metre m 米 公尺
length si 1000 kilometer kilometre km 公里 千米
length us 0.0254 inch inches 英寸
length us 0.3048 foot feet ft 英尺
length us 0.9144 yard yd
length us 1609.344 mile mi 英里
length us 1852 海里
length cn 500 里
mass si 1e-6 microgram mcg µg μg 微克
mass si 0.001 milligram mg 毫克
mass si 1 gram gramme g 克
mass si 1000 kilogram kilo kg 千克 公斤
mass si 1e6 tonne 吨
mass us 907184.74,1e6,1016046.9088 ton
mass us 28.349523125,31.1034768 ounce oz 盎司
mass us 453.59237 pound lb 磅
mass us 6350.29318 stone
mass cn 500,600 斤
mass cn 50,31.25,37.5 两
volume si 0.001 milliliter millilitre ml 毫升
volume si 1 liter litre l 升
volume us 3.785411784,4.54609 gallon gal 加仑
volume us 0.946352946,1.1365225 quart qt
volume us 0.473176473,0.56826125 pint
volume us 0.2365882365,0.24,0.25 cup
volume us 0.01478676478125,0.015,0.02 tablespoon tbsp
volume us 0.00492892159375,0.005 teaspoon tsp
time si 1e-9 nanosecond ns 纳秒
time si 1e-6 microsecond µs μs 微秒
time si 0.001 millisecond ms 毫秒
time si 1 second sec s 秒钟 秒
time si 60 minute min 分钟 分
time si 3600 hour hr h 小时 钟头
time si 86400 day d 天 日
time si 604800 week wk 周 星期 礼拜
time si 2629746,2592000,2419200,2678400,2628000,2505600 month 个月
time si 31556952,31536000,31557600,31622400,31104000,31449600 year yr 年
time si 315569520 decade
time si 3155695200 century centuries 世纪
speed si 1 km/h kph kmh 公里/小时 千米/小时 千米/时
speed si 3.6 m/s 米/秒
speed us 1.609344 mph
speed us 1.852 knot
data si 0.125 bit 比特
data si 1 byte 字节
data si 1e3,1024 kilobyte kb
data si 1e6,1048576,1024e3 megabyte mb
data si 1e9,1073741824,1024e6,1048576e3 gigabyte gb
data si 1e12,1099511627776,1024e9,1073741824e3 terabyte tb
data si 1e15,1125899906842624,1024e12 petabyte pb
data si 1024,1e3 kibibyte kib
data si 1048576,1e6 mebibyte mib
data si 1073741824,1e9 gibibyte gib
data si 1099511627776,1e12 tebibyte tib
money us 1 dollar buck euro $ 元 块 美元
money us 0.01 cent penny pennies pence ¢
money us 0.05 nickel
money us 0.1 dime 角 毛
money us 0.25 quarter
temperature C 1 °c ℃ celsius centigrade 摄氏度
temperature F 1 °f ℉ fahrenheit 华氏度
temperature K 1 kelvin 开尔文
"""
_NAME = r"[ -]?(?:(?:degrees?|deg\.?) ?|° ?|(?:full|whole|calendar) )?([a-zµμ]+(?:/[hs]\b)?|[℃℉])"
_PARTS = r"(?: and |,? |零|又)?N"


class Unit(NamedTuple):
    name: str
    dimension: str
    system: str
    spelt_sizes: str

    @property
    def sizes(self) -> tuple[Fraction, ...]:
        return _sizes(self.spelt_sizes)


class Amount(NamedTuple):
    """A number with its unit, or several in falling units. `start` and `end` are places in the shape."""

    start: int
    end: int
    parts: tuple[tuple[Number, Unit], ...]

    @property
    def number(self) -> Number:
        return self.parts[-1][0]

    @property
    def unit(self) -> Unit:
        return self.parts[-1][1]

    @property
    def value(self) -> Fraction:
        """In the last part's unit."""
        return sum((number.value * unit.sizes[0] for number, unit in self.parts), Fraction()) / self.unit.sizes[0]


@cache
def _sizes(spelt: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, spelt.split(",")))


@cache
def _by_name() -> dict[str, Unit]:
    rows = (row.split() for row in _ROWS.strip().split("\n"))
    return {name: Unit(names[0], kind, system, sizes) for kind, system, sizes, *names in rows for name in names}


def named(word: str) -> Unit | None:
    """The unit that a word in lower case names, or that Chinese words begin with."""
    known = _by_name()
    if word.isascii() or word in known:
        return known.get(word) or (known.get(word[:-1]) if word.endswith("s") and len(word) > 2 else None)
    return _chinese(word, 0)[0]


def _chinese(text: str, at: int) -> tuple[Unit | None, int]:
    for start in (at, at + 1) if text[at : at + 1] == "个" else (at,):
        for end in range(min(len(text), start + 5), start, -1):
            if text[start] >= "\u3000" and (unit := _by_name().get(text[start:end])):
                return unit, end
    return None, at


def unit_at(shape: str, at: int) -> tuple[Unit | None, int]:
    """The unit that starts at a place in a shape, and where it ends."""
    if shape[at : at + 1] >= "\u3000":
        return _chinese(shape, at)
    match = re.compile(_NAME).match(shape, at)
    if not match:
        return None, at
    if match[1] in ("c", "f", "k"):
        return named("kelvin" if match[1] == "k" else f"°{match[1]}"), match.end()
    if match[1] == "in" and re.compile(r"$|[.,)]| [=(]| is\b").match(shape, match.end()):
        return named("inch"), match.end()
    if match[1] == "metric" and (tons := re.compile(" ton(ne)?s?").match(shape, match.end())):
        return named("tonne"), tons.end()
    return named(match[1]), match.end()


def amounts(shape: Shape) -> Iterator[Amount]:
    done = 0
    for at in shape.numbers:
        if at >= done and (amount := amount_at(shape, at)):
            done = amount.end
            yield amount


def _is_smaller(unit: Unit, other: Unit) -> bool:
    return (unit.dimension, unit.system) == (other.dimension, other.system) and unit.sizes[0] < other.sizes[0]


def amount_at(shape: Shape, start: int) -> Amount | None:
    text, at, end = shape.text, start, start
    parts: list[tuple[Number, Unit]] = []
    while text[at] == "N":
        number = shape.numbers[at]
        half = re.compile(" and a half|个半").match(text, at + 1)
        unit, after = unit_at(text, half.end() if half else at + 1)
        if parts and unit and unit.name == "meter" and parts[-1][1].name == "hour":
            unit = named("minute")  # 1h 30m
        if not unit or (parts and (not _is_smaller(unit, parts[-1][1]))):
            break
        if not half and (half := re.compile(" and a half|半").match(text, after)):
            after = half.end()
        if half:
            number = number._replace(value=number.value + Fraction(1, 2), step=Fraction(1, 2), form="fraction")
        parts.append((number, unit))
        end = after
        if not (more := re.compile(_PARTS).match(text, end)):
            break
        at = more.end() - 1
    return Amount(start, end, tuple(parts)) if parts else None
