"""Learns the `weighted` rule: of all rules with small whole weights, the one with the best expected accuracy.

A rule is known by its region: a number whose bit P says that pattern P of objections does not pass.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from mjc.arbiter.weighted import Weighting, weigh
from mjc.bench.odds import Odds, estimate
from mjc.bench.votes import Row

MAX_WEIGHTED = 5  # judges in one rule
_TOP_WEIGHT = 3
_CALL_WORTH = 0.003  # balanced accuracy that a call of average price must add to be worth making

Costs = Mapping[str, float]  # of one call to each judge, relative to their mean
Weights = tuple[int, ...]


def learn(rows: Sequence[Row], judges: Sequence[str], costs: Costs) -> Weighting:
    odds = estimate(rows, shortlist(rows, judges, costs))
    region, _ = best(odds, costs, regions(len(odds.judges)))
    weights, threshold = regions(len(odds.judges))[region][0]
    return arranged(odds, costs, weights, threshold, threshold)


def shortlist(rows: Sequence[Row], judges: Sequence[str], costs: Costs) -> list[str]:
    """All of a small panel. From a large one, those who add most, taken one at a time."""
    if len(judges) <= MAX_WEIGHTED:
        return list(judges)
    taken: list[str] = []

    def worth_with(judge: str) -> float:
        return best(estimate(rows, [*taken, judge]), costs, regions(len(taken) + 1))[1]

    while len(taken) < MAX_WEIGHTED:
        taken.append(max((judge for judge in judges if judge not in taken), key=worth_with))
    return taken


@functools.cache
def regions(judges: int) -> dict[int, list[tuple[Weights, int]]]:
    """Each distinct rule, with every pair of weights and threshold that spells it, the plainest first."""
    found: dict[int, list[tuple[Weights, int]]] = {}
    for weights in sorted(itertools.product(range(_TOP_WEIGHT + 1), repeat=judges), key=sum):
        for threshold in range(1, sum(weights) + 1):
            found.setdefault(region_of(weights, threshold), []).append((weights, threshold))
    return found


def region_of(weights: Weights, threshold: int) -> int:
    scores = [0]
    for weight in weights:
        scores += [score + weight for score in scores]
    return sum(1 << pattern for pattern, score in enumerate(scores) if score >= threshold)


def accuracy(odds: Odds, region: int) -> float:
    """Expected balanced accuracy, if every judge votes."""
    return 0.5 + sum(d - c for p, (c, d) in enumerate(zip(odds.clean, odds.defective)) if region >> p & 1) / 2


def lost_to_silence(odds: Odds, region: int) -> float:
    """A right verdict is lost whenever a judge who could have turned it gives no vote."""
    lost = 0.0
    for pattern in range(len(odds.clean)):
        blocked = region >> pattern & 1
        turning = (rate for n, rate in enumerate(odds.silence) if rate and blocked != region >> (pattern ^ 1 << n) & 1)
        lost += (odds.defective if blocked else odds.clean)[pattern] * min(1.0, sum(turning)) / 2
    return lost


def best(odds: Odds, costs: Costs, allowed: Iterable[int]) -> tuple[int, float]:
    """The allowed region of most worth, and that worth: accuracy, less what silence loses and calls cost."""
    winner, most = 0, float("-inf")
    for ceiling, region in sorted(((accuracy(odds, region), region) for region in allowed), reverse=True):
        if ceiling <= most:
            break
        worth = ceiling - lost_to_silence(odds, region)
        if worth > most:
            weights, threshold = regions(len(odds.judges))[region][0]
            by_value = sorted(_weighted(odds, weights), key=lambda pair: costs[pair[0]] / pair[1])
            worth -= _CALL_WORTH * expected_cost(odds, costs, Weighting(tuple(by_value), threshold, threshold))
        if worth > most:
            winner, most = region, worth
    return winner, most


def arranged(odds: Odds, costs: Costs, weights: Weights, pass_below: int, block_at: int) -> Weighting:
    """The rule with its seats in the order that is expected to cost least."""
    orders = itertools.permutations(_weighted(odds, weights))
    candidates = (Weighting(order, pass_below, block_at) for order in orders)
    return min(candidates, key=lambda weighting: round(expected_cost(odds, costs, weighting), 9))


def expected_cost(odds: Odds, costs: Costs, weighting: Weighting) -> float:
    cost = 0.0
    for pattern, (clean, defective) in enumerate(zip(odds.clean, odds.defective)):
        ballots = {judge: "fail" if pattern >> n & 1 else "pass" for n, judge in enumerate(odds.judges)}
        chance = odds.prevalence * defective + (1 - odds.prevalence) * clean
        cost += chance * sum(costs[judge] for judge in weigh(weighting, ballots).asked)
    return cost


def relative_costs(judges: Sequence[str], price_of: Callable[[str], float | None]) -> dict[str, float]:
    """Where a price is unknown, every call counts alike. A free call still takes time, so it counts a little."""
    prices = {judge: price for judge in judges if (price := price_of(judge)) is not None}
    if len(prices) < len(judges) or not any(prices.values()):
        return dict.fromkeys(judges, 1.0)
    return {judge: max(0.05, price / fmean(prices.values())) for judge, price in prices.items()}


def _weighted(odds: Odds, weights: Weights) -> list[tuple[str, int]]:
    return [(judge, weight) for judge, weight in zip(odds.judges, weights) if weight]
