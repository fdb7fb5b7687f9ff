"""Reads a `Change` from a git repository or from a patch."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mjc import files
from mjc.changes import listing, patch, prose
from mjc.changes.comparing import compare
from mjc.changes.git import Repository
from mjc.changes.listing import GITLINK, LINK, Entry, Side
from mjc.changes.model import DELETED, NEW, Change, FileChange
from mjc.changes.selection import BINARY, MAX_FILE_BYTES, SUBMODULE, TOO_LARGE, UNDECODED, Selection
from mjc.changes.surroundings import CONTEXT_LINES, surround
from mjc.errors import InputError

MAX_FILES = 5_000
_MAX_BYTES = 100_000_000
_NARROW = "name a nearer BASE, or leave some out with --exclude or .gitignore"

Skipped = list[tuple[str, str]]


def from_git(
    base: str | None = None,
    staged: bool = False,
    folder: str | Path = ".",
    selection: Selection | None = None,
    context: int = CONTEXT_LINES,
) -> Change:
    """What changed since HEAD, or since the branch left `base`: in the index if `staged`, else in the working tree."""
    repository, selection = Repository(folder), selection or Selection()
    compared = listing.span(repository, base, staged)
    entries, skipped = _selected(listing.entries(repository, compared), selection, repository.root)
    if compared.end is None:
        why = "git was told to overlook its edits (assume-unchanged or skip-worktree)"
        skipped += [(path, why) for path in listing.overlooked(repository)]
    old: dict[int, str] = {}
    new: dict[int, str] = {}
    for key, pair in enumerate(_contents(repository, entries)):
        texts, flaw = _texts(entries[key], pair, selection)
        skipped += [(entries[key].path, flaw)] if flaw else []
        for side, text in zip((old, new), texts):
            if text is not None:
                side[key] = text
    # A diff is at least as long as the files grew, so a stray data file is refused before it is compared.
    growth = {entry.path: len(new.get(key, "")) - len(old.get(key, "")) for key, entry in enumerate(entries)}
    selection.check_size(Counter(growth))
    changed = sorted(_changed(entries, old, new, context), key=lambda file: file.path)
    return Change(compared.name, tuple(changed), tuple(sorted(skipped)), f"{repository.root}@{compared.branch}")


def from_patch(data: bytes, name: str, selection: Selection | None = None, folder: str | Path = ".") -> Change:
    selection, root = selection or Selection(), Path(folder).resolve()
    text, flaw = selection.decode(data)
    shown, skipped = patch.parse(text, name)
    if text.strip() and not (shown or skipped):
        raise InputError(f"{name} is not a patch; expected a unified diff, as from `git diff` or `diff -u`")
    kept = []
    for file in shown:
        body = "\n".join(line for hunk in file.hunks for line in hunk.lines)
        if why := selection.why_skipped(file.path, root) or (BINARY if "\0" in body else None):
            skipped.append((file.path, why))
            continue
        if flaw == UNDECODED and "\\x" in body:
            skipped.append((file.path, UNDECODED))
        kept.append(replace(file, new_lines=_applied(file, root, selection)))
    return Change(name, tuple(kept), tuple(sorted(set(skipped))))


def _selected(entries: Sequence[Entry], selection: Selection, root: Path) -> tuple[list[Entry], Skipped]:
    kept, skipped = [], []
    for entry in entries:
        is_submodule = any(side and side.mode == GITLINK for side in (entry.old, entry.new))
        if why := selection.why_skipped(entry.path, root) or (SUBMODULE if is_submodule else None):
            skipped.append((entry.path, why))
        else:
            kept.append(entry)
        if len(kept) > MAX_FILES:
            raise InputError(f"the change has more than {MAX_FILES:,} files; {_NARROW}")
    return kept, skipped


def _contents(repository: Repository, entries: Sequence[Entry]) -> list[tuple[bytes | None, ...] | None]:
    """Each file's old and new bytes; None for a side that is absent, and in place of both for too large a file."""
    sizes = repository.sizes([side.blob for entry in entries for side in entry[1:] if side and side.blob])

    def size(entry: Entry, side: Side | None) -> int:
        return 0 if not side else sizes[side.blob] if side.blob else entry.on_disk(repository.root).lstat().st_size

    def read(entry: Entry, side: Side) -> bytes:
        if side.blob:
            return blobs[side.blob]
        file = entry.on_disk(repository.root)
        if file.is_symlink():  # never followed: it may lead out of the repository
            return os.fsencode(os.readlink(file))
        if not file.is_file():
            raise InputError(f"{entry.path} is not a regular file; leave it out with --exclude")
        return files.read_bytes(file)

    try:
        measured = {entry: max(size(entry, entry.old), size(entry, entry.new)) for entry in entries}
        small = {entry: most for entry, most in measured.items() if most <= MAX_FILE_BYTES}
        if sum(small.values()) > _MAX_BYTES:
            raise InputError(f"the changed files hold more than {_MAX_BYTES:,} bytes; {_NARROW}")
        blobs = repository.contents([side.blob for entry in small for side in entry[1:] if side and side.blob])
        return [tuple(read(e, side) if side else None for side in e[1:]) if e in small else None for e in entries]
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def _texts(
    entry: Entry, pair: tuple[bytes | None, ...] | None, selection: Selection
) -> tuple[Sequence[str | None], str | None]:
    """The old and the new text, or none to show; and why all or some of the file is skipped."""
    if pair is None:
        return (), TOO_LARGE
    texts, flaws = zip(*((None, None) if data is None else selection.decode(data) for data in pair))
    if BINARY in flaws:
        return (), BINARY
    # Or a last line that only gained its line feed would show as an edit that changes nothing.
    texts = tuple(text and text.removesuffix("\n") + "\n" for text in texts)
    if texts[0] == texts[1] and pair[0] != pair[1] and not _modes(entry.old, entry.new):
        return (), "only its line ends or its encoding changed"
    return texts, flaws[0] or flaws[1]


