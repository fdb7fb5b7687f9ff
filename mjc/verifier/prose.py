"""Finds the prose in a text and cuts it into sentences. Whatever is left out becomes spaces, so offsets hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mjc.verifier.folding import fold
from mjc.verifier.lexicon import wordset

MAX_SENTENCE = 2000
_FENCE = r"[ >]*(?:(?:[-*+]|[0-9]+[.)]) +)?(`{3,}|~{3,})([^`]*)$"
_URL = r"(?:https?|ftp)://[!#-&(*-;=?-Z\\^-~]+"
_WRAPPER = r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|boxed|mbox|operatorname) ?\{((?:[^{}\n]|\{,\}){0,200})\}"
_SPACING = (
    r"\\\\(?=\s{0,40}&? ?=)|\\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed)(?![a-z])|(?<!\\)\\[(); :]"
    r"|(?<![0-9,])\\[,!]|\\[,!](?![0-9])|\\(?=[%$])|&(?= ?=)"
)
_OPERATORS = ("+", "×", "=", " -", " *", " /", "\\times", "\\cdot")
_END = r"[.!?](?=[\"')\]]* +[^\sa-z=+*/×]| *\n)|\. (?=[a-z])|[。！？]|\n"
# Openings that finish the thought of the sentence before: "It went from 80 to 100. That is a 25% rise."
_SEQUELS = (
    " That is ", " That's ", " That’s ", " That was ", " This is a", " This represents ", " That represents ",
    " It took ", " That took ", " It lasted ", " Their sum", " Their average", " Their mean", " The total is",
    " The average is", " The mean is", " The sum is", " Total:", " Duration:",
    "历时", "共计", "合计", "总计", "增幅", "涨幅", "降幅",
)  # fmt: skip
_ABBREVIATIONS = wordset(
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun approx est ca c vs "
    "mr mrs ms dr no rs g e sq"
)
_UNIT_ABBREVIATIONS = wordset("m ft in oz lb lbs hr hrs min mins sec mi yd")


def blank(match: re.Match[str]) -> str:
    return re.sub("[^\n]", " ", match[0]) if "\n" in match[0] else " " * len(match[0])


def without_code(text: str) -> str:
    """Folded text, less code blocks and code spans."""
    text = fold(text)
    if "```" in text or "~~~" in text:
        text = "\n".join(_outside_fences(text.split("\n")))
    if "`" in text:
        text = re.sub(r"(?<!`)(``?)(?!`)(?:[^`\n]|(?<=[^`])`(?!`)(?=[^`\n]{0,99}``)){1,500}?\1", _opaque, text)
    for tag in ("pre", "code", "script", "style"):
        text = _blank_between(text, f"<{tag}>", f"</{tag}>")
    return text


def readable(text: str) -> str:
    """`without_code` text, less comments, addresses and the markup that stands between numbers."""
    text = _blank_between(text, "<!--", "-->")
    if "://" in text:
        text = re.sub(_URL, _opaque, text)
    if "<<" in text:
        text = re.sub(r"<<[^<>\n]{1,99}>>", blank, text)
    if "\\" in text:
        text = re.sub(_SPACING, blank, re.sub(_WRAPPER, _unwrapped, text))
    if "**" in text:
        text = re.sub(r"(?<![0-9a-zA-Z)*])\*\*(?=[^\s*])((?:[^\n*]|\*(?!\*)){1,300})(?<=\S)\*\*", _unwrapped, text)
    if "*" in text or "_" in text:
        text = re.sub(r"(?<![^\s(])([*_]{1,3})(?=[^\s*_])([^\n*_]{1,200})(?<=\S)\1(?![\w(*$])", _unwrapped, text)
    return text


def _opaque(match: re.Match[str]) -> str:
    """Something stood here: "`n` + 2 = 5" must not read as "+ 2 = 5"."""
    return "¶".ljust(len(match[0]))


def _unwrapped(match: re.Match[str]) -> str:
    start, end = match.span(match.re.groups)
    return " " * (start - match.start()) + match.string[start:end] + " " * (match.end() - end)


def _outside_fences(lines: list[str]) -> Iterator[str]:
    fence = ""
    for line in lines:
        mark = re.match(_FENCE, line) if "```" in line or "~~~" in line else None
        yield " " * len(line) if fence or mark else line
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and not mark[2].strip():
            fence = ""


def _blank_between(text: str, opening: str, closing: str) -> str:
    pieces, done = [], 0
    while (start := text.find(opening, done)) >= 0 and (end := text.find(closing, start)) >= 0:
        end += len(closing)
        pieces += [text[done:start], re.sub("[^\n]", " ", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sentence that is short enough to be one."""
    start = 0
    for match in re.finditer(_END, text):
        at = match.start()
        if _carries_on(text, at):
            continue
        if 4 < at - start < MAX_SENTENCE:
            yield start, at + 1
        start = at + 1
    if 4 < len(text) - start < MAX_SENTENCE:
        yield start, len(text)


def _carries_on(text: str, at: int) -> bool:
    before = text[max(0, at - 12) : at]
    if text[at] in ".。" and text.startswith(_SEQUELS, at + 1):
        return True
    if text[at] == "\n":
        following = text[at + 1 : at + 42].lstrip(" ")[:1]
        wrapped = "a" <= following <= "z" and "=" not in text[max(0, at - 80) : at].rpartition("\n")[2]
        return wrapped or following == "=" or before.rstrip(" ").endswith(_OPERATORS)
    if text[at] != ".":
        return text[at] == "!" and before[-1:].isdigit()
    if before.rstrip(" ").endswith(_OPERATORS):
        return True
    word = before.replace(".", " ").rpartition(" ")[2].lstrip("(0123456789").lower()
    return word in _ABBREVIATIONS or (word in _UNIT_ABBREVIATIONS and not text[at + 1 : at + 3].strip().isupper())
