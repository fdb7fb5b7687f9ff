"""Which checks a sentence could possibly fail. Most sentences have no cue, and are never read further."""

from __future__ import annotations

import re

from mjc.verifier.lexicon import CHINESE, ENGLISH, wordset


def _cues(spelt: str) -> tuple[str, ...]:
    """Pieces of text to look for, with _ for a space."""
    return tuple(cue.replace("_", " ") for cue in spelt.split())


_EQUALS = _cues("= equal 等于")
_IS = _cues("_is_ _makes_ _gives_ es_to_ out_to_ 是 为 得")
_SIGNS = _cues(
    "+ × * ÷ ^ _x_ _-_ / \\ √ plus minus times_ ed_by_ %_of_ cent_of_ squared cubed root power 加 减 乘 除 的"
)
_SIGNS += _cues("half_of third quarter_of quarters_of fourth fifth tenth")
_POWERS = _cues("squared cubed root 方")
_RANGES = _cues("- – ~ _to_ 至 到")
_CLOCKS = _cues(": am pm .m noon 点 时")
_CLOCK = r"[0-9](?::[0-9]| ?[ap]\.?m\b)|noon|点|时"
_SHARES = _cues("% percent per_cent point bps pp_ pp. pp) pts 百分 基点 折 成")
_CHANGES = _cues("from → -> => ⇒ compared versus vs against than _over_ was_ were_ 从 由 比 较 年 月 原 前")
_PARTS = _cues(
    "of_ / ed_by_ up_by_ gives to_get yields results_in makes %_more %_less e_on_ up_on_ 中 里 占 是 为 等于 变 达"
)
_DISCOUNTS = _cues("_off discount marked_down reduced 折 优惠 降价")
_TOTALS = _cues(
    "sum total averag mean_ product_of add_up adds_up adding add_ altogether in_all 和 共 总 合计 平均 均值 加起 相加"
)
_SPANS = _cues("day week month year aged _age_ 天 日 周 星期 个月 年 岁")
_DURATIONS = _cues("hour hr min sec h) h_ 时 分 钟")
_SAME = _cues("= ( _is_ equal _or_ equiv _are_ converts comes i.e _has_ contains make 即 等于 合 是 为 有 相当")
_MONTHS = wordset(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_WEEKDAYS = _cues("mon tue wed thu fri sat sun 周 星期 礼拜")
_MONTH_ENDS = _cues("29 30 31 32 33 35 十 13月 14月")
_UNITS = wordset(
    "nm mm cm km m meter metre kilometer kilometre centimeter centimetre millimeter millimetre inch inche foot feet "
    "ft yard yd mile mi mg g gram milligram kilogram kilo kg tonne ton ounce oz pound lb stone ml l liter litre "
    "milliliter millilitre gallon gal quart pint cup tablespoon tbsp teaspoon tsp ns ms millisecond microsecond second "
    "sec s minute min hour hr h day week month year decade century centurie mph kph knot bit byte kb mb gb tb pb kib "
    "mib gib tib kilobyte megabyte gigabyte terabyte c f k celsius fahrenheit kelvin"
)
_UNIT_WORDS = _UNITS | {name + "s" for name in _UNITS}
_UNIT_SIGNS = _cues("_in) _in_= _in_( _in. 米 里 英 克 斤 吨 磅 升 秒 分 时 天 周 年 月 字节 摄氏 华氏 ℃ ℉ 盎司")


def checks_for(sentence: str) -> list[str]:
    """The modules to run on a sentence in lower case."""
    figures = re.findall("[0-9]+", sentence)
    words = re.findall("[a-z]+", sentence)
    count = len(figures) + (0 if ENGLISH.keys().isdisjoint(words) else sum(word in ENGLISH for word in words))
    if not sentence.isascii():
        count += sum(map(sentence.count, CHINESE + "½¼¾"))
    if not count:
        return []

    def has(cues: tuple[str, ...]) -> bool:
        return any(map(sentence.__contains__, cues))

    years = sum(len(figure) == 4 for figure in figures)
    in_figures = bool(years) and count > 2 and max(map(sentence.count, "-/.")) > 1
    months = sentence.count("月") + sum(map(_MONTHS.__contains__, words)) + in_figures
    names = []
    if months and (_has_late_day(sentence) or ((years or "年" in sentence) and has(_WEEKDAYS))):
        names.append("calendar")
    if count > 1 and (has(_EQUALS) or ((count > 2 or has(_POWERS)) and has(_IS) and has(_SIGNS))):
        names.append("arithmetic")
    if count > 2 and has(_SHARES):
        names += ["changes"] * has(_CHANGES) + ["shares"] * has(_PARTS) + ["discounts"] * has(_DISCOUNTS)
    if count > 2 and has(_TOTALS):
        names.append("lists")
    if count > 2 and has(_SPANS) and (months > 1 or years > 1 or (months and has(_RANGES))):
        names.append("spans")
    if count > 1 and has(_DURATIONS) and has(_CLOCKS) and re.search(_CLOCK, sentence):
        names.append("clocks")
    if (count > 1 or " in a" in sentence) and has(_SAME):
        units = sum(map(_UNIT_WORDS.__contains__, words)) + sum(map(sentence.count, _UNIT_SIGNS))
        names += ["conversions"] * (units > 1)
    return names


def _has_late_day(sentence: str) -> bool:
    """A day that some month lacks, beside such a month."""
    if not any(map(sentence.__contains__, _MONTH_ENDS)):
        return False
    short = "(?:feb|apr|jun|sep|nov)"
    in_words = (
        rf"{short}[a-z.]* +(?:the )?(?:29|3[0-9])|(?:29|3[0-9])[a-z -]{{1,6}}{short}|[a-z] 3[2-9](?:st|nd|rd|th|,)"
        r"|3[2-9][a-z ]+ 2"
    )
    return "月" in sentence or bool(
        re.search(in_words + "|[-/.](?:29|3[0-9])(?![0-9])|(?:29|3[0-9])[-/.][0-9]", sentence)
    )
