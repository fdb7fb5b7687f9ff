"""Makes labelled items of accepted content: passages as they stand, and the same with one defect planted."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from mjc.bench import planting
from mjc.bench.items import Item
from mjc.errors import InputError
from mjc.records import Case, Source
from mjc.text import digest

_TASK = "Restate the source. Change no fact, and leave out no requirement."
_SHORTEST = 150  # bytes, so that Chinese counts for what it says; a shorter paragraph is joined to the next
_LONGEST = 1500
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_PASSAGES_TRIED = 20  # for each defect wanted


def items(texts: Sequence[Source], defects: int, seed: int = 0) -> list[Item]:
    """Up to `defects` defective items, spread over passages and kinds, each beside its clean original."""
    rng = random.Random(seed)
    passages = list({passage: text.name for text in texts for passage in _passages(text.text)}.items())
    rng.shuffle(passages)
    room = {passage: planting.edits(passage[0], rng) for passage in passages[: _PASSAGES_TRIED * defects]}
    planted: dict[tuple[str, str], list[planting.Edit]] = {}
    used: Counter[str] = Counter()
    while sum(used.values()) < defects and any(room.values()):
        for passage, possible in room.items():
            if possible and sum(used.values()) < defects:
                kind = min(possible, key=lambda kind: (used[kind], -planting.KINDS.index(kind)))
                used[kind] += 1
                planted.setdefault(passage, []).append(possible.pop(kind))
    if not planted:
        raise InputError("nothing to plant a defect in: the prose has no number, date, name, requirement or claim")
    return [item for (text, name), made in planted.items() for item in _twins(text, name, made)]


def as_row(item: Item) -> dict[str, Any]:
    """As `mjc bench --set FILE` reads it."""
    texts = {"task": item.case.task, "sources": [source.text for source in item.case.sources]}
    labels = {name: getattr(item, name) for name in ("id", "group", "label", "category")}
    return {**labels, **texts, "output": item.case.content}


def _twins(text: str, name: str, edits: Sequence[planting.Edit]) -> Iterator[Item]:
    # A judge can point at an omission only by quoting the task. All twins share one, so it gives no label away.
    kept = "".join(f" Keep this one: {text[e.start : e.end].strip()}" for e in edits if e.kind == "requirement")
    group = f"{name}:{digest(text)[:8]}"
    contents = [("unchanged", text), *((edit.kind, edit.applied(text).strip()) for edit in edits)]
    for kind, content in contents:
        label = "clean" if kind == "unchanged" else "defective"
        yield Item(f"{group}:{kind}", group, label, kind, Case(content, _TASK + kept, (Source(name, text),)))


def _passages(text: str) -> Iterator[str]:
    """Paragraphs outside fenced code. A long one is cut at the end of a line or sentence."""
    held = ""
    for paragraph in re.split(r"\n[ \t]*\n", "\n".join(_prose_lines(text))):
        for piece in re.finditer(rf"(?s).{{1,{_LONGEST}}}(?:\Z|\n|[.!?] |[。！？])|.{{1,{_LONGEST}}}", paragraph):
            held = f"{held}\n\n{piece[0].strip()}".strip()
            if len(held.encode("utf-8", "replace")) >= _SHORTEST:
                yield held
                held = ""
    if held:
        yield held


def _prose_lines(text: str) -> Iterator[str]:
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        yield "" if fence or mark else line
        if mark and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
