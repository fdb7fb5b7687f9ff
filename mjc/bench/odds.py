"""How likely each pattern of objections is, on clean and on defective content.

Raw counts overfit a few labels, and naive Bayes counts a shared blind spot twice. So the counts are blended with a
model in which every judge faces the same item of some difficulty (a one-factor probit). The model leads while labels
are few, and the counts take over as they grow.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

from mjc.bench.votes import Row

_NORMAL = NormalDist()
_SHARED = 0.4  # the share of a judge's error that is taken to be the item's difficulty
_MODEL_ROWS = 100  # the model counts as this many labels of each kind
_PRIOR_ROWS = 6  # a judge's rates start as those of a modest judge, with the weight of this many labels
_MODEST_SKILL = 1.0  # d' of that judge: 69% balanced accuracy
_DIFFICULTIES = [_NORMAL.inv_cdf((step + 0.5) / 15) for step in range(15)]
_SPREAD = math.sqrt(fmean(z * z for z in _DIFFICULTIES))
_OBJECTED = {"fail": True, "pass": False}


class Odds(NamedTuple):
    """A pattern is a number whose bit N says that judge N objected."""

    judges: tuple[str, ...]
    clean: Sequence[float]
    defective: Sequence[float]
    silence: Sequence[float]  # for each judge, how often it gives no usable vote
    prevalence: float


def estimate(rows: Sequence[Row], judges: Sequence[str]) -> Odds:
    seen: list[Counter[tuple[bool | None, ...]]] = [Counter(), Counter()]
    for row in rows:
        seen[bool(row.defective)][tuple(_OBJECTED.get(row.votes.get(judge) or "") for judge in judges)] += 1
    rates = [_rates(seen, index) for index in range(len(judges))]
    clean, defective = (_blended(seen[kind], _modelled([pair[kind] for pair in rates])) for kind in (0, 1))
    silence = []
    for judge in judges:
        asked = [row.votes[judge] for row in rows if judge in row.votes]
        silence.append(fmean(vote not in _OBJECTED for vote in asked) if asked else 1.0)
    return Odds(tuple(judges), clean, defective, silence, (sum(seen[1].values()) + 1) / (len(rows) + 2))


def _rates(seen: Sequence[Counter[tuple[bool | None, ...]]], judge: int) -> list[float]:
    """False-alarm and catch rate. The prior keeps the judge's own readiness to object, and assumes only some skill."""
    counts = [
        [sum(n for votes, n in kind.items() if votes[judge] in wanted) for wanted in ((True,), (True, False))]
        for kind in seen
    ]
    readiness = fmean(_NORMAL.inv_cdf((objections + 0.5) / (votes + 1)) for objections, votes in counts)
    return [
        (objections + _PRIOR_ROWS * _NORMAL.cdf(readiness + side * _MODEST_SKILL)) / (votes + _PRIOR_ROWS)
        for (objections, votes), side in zip(counts, (-0.5, 0.5))
    ]


def _modelled(rates: Sequence[float]) -> list[float]:
    bars = [_NORMAL.inv_cdf(rate) for rate in rates]
    by_difficulty = []
    for difficulty in _DIFFICULTIES:
        chances = [1.0]
        for bar in bars:
            objects = _NORMAL.cdf((bar + math.sqrt(_SHARED) * difficulty / _SPREAD) / math.sqrt(1 - _SHARED))
            chances = [chance * (1 - objects) for chance in chances] + [chance * objects for chance in chances]
        by_difficulty.append(chances)
    return [fmean(pattern) for pattern in zip(*by_difficulty)]


def _blended(seen: Counter[tuple[bool | None, ...]], model: Sequence[float]) -> list[float]:
    """A row with a vote missing is shared among the patterns that it could have been."""
    counts = [_MODEL_ROWS * chance for chance in model]
    for votes, rows in seen.items():
        known = sum(1 << n for n, vote in enumerate(votes) if vote is not None)
        objected = sum(1 << n for n, vote in enumerate(votes) if vote)
        fitting = [pattern for pattern in range(len(model)) if pattern & known == objected]
        likelihood = sum(model[pattern] for pattern in fitting)
        for pattern in fitting:
            counts[pattern] += rows * model[pattern] / likelihood
    total = sum(counts)
    return [count / total for count in counts]
