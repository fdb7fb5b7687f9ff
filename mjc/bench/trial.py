"""Puts one item before each arm of the bench: no review, the verifier, each judge alone and the whole chain."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mjc import pipeline
from mjc.arbiter import rules
from mjc.bench.alone import FIRST_ROUNDS, first_votes, lone_verdict, recorded
from mjc.bench.items import Item, Place
from mjc.bench.scoring import CHAIN, NO_REVIEW, VERIFIER, total
from mjc.errors import MjcError
from mjc.providers.budget import Budget
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.records import OBJECTIONS, Issue, Options, Review
from mjc.settings import Settings
from mjc.store import reviews
from mjc.store.database import open_store
from mjc.text import Lines


class Result(NamedTuple):
    verdict: str
    stage: str | None = None
    calls: int = 0
    cost_usd: float | None = 0.0
    elapsed_s: float = 0.0
    blocking: tuple[Issue, ...] = ()


@dataclass(frozen=True)
class Trial:
    """How every item of one run is tried."""

    options: Options
    settings: Settings
    levels: Sequence[int]
    alone: Sequence[Seat]  # the judges to score alone
    screen: str | None  # the judge who screens, or would
    budget: Budget
    stop: Deadline

    def rows(self, item: Item) -> list[dict[str, Any]]:
        """A row of votes for the item, or one for each of its places, with what every arm made of it."""
        arms: dict[str, Result] = {}
        made: list[Review] = []
        facts: dict[str, Any] = {"key": item.key}
        if 0 in self.levels:
            arms[NO_REVIEW] = Result("pass")
        if 1 in self.levels:
            arms[VERIFIER] = _whole(self._review(item, replace(self.options, offline=True, store=False)))
        if 2 in self.levels:
            made.append(self._review(item, self.options))
            chain = self._as_measured(made[0])
            for seat in self.alone:
                heard = chain
                if not first_votes(chain, seat.name):  # the verifier, the screen or an early stop spared this seat
                    made.append(self._review(item, self._lone_options(seat)))
                    heard = self._as_measured(made[-1])
                opinions = first_votes(heard, seat.name)
                arms[seat.name] = _alone(heard, seat.name)
                if seat.name == self.screen and opinions:
                    cleared = all(rules.clears_screen(o, self.settings.get("current.screen_conf")) for o in opinions)
                    facts["screen"] = {"judge": seat.name, "cleared": cleared and chain.decided_by != VERIFIER}
            arms[CHAIN] = _whole(chain)
            facts["review"] = chain.id
        spent = {"calls": sum(review.api_calls for review in made), "cost_usd": total(r.cost_usd for r in made)}
        rows = [
            {**self._row(item, place, {name: _at(place, item, r) for name, r in arms.items()}), "by_location": True}
            for place in item.places
        ] or [{**self._row(item, item, arms), **facts}]
        rows[0]["spent"] = spent
        return rows

    def _row(self, item: Item, unit: Item | Place, arms: dict[str, Result]) -> dict[str, Any]:
        return {
            "id": unit.id,
            "group": item.group,
            "label": unit.label,
            "category": unit.category,
            "votes": {seat.name: recorded(arms[seat.name].verdict) for seat in self.alone if seat.name in arms},
            "arms": {name: {k: v for k, v in r._asdict().items() if k != "blocking"} for name, r in arms.items()},
        }

    def _review(self, item: Item, options: Options) -> Review:
        return pipeline.review(item.case, options, self.settings, stop=self.stop, budget=self.budget)

    def _lone_options(self, seat: Seat) -> Options:
        stages: dict[str, Any] = dict.fromkeys(("verify", "screen", "factcheck", "falsifier", "answer_first"), False)
        return replace(self.options, judges=(seat,), rule="majority", profile=None, **stages)

    def _as_measured(self, review: Review) -> Review:
        """A cached review costs nothing, which says nothing about the committee: take the one that it repeats."""
        if review.cached_from:
            with contextlib.suppress(MjcError):
                return reviews.load(open_store(self.settings.store_path), review.cached_from).review
        return review


def _whole(review: Review) -> Result:
    blocking = tuple(issue for issue in review.issues if issue.blocks)
    return Result(review.verdict, review.decided_by, review.api_calls, review.cost_usd, review.elapsed_s, blocking)


def _alone(review: Review, seat: str) -> Result:
    opinions = first_votes(review, seat)
    calls = [call for call in review.calls if call.judge == seat and call.stage in FIRST_ROUNDS]
    return Result(
        lone_verdict(review, seat),
        "committee",
        len(calls),
        total(call.cost_usd for call in calls),
        round(sum(call.elapsed_s for call in calls), 3),
        tuple(issue for opinion in opinions for issue in opinion.blocking),
    )


def _at(place: Place, item: Item, result: Result) -> Result:
    """The result as it bears on one place. A quote that spans several places points at none of them."""
    lines = Lines(item.case.content)

    def touched(start: int, end: int) -> list[Place]:
        first, last = lines.position(start)[0], lines.position(end - 1)[0]
        return [other for other in item.places if other.first <= last and first <= other.last]

    hit = any(i.start is not None and i.end and touched(i.start, i.end) == [place] for i in result.blocking)
    verdict = "pass" if result.verdict in OBJECTIONS and not hit else result.verdict
    # The one review's calls, cost and time are booked to the first place.
    return result._replace(verdict=verdict) if place == item.places[0] else Result(verdict, result.stage)
