"""Streams the rows of a JSONL or CSV file, as people and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import itertools
import json
import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mjc.errors import InputError
from mjc.files import MAX_FILE_BYTES
from mjc.text import one_line

MAX_ROW_CHARS = 10_000_000
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # in a file of one column, a comma is text
_HEADER_WITHIN = 30  # lines; a title and notes may stand above it
_MAX_REWINDS = 100  # each reads again what a broken quote swallowed
_Line = tuple[int, str]


class Row(NamedTuple):
    number: int  # from 1; the header and empty rows are not counted
    line: int  # where it starts in the file
    fields: Mapping[str, Any]  # by `column_key`; a CSV gives text, and JSON any value
    error: str | None = None  # why it could not be read

    def get(self, *names: str) -> Any:
        """The value of the first of these columns that is not blank, or None."""
        values = (self.fields.get(column_key(name)) for name in names)
        return next((v for v in values if v is not None and (not isinstance(v, str) or v.strip())), None)


def column_key(name: str) -> str:
    """Case and spacing do not count: "Model Output" is "model_output"."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def read_rows(path: str | Path, wanted: Collection[str], encoding: str | None = None, name: str = "") -> Iterator[Row]:
    """A CSV's header is its first line that names one of the `wanted` columns. A JSON list of objects is read too.

    A row that cannot be read comes with an `error`, and the rest go on. A file that cannot raises `InputError`.
    """
    name = name or str(path)
    lines = _unfenced(_lines(path, encoding, name))
    head = list(itertools.islice(lines, _HEADER_WITHIN))
    opening = "".join(text[:99] for _, text in head).lstrip()
    if re.match(r"\[\s*(\{|\]\s*$)", opening):
        found = _json_list(itertools.chain(head, lines), name)
    elif not head or opening.startswith("{"):
        found = _json_lines(itertools.chain(head, lines))
    elif header := _find_header(head, wanted):
        at, delimiter = header
        found = _table(itertools.chain(head[at:], lines), delimiter, name)
    elif any(text.lstrip().startswith('{"') for _, text in head):  # JSONL under a comment or a damaged line
        found = _json_lines(itertools.chain(head, lines))
    else:
        columns = " or ".join(f"'{column}'" for column in wanted)
        raise InputError(f"{name} has no column {columns}; its first line is: {one_line(head[0][1], 200)}")
    for number, (line, fields) in enumerate(found, 1):
        yield Row(number, line, {}, fields) if isinstance(fields, str) else Row(number, line, fields)


def _lines(path: str | Path, encoding: str | None, name: str) -> Iterator[_Line]:
    try:
        with open(path, "rb") as raw, io.TextIOWrapper(raw, encoding or json.detect_encoding(raw.peek()[:4])) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARS + 1), ""), 1):
                if len(line) > MAX_ROW_CHARS:
                    raise InputError(f"{name}, line {number}: over the limit of {MAX_ROW_CHARS:,} characters")
                if "\0" in line:
                    raise UnicodeError
                yield number, line.removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8 or UTF-16'} text; save it as CSV UTF-8 or JSONL, "
            "or name its encoding with --encoding"
        ) from None
    except LookupError:
        raise InputError(f"unknown --encoding '{encoding}'") from None


