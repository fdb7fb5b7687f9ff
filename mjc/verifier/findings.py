"""What a check reports, before it becomes an `Issue`."""

from __future__ import annotations

from typing import NamedTuple

Span = tuple[int, int]


class Finding(NamedTuple):
    """A sentence's check counts offsets from the start of that sentence."""

    check: str
    span: Span
    description: str
    edit: tuple[int, int, str] | None = None  # start, end and the text that belongs there
    fixable: bool = False
    figures: tuple[Span, ...] = ()  # a hedge beside any of these withdraws the finding
    certain: bool = True
