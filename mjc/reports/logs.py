"""Keeps a CI runner from obeying what a report prints."""

from __future__ import annotations

import re


def inert(text: str) -> str:
    """GitHub obeys `::command` at the start of a line, indented or not. `printable` cannot know where lines start."""
    return re.sub(r"(?m)^([^\S\n]*:):", "\\1\ufffd", text)
