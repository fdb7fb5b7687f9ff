"""Which columns of a file hold the content, the task, the sources and the id; and a row as a `Case`."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mjc.batch.rows import Row, column_key
from mjc.errors import InputError, suggest
from mjc.records import Case, Source

CONTENT = ("output", "content", "response", "answer", "text", "completion")
_TASK = ("task", "question", "prompt", "instruction", "input")
_SOURCES = ("sources", "source", "contexts", "context")


class Columns(NamedTuple):
    content: str | None = None
    task: str | None = None
    sources: tuple[str, ...] = ()
    id: str | None = None

    def settled(self, present: Collection[str], name: str) -> Columns:
        """Those that were named must exist, and the rest go by the usual names."""
        named = [column_key(column) for column in (self.content, self.task, *self.sources, self.id) if column]
        for column in named:
            if column not in present:
                raise InputError(f"{name} has no column '{column}'; {suggest(column, present)}")

        def usual(names: Collection[str]) -> list[str]:
            return [column for column in names if column in present and column not in named]

        contents = [self.content] if self.content else usual(CONTENT[:1]) or usual(CONTENT)
        if len(contents) != 1:  # reviewing a reference answer in place of the model's would go unseen
            found = ", ".join(contents or sorted(present)[:30])
            raise InputError(f"which column of {name} is to be reviewed? Name it with --content-column; it has {found}")
        task, row_id = (next(iter(usual(names)), None) for names in (_TASK, ("id",)))
        return Columns(contents[0], self.task or task, self.sources or tuple(usual(_SOURCES)[:1]), self.id or row_id)

    def row_id(self, row: Row) -> str | int | None:
        value = row.get(self.id) if self.id else None
        return value if type(value) is int else _text(value).strip() or None

    def case(self, row: Row, shared: Case) -> Case:
        """`shared` has the kind, the task for rows that give none, and sources for all. Raises `InputError`."""
        if row.error:
            raise InputError(row.error)
        content = _text(row.get(str(self.content)))
        if not content:
            raise InputError(f"'{self.content}' is empty")
        task = _text(row.get(self.task)) if self.task else ""
        own = [source for column in self.sources for source in _sources(column, row.get(column))]
        return replace(shared, content=content, task=task or shared.task, sources=(*own, *shared.sources))


def as_case(given: Any, shared: Case) -> Case:
    """A `Case`, a text, or a mapping with the usual columns."""
    if isinstance(given, Case):
        return given
    if isinstance(given, str):
        return replace(shared, content=given)
    if not isinstance(given, Mapping):
        raise InputError(f"it must be a text, a Case or a mapping, not {type(given).__name__}")
    row = Row(1, 1, {column_key(str(name)): value for name, value in given.items()})
    if "output" not in row.fields and sum(name in row.fields for name in CONTENT) != 1:
        raise InputError("it needs the key 'output', with the text to review")
    return Columns().settled(row.fields, "").case(row, shared)


def _sources(column: str, value: Any) -> list[Source]:
    sources = []
    for number, item in enumerate(value if isinstance(value, (list, tuple)) else [value], 1):
        name = f"{column} {number}"
        if isinstance(item, Mapping) and item.keys() <= {"name", "text"}:
            name, item = _text(item.get("name")) or name, item.get("text")
        sources.append(item if isinstance(item, Source) else Source(name, _text(item)))
    return [source for source in sources if source.text.strip()]


def _text(value: Any) -> str:
    """Structured output is reviewed as its JSON."""
    if value is None or value != value:  # data frames write NaN for an empty cell
        return ""
    return value.replace("\r\n", "\n") if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
