"""Reads agents' transcripts, forwards from a position and backwards from one. It never writes to them."""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Union

from mjc.agents.messages import Message, read_message
from mjc.errors import InputError

MALFORMED, COMPRESSED = "malformed", "compressed"
_DATABASE_MAGIC = b"SQLite format 3\0"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_PATTERNS = ("*.jsonl", "openclaw-agent.sqlite")
_CHUNK_BYTES = 1 << 16
_PAGE_ROWS = 100


class TranscriptError(InputError):
    """A file cannot be read as a transcript."""


class Record(NamedTuple):
    """A line or a row."""

    end: int  # the position just after it
    data: bytes

    @property
    def mark(self) -> str:
        """Tells later whether the transcript still holds this record at this position."""
        return hashlib.sha256(self.data).hexdigest()[:16]

    def read(self) -> Message | str | None:
        """Its message; None if it holds none; MALFORMED or COMPRESSED if it cannot be decoded."""
        try:
            data = _decompress(self.data) if self.data.startswith(_ZSTD_MAGIC) else self.data
            return COMPRESSED if data is None else read_message(json.loads(data))
        except (ValueError, RecursionError):
            return MALFORMED


@dataclass(frozen=True)
class LineFile:
    """One conversation as JSON Lines. A position is an offset in bytes."""

    path: Path
    stamp: tuple[int, ...] = ()  # differs once there may be more to read

    @property
    def name(self) -> str:
        return str(self.path)

    def after(self, position: int) -> Iterator[Record]:
        with _reading(self.path), open(self.path, "rb") as stream:
            stream.seek(position)
            for line in stream:
                position += len(line)
                record = Record(position, line.strip())
                if not line.endswith(b"\n") and record.read() == MALFORMED:
                    return  # still being written
                if record.data:
                    yield record

    def before(self, position: int | None = None) -> Iterator[Record]:
        with _reading(self.path), open(self.path, "rb") as stream:
            size = stream.seek(0, os.SEEK_END)
            start = end = size if position is None else min(position, size)
            head = b""  # the earliest line read so far, which may begin further back
            while start:
                step = min(start, max(_CHUNK_BYTES, len(head)))  # doubles through a long line, so time stays linear
                start = stream.seek(start - step)
                lines = io.BytesIO(stream.read(step) + head).readlines()
                head = lines.pop(0) if start and lines else b""
                for line in reversed(lines):
                    record = Record(end, line.strip())
                    end -= len(line)
                    if record.data and (line.endswith(b"\n") or record.read() != MALFORMED):
                        yield record


@dataclass(frozen=True)
class DatabaseSession:
    """One conversation in OpenClaw's database. A position is one past a row's `seq`."""

    path: Path
    session: str
    stamp: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.path}#{self.session}"

    def after(self, position: int) -> Iterator[Record]:
        while page := self._page("seq >= ? ORDER BY seq", position):
            yield from page
            position = page[-1].end

    def before(self, position: int | None = None) -> Iterator[Record]:
        position = sys.maxsize if position is None else position
        while page := self._page("seq < ? ORDER BY seq DESC", position):
            yield from page
            position = page[-1].end - 1

    def _page(self, condition: str, position: int) -> list[Record]:
        """Read whole and at once, so that no lock of ours is held while judges think."""
        sql = f"SELECT * FROM transcript_events WHERE session_id = ? AND {condition} LIMIT {_PAGE_ROWS}"
        rows = _query(self.path, sql, (self.session, position))
        return [Record(row["seq"] + 1, row.get("event_json") or row.get("event_zstd") or b"") for row in rows]


Transcript = Union[LineFile, DatabaseSession]


def files_at(path: Path) -> list[Path]:
    """The file itself, or the transcripts under a folder."""
    if not path.is_dir():
        return [path]
    return sorted(found for pattern in _PATTERNS for found in path.rglob(pattern) if found.is_file())


def conversations_in(path: Path) -> Sequence[Transcript]:
    with _reading(path):
        status = path.stat()
        if not path.is_file():
            raise TranscriptError(f"{path} is not a regular file, so no position in it can be kept")
        with open(path, "rb") as stream:
            start = stream.read(len(_DATABASE_MAGIC))
    if start == _DATABASE_MAGIC:
        sql = "SELECT session_id, max(seq) AS last, count(*) AS size FROM transcript_events GROUP BY session_id"
        return [
            DatabaseSession(path, row["session_id"].decode("utf-8", "replace"), (row["last"], row["size"]))
            for row in _query(path, sql)
        ]
    if b"\0" in start or start.startswith(_ZSTD_MAGIC):
        raise TranscriptError(f"{path} is neither JSON Lines in UTF-8 nor SQLite; decompress it, or save it as UTF-8")
    return [LineFile(path, (status.st_size, status.st_mtime_ns))]


def messages_before(transcript: Transcript, position: int | None = None) -> Iterator[Message]:
    """Newest first."""
    for record in transcript.before(position):
        if isinstance(message := record.read(), Message):
            yield message


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TranscriptError(f"cannot read {path}: {error.strerror or error}") from None
    except sqlite3.Error as error:
        raise TranscriptError(f"cannot read {path} as an OpenClaw database: {error}") from None


def _query(path: Path, sql: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
    with _reading(path), contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
        db.row_factory, db.text_factory = sqlite3.Row, bytes  # one row of bad UTF-8 must not fail its page
        return [dict(row) for row in db.execute(sql, parameters)]


def _decompress(data: bytes) -> bytes | None:
    """OpenClaw compresses events from 1 KiB up, which is most answers. None when this machine has no zstd."""
    if sys.version_info >= (3, 14):
        from compression import zstd

        try:
            return zstd.decompress(data)
        except zstd.ZstdError as error:
            raise ValueError(error) from None
    program = shutil.which("zstd")
    return subprocess.run([program, "-dc"], input=data, capture_output=True, check=False).stdout if program else None
