"""Scores verdicts against labels. Only `revise` and `reject` catch a defect, and only `pass` clears clean content."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mjc.bench import stats
from mjc.records import OBJECTIONS

NO_REVIEW, VERIFIER, CHAIN = "no review", "verifier", "pipeline"
RunRow = Mapping[str, Any]


def figures(outcomes: Iterable[tuple[bool, str]]) -> dict[str, Any]:
    """From pairs of whether an item is defective and its verdict."""
    seen = Counter((defective, "block" if verdict in OBJECTIONS else verdict) for defective, verdict in outcomes)
    clean, defects = (sum(n for (defective, _), n in seen.items() if defective == kind) for kind in (False, True))
    caught, false_alarms = seen[True, "block"], seen[False, "block"]
    recall = stats.rate(caught, defects)
    return {
        "defective": defects,
        "clean": clean,
        "caught": caught,
        "missed": seen[True, "pass"],
        "false_alarms": false_alarms,
        **{verdict: seen[True, verdict] + seen[False, verdict] for verdict in ("need_human", "unreviewed")},
        "defects_passed": stats.rate(seen[True, "pass"], defects),
        "clean_blocked": stats.rate(false_alarms, clean),
        "precision": stats.rate(caught, caught + false_alarms),
        "recall": recall,
        "f1": stats.f1(caught, defects - caught, false_alarms),
        "balanced_accuracy": stats.balanced(recall, stats.rate(seen[False, "pass"], clean)),
    }


def merit(scored: Mapping[str, Any]) -> float:
    """Balanced accuracy; with one kind of label alone, the share of that kind that is right."""
    if scored["balanced_accuracy"]:
        return float(scored["balanced_accuracy"]["value"])
    wrong = scored["missed"] + scored["false_alarms"] + scored["need_human"] + scored["unreviewed"]
    return float(1 - wrong / max(1, scored["defective"] + scored["clean"]))


def summary(rows: Sequence[RunRow]) -> dict[str, Any]:
    """Every arm of a bench run, on the same items."""
    arms = {name: _arm(rows, name) for name in rows[0]["arms"]}
    judges = [name for name in arms if name in rows[0]["votes"]]
    spent = [row["spent"] for row in rows if "spent" in row]
    return {
        "items": len(rows),
        "arms": arms,
        "learnable": bool(judges) and not rows[0].get("by_location"),
        "best_judge": max(judges, key=lambda judge: merit(arms[judge]), default=None),
        "spent": {"calls": sum(each["calls"] for each in spent), "cost_usd": total(e["cost_usd"] for e in spent)},
    }


def total(costs: Iterable[float | None]) -> float | None:
    """One unknown price makes the sum unknown."""
    listed = list(costs)
    return None if None in listed else round(sum(cost or 0.0 for cost in listed), 8)


def _arm(rows: Sequence[RunRow], name: str) -> dict[str, Any]:
    def scored(some: Iterable[RunRow]) -> dict[str, Any]:
        return figures((row["label"] == "defective", row["arms"][name]["verdict"]) for row in some)

    categories: dict[str, list[RunRow]] = {}
    stages: dict[str, dict[str, int]] = {}
    results = [row["arms"][name] for row in rows]
    for row, result in zip(rows, results):
        categories.setdefault(row["category"], []).append(row)
        if result["verdict"] in OBJECTIONS:
            blocked = stages.setdefault(result["stage"], {"caught": 0, "false_alarms": 0})
            blocked["caught" if row["label"] == "defective" else "false_alarms"] += 1
    return {
        **scored(rows),
        "calls": sum(result["calls"] for result in results),
        "cost_usd": total(result["cost_usd"] for result in results),
        "elapsed_s": round(sum(result["elapsed_s"] for result in results), 3),
        "by_category": {category: scored(some) for category, some in categories.items() if category},
        "by_stage": stages,
    }
