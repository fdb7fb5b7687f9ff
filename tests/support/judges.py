"""Three simulated judges whose true error rates are known exactly, and whose errors overlap.

On purpose this is not the model that mjc learns with: items are easy, middling or hard, and a pair may copy each other.
"""

import itertools
import math
from dataclasses import dataclass

from mjc.bench import votes

JUDGES = ("lab:a", "lab:b", "lab:c")
PATTERNS = list(itertools.product(("pass", "fail"), repeat=3))


def chances(rates, spread=0.0, copying=0.0):
    """Of each pattern. `rates` are the judges' chances of objecting to a middling item."""

    def chance(pattern, shift):
        objects = [1 / (1 + (1 - rate) / rate * math.exp(shift)) for rate in rates]
        own = [p if vote == "fail" else 1 - p for p, vote in zip(objects, pattern)]
        return own[0] * own[1] * ((1 - copying) * own[2] + copying * (pattern[2] == pattern[1]))

    return [sum(chance(pattern, shift) for shift in (-spread, 0, spread)) / 3 for pattern in PATTERNS]


@dataclass
class Simulated:
    clean: list
    defective: list
    prevalence: float = 0.5

    @classmethod
    def strong(cls, rng):
        """Judges that miss much and seldom raise a false alarm."""
        catches = [rng.uniform(0.3, 0.92) for _ in JUDGES]
        alarms = [rng.uniform(0.02, 0.15) * catch for catch in catches]
        shared = rng.uniform(1, 3), rng.uniform(0, 0.4)
        return cls(chances(alarms, *shared), chances(catches, *shared), rng.uniform(0.3, 0.7))

    def rows(self, rng, number):
        labels = [rng.random() < self.prevalence for _ in range(number)]
        drawn = (rng.choices(PATTERNS, self.defective if label else self.clean)[0] for label in labels)
        return [votes.Row(n, str(n), label, dict(zip(JUDGES, p))) for n, (label, p) in enumerate(zip(labels, drawn))]

    def measure(self, rule, judges):
        """True balanced accuracy, and calls an item."""
        ruled = self._ruled(rule, judges)
        right = sum(clean * (v == "pass") + defective * (v == "revise") for clean, defective, _, v, _ in ruled)
        return 50 * right, sum(share * calls for _, _, share, _, calls in ruled)

    def leak_and_referrals(self, rule):
        ruled = self._ruled(rule, JUDGES)
        leak = sum(defective for _, defective, _, verdict, _ in ruled if verdict == "pass")
        return leak, sum(share for _, _, share, verdict, _ in ruled if verdict == "need_human")

    def _ruled(self, rule, judges):
        rows = (votes.Row(0, "", None, dict(zip(JUDGES, pattern))) for pattern in PATTERNS)
        return [
            (c, d, self.prevalence * d + (1 - self.prevalence) * c, *votes.replay(rule, judges, row))
            for c, d, row in zip(self.clean, self.defective, rows)
        ]
