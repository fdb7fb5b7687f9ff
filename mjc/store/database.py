"""Opens the store, migrates it, and lends its connection. Any failure is a `StoreError`."""

from __future__ import annotations

import atexit
import contextlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mjc.errors import StoreError
from mjc.store.migrations import MIGRATIONS

_PATIENCE_S = 15.0
_MAX_SHARED = 8
_shared: dict[tuple[int, Path], Store] = {}


def open_store(path: Path) -> Store:
    """This process's one `Store` for the file. Nothing is opened until it is used."""
    key = (os.getpid(), path)
    if key not in _shared and len(_shared) >= _MAX_SHARED:
        _shared.clear()
    return _shared.setdefault(key, Store(path))


@atexit.register
def _close_shared() -> None:
    """Closing folds the write-ahead log in, so that a copy of the one file holds every review."""
    for (pid, _), store in list(_shared.items()):
        if pid == os.getpid():
            store.close()


class Store:
    """Safe to share between threads. A long reader should make its own, so that it holds up no review."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._patience_s: float | None = None

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        with self.connection() as db:
            return [dict(row) for row in db.execute(sql, parameters)]

    @contextlib.contextmanager
    def transaction(self, patience_s: float = _PATIENCE_S) -> Iterator[sqlite3.Connection]:
        with self.connection(patience_s) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextlib.contextmanager
    def connection(self, patience_s: float = _PATIENCE_S) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if not os.path.exists(self.path):
                    self.close()  # deleted under a long-running server: what we wrote there would be lost
                self._connection = self._connection or _connect(self.path, patience_s)
                if patience_s != self._patience_s:
                    self._connection.execute(f"PRAGMA busy_timeout = {int(patience_s * 1000)}")
                    self._patience_s = patience_s
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                raise StoreError(f"cannot use the store {self.path}: {getattr(error, 'strerror', error)}") from None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = self._patience_s = None


def _connect(path: Path, patience_s: float) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # it holds what was reviewed
    db = sqlite3.connect(path, timeout=patience_s, isolation_level=None, check_same_thread=False)
    try:
        db.row_factory = sqlite3.Row
        if _version(db, path) < len(MIGRATIONS):
            _use_write_ahead_log(db, patience_s)
            _migrate(db, path)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA foreign_keys = ON")
    except BaseException:
        db.close()
        raise
    return db


def _version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise StoreError(f"{path} is from a newer mjc (store version {version}) and was left untouched; upgrade mjc")
    return version


def _use_write_ahead_log(db: sqlite3.Connection, patience_s: float) -> None:
    # SQLite does not wait for this lock, and processes that start together all want it.
    give_up = time.monotonic() + patience_s
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[_version(db, path) :]:
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
