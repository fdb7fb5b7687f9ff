"""Finds a stated change and its two ends, in each order that English and Chinese put them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mjc.verifier import units
from mjc.verifier.lexicon import wordset
from mjc.verifier.sentence import Shape

_UP = (
    "increase increased increases increasing up rise rose risen rises rising grew grow grows grown growing growth gain "
    "gained jump jumped climbed surge surged soared higher more uptick hike raise raised boost bump markup uplift"
)
_DOWN = (
    "decrease decreased decreases decreasing down fall fell fallen falls falling drop dropped drops dropping decline "
    "declined declining reduction reduced reducing cut lower less fewer shrank shrunk dip dipped slid plunged smaller "
    "saving savings discount cheaper"
)
_NEUTRAL = "change changed improvement improved faster slower speedup difference"
DIRECTIONS = {
    **dict.fromkeys(_UP.split(), 1),
    **dict.fromkeys(_DOWN.split(), -1),
    **dict.fromkeys(_NEUTRAL.split(), 0),
}
_FILLER = wordset(
    "a an the of by or which that that's that’s this it is was represents representing marking reflecting for i.e. so "
    "total overall net relative exactly resulting in means meaning giving amounting to equal equivalent percentage "
    "percent full healthy solid strong sharp modest year-over-year yoy"
)
# Words that may start a new subject between a number and the percentage.
BREAKS = wordset("and but while whereas with as which due because driven after when of if plus or to from by") - {
    "of",
    "as",
}
WHEN = wordset("in on at for during last this a the per over as of by today now earlier ago previously")

_TAIL = r"(?:[ -]?[a-z/°'’]+\b| ?\(?(?:[a-z]{1,2}X|[YDX])\)?){0,9}?"
_OWNER = r"(?:(?:the |last |an? )?(?:[a-zYXD-]+['’]s |[a-zYX]+ (?:[a-z]+ )?of ))?(?:just |only )?"
_A, _B = "(?P<a>[NP])", "(?P<b>[NP])"
_PAIRS = (  # whether the two may be meant the other way round, and the pattern
    (False, rf"\bfrom {_OWNER}{_A}(?P<ta>{_TAIL}) (?:up |down )?to (?:just |only )?{_B}"),
    (False, rf"{_A}(?P<ta>{_TAIL}) ?(?:→|->|=>|⇒) ?{_B}"),
    (False, rf"{_B}(?P<tb>{_TAIL}),? \(?(?:up |down )?from {_OWNER}{_A}(?!{_TAIL} to [NP])"),
    (True, rf"{_B}(?P<tb>{_TAIL}),? \(?(?:(?:as )?compared (?:to|with)|versus|vs\.?|against) {_OWNER}{_A}"),
    (True, rf"\b(?:was|were) {_A}(?P<ta>{_TAIL})(?:,| and|, and|;) (?:it )?(?:is |are |was )?(?:now )?{_B}"),
)
_AMOUNT = (
    r"(?P<sign>[+±] ?)?(?:(?P<n>N)[ -]?(?P<points>(?:percentage|basis)[ -]points?|points?|pp|ppts?|pts?|bps?)\b"
    r"|(?P<p>P)(?P<ppoints>[ -]points?)?)"
)
_AFTER = (
    rf"(?P<tail>{_TAIL})\)?(?P<link>[,;:.]? ?[(—–-]{{0,2}} ?(?:[a-z.'’-]+ ){{0,7}}?"
    rf"(?:N(?: [a-z]+)?,? (?:or |\())?){_AMOUNT}(?P<noun> [a-z]+\b)?"
)
_BEFORE = (
    rf"(?:(?P<verb>[a-z]+) (?:by |of )?(?:N(?: [a-z]+)?,? (?:or |\())?)?{_AMOUNT}\)?(?P<noun> [a-z]+)??"
    r"(?: in [a-z]+(?:(?: [a-z]+){1,2},)?| in Y| (?:last|this) [a-z]+| year[- ]over[- ]year| yoy)?[,:]? ?[(—–]? ?"
    r"(?:(?:going|rising|falling|moving|growing|dropping) )?(?:to )?$"
)
_BETWEEN = (
    rf"{_B}(?P<tb>{_TAIL})(?P<link>,? ?[(—–]? ?(?:[a-z'’]+ ){{0,5}}?){_AMOUNT}(?P<noun> [a-z]+)??"
    rf"(?: year[- ]over[- ]year)?,? (?:from|over|than|on|compared (?:to|with)|versus|vs\.?) {_OWNER}{_A}"
    rf"(?!{_TAIL} to [NP])"
)
_CLOSES = (
    r"$|[.,;:)!|—]| ?\n| (?:[-–(|]|and|but|due|driven|thanks|mainly|primarily|which|after|overall|because|as a|while"
    r"|in (?:total|just|N|Y|an? )|(?:in|over) (?:the |that |this )?(?:same )?(?:period|time|N))"
)
YEARLY = r"year[- ]o(?:ver|n)[- ]year|\byoy\b|同比"

_ZH_UP, _ZH_DOWN = (
    "增长|增加|上升|上涨|提高|提升|上调|增幅|涨幅|升幅|涨|增|多",
    "下降|减少|降低|下跌|下滑|下调|缩短|缩减|节省|降幅|跌幅|减幅|降|跌|少",
)
_ZH_UNIT = r"(?: ?[a-z/]{1,6}|[^ -~。]{1,4}?)?"
_ZH_WHEN = r"(?:(?:[^ -~。]|[YDX]|N(?=[月季])){1,9}?)?"
_ZH_CLAIM = (
    rf"(?:[同环]比|累计|总?共|整体|即|相当于)?(?:(?P<up>{_ZH_UP})|(?P<down>{_ZH_DOWN}))(?:幅度|率)?"
    r"(?:了|为|是|达到?|高达)?"
    r"(?:N[^ -~。]{0,2},(?:即|[增涨降跌]幅为?))?(?:(?P<p>P)|(?P<n>N)(?P<points>个百分点|个基点|成(?!半)))"
)
_ZH_PAIR = rf"[从由]{_ZH_WHEN}{_A}(?P<ta>{_ZH_UNIT})(?:[^ -~。]{{0,4}}?)[到至为成]了?{_ZH_WHEN}{_B}(?P<tb>{_ZH_UNIT})"
_CHINESE = (
    rf"{_ZH_PAIR}[,(。]? ?{_ZH_CLAIM}",
    rf"{_ZH_CLAIM}[,(:] ?{_ZH_PAIR}(?=$|[,。;)]| ?\n)",
    rf"{_B}(?P<tb>{_ZH_UNIT}),?(?:相?比|较|与){_ZH_WHEN}{_A}(?P<ta>{_ZH_UNIT})(?:相比,?)?{_ZH_CLAIM}",
    rf"(?:去年|上年|上月|上个月|原价|原来|之前)[^ -~。]{{0,6}}{_A}(?P<ta>{_ZH_UNIT}),"
    rf"(?:今年|本月|这个月|现价|现在)[^ -~。]{{0,6}}{_B}(?P<tb>{_ZH_UNIT}),{_ZH_CLAIM}",
)


class Claim(NamedTuple):
    """Numbers are places in the shape."""

    before: int
    after: int
    stated: int
    span: tuple[int, int]
    word: str  # that gives the direction
    direction: int  # 1, -1, or 0 if it gives none
    points: str = ""  # the unit, when that is not per cent
    reversible: bool = False


def in_english(shape: Shape) -> Iterator[Claim]:
    text = shape.text
    if "P" not in text and not re.search("point|pp|pt|bp", text):
        return
    if re.search(r"\b(?:rang(?:e[sd]?|ing)|var(?:y|ies|ied|ying)|runs?|aged?|ages|anywhere) from", text):
        return
    for reversible, pattern in _PAIRS:
        for pair in re.finditer(pattern, text):
            if BREAKS.isdisjoint((pair.groupdict().get("ta") or pair.groupdict().get("tb") or "").split()):
                claims = (_stated_after(pair, text), _stated_before(pair, text))
                yield from (claim._replace(reversible=reversible) for claim in claims if claim)
    for match in (
        re.finditer(_BETWEEN, text) if re.search("P.{0,40}(from|over|than|on|compared|versus|vs) ", text) else ()
    ):
        word = _direction_word(match["link"], match["noun"])
        a_difference = re.search(r"(?:by|of|increased|decreased|rose|fell|grew|up|down) $", text[: match.start()][-12:])
        if (
            word
            and BREAKS.isdisjoint(match["tb"].split())
            and not (a_difference and not re.search("(?<!se) of $", text[: match.start()][-12:]))
        ):
            yield _claim(match, match, match.span(), word)


def _claim(pair: re.Match[str], amount: re.Match[str], span: tuple[int, int], word: str) -> Claim:
    points = amount["points"] or amount["ppoints"] or ""
    stated = amount.start("n" if amount["n"] else "p")
    return Claim(pair.start("a"), pair.start("b"), stated, span, word, DIRECTIONS.get(word, int(word == "+")), points)


def _direction_word(link: str, noun: str | None) -> str | None:
    """None if the words bring in anything but the change itself, and "" if they name no direction."""
    words = re.findall("[a-z][a-z.'’-]*", re.sub(r"N [a-z]+", "", link))
    if any(word not in _FILLER and word not in DIRECTIONS for word in words):
        return None
    return next((word for word in [(noun or "").strip(), *reversed(words)] if word in DIRECTIONS), "")


def _stated_after(pair: re.Match[str], text: str) -> Claim | None:
    at = pair.end()
    pattern = re.compile(_AFTER)
    match = pattern.match(text, at)
    if match and match["link"][:1] == " " and match["link"][1:2].isalpha():  # the link took words of the tail
        words = match["link"].split()
        kept = list(reversed([*_while_filler(reversed(words))]))
        subject = re.search(r"(?:ing|se|th|ge|rop|ump|fall|ine|ion|ove) $", text[: pair.start()][-8:])
        if (
            not kept
            or kept[0] in (("a", "an", "the") if subject else ("a", "an", "the", "is", "was"))
            or not BREAKS.isdisjoint(words[: len(words) - len(kept)])
        ):
            return None
        if kept[0] in DIRECTIONS and (len(kept) < len(words) or len(match["tail"].split()) > 1):
            return None  # "on sales up 8%"
        link = " ".join(kept) + " "
    elif match:
        link = match["link"]
    if not match or not BREAKS.isdisjoint(match["tail"].split()):
        return None
    word = _direction_word(link, match["noun"])
    if word is None:
        return None
    end = match.end() if word and word == (match["noun"] or "").strip() else match.end() - len(match["noun"] or "")
    led = DIRECTIONS.keys() & set(text[: pair.start()].split()[-2:])
    signed = "+" if match["sign"] == "+" else ""
    if not word and not signed and not (led and re.search(r"\b(?:or|by) $", link)):
        word = "-" if link.strip() in ("(", ",") else ""  # only if the number turns out to have a minus
        if not word:
            return None
    rest = re.sub(f" (?:{YEARLY})", "", text[end:], count=1)
    subject = re.match(r" in (?:the |our |its )?([a-z]+)", rest)
    if not re.match(_CLOSES, rest) and not (subject and subject[1][:4] in text[: match.end("tail")] + " price cost"):
        return None
    claim = _claim(pair, match, (pair.start(), end), word or signed or "change")
    if claim.word == "change" and len(led) == 1:  # the verb gives the direction: "fell from 80 to 60, a 25% change"
        verb = led.pop()
        return claim._replace(word=verb, direction=DIRECTIONS[verb], span=(text.rindex(verb, 0, pair.start()), end))
    return claim


def _while_filler(words: Iterator[str]) -> Iterator[str]:
    for word in words:
        if word not in _FILLER and word not in DIRECTIONS:
            return
        yield word


def _stated_before(pair: re.Match[str], text: str) -> Claim | None:
    match = re.compile(_BEFORE).search(text, max(0, pair.start() - 70), pair.start())
    if not match or (match["noun"] and match["noun"].strip() not in DIRECTIONS):
        return None
    if pair.start("b") < pair.start("a") and not match[0].endswith("to "):
        return None
    if text[pair.start("a")] == "P" and text.startswith(" of", pair.end()):
        return None
    word = (match["noun"] or "").strip() or match["verb"] or ""
    if word not in DIRECTIONS:
        verbs = [
            earlier
            for earlier in text[: match.start()].split()[-3:]
            if earlier in ("cut", "reduced", "raised", "increased", "decreased", "improved")
        ]
        if not verbs or " by " not in f" {match[0]}":
            return None
        word = verbs[-1]
    return _claim(pair, match, (match.start(), pair.end()), word)


def in_chinese(shape: Shape) -> Iterator[Claim]:
    for pattern in _CHINESE:
        for match in re.finditer(pattern, shape.text):
            first, second = (
                re.sub("[增上提下降减涨跌升缩变调回的].*", "", match[name]).strip() for name in ("ta", "tb")
            )
            if not first or not second or first[0] == second[0] or (units.named(first) and units.named(second)):
                stated, word = match.start("n" if match["n"] else "p"), match["up"] or match["down"]
                direction = 1 if match["up"] else -1
                yield Claim(
                    match.start("a"), match.start("b"), stated, match.span(), word, direction, match["points"] or ""
                )
