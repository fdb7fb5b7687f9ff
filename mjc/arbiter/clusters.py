"""Makes one issue of the same defect from several judges."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from mjc.records import Issue


def merge(issues: Iterable[Issue]) -> list[Issue]:
    """In the order of the text, issues without a place last."""
    clusters: list[list[Issue]] = []
    for issue in sorted(issues, key=lambda i: (not i.blocks, len(i.quote), i.raised_by)):
        home = next((cluster for cluster in clusters if _same(cluster[0], issue)), None)
        if home is None:
            clusters.append([issue])
        else:
            home.append(issue)
    merged = [
        replace(cluster[0], raised_by=tuple(sorted({judge for issue in cluster for judge in issue.raised_by})))
        for cluster in clusters
    ]
    return sorted(merged, key=lambda issue: (issue.start is None, issue.start or 0))


def _same(one: Issue, other: Issue) -> bool:
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return (one.quote, one.description) == (other.quote, other.description)
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared >= min(one.end - one.start, other.end - other.start)
