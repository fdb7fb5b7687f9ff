"""Picks out what a plan promises, by its structure. No model is asked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mjc.changes.prose import outside_code

_ITEM = re.compile(r"(\s*)(?:[-*+•]\s+|\d{1,3}(?:[.)]\s+|、))(?:\[[ xX]\]\s+)?(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)|\*\*([^*]+)\*\*:?|([^\W\d][\w /-]{1,30})[:：]")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_STEP = re.compile(r"(?i)(?:step|task|phase) \d+[.:) -]+(.{8,})")
# A heading under which nothing is work for the change itself.
_ASIDE = re.compile(
    r"(?i)[\W\d]*(?:(?:open|known|key|safety|current) )?"
    r"(?:non[- ]?goals?|out[- ]of[- ]scope|not in scope|background|context|motivation|problem|state|risks?"
    r"|assumptions?|questions?|alternatives?|future work|follow[- ]?ups?|later|references?|notes?|roll[- ]?back"
    r"|roll[- ]?out|背景|风险|假设|非目标|回滚|参考)"
    r"(?: (?:plan|considered|statement|strategy)|(?: and | & |/|, | \().*|方案)?\W*"
)
# A heading under which even plain sentences are.
_WORK = re.compile(
    r"(?i)\b(?:steps?|tasks?|changes?|tests?|acceptance|requirements?|implementation|security|observability"
    r"|documentation)\b|步骤|验收|测试"
)
_PROMISE = re.compile(r"(?i)\b(?:will|must|shall)\b|必须|将")


class _Block(NamedTuple):
    text: str
    depth: int | None  # a list item's indent; None for a paragraph


def pick(plan: str) -> tuple[str, ...]:
    """List items, table rows and sentences that promise something; with none of those, every sentence."""
    sections = list(_sections(plan))
    picked = [text for heading, blocks in sections for text in _promises(heading, blocks)]
    picked = picked or [sentence for _, blocks in sections for block in blocks for sentence in _sentences(block.text)]
    return tuple(dict.fromkeys(" ".join(text.split()) for text in picked if any(map(str.isalpha, text))))


def _sections(plan: str) -> Iterator[tuple[str, list[_Block]]]:
    """The blocks under each heading, but for the asides and what is nested in them."""
    lines = plan.split("\n")
    lines = [line.expandtabs(4).rstrip() if is_text else "" for line, is_text in zip(lines, outside_code(lines))]
    heading, aside_level = "", None
    body: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""]):
        found = _heading(line, following)
        if not found:
            body.append("" if _UNDERLINE.fullmatch(line) else line)
            continue
        if aside_level is None:
            yield heading, _blocks(body)
        (level, heading), body = found, []
        if aside_level is None or level <= aside_level:
            aside_level = level if _ASIDE.fullmatch(heading[:200]) else None
    if aside_level is None:
        yield heading, _blocks(body)


def _heading(line: str, following: str) -> tuple[int, str] | None:
    if marked := _HEADING.fullmatch(line):
        return len(marked[1] or "#######"), marked[2] or marked[3] or marked[4]
    if line and _UNDERLINE.fullmatch(following) and not _ITEM.fullmatch(line):
        return 1 if following[0] == "=" else 2, line
    return None


def _blocks(lines: Sequence[str]) -> list[_Block]:
    blocks: list[tuple[list[str], int | None]] = []
    is_open = False
    for line, following in zip(lines, [*lines[1:], ""]):
        if item := _ITEM.fullmatch(line):
            blocks.append(([item[2]], len(item[1])))
        elif line.startswith("|"):
            if following.strip("|-: ") or not following:  # not the row of headings
                blocks.append(([", ".join(filter(None, map(str.strip, line.split("|"))))], 0))
        elif line and is_open:
            blocks[-1][0].append(line.strip())
        elif line:
            blocks.append(([line.strip()], None))
        is_open = bool(line) and not line.startswith("|")
    return [_Block(" ".join(words), depth) for words, depth in blocks]


def _promises(heading: str, blocks: Sequence[_Block]) -> Iterator[str]:
    has_items = any(block.depth is not None for block in blocks)
    if (step := _STEP.fullmatch(heading)) and not has_items:
        yield step[1]
    lead_in = _Block("", 0)  # an item such as "In cli.py:", which the items under it need
    for block, following in zip(blocks, [*blocks[1:], _Block("", None)]):
        if block.depth is None:
            everything = not (has_items or step) and _WORK.search(heading)
            yield from (s for s in _sentences(block.text) if (everything or _PROMISE.search(s)) and s[-1] not in ":：")
        elif block.text.endswith((":", "：", ":**")) and (following.depth or 0) > block.depth:
            lead_in = block
        else:
            lead_in = lead_in if block.depth > (lead_in.depth or 0) else _Block("", 0)
            yield f"{lead_in.text[:200]} {block.text}"


def _sentences(paragraph: str) -> list[str]:
    return list(filter(None, re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`])|(?<=[。！？])", paragraph)))
