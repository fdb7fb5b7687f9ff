"""A row's result as a line of JSONL, CSV or text, and reading an earlier run's lines back."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mjc.batch.rows import MAX_ROW_CHARS
from mjc.errors import InputError
from mjc.records import EXIT_CODES, SET_ASIDE
from mjc.reports.logs import inert
from mjc.text import json_line, one_line, printable

FORMATS = ("jsonl", "csv", "text")
# The key comes last, so that a line which has all of it is whole.
_PLACE = ("row", "line", "row_id")
_CELLS = ("verdict", "decided_by", "confidence", "reason", "blocking_issues", "issues", "api_calls", "tokens")
_HEADER = (*_PLACE, *_CELLS, "cost_usd", "id", "key")
_KEY = re.compile(r"k[0-9a-f]{23}")
_MAX_CELL_CHARS = 30_000  # spreadsheets cut a cell at 32,767


class Finished(NamedTuple):
    key: str  # of the row's texts and the way of reviewing
    fields: Mapping[str, Any]  # the review document; for CSV, its cells


def new_key(digest: str) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return "k" + digest[:23]


def opening(form: str) -> str:
    """The byte-order mark is what makes Excel read UTF-8."""
    return "\ufeff" + _csv_line(_HEADER) if form == "csv" else ""


def fields_of(form: str, document: Mapping[str, Any]) -> Mapping[str, Any]:
    if form == "jsonl":
        return document
    live = [i for i in document["issues"] if i["status"] not in SET_ASIDE]
    blocking = sum(issue["severity"] == "blocking" for issue in live)
    listed = "\n".join(f"{i['severity']}: “{one_line(i['quote'])}”: {one_line(i['description'])}" for i in live)
    cells = {**document, "blocking_issues": blocking, "issues": listed, "tokens": document["tokens"]["total"]}
    return {name: cells[name] for name in _HEADER if name in cells}


def line(form: str, row: int, at: int, row_id: str | int | None, finished: Finished) -> str:
    whole = {**dict(zip(_PLACE, (row, at, row_id))), **finished.fields, "key": finished.key}
    if form == "jsonl":
        return json_line(whole) + "\n"
    if form == "csv":
        return _csv_line([_cell(whole.get(name)) for name in _HEADER])
    said = one_line(whole["issues"].partition("\n")[0] if whole["blocking_issues"] else whole["reason"], 120)
    named = "" if row_id is None else f"{one_line(str(row_id), 40)}: "
    return inert(f"{row:>6}  {whole['verdict']:<11} {whole['id']}  {named}{said}\n")


def read_back(path: Path, form: str) -> Iterator[Finished]:
    """The whole lines of an earlier run. Raises `InputError` for a file that something else wrote."""
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as stream:
        start = stream.read(len(opening("csv")) - 1)
        expected = opening(form).lstrip("\ufeff").rstrip() or '{"row": '
        if start and (form == "text" or not expected.startswith(start[: len(expected)])):
            raise InputError(f"{path} holds something other than a batch's {form} results; --restart overwrites it")
        stream.seek(0)
        for whole in _csv_records(stream) if form == "csv" else _json_records(stream):
            key, verdict = str(whole.get("key")), str(whole.get("verdict"))
            if _KEY.fullmatch(key) and verdict in EXIT_CODES and verdict != "unreviewed" and "id" in whole:
                yield Finished(key, {name: value for name, value in whole.items() if name not in (*_PLACE, "key")})


def _json_records(stream: io.TextIOBase) -> Iterator[dict[str, Any]]:
    for text in stream:
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError):
            continue  # half written
        if isinstance(whole, dict):
            yield whole


def _csv_records(stream: io.TextIOBase) -> Iterator[dict[str, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    return (dict(zip(_HEADER, cells)) for cells in csv.reader(text.replace("\0", "") for text in stream))


def _cell(value: Any) -> str:
    """Text never starts a formula, also where a spreadsheet splits the line at semicolons or line ends."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = printable(value[:_MAX_CELL_CHARS]).replace("\t", " ")
    return inert(re.sub(r"""(^|[;\n])([ "]*[=+\-@＝＋－＠])""", r"\1'\2", text))


def _csv_line(cells: Any) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(cells)
    return buffer.getvalue()
