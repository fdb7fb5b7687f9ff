"""The `folder` backend: the user's own documents, in a full-text index that follows the files."""

from __future__ import annotations

import contextlib
import os
import re
import sqlite3
import stat
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from mjc import files
from mjc.errors import InputError
from mjc.factcheck.snippets import SNIPPET_CHARS, Found, Query, SearchError, Snippet
from mjc.masking import mask
from mjc.text import Lines, count, digest, terms, well_formed

SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".adoc", ".org", ".tex", ".csv", ".tsv")
MAX_DOCUMENT_BYTES = 5_000_000
_FORMAT = 1  # in the index's name: an index is only a cache, so a new format starts a new one
_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (path BLOB PRIMARY KEY, stamp TEXT, first INT, last INT, problem TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS passages
    USING fts5(words, path UNINDEXED, line UNINDEXED, text UNINDEXED, tokenize = 'porter unicode61');
"""
_SAVE_EVERY_S = 1.0
_CUTS = (r"\n", r"[.!?] |[。！？]", r"\s|[，；、]")


def folder(query: Query) -> Found:
    settings = query.settings
    roots = [(settings.path.parent / os.path.expanduser(name)).resolve() for name in settings.get("knowledge.folders")]
    if not roots:
        raise SearchError("error", "name the folders to search in `knowledge.folders`")
    documents = {path: stamp for root in roots for path, stamp in _documents(root, query)}
    if not documents:
        raise SearchError("error", f"the folders hold no file that ends in {', '.join(SUFFIXES)}")
    index = settings.home / "logs" / f"folders-{_FORMAT}-{digest(sorted(map(str, roots)))[:12]}.sqlite3"
    if query.keep:
        index.parent.mkdir(parents=True, exist_ok=True)
        index.touch(mode=0o600)  # it holds the documents' text
    try:
        patience_s = min(query.deadline.remaining(), 600)
        with contextlib.closing(sqlite3.connect(index if query.keep else ":memory:", timeout=patience_s)) as db:
            db.executescript(_SCHEMA)
            _refresh(db, documents, query)
            problems = [row[0] for row in db.execute("SELECT problem FROM documents WHERE problem IS NOT NULL")]
            snippets = _matches(db, query, roots)
    except sqlite3.Error as error:
        raise SearchError("error", f"cannot use the index {index}, which is safe to delete: {error}") from None
    unread = f"{count(len(problems), 'file')} left unread; {problems[0]}" if problems else ""
    if len(problems) == len(documents):
        raise SearchError("error", unread)
    return Found(snippets, unread)


def _documents(root: Path, query: Query) -> Iterator[tuple[bytes, str]]:
    """Each file's path, and a stamp that changes when it does. Hidden files and folders are passed over."""
    if not root.is_dir():
        raise SearchError("error", f"{root} is not a folder")
    for parent, inner, names in os.walk(root):
        if query.deadline.over:
            raise SearchError("error", f"no time was left to list {root}")
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        for name in names:
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                with contextlib.suppress(OSError):
                    held = os.lstat(os.path.join(parent, name))
                    if stat.S_ISREG(held.st_mode):  # a link could lead out of the folder
                        yield (
                            os.fsencode(os.path.join(parent, name)),
                            f"{held.st_size} {held.st_mtime_ns} {held.st_ctime_ns}",
                        )


def _refresh(db: sqlite3.Connection, documents: Mapping[bytes, str], query: Query) -> None:
    """Saves as it goes, so that a large folder that outlasts one deadline is finished under the next."""
    known = dict(db.execute("SELECT path, stamp FROM documents"))
    stale = sorted(path for path in {*known, *documents} if known.get(path) != documents.get(path))
    while stale:
        if query.deadline.over:
            raise SearchError("error", f"{count(len(stale), 'file')} still to index; `mjc knowledge-probe` goes on")
        with db:
            db.execute("BEGIN IMMEDIATE")
            save_at = time.monotonic() + _SAVE_EVERY_S
            while stale and time.monotonic() < save_at:
                path = stale.pop()
                _index(db, path, documents.get(path), query)


def _index(db: sqlite3.Connection, path: bytes, stamp: str | None, query: Query) -> None:
    for rows in db.execute("SELECT first, last FROM documents WHERE path = ?", (path,)).fetchall():
        db.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", rows)
    db.execute("DELETE FROM documents WHERE path = ?", (path,))
    if stamp is None:
        return
    name, text, problem = os.fsdecode(path), "", None
    try:
        text = mask(files.read_text(name, limit=MAX_DOCUMENT_BYTES), query.settings.secrets())
    except InputError as error:
        problem = well_formed(str(error).partition(";")[0])  # --encoding does not reach these files
    lines, ids = Lines(text), []
    for start, end, heading in _passages(text):
        # SQLite cannot cut Chinese into words, so what is indexed is `terms`, which gives pairs of characters.
        words = " ".join(terms(well_formed(f"{Path(name).stem} {heading} {text[start:end]}")))
        row = (words, path, lines.position(start)[0], text[start:end])
        ids.append(db.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", row).lastrowid)
    first, last = (ids[0], ids[-1]) if ids else (0, -1)
    db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", (path, stamp, first, last, problem))


def _passages(text: str) -> Iterator[tuple[int, int, str]]:
    """Paragraphs, cut to the size of a snippet, each with the heading above it."""
    heading = ""
    for paragraph in re.finditer(r"(?m)^[ \t]*\S.*(?:\n[ \t]*\S.*)*", text):
        start, end = paragraph.span()
        if title := re.match(r"#{1,6} .*\n?", paragraph[0]):
            heading, start = title[0][:200], start + title.end()
        while start < end:
            size = min(end - start, SNIPPET_CHARS)
            for cut in _CUTS if start + size < end else ():
                ends = [mark.end() for mark in re.finditer(cut, text[start : start + size])]
                if ends and ends[-1] > size // 3:
                    size = ends[-1]
                    break
            yield start, start + size, heading
            start += size


def _matches(db: sqlite3.Connection, query: Query, roots: list[Path]) -> list[Snippet]:
    words = [f'"{word}"' for word in sorted(terms(query.text))]
    if not words:
        return []
    # One shared word is chance, so a longer query must meet two.
    pairs = (f"({word} AND ({' OR '.join(words[n:])}))" for n, word in enumerate(words[:-1], 1))
    wanted = " OR ".join(pairs if len(words) > 2 else words)
    own = os.fsencode(os.path.realpath(query.under_review)) if query.under_review else b""
    sql = "SELECT path, line, text FROM passages WHERE passages MATCH ? AND path != ? ORDER BY rank, path, line LIMIT ?"
    snippets = []
    for raw, line, text in db.execute(sql, (wanted, own, query.limit)):
        path = Path(os.fsdecode(raw))
        name = next(path.relative_to(root) for root in roots if path.is_relative_to(root))
        snippets.append(Snippet(f"{name.as_posix()}:{line}", f"{path.as_uri()}#L{line}", text))
    return snippets
