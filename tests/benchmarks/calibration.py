"""What the weighted rule and --max-leak are worth, on simulated judges and on files of recorded votes.

python -m tests.benchmarks.calibration [DATA_FOLDER]    reads DATA_FOLDER/votes/*.jsonl
"""

import itertools
import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from mjc.arbiter.rules import Rule
from mjc.bench import calibration, leak, learning, votes
from mjc.providers.catalogue import family_of
from tests.support.judges import JUDGES, Simulated

SPLITS = 10
FEW = 50
COLUMNS = ("majority", "veto", "best single", "weighted", "calls", "weighted, 50 labels", "calls, 50 labels")


def even(judges):
    return dict.fromkeys(judges, 1.0)


def compared(seen, few, judges, measure):
    """`measure(rule, judges)` gives balanced accuracy and calls on content that was not learnt from."""
    learnt = [measure(Rule("weighted", learning.learn(rows, judges, even(judges))), judges) for rows in (seen, few)]
    plain = [measure(Rule(name), judges)[0] for name in ("majority", "veto")]
    return (*plain, measure(Rule(), [calibration.best_single(seen, judges)])[0], *learnt[0], *learnt[1])


def on_rows(rows):
    def measure(rule, judges):
        scored = calibration.scored(rows, rule, judges)
        return 100 * scored["balanced_accuracy"]["value"], scored["calls_per_item"]

    return measure


def trials(rows):
    """Each panel of three makers, on each seeded split of the groups into halves."""
    panels = [p for p in itertools.combinations(votes.judges_in(rows), 3) if len(set(map(maker, p))) == 3]
    groups = sorted({row.group for row in rows})
    for seed in range(SPLITS):
        rng = random.Random(seed)
        half = set(rng.sample(groups, len(groups) // 2))
        seen, unseen = ([row for row in rows if (row.group in half) == side] for side in (True, False))
        for panel in panels:
            yield panel, seen, rng.sample(seen, min(FEW, len(seen))), unseen


def maker(judge):
    return "gemini" if judge.lower().startswith("palm") else family_of(judge)


def show(name, results):
    print(f"| {name} | " + " | ".join(f"{fmean(column):.2f}" for column in zip(*results)) + " |", flush=True)


def promise(name, attempts):
    """Each attempt is the promise, the labels, the judges, and a function from the rule to its leak and referrals."""
    made, tried = defaultdict(list), defaultdict(int)
    for most, seen, judges, measure in attempts:
        tried[most] += 1
        try:
            made[most].append(measure(Rule("weighted", leak.learn(seen, judges, even(judges), most))))
        except leak.Unsupported:
            continue
    for most, number in tried.items():
        broken = sum(leaked > most for leaked, _ in made[most])
        means = " | ".join(f"{fmean(column):.1%}" for column in zip(*made[most])) or "- | -"
        print(f"| {name} | {most} | {number} | {len(made[most])} | {broken} ({broken / number:.1%}) | {means} |")


def simulated_accuracy(rng):
    for _ in range(500):
        panel = Simulated.strong(rng)
        rows = panel.rows(rng, 500)
        yield compared(rows, rows[:FEW], JUDGES, panel.measure)


def simulated_promises(rng):
    for _ in range(1000):
        panel = Simulated.strong(rng)
        rows = panel.rows(rng, rng.choice((100, 300, 1000)))
        yield from ((most, rows, JUDGES, panel.leak_and_referrals) for most in (0.1, 0.2, 0.3))


def recorded_promises(rows):
    for panel, seen, _, unseen in trials(rows):

        def measure(rule, panel=panel, unseen=unseen):
            scored = calibration.scored(unseen, rule, panel)
            return scored["defects_passed"]["value"], scored["need_human"] / len(unseen)

        yield from ((most, seen, panel, measure) for most in (0.1, 0.2, 0.3))


def main(folder=None):
    recorded = {path.stem: votes.read(path) for path in sorted(Path(folder).glob("votes/*.jsonl"))} if folder else {}
    print(f"| Votes | {' | '.join(COLUMNS)} |")
    show("simulated", simulated_accuracy(random.Random(1)))
    for name, rows in recorded.items():
        results = [compared(seen, few, panel, on_rows(unseen)) for panel, seen, few, unseen in trials(rows)]
        show(f"{name}, {len(results) // SPLITS} panels", results)
        whole = [
            compared(seen, few, panel, on_rows([row for row in unseen if all(map(row.votes.get, panel))]))
            for panel, seen, few, unseen in trials(rows)
        ]
        if whole != results:
            show(f"{name}, rows where all three voted", whole)
    print("\n| Votes | max leak | tries | promises | broken | mean leak | to a person |")
    promise("simulated", simulated_promises(random.Random(2)))
    for name, rows in recorded.items():
        promise(name, recorded_promises(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
