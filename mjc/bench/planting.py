"""Plants one known defect in accepted text. Each planter lists the edits that it could make."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mjc.verifier.values import find_values

KINDS = ("number", "date", "negation", "name", "requirement")

# Code, addresses, headings and list numbers: a change there is no false statement.
_UNTOUCHED = r"(?m)`[^`\n]*`|\w+://\S+|\]\([^)\n]*\)|^[ \t]*#.*|^[ \t]*\d+[.)、]"
_SENTENCE = r"(?:[^.!?。！？\n]|[.!?](?=\S)|\n(?=[a-z]))+[.!?。！？]?"
_REQUIREMENT = r"(?i)\b(?:must|shall|should|required to|needs? to|ha(?:s|ve) to)\b|必须|应当|不得|务必|禁止"
_NEGATED = r"(?i)\b(?:not|never|no|nor|without|cannot)\b|n['’]t\b|[不没无未非]"
_OPPOSITES = (  # in a sentence that is negative already
    (r"\b(is|are|was|were|will|must|should|does|do|did|has|have) not\b(?! only)", r"\1"),
    (r"\b(is|are|was|were|should|does|do|did|has|have)n['’]t\b", r"\1"),
    (r"\bcannot\b|\bcan['’]t\b", "can"),
    (r"\bnever\b", "always"),
    (r"(?<![是能会可])不(是|能|会|支持|需要|允许)", r"\1"),
    (r"(?<!有)没有", "有"),
    (r"不得(?!不)", "可以"),
)
_NEGATIONS = (  # in one that is not
    (r"\b(is|are|was|were|will|must|should)\b(?= [a-z\d])", r"\1 not"),
    (r"\bcan\b(?= [a-z])", "cannot"),
    (r"(?<![但于总还或只可就而也都要凡若倒算])是(?!否)", "不是"),
    (r"(可以|需要|允许)", r"不\1"),
    (r"必须", "不必"),
)
_NAME = r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*\b"
_CALENDAR = r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber|\w+day"
_SPARE_NAMES = ("Harlow", "Okafor", "Lindqvist")
_CHINESE_NAMES = (
    (r"[王李张刘陈杨黄赵周吴](?=先生|女士|经理|教授|医生|老师|主任|总监)", tuple("王李张刘陈杨")),
    (r"北京|上海|广州|深圳|杭州|成都|南京|武汉|西安|重庆", ("北京", "上海", "成都", "武汉")),
)


class Edit(NamedTuple):
    kind: str
    start: int
    end: int
    words: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.words + text[self.end :]


def edits(text: str, rng: random.Random) -> dict[str, Edit]:
    """One edit of each kind that the text has room for."""
    untouched = {at for match in re.finditer(_UNTOUCHED, text) for at in range(*match.span())}
    found: dict[str, list[Edit]] = {}
    for edit in (*_values(text, rng), *_negations(text), *_names(text, rng), *_requirements(text)):
        if edit.start not in untouched or edit.kind == "requirement":
            found.setdefault(edit.kind, []).append(edit)
    return {kind: rng.choice(listed) for kind, listed in found.items()}


def _values(text: str, rng: random.Random) -> Iterator[Edit]:
    for value in find_values(text):
        spelt = text[value.start : value.end]
        runs = list(re.finditer(r"\d+", spelt))
        if runs and (value.kind == "date" or re.fullmatch(r"(?:1[5-9]|20)\d\d", spelt)):
            # One step back leaves a day or a month valid.
            old = int(runs[-1][0])
            new = old - (rng.randint(2, 9) if old > 999 else 1) if old > 1 else old + 1
            start, end = (value.start + at for at in runs[-1].span())
            yield Edit("date", start, end, str(new).zfill(end - start if runs[-1][0][0] == "0" else 0))
        elif value.kind != "date" and (digit := re.search("[1-9二三四五六七八九]", spelt)):
            # The leading digit moves by two or more, so that the result is no rounding of the original.
            digits = "123456789" if digit[0].isascii() else "二三四五六七八九"
            others = [other for n, other in enumerate(digits) if abs(n - digits.index(digit[0])) > 1]
            yield Edit("number", value.start + digit.start(), value.start + digit.end(), rng.choice(others))


def _negations(text: str) -> Iterator[Edit]:
    for sentence in re.finditer(_SENTENCE, text):
        if not sentence[0].endswith(("?", "？")):
            for pattern, opposite in _OPPOSITES if re.search(_NEGATED, sentence[0]) else _NEGATIONS:
                for match in re.compile(pattern).finditer(text, *sentence.span()):
                    yield Edit("negation", *match.span(), match.expand(opposite))


def _names(text: str, rng: random.Random) -> Iterator[Edit]:
    common = set(re.findall(r"\b[a-z]+\b", text))
    named = [m for m in re.finditer(_NAME, text) if not re.match(_CALENDAR, m[0]) and m[0].lower() not in common]
    for match in named:
        yield _swapped(match, _strangers(match[0], [other[0] for other in named]) or _SPARE_NAMES, rng)
    for pattern, others in _CHINESE_NAMES:
        for match in re.finditer(pattern, text):
            yield _swapped(match, others, rng)


def _strangers(name: str, names: Sequence[str]) -> list[str]:
    """Names that share no word with this one: "Varga" and "Ilse Varga" are one person."""
    return [other for other in names if set(other.split()).isdisjoint(name.split())]


def _swapped(match: re.Match[str], names: Sequence[str], rng: random.Random) -> Edit:
    return Edit("name", *match.span(), rng.choice([name for name in names if name != match[0]]))


def _requirements(text: str) -> Iterator[Edit]:
    for sentence in re.finditer(_SENTENCE, text):
        words = sentence[0].strip()
        rest = text[: sentence.start()] + text[sentence.end() :]
        if re.search(_REQUIREMENT, words) and words not in rest and re.search(r"\w", rest):
            yield Edit("requirement", *sentence.span(), "")