def _json_lines(lines: Iterable[_Line]) -> Iterator[tuple[int, dict[str, Any] | str]]:
    for number, text in lines:
        if text.strip() and not text.lstrip().startswith(("#", "//")):
            try:
                yield number, _fields(json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                yield number, f"not one JSON object on one line ({getattr(error, 'msg', 'too deep or too long')})"


def _json_list(lines: Iterable[_Line], name: str) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Unlike the other forms, this one must fit in memory. Its rows all have the line at which it opens."""
    whole, first = io.StringIO(), 0
    for number, text in lines:
        first = first or number
        whole.write(text)
        if whole.tell() > MAX_FILE_BYTES:
            raise InputError(f"{name} is a JSON list of over {MAX_FILE_BYTES:,} characters; save it as JSONL")
    try:
        items = json.loads(whole.getvalue())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a valid JSON list ({error})") from None
    return ((first, _fields(item)) for item in items)


def _fields(value: Any) -> dict[str, Any] | str:
    if not isinstance(value, dict):
        return "not a JSON object"
    fields = {column_key(key): item for key, item in value.items()}
    return fields if len(fields) == len(value) else "two of its keys differ only in case or spacing"


def _find_header(head: list[_Line], wanted: Collection[str]) -> tuple[int, str] | None:
    """Its place, and its delimiter. Only narrower lines may stand above it, so that no row of data is taken for it."""
    keys = set(map(column_key, wanted))
    widest = dict.fromkeys(_DELIMITERS, 0)
    for at, (_, text) in enumerate(head):
        found = []
        for mark in _DELIMITERS:
            cells = next(csv.reader([text[:100_000]], delimiter=mark, skipinitialspace=True))
            width = sum(bool(cell.strip()) for cell in cells)
            if keys.intersection(map(column_key, cells)) and width > widest[mark]:
                found.append((len(cells), -_DELIMITERS.index(mark), mark))
            widest[mark] = max(widest[mark], width)
        if found:
            columns, _, mark = max(found)
            return at, mark if columns > 1 else _NO_DELIMITER
    return None


def _unfenced(lines: Iterator[_Line]) -> Iterator[_Line]:
    """From the first line with text, less a Markdown fence around the whole, as a chat leaves it."""
    lines = itertools.dropwhile(lambda line: not line[1].strip(), lines)
    first = next(lines, None)
    if first is None or not re.fullmatch(r"```\w*\s*", first[1]):
        yield from itertools.chain([first] if first else [], lines)
        return
    closing: list[_Line] = []
    for line in lines:
        if line[1].strip():
            yield from closing
            closing = []
        if line[1].strip() == "```" or closing:
            closing.append(line)
        else:
            yield line


def _table(lines: Iterable[_Line], delimiter: str, name: str) -> Iterator[tuple[int, dict[str, Any] | str]]:
    records = _records(iter(lines), delimiter)
    start, titles, _ = next(records)
    if isinstance(titles, str):
        raise InputError(f"{name}, line {start}: {titles}")
    header = [column_key(title) for title in titles]
    for key in filter(None, header):
        if header.count(key) > 1:
            raise InputError(f"{name}, line {start}: two columns are named '{one_line(key, 60)}'")
    width = len(header)
    for line, cells, suspect in records:
        if isinstance(cells, str):
            yield line, cells
        elif not any(cell.strip() for cell in cells) or (width > 1 and list(map(column_key, cells)) == header):
            continue  # empty, or the header again where files were joined
        elif any(cell.strip() for cell in cells[width:]):
            yield (
                line,
                f"it has {len(cells)} cells for {width} columns; put quotes around text that holds {delimiter!r}",
            )
        elif suspect and len(cells) < width:
            yield line, "it seems to be the rest of the broken row above"
        else:
            yield line, {key: cell for key, cell in zip(header, cells) if key}


def _records(lines: Iterator[_Line], delimiter: str) -> Iterator[tuple[int, list[str] | str, bool]]:
    """Each record's line, its cells or its fault, and whether it follows a fault with no whole record between."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    again: deque[_Line] = deque()
    held: list[_Line] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            held.append(line)
            yield line[1]

    width = faults = 0
    suspect = False
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                width = width or len(cells)
                suspect = suspect and len(cells) != width
                yield held[0][0], cells, suspect
                held.clear()
            return
        except csv.Error:
            faults, suspect = faults + 1, True
            rewind = faults <= _MAX_REWINDS
            reach = "" if rewind else f" (up to line {held[-1][0]})"
            yield held[0][0], f"a quote is not closed, or one inside a quoted cell is not doubled{reach}", False
            again.extendleft(reversed(held[1:] if rewind else ()))
            held.clear()
