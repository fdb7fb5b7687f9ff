"""`--max-leak`: thresholds under which, with 95% confidence, at most a given share of defects passes.

Each candidate rule is put to an exact binomial test on the labelled defects. Choosing among many rules would spend
the 5% many times over, so it is shared out. The strictest rule is tested first, with all of it, and if that fails no
promise is made. The others are covered by chains, each rule of a chain looser than the one before, and each chain
gets an equal share. A looser rule never leaks less, so a chain errs only if its first untrue rule passes the test.
Nothing is assumed about how the judges' errors are related.
"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Sequence

from mjc.arbiter.weighted import Weighting
from mjc.bench import learning, stats
from mjc.bench.odds import estimate
from mjc.bench.votes import Row
from mjc.text import count, digest

RISK = 0.05


class Unsupported(Exception):
    """The labels cannot support the promise; the message says what they could."""


def learn(rows: Sequence[Row], judges: Sequence[str], costs: learning.Costs, max_leak: float) -> Weighting:
    odds = estimate(rows, learning.shortlist(rows, judges, costs))
    size = len(odds.judges)
    risk = RISK / math.comb(len(judges), size)  # the labels chose the shortlist too
    defects = _Defects(rows, odds.judges)
    strictest = learning.region_of((1,) * size, 1)
    if defects.leaks(strictest) > stats.most_hits(defects.trials, max_leak, risk):
        raise Unsupported(_why_not(defects.leaks(strictest), defects.trials, max_leak, risk))

    most = stats.most_hits(defects.trials, max_leak, risk / _chains(size))
    regions = learning.regions(size)
    passing, _ = learning.best(odds, costs, (r for r in regions if r == strictest or defects.leaks(r) <= most))

    def worth(spelling: tuple[learning.Weights, int, int]) -> float:
        blocking = learning.region_of(spelling[0], spelling[2])
        return round(learning.accuracy(odds, blocking) - learning.lost_to_silence(odds, blocking), 9)

    # What may not pass is blocked only where that is the better bet. The rest goes to a person.
    spellings = ((w, low, high) for w, low in regions[passing] for high in range(low, sum(w) + 1))
    return learning.arranged(odds, costs, *max(spellings, key=worth))


class _Defects:
    """The labelled defects as independent trials. Rows of one group are alike, so a group is one trial."""

    def __init__(self, rows: Sequence[Row], judges: Sequence[str]) -> None:
        def pattern(row: Row) -> int:
            # A missing vote is taken for a pass: the promise must not rest on an outage.
            return sum(1 << n for n, judge in enumerate(judges) if row.votes.get(judge) in ("fail", "unsure"))

        defects = sorted((row for row in rows if row.defective), key=lambda row: digest(row.id))
        self._all = Counter(map(pattern, defects))
        self._drawn = Counter({row.group: pattern(row) for row in defects}.values())
        self._rows = len(defects)
        self.trials = sum(self._drawn.values())

    def leaks(self, region: int) -> int:
        """Among one defect from each group, or at the rate of all rows if that is worse."""
        drawn, every = (sum(n for p, n in seen.items() if not region >> p & 1) for seen in (self._drawn, self._all))
        return max(drawn, -(-every * self.trials // max(1, self._rows)))


@functools.cache
def _chains(judges: int) -> int:
    """How many chains it takes to cover the rules. It depends on no label."""
    ends: list[int] = []
    for region in sorted(learning.regions(judges), key=lambda region: (bin(region).count("1"), region)):
        below = next((end for end in ends if end & region == end), None)
        if below is not None:
            ends.remove(below)
        ends.append(region)
    return len(ends)


def _why_not(leaks: int, trials: int, max_leak: float, risk: float) -> str:
    least = math.ceil(math.log(risk) / math.log1p(-max_leak))
    if trials < least:
        remedy = f"Even with none passing, that promise takes {least:,} independent defects: label more."
    elif leaks < max_leak * trials:
        remedy = "More labels may be enough."
    else:
        remedy = "It takes a judge that catches what these miss."
    return (
        f"The labels cannot promise that at most {100 * max_leak:g}% of defects pass. With every judge given a veto, "
        f"{leaks:,} of {count(trials, 'independent defect')} passed, which supports no less than "
        f"{stats.upper_bound(leaks, trials, risk):.1%}. {remedy}"
    )
