"""Learns a profile from labelled votes, and says what it is worth on labels that it has not seen."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from mjc.arbiter.rules import Rule
from mjc.arbiter.weighted import Weighting
from mjc.bench import leak, learning, scoring, stats, trust, votes
from mjc.bench.odds import estimate
from mjc.bench.votes import Row
from mjc.committee.profiles import Profile, as_data
from mjc.errors import InputError
from mjc.providers import catalogue
from mjc.settings import Settings
from mjc.text import digest

MAX_JUDGES = 30
_FOLDS = 5
_AS_GOOD = 0.01  # a cheaper panel does as well if it is expected to lose no more balanced accuracy than this
_USUAL_CALL = {"input": 1000, "output": 300}  # tokens


class Calibration(NamedTuple):
    profile: Profile
    report: dict[str, Any]


def calibrate(rows: Sequence[Row], judges: Sequence[str], settings: Settings, max_leak: float | None) -> Calibration:
    """Raises `leak.Unsupported` when the labels cannot support `max_leak`."""
    rows = [row for row in rows if any(judge in row.votes for judge in judges)]
    defects = sum(bool(row.defective) for row in rows)
    if len(judges) > MAX_JUDGES:
        raise InputError(f"there are votes of {len(judges):,} judges; name at most {MAX_JUDGES} with --judges")
    if not any(row.votes.get(judge) for row in rows for judge in judges):
        raise InputError("none of these judges voted on a labelled item")
    prices = {judge: _price(rows, judge, settings) for judge in judges}
    costs = learning.relative_costs(judges, prices.get)
    weighting = learning.learn(rows, judges, costs) if max_leak is None else leak.learn(rows, judges, costs, max_leak)
    if not 0 < defects < len(rows):
        raise InputError(
            f"learning takes both kinds of label, and there are {defects:,} defective and {len(rows) - defects:,} clean"
        )
    cheapest = _cheapest(rows, judges, costs)

    def weighted(seen: Sequence[Row]) -> tuple[Rule, Sequence[str]]:
        return Rule("weighted", learning.learn(seen, judges, costs)), judges

    def cheapest_panel(seen: Sequence[Row]) -> tuple[Rule, Sequence[str]]:
        return Rule("weighted", _cheapest(seen, judges, costs)), judges

    def promised(seen: Sequence[Row]) -> tuple[Rule, Sequence[str]]:
        return Rule("weighted", leak.learn(seen, judges, costs, max_leak or 0)), judges

    contenders = {
        **({"with_promise": promised} if max_leak else {}),
        "weighted": weighted,
        "majority": lambda seen: (Rule("majority"), judges),
        "veto": lambda seen: (Rule("veto"), judges),
        "best_single": lambda seen: (Rule("majority"), [best_single(seen, judges)]),
        "cheapest_panel": cheapest_panel,
    }
    report = {
        "labels": {"defective": defects, "clean": len(rows) - defects, "groups": len({row.group for row in rows})},
        "judges": [{"judge": judge, **trust.rates(rows, judge), "cost_usd": prices[judge]} for judge in judges],
        "rule": as_data(weighting),
        "held_out": {name: _held_out(rows, choose) for name, choose in contenders.items()},
        "best_single": best_single(rows, judges),
        "cheapest_panel": list(cheapest.judges),
        "overlap": _overlap(rows, judges),
        "screen": _screen(rows, judges, costs, settings),
        "max_leak": max_leak,
        "promise": None if max_leak is None else scored(rows, Rule("weighted", weighting), judges),
    }
    return Calibration(Profile(tuple(judges), weighting), report)


def scored(rows: Sequence[Row], rule: Rule, judges: Sequence[str]) -> dict[str, Any]:
    return _figures([(row, *votes.replay(rule, judges, row)) for row in rows])


def best_single(rows: Sequence[Row], judges: Sequence[str]) -> str:
    return max(judges, key=lambda judge: scoring.merit(scored(rows, Rule(), [judge])))


def _figures(ruled: Sequence[tuple[Row, str, int]]) -> dict[str, Any]:
    calls = round(fmean(calls for _, _, calls in ruled), 3)
    return {**scoring.figures((bool(row.defective), verdict) for row, verdict, _ in ruled), "calls_per_item": calls}


def _held_out(rows: Sequence[Row], choose: Callable[[list[Row]], tuple[Rule, Sequence[str]]]) -> dict[str, Any] | None:
    """Every row is ruled on by a rule chosen without its group. None when the other groups are too few."""
    ruled = []
    for seen, unseen in _folds(rows):
        try:
            rule, judges = choose(seen)
        except leak.Unsupported:
            return None
        ruled += [(row, *votes.replay(rule, judges, row)) for row in unseen]
    return _figures(ruled) if ruled else None


def _folds(rows: Sequence[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Groups are dealt out with the defective ones first, so that each fold has its share of both labels."""
    defective = {row.group for row in rows if row.defective}
    groups = sorted({row.group for row in rows}, key=lambda group: (group in defective, digest(group)))
    fold_of = {group: place % _FOLDS for place, group in enumerate(groups)}
    for fold in range(min(_FOLDS, len(groups)) if len(groups) > 1 else 0):
        yield [row for row in rows if fold_of[row.group] != fold], [row for row in rows if fold_of[row.group] == fold]


