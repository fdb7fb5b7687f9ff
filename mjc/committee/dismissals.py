"""What a person has rejected comes back as `dismissed` and does not block, until its quoted text changes."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mjc import files
from mjc.arbiter.clusters import recurs
from mjc.errors import InputError
from mjc.records import OBJECTIONS, Case, Issue, Opinion, build
from mjc.shapes import misfit
from mjc.text import digest

FILE_VERSION = 1
_FIELDS = ("path", "type", "severity", "quote", "description", "clause", "check", "dismissal")
_MEMBER = dict.fromkeys(("judge", "quote", "description"), str)
_FILE_SHAPE = {
    "version": range(1, FILE_VERSION + 1),
    "dismissals": [{**dict.fromkeys(_FIELDS, str), "members": [_MEMBER]}],
}


def scope(case: Case) -> str:
    """What a dismissal is tied to: the subject, or for bare text its task, or else the text itself."""
    return case.subject or "text:" + digest(case.task or case.content)[:16]


def mark(issue: Issue, dismissed: Sequence[Issue], case: Case) -> Issue:
    for earlier in dismissed:
        # Waving off advice or a judge's doubt says nothing about a block or a proof on the same words.
        as_grave = (earlier.severity == "blocking" or issue.severity == "advice") and earlier.check == issue.check
        if as_grave and recurs(earlier, issue, case.content) and _same_file(earlier.path, _path(issue, case)):
            return replace(issue, status="dismissed", dismissal=earlier.dismissal)
    return issue


def overrule(opinion: Opinion, dismissed: Sequence[Issue], case: Case) -> Opinion:
    """An objection that rested only on dismissed issues counts as a pass."""
    marked = replace(opinion, issues=tuple(mark(issue, dismissed, case) for issue in opinion.issues))
    if opinion.verdict in OBJECTIONS and opinion.blocking and not marked.blocking:
        return replace(marked, verdict="pass", overruled=opinion.verdict)
    return marked


def as_file(dismissed: Sequence[Issue]) -> dict[str, Any]:
    entries = [{name: getattr(issue, name) for name in (*_FIELDS, "members")} for issue in dismissed]
    return {"version": FILE_VERSION, "dismissals": [{k: v for k, v in entry.items() if v} for entry in entries]}


def read_file(path: str) -> tuple[Issue, ...]:
    data = files.read_json(path)
    problem = misfit(data, _FILE_SHAPE)
    entries = [] if problem else data.get("dismissals") or []
    if not all((entry.get("dismissal") or "").strip() for entry in entries):
        problem = "each entry needs its reason, as `dismissal`"
    if problem:
        raise InputError(f"{path}: {problem}")
    blank = {"type": "factual_error", "severity": "blocking", "status": "dismissed", "quote": "", "description": ""}
    return tuple(build(Issue, {**blank, **{k: v for k, v in entry.items() if v}}) for entry in entries)


def _path(issue: Issue, case: Case) -> str | None:
    origin = (
        case.origins[case.content.count("\n", 0, issue.start)] if case.origins and issue.start is not None else None
    )
    return origin.path if origin else case.path


def _same_file(dismissed_in: str | None, path: str | None) -> bool:
    """One path may be the other with more folders in front."""
    if not dismissed_in:
        return True
    one, other = ("/" + posixpath.normpath(p.replace("\\", "/")).lstrip("./") for p in (dismissed_in, path or "\0"))
    return one.endswith(other) or other.endswith(one)
