"""Labelled items: the sets that ship with mjc, and users' own files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mjc import files
from mjc.batch import rows as reader
from mjc.batch.columns import CONTENT, as_case
from mjc.bench.votes import label_of
from mjc.errors import InputError
from mjc.records import Case
from mjc.text import digest

SETS = ("quick", "v1-full", "code")
MAX_ITEMS = 20_000


class Place(NamedTuple):
    """Lines that hold one defect or one decoy, in an item that is scored by location."""

    id: str
    label: str
    category: str
    first: int
    last: int


class Item(NamedTuple):
    id: str
    group: str
    label: str
    category: str
    case: Case
    places: tuple[Place, ...] = ()

    @property
    def key(self) -> str:
        """The same for the same text, whichever set it comes in."""
        return digest([self.case.kind, self.case.content, self.case.task, [s.text for s in self.case.sources]])[:16]


def load(name: str, encoding: str | None = None) -> list[Item]:
    """A shipped set by its name, or a file."""
    if name == "code":
        return [_module()]
    if name in SETS:
        listed = files.read_packaged("bench/sets/bench-v1.json")["items"]
        return _items(_as_rows(row for row in listed if name != "quick" or row.get("quick")), name)
    if not os.path.exists(name):
        raise InputError(f"'{name}' is no file and no set; the sets are {', '.join(SETS)}")
    return _items(_wrapped(name, encoding) or reader.read_rows(name, CONTENT, encoding), name)


def _module() -> Item:
    data = files.read_packaged("bench/sets/code.json")
    lines = data["module"]
    places = []
    for entry in data["places"]:
        first = next(n for n, line in enumerate(lines, 1) if line.startswith(f"def {entry['id']}("))
        last = next((n for n in range(first, len(lines)) if not lines[n]), len(lines))
        places.append(Place(entry["id"], entry["label"], entry["category"], first, last))
    case = Case("\n".join(lines) + "\n", data["task"], kind="code", path=data["path"])
    return Item("code", "code", "defective", "", case, tuple(places))


def _wrapped(path: str, encoding: str | None) -> list[reader.Row]:
    """The rows of a file in the form of samples/bench-v1.json, or none if it has another."""
    if not path.lower().endswith(".json"):
        return []
    try:
        data = json.loads(files.read_text(path, encoding))
    except (ValueError, RecursionError):
        return []
    listed = data.get("items") if isinstance(data, dict) else None
    return list(_as_rows(listed)) if isinstance(listed, list) else []


def _as_rows(listed: Iterable[Any]) -> Iterator[reader.Row]:
    for number, entry in enumerate(listed, 1):
        fields = {reader.column_key(key): value for key, value in entry.items()} if isinstance(entry, dict) else {}
        yield reader.Row(number, 0, fields, None if fields else "not a JSON object with content")


def _items(rows: Iterable[reader.Row], name: str) -> list[Item]:
    """A figure on part of a set would mislead, so one bad row stops the run before any call."""
    items = []
    for row in rows:
        try:
            items.append(_item(row))
        except InputError as error:
            raise InputError(f"{name}, row {row.number}: {error}") from None
        if len(items) > MAX_ITEMS:
            raise InputError(f"{name} has over {MAX_ITEMS:,} items; take a sample of it")
    if not items:
        raise InputError(f"{name} has no items")
    return items


def _item(row: reader.Row) -> Item:
    def cell(column: str) -> str:
        return "" if row.get(column) is None else str(row.get(column)).strip()

    if row.error:
        raise InputError(row.error)
    case = as_case(row.fields, Case("", kind=cell("kind") or "answer"))
    name = cell("id") or str(row.number)
    return Item(name, cell("group") or name, label_of(row.get("label")), cell("category"), case)
