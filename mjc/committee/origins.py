"""Assembled content, such as a diff: from its lines back to the files that they came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from mjc.records import Case, Issue
from mjc.text import place


def without_margins(case: Case) -> str:
    """The content with each line's margin blanked. Offsets do not move."""
    if not case.origins:
        return case.content
    lines = zip(case.content.split("\n"), case.origins)
    return "\n".join(line[origin.margin :].rjust(len(line)) if origin else line for line, origin in lines)


def prose(case: Case) -> str:
    """What the verifier may read, with all else blanked. Offsets do not move."""
    if not case.origins:
        return case.content
    lines = zip(without_margins(case).split("\n"), case.origins)
    return "\n".join(line if origin and origin.verify else " " * len(line) for line, origin in lines)


def place_in_files(issues: Iterable[Issue], case: Case) -> list[Issue]:
    return [_in_its_file(issue, case) for issue in place(issues, case.content, case.path)]


def _in_its_file(issue: Issue, case: Case) -> Issue:
    if not (case.origins and issue.line and issue.end_line and issue.column and issue.end_column):
        return issue
    first, last = case.origins[issue.line - 1], case.origins[issue.end_line - 1]
    if first is None:
        return replace(issue, line=None, column=None, end_line=None, end_column=None)
    column = max(1, issue.column - first.margin)
    end = max(
        (last.line, issue.end_column - last.margin) if last and last.path == first.path else (0, 0),
        (first.line, column + 1),
    )
    return replace(issue, path=first.path, line=first.line, column=column, end_line=end[0], end_column=max(1, end[1]))
