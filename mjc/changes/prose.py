"""Tells prose, which the verifier can read, from code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt")
_NOT_PROSE = ("cmakelists", "requirements", "constraints", "robots")
_FENCE = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)")


def is_prose_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.endswith(_SUFFIXES) and not (name.endswith(".txt") and name.startswith(_NOT_PROSE))


def outside_code(lines: Iterable[str], path: str = "") -> Iterator[bool]:
    """For each line from a file's first, whether it is outside every block of code."""
    opener = ""
    for line in lines:
        if path.lower().endswith(".rst"):  # there, code is indented and tildes underline a heading
            yield not line[:1].isspace()
            continue
        fence = _FENCE.fullmatch(line[:300])
        yield not (opener or fence)
        if fence and not opener:
            opener = fence[1]
        elif fence and fence[1].startswith(opener) and not fence[2].strip():
            opener = ""
