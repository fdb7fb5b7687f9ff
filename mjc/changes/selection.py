"""Which files of a change judges read, and why the others are skipped."""

from __future__ import annotations

import json
import os
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from mjc.errors import InputError

MAX_FILE_BYTES = 5_000_000
BINARY, LOCK_FILE, SUBMODULE = "binary file", "lock file", "submodule or nested repository"
TOO_LARGE = f"over {MAX_FILE_BYTES:,} bytes"
UNDECODED = "its bytes that are not UTF-8, which judges saw as \\xNN; name their encoding with --encoding"

_BY_NAME = {
    LOCK_FILE: (
        "*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.json", "*.lock.hcl", "pylock.toml",
        "pylock.*.toml", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "Package.resolved",
    ),
    "may hold secrets": (
        ".env", ".env.local", ".env.*.local", ".env.production", ".netrc", ".pypirc", "keys.local.json", "*.pem",
        "*.key", "id_rsa", "id_ecdsa", "id_ed25519",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Selection:
    exclude: tuple[str, ...] = ()  # patterns for a path, a file's name or a folder
    plan: str | None = None  # its file; in the change, its words would pass for the work that it promises
    encoding: str | None = None
    max_chars: int | None = None

    def __post_init__(self) -> None:
        try:
            b"a".decode(self.encoding or "utf-8", "backslashreplace")
        except (LookupError, ValueError):
            raise InputError(f"unknown --encoding '{self.encoding}'") from None

    def why_skipped(self, path: str, root: Path) -> str | None:
        name = path.rpartition("/")[2]
        for pattern in (given.removeprefix("./").rstrip("/") for given in self.exclude):
            if fnmatchcase(path, pattern) or fnmatchcase(name, pattern) or fnmatchcase(path, f"{pattern}/*"):
                return "named by --exclude"
        if self.plan and name == os.path.basename(self.plan) and root / path == Path(self.plan).resolve():
            return "the plan itself"
        return next((why for why, names in _BY_NAME.items() if any(fnmatchcase(name, n) for n in names)), None)

    def check_size(self, chars: Counter[str]) -> None:
        """Refuse a change that is too long. `chars` are by path."""
        if self.max_chars and 0 < self.max_chars < sum(chars.values()):
            largest = ", ".join(f"{path} ({size:,})" for path, size in chars.most_common(3))
            raise InputError(
                f"the change is over the limit of {self.max_chars:,} characters; "
                f"raise --max-chars, or --exclude some files. The largest: {largest}"
            )

    def decode(self, data: bytes) -> tuple[str, str | None]:
        """The text with plain line feeds, and what is wrong with it: BINARY, UNDECODED or nothing.

        One change may mix encodings, and one stray byte must not keep a file's code from review.
        """
        try:
            text, flaw = data.decode(json.detect_encoding(data)), None
        except UnicodeError:
            text = data.decode(self.encoding or "utf-8", "backslashreplace")
            flaw = None if self.encoding else UNDECODED
        if "\0" in text or (b"\0" in data and "\n" not in text):
            flaw = BINARY
        return text.replace("\r\n", "\n"), flaw
