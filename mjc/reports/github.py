"""GitHub Actions: annotations for standard output, and the step summary."""

from __future__ import annotations

import os
from collections.abc import Iterable

from mjc.errors import InputError
from mjc.records import Case, Issue, Review
from mjc.reports import places, wording
from mjc.text import one_line, printable

_SUMMARY_BYTES = 1024 * 1024  # GitHub drops a larger summary whole
_CUT = b"\n\n**The rest is cut, to fit a step summary.**\n"


def render(review: Review, case: Case) -> str:
    # A step shows only ten of each level, so the verdict comes first.
    rows = []
    if wording.unexplained(review):
        rows.append(_command("error", wording.shortfall(review), title=f"mjc: {review.verdict}"))
    rows += map(_annotation, places.of_review(review, case)[0])
    remarks = [*wording.notes(review), *(one_line(f"Skipped {path}: {why}") for path, why in case.skipped)]
    if remarks:
        rows.append(_command("notice", "\n".join(remarks), title="mjc"))
    closing = f"mjc: {review.verdict.upper()}  {one_line(review.reason, wording.LONG)} ({wording.footer(review)})"
    return "\n".join([*rows, closing])


def render_issues(issues: Iterable[Issue], errors: Iterable[str] = ()) -> str:
    """A line for each issue, from any number of files. `errors` say what could not be checked."""
    failures = (_command("error", one_line(error, wording.LONG), title="mjc") for error in errors)
    return "\n".join([*failures, *map(_annotation, places.rooted(issues))])


def add_summary(markdown: str) -> None:
    """Append to the step's summary. Outside GitHub Actions there is none."""
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    data = f"\n{markdown}\n".encode("utf-8", "replace")
    try:
        with open(path, "ab") as summary:
            room = _SUMMARY_BYTES - os.fstat(summary.fileno()).st_size
            if len(data) > room:  # cut between blocks, so that no fence is left open
                data = data[: max(0, room - len(_CUT))].rpartition(b"\n\n")[0] + _CUT
            summary.write(data if len(data) <= room else b"")
    except OSError as error:
        raise InputError(f"cannot write the step summary {path}: {error.strerror or error}") from None


def _annotation(issue: Issue) -> str:
    place: dict[str, object] = {}
    if issue.path:
        place = {"file": issue.path, "line": issue.line, "endLine": issue.end_line}
        if issue.line == issue.end_line:  # GitHub takes columns only within one line
            place.update(col=issue.column, endColumn=issue.end_column and issue.end_column - 1)
    level = "error" if issue.blocks else "warning"
    return _command(level, wording.message(issue), **place, title=f"mjc: {issue.check or issue.type}")


def _command(level: str, message: str, **properties: object) -> str:
    given = ((name, _data(str(value))) for name, value in properties.items() if value)
    listed = ",".join(f"{name}={value.replace(':', '%3A').replace(',', '%2C')}" for name, value in given)
    return f"::{level} {listed}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
