"""Runs the bench over a set of items, and compares the result with the last run on the same items."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

from mjc import pipeline
from mjc.bench import runs, scoring
from mjc.bench.items import Item
from mjc.bench.trial import Trial
from mjc.committee import briefing
from mjc.committee.panel import by_grade
from mjc.committee.sitting import Brief
from mjc.errors import InputError, SettingsError
from mjc.providers.budget import Budget
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.records import Options, new_id
from mjc.settings import Settings
from mjc.text import digest

LEVELS = (0, 1, 2)  # no review, the verifier, the whole chain
_ITEMS_IN_FLIGHT = 4
_COMPARED = ("defects_passed", "clean_blocked", "f1", "balanced_accuracy")


class Plan(NamedTuple):
    name: str  # of the set
    items: Sequence[Item]
    options: Options
    levels: Sequence[int] = LEVELS
    alone: bool = True  # score each judge alone as well
    notes: tuple[str, ...] = ()


def run(plan: Plan, settings: Settings, on_item: Callable[[int], None] = lambda done: None) -> dict[str, Any]:
    """Each item's votes are saved as it finishes, and the review cache spares its calls if the run is started again."""
    plan, brief = _checked(plan, settings)
    panel, run_id = brief.panel, new_id()
    screen = panel.screen or next(iter(by_grade(panel.seats)), None)
    alone = [seat for seat in panel.everyone if plan.alone and seat in (*panel.seats, panel.screen)]
    head = {
        "version": runs.FORMAT_VERSION,
        "id": run_id,
        "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "origin": plan.options.origin,
        "set": plan.name,
        "digest": digest([[item.key, item.label] for item in plan.items])[:16],
        "judges": [seat.name for seat in panel.seats] if 2 in plan.levels else [],
        "rule": brief.rule.name,
        "notes": list(plan.notes),
    }
    rows: list[dict[str, Any]] = []
    with ThreadPoolExecutor(_items_at_once(panel.seats)) as pool, Deadline().within() as stop:
        budget = Budget(plan.options.max_cost)
        trial = Trial(plan.options, settings, plan.levels, alone, screen.name if screen else None, budget, stop)
        for done, finished in enumerate(pool.map(trial.rows, plan.items), 1):
            for row in finished:
                runs.append(runs.votes_path(settings, run_id), row)
            rows += finished
            on_item(done)
    result = {**head, **scoring.summary(rows)}
    totals = {name: {k: v for k, v in arm.items() if not k.startswith("by_")} for name, arm in result["arms"].items()}
    runs.append(runs.history_path(settings), {**result, "arms": totals})
    return _with_change(result, settings)


def recall(settings: Settings, run_id: str) -> dict[str, Any]:
    """A finished run, scored again from its saved votes."""
    found = runs.find(settings, run_id)
    rows = runs.rows(settings, found["id"])
    if not rows:
        raise InputError(f"the votes of run {found['id']} are gone from {runs.votes_path(settings, found['id'])}")
    return _with_change({**found, **scoring.summary(rows)}, settings)


def dry_run(plan: Plan, settings: Settings) -> dict[str, Any]:
    """The worst case: every stage on every item, nothing cached, and every judge asked once more alone."""
    plan, brief = _checked(plan, settings)
    lone = replace(plan.options, rule="majority", profile=None, verify=False, screen=False, falsifier=False)
    passes = [plan.options, replace(lone, judges=brief.panel.seats, debate_rounds=0, factcheck=False)]
    estimates = [
        pipeline.dry_run(item.case, options, settings)
        for item in plan.items
        for options in passes[: 1 + plan.alone]
        if 2 in plan.levels
    ]
    return {
        "dry_run": True,
        "items": len(plan.items),
        "judges": [seat.name for seat in brief.panel.seats],
        "max_calls": sum(estimate["max_calls"] for estimate in estimates),
        "max_cost_usd": scoring.total(estimate["max_cost_usd"] for estimate in estimates),
    }


def _checked(plan: Plan, settings: Settings) -> tuple[Plan, Brief]:
    """Bad input fails here, before any call. With no judges, the arms that need none still run."""
    options = replace(plan.options, offline=plan.options.offline or 2 not in plan.levels)
    for item in reversed(plan.items):
        try:
            brief = briefing.prepare(item.case, options, settings)
        except InputError as error:
            raise InputError(f"item {item.id}: {error}") from None
    levels, notes = plan.levels, plan.notes
    if 2 in levels and not brief.panel.seats:
        levels = [level for level in levels if level != 2]
        if not levels:
            raise SettingsError("there are no judges to measure: run `mjc setup`, or give --judges")
        notes += (
            "No model read these items" + ("." if options.offline else ": there are no judges. See `mjc setup`."),
        )
    return plan._replace(options=options, levels=levels, notes=notes), brief


def _items_at_once(seats: Sequence[Seat]) -> int:
    """Enough to keep a limited provider busy, and no more: an item's deadline runs while it queues."""
    sharing = Counter(seat.lane for seat in seats)
    limits = [min(s.concurrency, s.concurrency // sharing[s.lane] + 1) for s in seats if s.concurrency]
    return min(limits, default=_ITEMS_IN_FLIGHT)


def _with_change(result: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    alike = [run for run in runs.history(settings) if run["digest"] == result["digest"]]
    place = next((n for n, run in enumerate(alike) if run["id"] == result["id"]), 0)
    change = None
    if place:
        last = alike[place - 1]
        moved = {
            name: {
                figure: round(arm[figure]["value"] - last["arms"][name][figure]["value"], 4)
                for figure in _COMPARED
                if arm[figure] and last["arms"][name][figure]
            }
            for name, arm in result["arms"].items()
            if name in last["arms"]
        }
        change = {**{key: last[key] for key in ("id", "created_at", "judges", "rule")}, "arms": moved}
    return {**result, "since_last_run": change, "votes_file": str(runs.votes_path(settings, result["id"]))}
