"""The labels that mjc already holds: bench and audit runs, and what people said of issues."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mjc import demo
from mjc.bench import runs
from mjc.bench.alone import first_votes, lone_verdict, recorded
from mjc.bench.votes import Row, Screening
from mjc.errors import NotFoundError
from mjc.records import Review
from mjc.settings import Settings
from mjc.store import dispositions, reviews
from mjc.store.database import open_store

DISPOSITIONS = "dispositions"
SOURCES = ("bench", "audit", DISPOSITIONS)
# SQL for the stored reviews that judges really sat for: not the cached ones, nor the demo's recording.
JUDGED = f"kind != '{reviews.DELIBERATION}' AND origin != '{demo.ORIGIN}' AND api_calls > 0"


def stored(settings: Settings, sources: Sequence[str] = SOURCES, recent: int | None = None) -> dict[str, list[Row]]:
    """Rows by where they came from, newest first. A source may also be a run's id. `recent` bounds each kind.

    An item that was run twice is one label, with each judge's latest vote.
    """
    wanted = {runs.find(settings, source)["id"] for source in sources if source not in SOURCES}
    items: dict[str, tuple[str, Row]] = {}
    read = 0
    for run in reversed(runs.history(settings)):
        if (run["origin"] in sources or run["id"] in wanted) and run["judges"] and (recent is None or read < recent):
            read += run["items"]
            for saved in runs.rows(settings, run["id"]):
                if saved["votes"] and not saved.get("by_location"):
                    origin, newer = items.get(saved["key"], (run["origin"], None))
                    items[saved["key"]] = origin, _joined(newer, _from_run(saved))
    found: dict[str, list[Row]] = {}
    for origin, row in items.values():
        found.setdefault(origin, []).append(row)
    if DISPOSITIONS in sources and (disposed := list(_disposed(settings, recent))):
        found[DISPOSITIONS] = disposed
    return found


def _from_run(saved: Mapping[str, Any]) -> Row:
    costs = {judge: saved["arms"][judge]["cost_usd"] for judge, vote in saved["votes"].items() if vote}
    screen = Screening(**saved["screen"]) if "screen" in saved else None
    return Row(saved["key"], saved["group"], saved["label"] == "defective", saved["votes"], screen, costs)


def _joined(newer: Row | None, older: Row) -> Row:
    if newer is None:
        return older
    filled = {judge: vote for judge, vote in older.votes.items() if not newer.votes.get(judge)}
    return newer._replace(votes={**newer.votes, **filled}, costs={**(older.costs or {}), **(newer.costs or {})})


def _disposed(settings: Settings, recent: int | None) -> Iterator[Row]:
    """A review is defective once a person adopts a blocking issue, and clean once a person has rejected them all."""
    store = open_store(settings.store_path)
    actions: dict[str, dict[str, str]] = {}
    for entry in reversed(dispositions.by_people(store)):
        actions.setdefault(entry["review_id"], {}).setdefault(entry["issue_id"], entry["action"])
    seen = set()
    for review_id, said in list(actions.items())[:recent]:
        try:
            record = reviews.load(store, review_id)
        except NotFoundError:  # pruned
            continue
        review, text = record.review, (record.input["content"], record.input["task"])
        blocking = [said.get(issue.id) for issue in review.issues if issue.blocks or issue.id in said]
        grave = [said.get(issue.id) for issue in review.issues if issue.severity == "blocking"]
        defective = "adopt" in grave
        if record.origin != demo.ORIGIN and text not in seen and (defective or ("reject" in grave and all(blocking))):
            seen.add(text)
            if votes := _as_given(review):
                yield Row(review.id, review.subject or review.id, defective, votes)


def _as_given(review: Review) -> dict[str, str | None]:
    """A vote that a dismissal turned into a pass is learnt from as the objection that it was."""
    seats = dict.fromkeys(opinion.seat for held in review.rounds for opinion in held.opinions)
    heard = {seat: first_votes(review, seat) for seat in seats}
    return {
        seat: "fail" if any(opinion.overruled for opinion in opinions) else recorded(lone_verdict(review, seat))
        for seat, opinions in heard.items()
        if opinions
    }
