"""Paths as a code host knows them: from the repository's root, with links resolved."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mjc.records import Case, Issue, Review


def rooted(issues: Iterable[Issue]) -> list[Issue]:
    """The issues that stand. Their paths, which start from the current folder, now start from the root."""
    standing = [issue for issue in issues if issue.stands]
    paths = {path: from_root(path) for path in {issue.path for issue in standing} if path}
    return [replace(issue, path=paths.get(issue.path or "")) for issue in standing]


def of_review(review: Review, case: Case) -> tuple[list[Issue], str | None]:
    """The issues that stand, and the file to which anything with no place of its own is pinned."""
    if case.origins:  # a diff's paths start from the root already
        first = next((origin.path for origin in case.origins if origin), None)
        return [issue for issue in review.issues if issue.stands], first
    return rooted(review.issues), from_root(review.path) if review.path else None


def from_root(path: str) -> str:
    """With no repository the current folder is the root. A file outside the root keeps its absolute path."""
    here, real = Path.cwd().resolve(), Path(os.path.realpath(path))
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return (real.relative_to(root) if real.is_relative_to(root) else real).as_posix()
