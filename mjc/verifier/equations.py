"""Finds the equations in a sentence whose two sides are known in full."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mjc.verifier import units
from mjc.verifier.expressions import Parser, Term
from mjc.verifier.lexicon import wordset
from mjc.verifier.numbers import Number
from mjc.verifier.tokens import OPERATORS, Token

# Words that compute. Beside an expression, they make it part of something larger.
_COMPUTING = wordset(
    "half halves twice thrice double doubled triple tripled third thirds fourth fourths fifth fifths tenth tenths "
    "hundredths root roots log ln lg exp sin cos tan abs gcd lcm max choose factorial mod modulo percent negative "
    "reciprocal inverse opposite average mean median midpoint floor ceil ceiling round rounded rounding digit digits "
    "dozen dozens hundreds thousands millions pi xor power remainder complement"
)
_CHINESE_COMPUTING = "半|倍|根|平均|负|次方|次幂|绝对值|倒数|相反数|余|折|成$|[加减乘除]$|取整|四舍五入"
_LINKS = wordset("of than at for by from with per each to off over into out and or less add")
_NEW_CLAUSE = wordset("and or but so because since then while where if than ago thus therefore")
_OPENERS = wordset("so that since because and as then thus hence therefore have get")


class Equation(NamedTuple):
    left: Term
    sign: Token
    right: Term
    earlier: tuple[Number, ...]  # numbers before it in the clause, which the result may take in
    chained: bool  # the left side is also the right side of the equation before
    last: bool  # no other equation goes on from its right side


class _Row(NamedTuple):
    term: Term
    first: int  # token indexes
    end: int


def equations(tokens: Sequence[Token]) -> Iterator[Equation]:
    rows = list(_rows(tokens))
    for index, (left, right) in enumerate(zip(rows, rows[1:])):
        if right.first != left.end + 1 or tokens[left.end].kind not in ("=", "is"):
            continue
        before = rows[index - 1] if index else None
        chained = left.first > 0 and tokens[left.first - 1].kind == "="
        if _whole_on_the_left(tokens, left, before) and _whole_on_the_right(tokens, right, left):
            last = right.end == len(tokens) or tokens[right.end].kind != "="
            yield Equation(left.term, tokens[left.end], right.term, _earlier(tokens, left.first), chained, last)
    for index, token in enumerate(tokens):
        if token.inside and not (index and tokens[index - 1].end == token.start and token.text != "("):
            yield from equations(token.inside)


def _rows(tokens: Sequence[Token]) -> Iterator[_Row]:
    parser = Parser(tokens)
    while (first := parser.at) < len(tokens):
        if tokens[first].kind != "word" and (term := parser.row()):
            yield _Row(term, first, parser.at)
        else:
            parser.at = first + 1


def _earlier(tokens: Sequence[Token], first: int) -> tuple[Number, ...]:
    found = []
    for token in reversed(tokens[max(0, first - 12) : first]):
        if token.kind in ("stop", "="):
            break
        if token.kind == "number" and token.number:
            found.append(token.number)
    return tuple(found)


def _whole_on_the_left(tokens: Sequence[Token], row: _Row, before: _Row | None) -> bool:
    """Whether nothing before the row, and none of its words, takes part in the sum."""
    lead: list[Token] = []
    at = row.first - 1
    while at >= 0 and tokens[at].kind == "word" and len(lead) < 4:
        lead.append(tokens[at])
        at -= 1
    beyond = tokens[at].kind if at >= 0 else "stop"
    opening = tokens[row.first]
    chained_result = before is not None and before.first > 0 and tokens[before.first - 1].kind == "="
    if (
        at > 0
        and not lead
        and tokens[at].text == ","
        and tokens[at - 1].number
        and re.fullmatch("[0-9]{3}", opening.text)
        and not chained_result
    ):
        return False  # "14, 400" may be one number
    if not lead and beyond not in ("stop", "=", "is"):
        return False
    if len(lead) < 4 and beyond in (*OPERATORS, "root", "frac") and at > 0:
        return False
    if lead:
        touches = lead[0].end == opening.start and lead[0].text.isascii()
        variable = len(lead[0].text) == 1 and lead[0].text not in "ai" and lead[0].text.isascii()
        if touches or variable or (opening.kind in ("+", "-") and tokens[row.first + 1].start > opening.end):
            return False
        if _computes(lead[:3]) and lead[0].text not in ("is", "be", "was", "get"):
            return False
    elif opening.kind == "+":
        return False
    if lead and beyond in ("number", "group", "unknown") and len(lead) < 4:
        linked = lead[0].text in _LINKS or (len(lead) == 1 and units.named(lead[0].text) is not None)
        if linked and (len(lead) < 3 or lead[0].text == "than") and not (chained_result and lead[0].text == "and"):
            return False
    if not _computed(row.term):
        return beyond != "unknown" and (lead[0].text in _OPENERS if lead else beyond in ("stop", "="))
    return not any(_has_unknown(term, last=False) for term in row.term.walk())


def _whole_on_the_right(tokens: Sequence[Token], row: _Row, left: _Row) -> bool:
    last = row.term.parts[-1]
    after = tokens[row.end] if row.end < len(tokens) else None
    if after and after.kind not in ("stop", "=", "is"):
        said = [word.text for word in last.words]
        if after.kind in OPERATORS and len(said) < 4 and not _is_dash(tokens, row.end):
            return False
        if after.kind in ("unknown", "power", "root", "frac", "number") and not said and after.text not in "✓✔✅":
            return False
        if after.kind == "group" and after.start == last.end:
            return False
        another = said == ["and"] and any(token.kind == "=" for token in tokens[row.end : row.end + 8])
        if (
            after.number
            and not another
            and said
            and len(said) < 3
            and (said[-1] in ("and", "r", "to", "or") or units.named(said[-1]))
        ):
            return False
    return not any(_has_unknown(term, last=term is last) for term in row.term.walk())


def _is_dash(tokens: Sequence[Token], at: int) -> bool:
    """The dash of "= 12 - a good result"."""
    return tokens[at].kind == "-" and [token.kind for token in tokens[at + 1 : at + 4]] == ["word"] * 3


def _computed(row: Term) -> bool:
    return len(row.numbers) > 1 or any(term.kind in ("!", "root", "square", "cube") for term in row.walk())


def _computes(words: Sequence[Token]) -> bool:
    return any(
        word.text in _COMPUTING if word.text.isascii() else re.search(_CHINESE_COMPUTING, word.text[-5:])
        for word in words
    )


def _has_unknown(term: Term, last: bool) -> bool:
    """Whether its words hold a variable or a sum of their own. After the last term, words run on into the prose."""
    if not term.words:
        return False
    first, said = term.words[0], [word.text for word in term.words]
    if said[0] in ("am", "pm", "o'clock", "st", "nd", "rd", "th") or _is_variable(first, term):
        return True
    if any(a == "/" and len(b) == 1 and b.isascii() and not units.named(b) for a, b in zip(said, said[1:7])):
        return True
    if last:
        return said[0] != "digits" and _computes(
            [first._replace(text=first.text if first.text.isascii() else first.text[:2])]
        )
    share = term.number is not None and (term.number.percent or term.number.form == "fraction")
    letter = any(len(word) == 1 and "b" <= word <= "z" for word in said[1:] if "/" not in said)
    return _computes(term.words) or letter or not _NEW_CLAUSE.isdisjoint(said) or (share and said[0] in ("of", "off"))


def _is_variable(word: Token, term: Term) -> bool:
    touches = word.start == term.end
    if word.kind == "group":
        inside = "".join(token.text for token in word.inside)
        return inside.isascii() and (touches or len(inside) == 1)
    if not (word.text.isascii() and word.text.isalpha()):
        return False
    if units.named(word.text):
        return len(word.text) == 1 and (term.number is None or bool(term.number.currency))
    if word.text in ("a", "i") and not touches:
        return len(term.words) == 1
    return len(word.text) == 1 or (touches and len(word.text) < 4)
