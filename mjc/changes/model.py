"""A change, wherever it was read from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Hunk(NamedTuple):
    old_start: int  # the number of its first old line; with no old lines, of the line that follows
    new_start: int  # the same, in the new file
    lines: Sequence[str]  # each starts with " ", "+" or "-"
    heading: str = ""

    def count(self, sign: str) -> int:
        """How many lines it holds of the old file ("-") or the new ("+")."""
        return sum(line[0] in (" ", sign) for line in self.lines)


@dataclass(frozen=True)
class FileChange:
    path: str  # the new one, or a deleted file's last
    old_path: str
    hunks: Sequence[Hunk] = ()
    remarks: tuple[str, ...] = ()  # such as "new file" and "new mode 100755"
    new_lines: Sequence[str] | None = None  # the whole new file, where it is known


@dataclass(frozen=True)
class Change:
    name: str  # as a message calls it
    files: tuple[FileChange, ...]
    skipped: tuple[tuple[str, str], ...] = ()  # (path, why)
    subject: str | None = None


NEW, DELETED = "new file", "deleted file"
