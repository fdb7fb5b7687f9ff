"""The text reports of `bench`, `audit`, `calibrate`, `replay` and the trust scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mjc.reports.excerpts import width
from mjc.reports.logs import inert
from mjc.reports.wording import money
from mjc.text import count, one_line

Data = Mapping[str, Any]
_CHAIN = "pipeline"
_FEW_LABELS = 20  # of either kind
_SHOWN_PAIRS = 6
_CONTENDERS = {
    "with_promise": "weighted, with the promise",
    "weighted": "weighted",
    "majority": "majority",
    "veto": "veto",
    "best_single": "best single judge",
    "cheapest_panel": "cheapest panel",
}


def bench(run: Data) -> str:
    arms = run["arms"]
    last = list(arms)[-1]
    counts = f"{count(run['items'], 'item')} ({arms[last]['defective']:,} defective, {arms[last]['clean']:,} clean)"
    committee = f", under {run['rule']}" if run["judges"] else ""
    errors = _table(
        ("", "Defects passed", "Clean blocked", "To a person", "Unreviewed", "Calls", "Cost", "Time"),
        (
            (name, *_errors(arm), arm["calls"], money(arm["cost_usd"]), f"{arm['elapsed_s']:.1f} s")
            for name, arm in arms.items()
        ),
    )
    figures = ("precision", "recall", "f1", "balanced_accuracy")
    scores = _table(
        ("", "Precision", "Recall", "F1", "Balanced accuracy"),
        ((name, *(_rate(arm[figure]) for figure in figures)) for name, arm in arms.items()),
    )
    stages = [(stage, n["caught"], n["false_alarms"]) for stage, n in arms[last]["by_stage"].items() if last == _CHAIN]
    return _page(
        f"{run['origin'].capitalize()} of {one_line(run['set'])}: {counts}{committee}",
        errors,
        scores,
        _categories(arms, [name for name in ("verifier", run["best_judge"], _CHAIN) if name in arms]),
        _table(("Blocked by", "Defects", "Clean items"), stages) if stages else "",
        _lines(
            _against_best(arms, run["best_judge"]),
            _change(run, last),
            "In brackets: 95% intervals. An item that is unreviewed or goes to a person is never a catch.",
            *run["notes"],
            f"Run {run['id']} made {count(run['spent']['calls'], 'call')}, {money(run['spent']['cost_usd'])}.",
            "`mjc calibrate` learns from these votes whom to trust." if run["learnable"] else "",
        ),
    )


def calibration(report: Data) -> str:
    labels, rule = report["labels"], report["rule"]
    held_out = [
        (_CONTENDERS[name], _rate(scored["balanced_accuracy"]), *_errors(scored), f"{scored['calls_per_item']:.2f}")
        for name, scored in report["held_out"].items()
        if scored
    ]
    sources = ", ".join(f"{n:,} from {name}" for name, n in report["sources"].items())
    order = ", then ".join(rule["weights"])
    doubt = f" From {rule['pass_below']} it goes to a person." if rule["pass_below"] < rule["block_at"] else ""
    few = min(labels["defective"], labels["clean"]) < _FEW_LABELS
    titles = ("Held out", "Balanced accuracy", "Defects passed", "Clean blocked", "To a person", "Unreviewed", "Calls")
    return _page(
        one_line(f"Labels: {labels['defective']:,} defective and {labels['clean']:,} clean; {sources}", 600),
        _table(
            ("Judge", "Catches", "False alarms", "Labels", "Weight"),
            ((*_trusted(judge), rule["weights"].get(judge["judge"], 0)) for judge in report["judges"]),
        ),
        _lines(
            f"The rule asks {order}, and stops once the rest cannot matter.",
            f"Objections that weigh {rule['block_at']} block.{doubt}",
        ),
        _table(titles, held_out) if held_out else "There are no held-out figures, since all labels are of one group.",
        _promise(report),
        _overlap(report["overlap"]),
        _lines(
            f"The best single judge is {report['best_single']}.",
            _cheapest(report),
            _screen(report["screen"]),
            "These are few labels: the intervals are wide, and the rule leans on its prior." if few else "",
            *report["notes"],
        ),
    )


def trust(figures: Data) -> str:
    scores = _table(("Trust", "Catches", "False alarms", "Labels"), map(_trusted, figures["judges"]))
    if not any(judge["labelled"] for judge in figures["judges"]):
        scores = "No trust scores yet: they take labels, from `mjc bench`, `mjc audit` or `mjc dispose`."
    pairs = [(f"{p['a']} and {p['b']}", f"{p['share']:.0%}", p["reviews"]) for p in figures["agreement"]]
    window = f"Agreement is not accuracy. It is taken over the last {count(figures['reviews'], 'review')}."
    return _page(scores, _table(("Agreement", "Same vote", "Reviews"), pairs) + f"\n{window}" if pairs else "")


def replays(results: Sequence[Data]) -> str:
    def reason(result: Data) -> str:
        return str(result["reason"] + (" A live review would debate it." if result["would_debate"] else ""))

    shown = [result for result in results if result["changed"] or len(results) == 1]
    moves = Counter(f"{result['was']} to {result['verdict']}" for result in results if result["changed"])
    listed = "".join(f"; {n:,} from {move}" for move, n in moves.most_common())
    rows = [(result["id"], result["was"], result["verdict"], reason(result)) for result in shown]
    return _page(
        _table(("Review", "Was", "Would be", "Why"), rows) if rows else "",
        f"{sum(moves.values()):,} of {count(len(results), 'verdict')} would change{listed}. No call was made.",
    )


def recorded(results: Sequence[Data]) -> str:
    verdicts = ", ".join(f"{n:,} {name}" for name, n in Counter(r["verdict"] for r in results).most_common())
    calls = sum(result["calls"] for result in results) / len(results)
    rows = ((result["id"], result["verdict"], result["calls"]) for result in results)
    return _page(_table(("Row", "Verdict", "Calls"), rows), f"{verdicts}; {calls:.2f} calls an item.")


def _rate(rate: Data | None) -> str:
    return f"{rate['value']:.1%} ({100 * rate['low']:.0f}-{100 * rate['high']:.0f})" if rate else "-"


def _errors(scored: Data) -> tuple[Any, ...]:
    return _rate(scored["defects_passed"]), _rate(scored["clean_blocked"]), scored["need_human"], scored["unreviewed"]


def _trusted(judge: Data) -> tuple[Any, ...]:
    return judge["judge"], _rate(judge["catch_rate"]), _rate(judge["false_alarm_rate"]), judge["labelled"]


def _categories(arms: Data, names: Sequence[str]) -> str:
    def cell(scored: Data) -> str:
        return f"{scored['caught']}/{scored['defective']}, {scored['false_alarms']}/{scored['clean']}"

    categories = arms[names[0]]["by_category"] if names else ()
    rows = [(category, *(cell(arms[name]["by_category"][category]) for name in names)) for category in categories]
    return _table(("Caught, clean blocked", *names), rows) if rows else ""


def _against_best(arms: Data, best: str | None) -> str:
    if best is None or not arms[best]["balanced_accuracy"]:
        return f"The best single judge is {best}." if best else ""
    alone, whole = (arms[name]["balanced_accuracy"]["value"] for name in (best, _CHAIN))
    return f"Balanced accuracy: {whole:.1%} for the pipeline, {alone:.1%} for the best single judge, {best}."


def _change(run: Data, arm: str) -> str:
    last = run["since_last_run"]
    if not last:
        return "There is no earlier run on these items to compare with."
    name = arm if arm in last["arms"] else next(reversed(last["arms"]), None)
    if name is None:
        return f"The last run on these items, {last['id']}, had none of these arms."
    moves = ", ".join(f"{figure.replace('_', ' ')} {100 * by:+.1f}" for figure, by in last["arms"][name].items())
    other = (last["judges"], last["rule"]) != (run["judges"], run["rule"]) and last["judges"]
    setup = f", which had {', '.join(last['judges'])} under {last['rule']}" if other else ""
    return f"Since the last run ({last['created_at']}{setup}), in points, {name}: {moves}."


def _promise(report: Data) -> str:
    kept = report["promise"]
    if not kept:
        return ""
    items = kept["defective"] + kept["clean"]
    return _lines(
        f"With 95% confidence, at most {100 * report['max_leak']:g}% of defects pass on content like these items.",
        f"On the labels, {kept['missed']:,} of {count(kept['defective'], 'defect')} pass, {kept['false_alarms']:,} of "
        f"{count(kept['clean'], 'clean item')} are blocked, and {kept['need_human']:,} of {count(items, 'item')} "
        f"({kept['need_human'] / items:.0%}) go to need_human, at {kept['calls_per_item']:.2f} calls an item.",
        ""
        if report["held_out"]["with_promise"]
        else "The promise takes every label, so none could be held out for it.",
    )


def _overlap(overlap: Data) -> str:
    pairs = sorted((pair for pair in overlap["pairs"] if pair["all_wrong"]), key=lambda p: -p["all_wrong"]["value"])
    rows = [(" and ".join(pair["judges"]), pair) for pair in pairs[:_SHOWN_PAIRS]]
    if len(overlap["judges"]) > 2 and overlap["all_wrong"]:
        rows.insert(0, (f"all {len(overlap['judges'])} judges", overlap))
    cells = [(name, _rate(found["all_wrong"]), f"{found['if_independent']:.1%}") for name, found in rows]
    return _table(("Wrong together", "Of items", "If independent"), cells) if cells else ""


def _cheapest(report: Data) -> str:
    panel = report["cheapest_panel"]
    if len(report["judges"]) == 1:
        return ""
    if len(panel) == 1 and report["max_leak"] is None:
        return f"One judge is enough: {panel[0]} is expected to come within a point of the whole panel."
    promise = "" if report["max_leak"] is None else " It carries no promise."
    return f"The cheapest panel within a point of the best is {', '.join(panel)}.{promise}"


def _screen(screen: Data) -> str:
    if not screen["miss_rate"]:
        return ""
    bound = "up to " if screen["upper_bound"] else ""
    return f"As the screen, {screen['judge']} would miss {bound}{_rate(screen['miss_rate'])} of defects."


def _table(titles: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[one_line(str(cell)) for cell in row] for row in (titles, *rows)]
    widths = [max(map(width, column)) for column in zip(*cells)]
    return "\n".join("  ".join(c + " " * (w - width(c)) for c, w in zip(row, widths)).rstrip() for row in cells)


def _lines(*sentences: str) -> str:
    return "\n".join(one_line(sentence, 1000) for sentence in sentences if sentence)


def _page(*blocks: str) -> str:
    return inert("\n\n".join(filter(None, blocks)))
