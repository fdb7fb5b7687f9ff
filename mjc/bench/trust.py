"""Trust scores: each judge's catch and false-alarm rates on labelled items, and, apart, who agrees with whom."""

from __future__ import annotations

import itertools
import json
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from mjc.bench import labels, stats
from mjc.bench.alone import FIRST_ROUNDS, lone_verdict, recorded
from mjc.bench.scoring import total
from mjc.bench.votes import Row, judges_in
from mjc.providers.catalogue import family_of
from mjc.records import Review
from mjc.settings import Settings
from mjc.store.database import open_store

RECENT = 1000  # reviews, and labels of each kind, so that the time taken does not grow with the store


def committee_figures(settings: Settings) -> dict[str, Any]:
    """`latency_s` is the median time to a first vote, and `cost_usd` the total, over the recent reviews."""
    recent = open_store(settings.store_path).rows(
        f"SELECT document, calls FROM reviews JOIN bodies USING (seq) WHERE {labels.JUDGED} ORDER BY seq DESC LIMIT ?",
        (RECENT,),
    )
    families: dict[str, str] = {}
    waits: dict[str, list[float]] = {}
    costs: dict[str, list[float | None]] = {}
    sat: Counter[str] = Counter()
    absent: Counter[str] = Counter()
    pairs: Counter[tuple[str, str, bool]] = Counter()
    for record in recent:
        review = Review.from_dict(json.loads(record["document"]))
        opinions = {o.seat: o for held in review.rounds if held.kind in FIRST_ROUNDS for o in held.opinions}
        votes = {seat: recorded(lone_verdict(review, seat)) for seat in opinions}
        sat.update(opinions.keys())
        for seat, opinion in opinions.items():
            if opinion.judge == seat:
                families.setdefault(seat, opinion.family)
            if opinion.verdict == "abstain" or opinion.judge != seat:
                absent[seat] += 1
            else:
                waits.setdefault(seat, []).append(opinion.elapsed_s)
        for call in json.loads(record["calls"]):
            costs.setdefault(call["judge"], []).append(call["cost_usd"])
        for a, b in itertools.combinations(sorted(seat for seat, vote in votes.items() if vote), 2):
            pairs[a, b, votes[a] == votes[b]] += 1

    rows = [row for found in labels.stored(settings, recent=RECENT).values() for row in found]
    judges = [
        {
            "judge": judge,
            "family": families.get(judge) or family_of(judge.split(":", 1)[-1]),
            "reviews": sat[judge],
            "abstentions": absent[judge],
            "latency_s": round(median(waits[judge]), 3) if judge in waits else None,
            "cost_usd": total(costs.get(judge, ())),
            **rates(rows, judge),
        }
        for judge in sorted({*sat, *judges_in(rows)})
    ]
    agreement = [
        {"a": a, "b": b, "share": round(pairs[a, b, True] / together, 4), "reviews": together}
        for a, b in sorted({key[:2] for key in pairs})
        for together in [pairs[a, b, True] + pairs[a, b, False]]
    ]
    return {"judges": judges, "agreement": agreement, "reviews": len(recent), "window": RECENT}


def rates(rows: Sequence[Row], judge: str) -> dict[str, Any]:
    """Of the labelled items that it answered, the shares that it blocked with a located issue."""
    seen = Counter((row.defective, row.votes[judge] == "fail") for row in rows if row.votes.get(judge))
    catch, false_alarm = (stats.rate(seen[kind, True], seen[kind, True] + seen[kind, False]) for kind in (True, False))
    return {"labelled": sum(seen.values()), "catch_rate": catch, "false_alarm_rate": false_alarm}
