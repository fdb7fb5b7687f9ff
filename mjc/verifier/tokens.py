"""Cuts a sentence into the tokens of arithmetic, with brackets already nested."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mjc.verifier.numbers import Number, read_numbers
from mjc.verifier.sentence import Sentence

MAX_DEPTH = 30
_PIECE = (
    r"(?:multiplied|divided) by\b|(?:is )?equal to\b|to the power of\b|square root of\b|(?:comes|works out) to\b"
    r"|[a-z]+(?:['’-][a-z]+)*\.?|\\[a-z]+|\\.|[<>=!+*/:-]=+|=>|->|\*\*+|//|\+\+|\^\{? ?\\circ\}?|\S"
)
_CHINESE = "(加上|减去|乘以|乘上|除以|约?等于|的平方根?|的立方根?|[加减乘]|[是为得的](?=$))"
_SPELLINGS = {
    "+": "+ plus 加 加上",
    "-": "- – minus 减 减去",
    "*": "* × · times \\times \\cdot \\ast 乘 乘以 乘上",
    "/": "/ ÷ \\div 除以",
    "^": "^ **",
    "=": "= equals 等于",
    "is": "is makes gives 是 为 得",
    "power": "² ³ squared cubed 的平方 的立方",
    "root": "√ \\sqrt sqrt",
    "frac": "\\frac \\dfrac \\tfrac",
    "stop": ', ; : . ? | " “ ” — ， ； 。 、 ？ ！ '
    "\\\\ \\[ \\] \\quad \\qquad \\implies \\rightarrow → ⇒ => -> ≈ \\approx • #",
    "word": "° ℃ ¢ € £ ¥ ' ’",
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()} | {
    "multiplied by": "*",
    "divided by": "/",
    "is equal to": "=",
    "equal to": "=",
    "to the power of": "^",
    "square root of": "root",
    "comes to": "is",
    "works out to": "is",
}
OPERATORS = ("+", "-", "*", "/", "^")


class Token(NamedTuple):
    """`kind` is a key of `_SPELLINGS`, "number", "group", or "unknown" for what may change the meaning beside it."""

    kind: str
    text: str
    start: int
    end: int
    number: Number | None = None
    inside: tuple[Token, ...] = ()


def tokenize(sentence: Sentence) -> list[Token]:
    tokens = _in_context(list(_flat(sentence)), sentence.lower)
    bullet = sentence.lower.lstrip().startswith(("- ", "* ", "+ ", "– "))
    if len(re.findall("[0-9]·[0-9]", sentence.text)) > 1:  # some journals set the decimal point so
        return []
    continues = bullet and sentence.follows(r"^ *[$0-9(][^=:a-zA-Z]*[0-9)] *\n$")
    return [] if continues else _nested(tokens[bullet:])


def _flat(sentence: Sentence) -> Iterator[Token]:
    taken = {at for moment in sentence.moments for at in range(moment.start, moment.end)}
    done = 0
    for number in read_numbers(sentence.text, signed=False):
        yield from _between(sentence.lower, done, number.start)
        figures = sentence.text[slice(*number.figures)]
        padded = figures[0] == "0" and figures[1:2].isdigit()
        known = number.sure and not padded and number.figures[0] not in taken
        yield Token("number" if known else "unknown", figures, number.start, number.end, number)
        done = number.end
    yield from _between(sentence.lower, done, len(sentence.lower))


def _between(text: str, start: int, end: int) -> Iterator[Token]:
    chinese = start
    for match in re.compile(_PIECE).finditer(text, start, end):
        piece = match[0]
        if match.start() < chinese or piece == "$":
            continue
        if piece >= "\u3040" and piece.isalpha():
            chinese = match.end()
            while chinese < end and text[chinese] >= "\u3040" and text[chinese].isalpha():
                chinese += 1
            yield from _chinese(text[match.start() : chinese], match.start())
            continue
        word = piece.rstrip(".") or piece
        default = "word" if "a" <= piece[0] <= "z" or "circ" in piece else piece if piece in "()[]{}" else "unknown"
        yield Token(_KINDS.get(word, default), word, *match.span())


def _chinese(run: str, start: int) -> Iterator[Token]:
    """A sign counts as one at the end of the words, just before a number; 加 is also part of 增加 and 加班."""
    pieces = [piece for piece in re.split(_CHINESE, run) if piece]
    signs = 0
    while signs < len(pieces) and (pieces[-1 - signs] in _KINDS or pieces[-1 - signs] == "的"):
        signs += 1
    words = "".join(pieces[: len(pieces) - signs])
    if signs and words and words[-1] + pieces[-signs] in ("增加", "参加", "追加", "削减", "不等于", "不是", "因为"):
        words, signs = run, 0
    for piece in filter(None, [words, *pieces[len(pieces) - signs :]]):
        yield Token(_KINDS.get(piece, "word"), piece, start, start + len(piece))
        start += len(piece)


def _in_context(tokens: list[Token], text: str) -> list[Token]:
    """Settle the signs that have several meanings."""
    edge = Token("stop", "", -1, -1)
    for index, token in enumerate(tokens):
        if token.text not in ("x", "!", ":", "times", "|", ",", "."):
            continue
        before, after = tokens[index - 1] if index else edge, tokens[index + 1] if index + 1 < len(tokens) else edge
        touches = before.end == token.start
        kind = token.kind
        if token.text == "x":
            negative = after.kind == "-" and not touches and text[after.end : after.end + 1].isdigit()
            kind = "*" if after.kind in ("number", "(", "[", "frac") or negative else "word"
        elif token.text == "!":
            kind = "power" if touches and before.kind in ("number", ")") else "stop"
        elif token.text == ":" and before.number and after.number and touches == (token.end == after.start):
            kind = "unknown"  # a ratio, or a division
        elif token.text == "times" and after.kind in (*OPERATORS[2:], "+", "=", "stop"):
            kind = "word"
        elif token.text == "|" and (touches or token.end == after.start) and not text.lstrip().startswith("|"):
            kind = "unknown"  # an absolute value
        elif (token.text == "," and touches and before.number and after.number and token.end == after.start) or (
            token.text == "." and before.kind in OPERATORS
        ):
            kind = "unknown"
        tokens[index] = token._replace(kind=kind)
    return tokens


def _nested(tokens: list[Token]) -> list[Token]:
    """A bracket with no partner is "unknown"."""
    levels: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in ("(", "[", "{"):
            if len(levels) > MAX_DEPTH:
                return []
            levels.append([token])
        elif token.kind not in (")", "]", "}"):
            levels[-1].append(token)
        elif len(levels) == 1:
            label = len(levels[0]) == 1  # the "1)" of a list
            levels[0].append(token._replace(kind="stop" if label else "unknown"))
        else:
            opening, *inside = levels.pop()
            levels[-1].append(Token("group", opening.text, opening.start, token.end, None, tuple(inside)))
    for opening, *inside in levels[1:]:
        levels[0] += [opening._replace(kind="unknown"), *inside]
    return levels[0]
