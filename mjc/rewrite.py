"""Edits spans of a user's file and leaves every other byte as it was: encoding, byte-order mark and line ends."""

from __future__ import annotations

import bisect
import codecs
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mjc import files
from mjc.errors import InputError


class Edit(NamedTuple):
    """`text[start:end]` becomes `replacement`."""

    start: int
    end: int
    replacement: str


class Saved(NamedTuple):
    """A file as it was read. `text` is what `files.read_text` gives, and edits count their offsets in it."""

    path: str | Path
    data: bytes
    codec: str  # writes no byte-order mark of its own
    raw: str  # with its byte-order mark and line ends
    text: str


def read(path: str | Path, encoding: str | None = None) -> Saved:
    data = files.read_bytes(path)
    files.decode(data, files.label(path), encoding)  # for its errors
    codec = codecs.lookup(encoding or json.detect_encoding(data)).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    raw = files.decode(data, files.label(path), codec)
    return Saved(path, data, codec, raw, raw.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def disjoint(edits: Iterable[Edit]) -> list[Edit]:
    """The edits in order, less each one that overlaps an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(edits):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def apply(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, replacement in disjoint(edits):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def render(saved: Saved, edits: Iterable[Edit]) -> bytes:
    """The file's bytes after the edits. Line feeds in a replacement are written as the file writes them there."""
    mark = int(saved.raw.startswith("\ufeff"))
    pairs = [match.start() - mark - n for n, match in enumerate(re.finditer("\r\n", saved.raw))]
    line_end = re.compile(r"\r\n?|\n")
    first = line_end.search(saved.raw)

    def as_saved(edit: Edit) -> Edit:
        start, end = (offset + mark + bisect.bisect_left(pairs, offset) for offset in edit[:2])
        ends = iter(line_end.findall(saved.raw, start, end))
        return Edit(start, end, line_end.sub(lambda _: next(ends, first[0] if first else "\n"), edit.replacement))

    name = files.label(saved.path)
    try:
        if saved.raw.encode(saved.codec) != saved.data:
            raise InputError(f"cannot edit {name}: saving it as {saved.codec} would change other bytes")
        return apply(saved.raw, map(as_saved, edits)).encode(saved.codec)
    except UnicodeError:
        raise InputError(f"cannot edit {name}: the new text cannot be written in {saved.codec}") from None


def write(saved: Saved, edits: Iterable[Edit]) -> None:
    """Replace the file whole or not at all. One that changed since it was read is left alone."""
    data = render(saved, edits)
    if data == saved.data:
        return
    if not Path(saved.path).is_file():
        raise InputError(f"cannot edit {files.label(saved.path)}: it is not a regular file")
    if files.read_bytes(saved.path) != saved.data:
        raise InputError(f"{saved.path} changed since it was read; nothing was written")
    files.write_atomic(saved.path, data)