def _cheapest(rows: Sequence[Row], judges: Sequence[str], costs: learning.Costs) -> Weighting:
    """Of the panels that are expected to do as well as the best, the one that costs least to run."""
    short = learning.shortlist(rows, judges, costs)
    panels = [[judge] for judge in judges]
    panels += [list(panel) for size in range(2, len(short) + 1) for panel in itertools.combinations(short, size)]
    offers = []
    for panel in panels:
        odds = estimate(rows, panel)
        region, _ = learning.best(odds, costs, learning.regions(len(panel)))
        weights, threshold = learning.regions(len(panel))[region][0]
        weighting = learning.arranged(odds, costs, weights, threshold, threshold)
        accuracy = learning.accuracy(odds, region) - learning.lost_to_silence(odds, region)
        offers.append((round(learning.expected_cost(odds, costs, weighting), 9), -accuracy, weighting))
    bar = min(offer[1] for offer in offers) + _AS_GOOD
    return min(offer for offer in offers if offer[1] <= bar)[2]


def _overlap(rows: Sequence[Row], judges: Sequence[str]) -> dict[str, Any]:
    """How often judges are wrong together, beside what independent errors at the same rates would give."""

    def together(panel: Sequence[str]) -> dict[str, Any]:
        by_label: dict[bool | None, list[list[bool]]] = {}
        for row in rows:
            if all(row.votes.get(judge) for judge in panel):
                right = "fail" if row.defective else "pass"
                by_label.setdefault(row.defective, []).append([row.votes[judge] != right for judge in panel])
        items = sum(map(len, by_label.values()))
        by_chance = sum(len(wrong) * math.prod(map(fmean, zip(*wrong))) for wrong in by_label.values())
        return {
            "judges": list(panel),
            "all_wrong": stats.rate(sum(all(each) for wrong in by_label.values() for each in wrong), items),
            "if_independent": round(by_chance / items, 4) if items else None,
        }

    return {**together(judges), "pairs": [together(pair) for pair in itertools.combinations(judges, 2)]}


def _screen(rows: Sequence[Row], judges: Sequence[str], costs: learning.Costs, settings: Settings) -> dict[str, Any]:
    """The share of defects that end at the screen. Bare votes hold no confidence, so they give an upper bound."""
    screened = [(row.screen, row.defective) for row in rows if row.screen and row.screen.judge in judges]
    if screened:
        judge = Counter(screening.judge for screening, _ in screened).most_common(1)[0][0]
        cleared = [screening.cleared for screening, defective in screened if defective and screening.judge == judge]
    else:
        chosen = settings.get("current.screen_model")
        judge = chosen if chosen in judges else min(judges, key=costs.__getitem__)
        cleared = [row.votes[judge] == "pass" for row in rows if row.defective and judge in row.votes]
    return {"judge": judge, "miss_rate": stats.rate(sum(cleared), len(cleared)), "upper_bound": not screened}


def _price(rows: Sequence[Row], judge: str, settings: Settings) -> float | None:
    """Of one call: as paid on these items, or else at the listed price."""
    paid = [cost for row in rows if row.costs and (cost := row.costs.get(judge)) is not None]
    listed = catalogue.models(settings).get(judge, {})
    if paid or not all(side in listed for side in _USUAL_CALL):
        return round(fmean(paid), 8) if paid else None
    return float(sum(listed[side] * tokens for side, tokens in _USUAL_CALL.items()) / 1e6)