def _changed(
    entries: Sequence[Entry], old: Mapping[int, str], new: Mapping[int, str], context: int
) -> Iterator[FileChange]:
    unedited = [(key, key, ()) for key, text in new.items() if old.get(key) == text]
    for old_key, key, edits in (*compare(old, new), *unedited):
        before, after = entries[old_key], entries[key]
        event = NEW if not before.old else DELETED if not after.new else "renamed" if old_key != key else None
        remarks = (*filter(None, [event]), *_modes(before.old, after.new))
        remarks += ("symbolic link",) if after.new and after.new.mode == LINK else ()
        if edits or remarks:
            lines = _lines(new.get(key, ""))
            hunks = surround(edits, lines, context, not prose.is_prose_file(after.path))
            yield FileChange(after.path, before.path, hunks, remarks, lines)


def _modes(old: Side | None, new: Side | None) -> tuple[str, ...]:
    return (f"old mode {old.mode}", f"new mode {new.mode}") if old and new and old.mode != new.mode else ()


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _applied(file: FileChange, root: Path, selection: Selection) -> list[str] | None:
    """A prose file's lines, if it is here with the patch applied. They only tell where its blocks of code are."""
    if not prose.is_prose_file(file.path):
        return None
    try:
        here = (root / file.path).resolve()
        if not (here.is_relative_to(root) and here.is_file()):
            return None
        lines = _lines(selection.decode(files.read_bytes(here, MAX_FILE_BYTES))[0])
    except (InputError, OSError, ValueError, RuntimeError):  # a patch may name anything
        return None
    for hunk in file.hunks:
        expected = [line[1:] for line in hunk.lines if line[0] != "-"]
        if lines[hunk.new_start - 1 : hunk.new_start - 1 + len(expected)] != expected:
            return None
    return lines
