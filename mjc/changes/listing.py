"""Asks git which two states to compare, and which files differ between them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mjc.changes.git import Repository
from mjc.changes.selection import MAX_FILE_BYTES
from mjc.errors import InputError

LINK, GITLINK = "120000", "160000"
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")


class Span(NamedTuple):
    name: str
    start: str  # a commit or a tree
    end: str | None  # a commit, "--cached" for the index, or None for the working tree
    branch: str


class Side(NamedTuple):
    mode: str
    blob: str | None  # None for a file in the working tree


class Entry(NamedTuple):
    raw_path: bytes
    old: Side | None
    new: Side | None

    @property
    def path(self) -> str:
        return self.raw_path.decode("utf-8", "backslashreplace")

    def on_disk(self, root: Path) -> Path:
        return root / os.fsdecode(self.raw_path)


def span(repository: Repository, base: str | None, staged: bool) -> Span:
    branch = repository.ask("symbolic-ref", "--quiet", "--short", "HEAD") or "HEAD"
    end, state = ("--cached", "the index") if staged else (None, "the working tree")
    if base is None:
        start = repository.commit("HEAD") or repository.read("hash-object", "-t", "tree", "--stdin").decode().strip()
        return Span(state, start, end, branch)
    left, dots, right = base.replace("...", "..").partition("..")
    if dots and staged:
        raise InputError(f"--staged takes one commit as its BASE, not the range {base}")
    first, last = _commit(repository, left or "HEAD" if dots else left), _commit(repository, right or "HEAD")
    fork = repository.ask("merge-base", first, last)
    if not fork:
        raise InputError(f"{left} and {right or 'HEAD'} have no commit in common{_if_shallow(repository)}")
    if dots:
        return Span(base, fork, last, branch if right in ("", "HEAD") else right)
    return Span(f"{state} since {base}", fork, end, branch)


def _commit(repository: Repository, name: str) -> str:
    if commit := repository.commit(name):
        return commit
    hint = f"; did you mean 'origin/{name}'?" if repository.commit(f"origin/{name}") else _if_shallow(repository)
    raise InputError(f"'{name}' is not a commit, branch or tag of this repository{hint}")


def _if_shallow(repository: Repository) -> str:
    shallow = repository.ask("rev-parse", "--is-shallow-repository") == "true"
    return "; this clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth: 0" if shallow else ""


def entries(repository: Repository, compared: Span) -> list[Entry]:
    ends = [compared.start, *filter(None, [compared.end])]
    fields = repository.read("diff", *_RAW, *ends, "--").split(b"\0")
    found = {}
    for summary, path in zip(fields[::2], fields[1::2]):
        old_mode, new_mode, old_blob, new_blob, status = summary.decode().lstrip(":").split()
        found[path] = Entry(path, _side(old_mode, old_blob), _side(new_mode, new_blob))
        if status == "U":
            raise InputError(f"{found[path].path} has a merge conflict; resolve it first")
    if compared.end is None:
        for path in filter(None, repository.read("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")):
            entry = Entry(path.rstrip(b"/"), found[path].old if path in found else None, None)
            found[entry.raw_path] = entry._replace(new=Side(_mode(entry.on_disk(repository.root)), None))
    return [found[path] for path in sorted(found)]


def _side(mode: str, blob: str) -> Side | None:
    return Side(mode, blob if blob.strip("0") else None) if mode.strip("0") else None


def _mode(file: Path) -> str:
    if file.is_symlink():
        return LINK
    return GITLINK if file.is_dir() else "100755" if os.name != "nt" and os.access(file, os.X_OK) else "100644"


def overlooked(repository: Repository) -> Iterator[str]:
    """Files that were edited, and that git was told not to look at (assume-unchanged, skip-worktree)."""
    for row in repository.read("ls-files", "-z", "-v", "--stage").split(b"\0"):
        if row[:1] in (b"h", b"s", b"S"):
            summary, _, path = row.partition(b"\t")
            entry, blob = Entry(path, None, None), summary.split()[2].decode()
            file = entry.on_disk(repository.root)
            if file.is_file() and not file.is_symlink() and not _is_blob(file, blob):
                yield entry.path


def _is_blob(file: Path, blob: str) -> bool:
    if file.stat().st_size > MAX_FILE_BYTES or not os.access(file, os.R_OK):
        return False
    data = file.read_bytes()
    return hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0%s" % (len(data), data)).hexdigest() == blob
