"""Carries out one part of an installation on disk, or undoes it."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from mjc import files
from mjc.agents.edits import LeftAlone
from mjc.agents.targets import Part
from mjc.errors import InputError

LEFT_ALONE = "left alone"
_AGENTS_FOLDERS = (".claude", ".agents", ".codex", ".cursor", ".opencode", ".openclaw", ".hermes")


class Outcome(NamedTuple):
    state: str  # created, updated, unchanged, removed, absent or LEFT_ALONE
    why: str = ""


def apply(part: Part, remove: bool, dry_run: bool) -> Outcome:
    try:
        data = files.read_bytes(part.path) if os.path.lexists(part.path) else b""
        saved = _decoded(data)
        before = saved.replace("\r\n", "\n")
        after = part.edit.remove(before) if remove else part.edit.add(before)
        if after == before:
            return Outcome("absent" if remove else "unchanged")
        if not part.editable:
            raise LeftAlone("the agent rewrites it while it runs")
        if not dry_run:
            _write(part, after.replace("\n", "\r\n") if "\r\n" in saved else after, json.detect_encoding(data))
    except (LeftAlone, InputError) as reason:
        return Outcome(LEFT_ALONE, str(reason))
    return Outcome("removed" if remove else "updated" if data else "created")


def _decoded(data: bytes) -> str:
    try:
        return files.decode(data, "it")
    except InputError:
        raise LeftAlone("it is not UTF-8 or UTF-16 text") from None


def _write(part: Part, text: str, encoding: str) -> None:
    if not text and part.path.is_symlink():  # someone's dotfiles: keep the link, and keep it valid
        text = "{}\n" if part.path.suffix == ".json" else "\n"
    if text:
        files.write_atomic(part.path, text.encode(encoding, "backslashreplace"))
    else:
        _delete(part.path)


def _delete(path: Path) -> None:
    """With the agent's folders that this leaves empty, and never the project's or the user's own."""
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"cannot delete it: {error.strerror}") from None
    with contextlib.suppress(OSError):
        for folder in path.parents:
            if not (folder.name in _AGENTS_FOLDERS or (path.name == "SKILL.md" and folder in list(path.parents)[:2])):
                break
            folder.rmdir()
