"""What a batch has finished, on disk, so that a killed run can go on and memory stays flat.

Rows finish out of order and are written in order, so the output alone would not hold them all.
"""

from __future__ import annotations

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from mjc.batch.results import Finished
from mjc.errors import InputError, StoreError

VERSION = 1
_SPARE_BYTES = 2_000_000
_SETUP = (
    "PRAGMA locking_mode = EXCLUSIVE",  # held until it is closed or killed, which keeps a second run out
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = NORMAL",
    "CREATE TABLE IF NOT EXISTS results (review_id TEXT PRIMARY KEY, key TEXT, used INTEGER, fields BLOB)",
    "CREATE INDEX IF NOT EXISTS results_by_key ON results (key, used)",
    f"PRAGMA user_version = {VERSION}",
)


class Journal:
    """For one thread. A spare file holds room for the rows that are under way when the disk fills up."""

    def __init__(self, path: Path, restart: bool = False) -> None:
        self.path = path
        self.failure: StoreError | None = None  # why `put` has stopped reaching the disk
        self._spare = path.with_suffix(".spare")
        self._unsaved: list[Finished] = []
        with self._errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            for private in (path, self._spare):
                private.touch(mode=0o600)
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
            try:
                self._prepare(restart)
            except BaseException:
                self._db.close()
                raise

    def adopt(self, earlier: Iterable[Finished]) -> None:
        """Results from elsewhere, which `take` may hand out. They are on the disk when this returns."""
        with self._errors():
            with self._db:
                self._db.execute("BEGIN")
                self._insert(earlier, used=False)
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def take(self, key: str) -> Finished | None:
        """An earlier run's result. Each is handed out once, so that equal rows keep their own."""
        with self._errors():
            unused = "SELECT rowid, fields FROM results WHERE key = ? AND used = 0 ORDER BY rowid LIMIT 1"
            found = self._db.execute(unused, (key,)).fetchone()
            if found is None:
                return None
            self._db.execute("UPDATE results SET used = 1 WHERE rowid = ?", found[:1])
            return Finished(key, json.loads(zlib.decompress(found[1])))

    def put(self, finished: Finished) -> None:
        try:
            with self._errors():
                self._insert([finished], used=True)
        except StoreError as error:
            self.failure = error
            self._unsaved.append(finished)

    def close(self, delete: bool) -> None:
        with contextlib.suppress(OSError):
            if self._unsaved:
                self._spare.write_text("".join(json.dumps(finished) + "\n" for finished in self._unsaved))
            else:
                self._spare.unlink()
        self._db.close()
        with contextlib.suppress(OSError):
            if delete:
                self.path.unlink()

    def _prepare(self, restart: bool) -> None:
        if self._db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise StoreError(f"{self.path} is from a newer mjc and was left untouched; upgrade mjc")
        for statement in _SETUP:
            self._db.execute(statement)
        self._db.execute("DELETE FROM results" if restart else "UPDATE results SET used = 0 WHERE used")
        if not restart:
            whole_lines = self._spare.read_text().split("\n")[:-1]
            self.adopt(Finished(*json.loads(text)) for text in whole_lines)
        with contextlib.suppress(OSError):
            self._spare.write_bytes(b" " * _SPARE_BYTES)

    def _insert(self, results: Iterable[Finished], used: bool) -> None:
        rows = ((r.fields["id"], r.key, used, zlib.compress(json.dumps(r.fields).encode(), 1)) for r in results)
        self._db.executemany("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", rows)

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if "is locked" in str(error):
                raise InputError("another `mjc batch` is at work on the same output; wait for it to end") from None
            raise StoreError(f"cannot keep the batch's progress in {self.path}: {error}") from None
