"""Follows edits through a text that is edited more than once. Pure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mjc.rewrite import Edit, apply


def placed(edits: Sequence[Edit]) -> Iterator[tuple[int, int, int]]:
    """Where each replacement stands in the result, and how much longer it made the text. `edits` are in order."""
    shift = 0
    for start, end, replacement in edits:
        growth = len(replacement) - (end - start)
        yield start + shift, start + shift + len(replacement), growth
        shift += growth


def combined(first: Sequence[Edit], between: str, second: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits of the original that do the work of both. `first` made `between`, to which `second` apply."""
    spans = [*((*span, None) for span in placed(first)), *((edit.start, edit.end, 0, edit) for edit in second)]
    groups: list[tuple[int, int, int, list[Edit]]] = []
    for start, end, growth, edit in sorted(spans, key=lambda span: span[:2]):
        later: list[Edit] = []
        if groups and start <= groups[-1][1]:
            start, reached, grown, later = groups.pop()
            end, growth = max(end, reached), growth + grown
        if edit:
            later.append(Edit(edit.start - start, edit.end - start, edit.replacement))
        groups.append((start, end, growth, later))
    edits, shift = [], 0
    for start, end, growth, later in groups:
        edits.append(Edit(start - shift, end - shift - growth, apply(between[start:end], later)))
        shift += growth
    return tuple(edits)
