"""Lays a change out as the text that judges read, and notes where each line of it comes from."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mjc.changes import commitments, prose
from mjc.changes.model import DELETED, Change, FileChange, Hunk
from mjc.changes.reading import from_git, from_patch
from mjc.changes.selection import BINARY, LOCK_FILE, SUBMODULE, TOO_LARGE
from mjc.errors import InputError
from mjc.records import Case, Origin, Source
from mjc.text import count

__all__ = ["NothingToReview", "case_of", "from_git", "from_patch"]

_DELETED_LINES = 60  # enough to tell what a deleted file was for
_NAMED_SKIPS = 20
_PLAN_IN_TASK_CHARS = 6_000
_MAX_COMMITMENTS = 100

Row = tuple[str, Origin]


class NothingToReview(InputError):
    """The change is empty, or every file of it was skipped."""


def case_of(change: Change, task: str = "", sources: Sequence[Source] = (), plan: Source | None = None) -> Case:
    if not change.files:
        raise NothingToReview(_why_nothing(change))
    rows: list[Row] = []
    skipped = list(change.skipped)
    for file in change.files:
        length = sum(len(hunk.lines) for hunk in file.hunks)
        if DELETED in file.remarks and length > _DELETED_LINES and not any(hunk.count("+") for hunk in file.hunks):
            cut = f"all but the first {_DELETED_LINES} of its {length:,} deleted lines"
            start = file.hunks[0]._replace(lines=file.hunks[0].lines[:_DELETED_LINES])
            file = replace(file, hunks=[start], remarks=(*file.remarks, f"not shown: {cut}"))
            skipped.append((file.path, cut))
        rows += _rows(file)
    # Judges who did not know that the lock file changed would call that an omission.
    unshown = [(path, why) for path, why in change.skipped if why in (BINARY, LOCK_FILE, SUBMODULE, TOO_LARGE)]
    for path, why in unshown[:_NAMED_SKIPS]:
        rows += _rows(FileChange(path, path, remarks=(f"changed, and not shown: {why}",)))
    lines, origins = zip(*rows)
    case = Case("\n".join(lines), task, tuple(sources), kind="diff", subject=change.subject)
    case = replace(case, origins=origins, skipped=tuple(sorted(skipped)))
    return _against(case, plan) if plan else case


def _why_nothing(change: Change) -> str:
    if not change.skipped:
        return f"nothing to review: there is no change in {change.name}"
    named = ", ".join(f"{path} ({why})" for path, why in change.skipped[:5])
    more = f" and {count(len(change.skipped) - 5, 'more file')}" if len(change.skipped) > 5 else ""
    return f"nothing to review: every changed file was skipped: {named}{more}"


def _against(case: Case, plan: Source) -> Case:
    promised = commitments.pick(plan.text)
    if not promised:
        raise InputError(f"the plan {plan.name} commits to nothing; list its steps")
    if len(promised) > _MAX_COMMITMENTS:
        raise InputError(f"the plan {plan.name} has {len(promised):,} commitments; the limit is {_MAX_COMMITMENTS}")
    # An omission may quote the task, so that is the plan's place; but only sources are split when they are long.
    if len(plan.text) <= _PLAN_IN_TASK_CHARS:
        asked, sources = f"Carry out this plan:\n{plan.text.strip()}", case.sources
    else:
        asked, sources = "Carry out the plan that is given as a source.", (plan, *case.sources)
    return replace(case, task=f"{case.task}\n\n{asked}".strip(), sources=sources, commitments=promised)


def _rows(file: FileChange) -> Iterator[Row]:
    top = Origin(file.path, 1)
    yield f"diff --git {_spelt('a/' + file.old_path)} {_spelt('b/' + file.path)}", top
    yield from ((remark, top) for remark in file.remarks)
    readable = _verifiable(file)
    for hunk in file.hunks:
        number, last = hunk.new_start, _last_line(file, hunk)
        yield _header(hunk), Origin(file.path, min(number, last))
        for line in hunk.lines:
            yield line, Origin(file.path, min(number, last), 1, line[0] == "+" and number in readable)
            number += line[0] != "-"


def _spelt(path: str) -> str:
    """On one line, so that a file's name cannot pass for a hunk."""
    return path if path.isprintable() else json.dumps(path, ensure_ascii=False)


def _header(hunk: Hunk) -> str:
    old, new = hunk.count("-"), hunk.count("+")
    return f"@@ -{hunk.old_start - (not old)},{old} +{hunk.new_start - (not new)},{new} @@ {hunk.heading}".rstrip()


def _last_line(file: FileChange, hunk: Hunk) -> int:
    """The last line that the new file is known to have. Lines removed from its end point here."""
    return max(1, hunk.new_start + hunk.count("+") - 1, len(file.new_lines or ()))


def _verifiable(file: FileChange) -> set[int]:
    """The numbers of the added lines that are surely prose. After a gap in a patch, a fence may be open unseen."""
    if not prose.is_prose_file(file.path):
        return set()
    known = list(file.new_lines or ())
    for hunk in file.hunks if file.new_lines is None else ():
        if hunk.new_start == len(known) + 1:
            known += [line[1:] for line in hunk.lines if line[0] != "-"]
    added = {
        number
        for hunk in file.hunks
        for number, line in enumerate((line for line in hunk.lines if line[0] != "-"), hunk.new_start)
        if line[0] == "+"
    }
    text = {number for number, outside in enumerate(prose.outside_code(known, file.path), 1) if outside}
    return (added & text) - prose.needing_the_rest(known, added)
