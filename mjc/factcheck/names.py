"""Finds proper names: by capitals where a script has them, and in Chinese by a few sure signs. Pure."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mjc.text import terms

_LETTER = r"[^\W_\u2e80-\ud7ff]"
_WORD = rf"{_LETTER}+(?:(?:['’-](?=[A-Z])|(?<=\d)\.(?=\d)){_LETTER}+)*"
_LINK = r" (?:(?:of|de|da|del|di|la|le|van|von|der|bin|al) ){0,2}"
_SENTENCE_START = r"(?:^|[.!?:;|\n。])[\s\"'“‘(\[*_#>+-]*$"
_OPENERS = (
    "according after although answer before because between both did do does during each either every he her here "
    "his however no note now once only over perhaps please she since some such therefore those though thus today "
    "under until where while why yes"
)

_HAN = r"[\u4e00-\u9fff]"
_SURNAMES = (
    "王李张刘陈杨赵黄周吴徐孙胡朱何郭罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡"
    "余杜叶苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏韦邹孟熊秦邱尹薛鲁孔屈施"
)
_PLACES = (
    "北京|上海|天津|重庆|南京|广州|深圳|杭州|成都|武汉|西安|洛阳|开封|苏州|香港|澳门|台湾|台北|河北|河南|山东|山西|湖北|湖南|"
    "广东|广西|江苏|浙江|安徽|福建|江西|四川|贵州|云南|陕西|甘肃|青海|辽宁|吉林|黑龙江|海南|内蒙古|西藏|宁夏|新疆|中国|美国|"
    "英国|法国|德国|日本|韩国|俄罗斯|印度|意大利|西班牙|加拿大|澳大利亚|巴西|埃及|伦敦|巴黎|柏林|罗马|东京|莫斯科|纽约|华盛顿|"
    "悉尼|堪培拉|亚洲|欧洲|非洲|长江|黄河|[秦汉晋隋唐宋元明清][朝代]"
)
_CHINESE = (
    rf"(?<=《)[^《》\n]{{1,40}}(?=》)|{_PLACES}"
    rf"|(?<=[是为叫由于在])(?:[{_SURNAMES}](?![的了]){_HAN}{{1,2}}?|{_HAN}{{1,6}}(?:·{_HAN}{{1,6}}?){{1,2}}"
    rf"|{_HAN}{{1,6}}?(?:[省市县州国山河江湖岛]|大学|公司))(?=[，。；！？、,.]|$|所|创|发[明现]|设计|撰|编|提出|主持)"
)


class Name(NamedTuple):
    start: int
    end: int
    sure: bool  # a lone word that opens a sentence has its capital either way


def find_names(text: str, context: str = "") -> list[Name]:
    """In order. Labels such as B12 and 3.9.1 count. `context` may show that a sentence's first word is a name."""
    chinese = [] if text.isascii() else [Name(*match.span(), True) for match in re.finditer(_CHINESE, text)]
    names: list[Name] = []
    for word in _capitalised(text):
        if names and word.start - names[-1].end < 10 and re.fullmatch(_LINK, text[names[-1].end : word.start]):
            names[-1] = Name(names[-1].start, word.end, True)
        else:
            names.append(word)
    known = {text[name.start : name.end] for name in names if name.sure} | _inside_sentences(context)
    return sorted([*chinese, *(n._replace(sure=n.sure or text[n.start : n.end] in known) for n in names)])


def _capitalised(text: str) -> Iterator[Name]:
    for match in re.finditer(_WORD, text):
        word = match[0]
        label = any(map(str.isdigit, word)) and (word[0].isalpha() or word.count(".") > 1)
        if label or (word[0].isupper() and word != "I"):
            opens = not label and re.search(_SENTENCE_START, text[max(0, match.start() - 12) : match.start()])
            if not opens or (len(word) > 1 and not word.istitle()):
                yield Name(*match.span(), True)
            elif terms(word) and word.lower() not in _OPENERS.split():
                yield Name(*match.span(), False)


@functools.lru_cache(maxsize=2)
def _inside_sentences(context: str) -> frozenset[str]:
    return frozenset(re.findall(r"(?<=[a-z,] )[A-ZÀ-Þ]\w+", context))
