"""What the steps of one `repair` or `review` share: seats, one deadline, one budget and one account."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mjc import pipeline
from mjc.committee import briefing
from mjc.committee.panel import by_grade, convene
from mjc.committee.sitting import Brief, Sitting
from mjc.errors import SettingsError
from mjc.providers.budget import Budget
from mjc.providers.caller import Caller, usage
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.providers.seating import seat_for, seats_for
from mjc.records import Case, Options, Review, new_id
from mjc.repair.records import Change, Repair
from mjc.rewrite import Edit
from mjc.settings import Settings
from mjc.store.database import Store, open_store
from mjc.store.events import Announcer, Listener


@dataclass(frozen=True)
class Workshop:
    brief: Brief
    caller: Caller
    listener: Listener | None
    seats: tuple[Seat, ...]  # everyone who may be asked, best first
    producers: tuple[Seat, ...]  # those who were named, or else everyone
    started: float = field(default_factory=time.monotonic)
    reviews: list[Review] = field(default_factory=list)
    evidence: list[dict[str, Any]] = field(default_factory=list)  # the searches made outside any review

    @property
    def settings(self) -> Settings:
        return self.brief.settings

    @property
    def store(self) -> Store | None:
        return open_store(self.settings.store_path) if self.brief.options.store else None

    def review(self, case: Case) -> Review:
        shared: dict[str, Any] = {"stop": self.caller.deadline, "budget": self.caller.budget}
        self.reviews.append(pipeline.review(case, self.brief.options, self.settings, listener=self.listener, **shared))
        return self.reviews[-1]

    def masked(self, case: Case) -> Case:
        return briefing.masked(case, self.settings.secrets())

    def sitting(self, case: Case) -> Sitting:
        """For a stage's work outside any review. `case` is masked."""
        return Sitting(replace(self.brief, case=case), self.caller, self.store)

    def result(
        self, text: str, review: Review, changes: Sequence[Change], edits: Sequence[Edit] = (), **sections: Any
    ) -> Repair:
        calls = [*self.caller.calls, *(call for held in self.reviews for call in held.calls)]
        searches = [*(search for held in self.reviews for search in held.sections.get("evidence", ())), *self.evidence]
        sections.update(usage(calls, self.settings.get("yuan_per_usd")), evidence=searches)
        sections["elapsed_s"] = round(time.monotonic() - self.started, 3)
        return Repair(text, review, tuple(changes), tuple(edits), tuple(self.reviews), sections)


@contextlib.contextmanager
def workshop(
    case: Case,
    options: Options,
    settings: Settings,
    producers: Sequence[Any] = (),
    author: Seat | None = None,
    listener: Listener | None = None,
    stop: Deadline | None = None,
) -> Iterator[Workshop]:
    """Bad input and settings fail here, before any call."""
    brief = briefing.prepare(case, options, settings)
    named = () if options.offline else seats_for(producers or settings.get("repair.producers") or (), settings)
    first = (author,) if author else ()
    if named and len({seat.family for seat in (*first, *named)}) < 2:
        listed = ", ".join(f"{seat.name} ({seat.family})" for seat in (*first, *named))
        raise SettingsError(f"it takes producers of two model families to change a fact, and these are: {listed}")
    best_first = reversed(by_grade([*reversed(_unseated(options, settings)), *reversed(brief.panel.everyone)]))
    seats = _distinct([*best_first, *named])
    with (stop or Deadline()).within(options.timeout or math.inf) as deadline:
        emit = Announcer(new_id(), None, listener)
        caller = Caller(deadline, Budget(options.max_cost), settings.secrets(), emit, (*first, *seats))
        yield Workshop(brief, caller, listener, seats, _distinct([*first, *(named or seats)]))


def author_for(producer: Any, options: Options, settings: Settings) -> Seat:
    """Who writes for `mjc review`: the one named, or else the best seat."""
    named = producer or next(iter(settings.get("repair.producers") or ()), None)
    if named:
        return seat_for(named, settings)
    seats = convene(replace(options, offline=False), settings).seats
    if not seats:
        raise SettingsError("there is no model to write with: run `mjc setup`, or name one with --producer")
    return by_grade(seats[::-1])[-1]


def working(seats: Sequence[Seat], review: Review) -> list[Seat]:
    """Less those that gave this review nothing but failures."""
    opinions = [opinion for held in review.rounds for opinion in held.opinions]
    failed = {o.seat for o in opinions} - {o.seat for o in opinions if o.verdict != "abstain"}
    return [seat for seat in seats if seat.name not in failed]


def _unseated(options: Options, settings: Settings) -> list[Seat]:
    """The other models of the vendors that a tier draws on. A user who names the judges gets no others."""
    if options.judges or (settings.get("current.committee") and not options.tier):
        return []
    seats = (seat for tier in ("strict", "eco") for seat in convene(replace(options, tier=tier), settings).seats)
    return [seat for seat in seats if seat.price or options.max_cost is None]


def _distinct(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    by_name: dict[str, Seat] = {}
    for seat in seats:
        by_name.setdefault(seat.name, seat)
    return tuple(by_name.values())
