"""What the stages of one review share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mjc.arbiter.rules import Rule, Ruling
from mjc.committee.panel import Panel
from mjc.committee.rubrics import Rubric
from mjc.providers.caller import Caller
from mjc.records import Case, Issue, Opinion, Options, Review, Round
from mjc.settings import Settings
from mjc.store.database import Store


class Part(NamedTuple):
    """A piece of a long case that fits every seat."""

    case: Case
    start: int = 0  # where its content begins in the whole
    label: str = "all"
    caution: str = ""  # tells judges what they are not seeing


@dataclass(frozen=True, eq=False, repr=False)
class Brief:
    """A review as resolved before any call: the masked case, and every choice made for it."""

    case: Case
    options: Options
    settings: Settings
    rubric: Rubric
    panel: Panel
    rule: Rule
    debate_rounds: int
    timeout_s: float
    parts: tuple[Part, ...]
    dismissals: tuple[Issue, ...] = ()  # from a team's file
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Sitting:
    """A review under way."""

    brief: Brief
    caller: Caller
    store: Store | None
    leads: tuple[Issue, ...] = ()  # what the verifier found, for the judges to look at
    dismissed: tuple[Issue, ...] = ()  # what people have rejected
    previous: Review | None = None  # the last review of this subject
    part: Part | None = None  # the piece being heard
    notes: list[str] = field(default_factory=list)
    sections: dict[str, Any] = field(default_factory=dict)  # stages add their own fields of the document here

    @property
    def case(self) -> Case:
        """What the judges are shown."""
        return self.part.case if self.part else self.brief.case


@dataclass(frozen=True, eq=False, repr=False)
class Hearing:
    """Where a review stands. Each stage takes one and returns the next."""

    ruling: Ruling
    decided_by: str | None = None
    seats: tuple[str, ...] = ()  # the seats that the rule counts
    opinions: tuple[Opinion, ...] = ()  # their standing votes
    rounds: tuple[Round, ...] = ()
    issues: tuple[Issue, ...] = ()  # from those votes, merged
    challenges: tuple[Issue, ...] = ()  # from reviewers with no vote; they count only once confirmed
    stopped_early: bool = False
