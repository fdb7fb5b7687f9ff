"""Rates with their intervals, and the exact test behind `--max-leak`."""

from __future__ import annotations

import math
from typing import Optional

Rate = Optional[dict[str, float]]  # value, low and high; None when nothing was counted
_Z = 1.959964  # 95%, two-sided


def rate(hits: int, trials: int) -> Rate:
    """With Wilson's interval, which keeps its width at none or all."""
    if not trials:
        return None
    middle = (hits + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return _rounded(hits / trials, max(0.0, middle - reach), min(1.0, middle + reach))


def f1(caught: int, missed: int, false_alarms: int) -> Rate:
    """F1 is 2J / (1 + J) of the plain proportion J = caught / (caught + errors), so J's interval carries over."""
    share = rate(caught, caught + missed + false_alarms)
    return share and _rounded(*(2 * bound / (1 + bound) for bound in share.values()))


def balanced(one: Rate, other: Rate) -> Rate:
    """The mean of two independent rates, with their margins added in quadrature (Newcombe's method)."""
    if one is None or other is None:
        return None
    value = (one["value"] + other["value"]) / 2
    below, above = (math.hypot(*(r[end] - r["value"] for r in (one, other))) / 2 for end in ("low", "high"))
    return _rounded(value, value - below, value + above)


def most_hits(trials: int, share: float, risk: float) -> int:
    """The most hits that still show, at this risk of being wrong, a true rate under `share`; -1 if none does."""
    chance = 0.0
    for hits in range(trials + 1):
        ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
        chance += math.exp(ways + hits * math.log(share) + (trials - hits) * math.log1p(-share))
        if chance > risk:
            return hits - 1
    return trials


def upper_bound(hits: int, trials: int, risk: float) -> float:
    """The least share, in steps of 0.001, that these hits show the true rate to be under (Clopper and Pearson)."""
    low, high = 0, 1000
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if most_hits(trials, middle / 1000, risk) >= hits else (middle, high)
    return high / 1000


def _rounded(value: float, low: float, high: float) -> dict[str, float]:
    return {"value": round(value, 4), "low": round(low, 4), "high": round(high, 4)}
