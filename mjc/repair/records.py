"""What a repair reports. `Repair.to_dict()` is the document of `mjc repair` and `mjc review`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mjc.records import SCHEMA_VERSION, Review, plain
from mjc.rewrite import Edit


@dataclass(frozen=True)
class Change:
    """A change that was made, or one that was not, and why."""

    outcome: str  # applied, suggested, refused or withdrawn
    rule: str  # which rule decided, as a word
    reason: str
    old: str = ""
    new: str = ""
    line: int | None = None
    issues: tuple[str, ...] = ()  # their ids
    by: tuple[str, ...] = ()  # "verifier", or the producers
    revisions: tuple[Mapping[str, Any], ...] = ()  # producer, and its text or error
    checks: tuple[Mapping[str, Any], ...] = ()  # how the fact check left each issue, and on what basis
    gates: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Repair:
    text: str
    review: Review  # of `text`
    changes: tuple[Change, ...] = ()
    edits: tuple[Edit, ...] = ()  # what turns the original into `text`, for a repair
    reviews: tuple[Review, ...] = ()  # every stored review, in order
    sections: Mapping[str, Any] = field(default_factory=dict)  # the other fields of the document

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "verdict": self.review.verdict,
            "text": self.text,
            "changes": plain(self.changes),
            "review": self.review.to_dict(),
            "reviews": [{"id": review.id, "verdict": review.verdict} for review in self.reviews],
            **plain(self.sections),
        }
