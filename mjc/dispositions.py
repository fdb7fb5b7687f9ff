"""Adopting and rejecting issues, and exporting the rejected ones for a team."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mjc import files
from mjc.committee import dismissals
from mjc.errors import InputError, NotFoundError
from mjc.masking import mask
from mjc.records import Issue, plain
from mjc.settings import Settings
from mjc.store import dispositions, reviews
from mjc.store.database import open_store


class Decision(NamedTuple):
    review_id: str
    issue_id: str
    action: str  # "adopt" or "reject"
    reason: str = ""


def dispose(
    settings: Settings, review_id: str, issue_id: str, action: str, reason: str = "", actor: str = dispositions.PERSON
) -> dict[str, Any]:
    """Any `actor` but a person is recorded and shown, and changes nothing."""
    return dispose_many(settings, [Decision(review_id, issue_id, action, reason)], actor)[0]


def dispose_many(
    settings: Settings, decisions: Iterable[Decision], actor: str = dispositions.PERSON
) -> list[dict[str, Any]]:
    """All are recorded, or none."""
    entries = [_entry(settings, decision, actor) for decision in decisions]
    dispositions.add(open_store(settings.store_path), entries)
    return entries


def export(settings: Settings, path: str, folder: Path) -> int:
    """Add what stands rejected to a team's file, and return how many it then holds.

    Files outside `folder` belong to other projects, and are left out.
    """
    entries = list(dismissals.read_file(path)) if os.path.exists(path) else []
    for subject, issue in dispositions.rejected(open_store(settings.store_path)):
        if not os.path.isabs(subject):
            entries.append(issue)
        elif subject.startswith(str(folder)) and not subject[len(str(folder)) :][:1].isalnum():
            is_file = os.path.basename(subject) == os.path.basename(issue.path or "")
            entries.append(replace(issue, path=Path(os.path.relpath(subject, folder)).as_posix()) if is_file else issue)
    distinct = {(issue.path, issue.quote, issue.description): issue for issue in entries}
    files.write_json(path, dismissals.as_file(list(distinct.values())))
    return len(distinct)


def _entry(settings: Settings, decision: Decision, actor: str) -> dict[str, Any]:
    if decision.action not in ("adopt", "reject"):
        raise InputError(f"the action must be adopt or reject, not '{decision.action}'")
    if decision.action == "reject" and not decision.reason.strip():
        raise InputError(f"rejecting issue {decision.issue_id} needs a reason")
    stored = reviews.load(open_store(settings.store_path), decision.review_id)
    review = stored.review
    issue = _issue(review.issues, decision.issue_id, review.id)
    return {
        "created": time.time(),
        "review_id": review.id,
        "issue_id": issue.id,
        "subject": dismissals.scope(stored.case),
        "action": decision.action,
        "reason": mask(decision.reason.strip(), settings.secrets()),
        "actor": actor,
        "issue": plain(issue),
    }


def _issue(issues: tuple[Issue, ...], id_or_prefix: str, review_id: str) -> Issue:
    found = [issue for issue in issues if id_or_prefix and issue.id.startswith(id_or_prefix)]
    if len(found) != 1:
        known = ", ".join(issue.id for issue in issues) or "none"
        raise NotFoundError(f"review {review_id} has no single issue '{id_or_prefix}'; its issues are: {known}")
    return found[0]
