"""What the verifier, cache, screen, early stopping and batching avoided, worked out from the stored reviews.

Each day is read once into a tally that holds no prices, and the tally is kept; later runs read only what is new.
"""

from __future__ import annotations

import contextlib
import datetime
import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mjc.errors import InputError, StoreError
from mjc.providers import catalogue
from mjc.providers.seat import Price
from mjc.settings import Settings
from mjc.store import memos
from mjc.store.database import Store
from mjc.store.reviews import DELIBERATION

CAUSES = ("verifier", "cache", "screen", "early_stopping", "batching")
BASELINE = (
    "Every seat of the same panel reads every review at once, with no verifier and no cache, and each issue is "
    "fact-checked in a call of its own."
)
MAX_DAYS = 3660
_TALLY_VERSION = 1  # raise it with any change to what is counted
_TALLY_KEPT_S = 90 * 86_400
_INSTRUCTION_TOKENS = 250  # for a review in which no call shows the real sizes
_REPLY_TOKENS = 100
_BYTES_PER_TOKEN = 4
_FIRST_VOTE = ("screen", "committee")
_ROWS = """SELECT kind, origin, verdict, cached, api_calls, tokens, cost_usd, elapsed_s, document, calls,
                  CASE WHEN api_calls = 0 THEN length(CAST(input AS BLOB)) END AS input_bytes
           FROM reviews JOIN bodies USING (seq)
           WHERE created >= ? AND created < ? AND +seq > ? AND +seq <= ? AND origin != 'demo'"""

# By (account, measure, who). An account is a cause, "spent" or "latency". `who` is a judge, for amounts still to be
# priced; a panel's names on separate lines, for the times that the baseline waits on it; or empty.
Tally = defaultdict[tuple[str, str, str], float]


def savings(settings: Settings, days: int = 30) -> dict[str, Any]:
    """For today and the days before it, in local time."""
    if type(days) is not int or not 1 <= days <= MAX_DAYS:
        raise InputError(f"days must be a whole number from 1 to {MAX_DAYS:,}")
    dates = [datetime.date.today() - datetime.timedelta(days=back) for back in reversed(range(days))]
    with contextlib.closing(Store(settings.store_path)) as store:  # its own, so that it holds up no review
        tallies = [_day(store, date) for date in dates]
    whole: Tally = defaultdict(float)
    for tally in tallies:
        for key, value in tally.items():
            whole[key] += value
    prices = _prices(settings, {who for _, measure, who in whole if who and measure == "calls"})
    timed = {who: number for (account, measure, who), number in whole.items() if (account, measure) == ("latency", "n")}
    latency = {judge: whole["latency", "seconds", judge] / number for judge, number in timed.items()}

    def amounts(tally: Tally, *accounts: str) -> dict[str, Any]:
        return _amounts(tally, accounts, prices, latency)

    def summary(tally: Tally) -> dict[str, Any]:
        reviews = int(tally["spent", "reviews", ""])
        return {"reviews": reviews, "spent": amounts(tally, "spent"), "saved": amounts(tally, *CAUSES)}

    return {
        "days": days,
        "baseline": BASELINE,
        **summary(whole),
        "unpriced": int(whole["spent", "unpriced_reviews", ""]),
        "by_cause": {
            cause: {"reviews": int(whole[cause, "reviews", ""]), **amounts(whole, cause), "estimated": cause != "cache"}
            for cause in CAUSES
        },
        "per_day": [{"date": date.isoformat(), **summary(tally)} for date, tally in zip(dates, tallies)],
    }


def _day(store: Store, date: datetime.date) -> Tally:
    span = [time.mktime(day.timetuple()) for day in (date, date + datetime.timedelta(days=1))]
    counting = "SELECT count(*) AS n, max(seq) AS last FROM reviews WHERE created >= ? AND created < ? AND +seq <= ?"
    (now,) = store.rows(counting, (*span, 2**62))
    tally: Tally = defaultdict(float)
    if not now["n"]:
        return tally
    key, read_up_to = f"{_TALLY_VERSION} {span}", 0
    kept = memos.get(store, "savings", key)
    if kept and kept["n"] == store.rows(counting, (*span, kept["last"]))[0]["n"]:  # so none of them was pruned
        tally.update(((account, measure, who), value) for account, measure, who, value in kept["tally"])
        read_up_to = kept["last"]
    if read_up_to < now["last"]:
        with store.connection() as db:
            for row in db.execute(_ROWS, (*span, read_up_to, now["last"])):
                _count(tally, row, db)
        with contextlib.suppress(StoreError):  # it only saves time
            memos.put(store, "savings", key, {**now, "tally": [[*k, v] for k, v in tally.items()]}, _TALLY_KEPT_S)
    return tally


def _count(tally: Tally, row: sqlite3.Row, db: sqlite3.Connection) -> None:
    _measured(tally, "spent", row)
    tally["spent", "unpriced_reviews", ""] += row["cost_usd"] is None
    if row["kind"] == DELIBERATION:
        return
    tally["spent", "reviews", ""] += 1
    if row["verdict"] == "unreviewed":  # what was not done is no saving
        return
    if row["origin"] in ("bench", "audit"):  # they go on to ask the judges that a stage spared
        return
    document = json.loads(row["document"])
    if row["cached"]:
        original = db.execute("SELECT * FROM reviews WHERE id = ?", (document["cached_from"],)).fetchone()
        tally["cache", "reviews", ""] += 1
        if original:
            _measured(tally, "cache", original)
            tally["cache", "seconds", ""] -= row["elapsed_s"]
        return
    panel = document.get("panel", ())
    parts = len(document.get("coverage", {}).get("parts", ())) or 1
    if row["api_calls"]:
        calls = json.loads(row["calls"])
        _first_vote(tally, document, panel, parts, [call for call in calls if call["stage"] in _FIRST_VOTE])
        _fact_checks(tally, document, [call for call in calls if call["stage"] == "factcheck"])
    elif document["decided_by"] == "verifier" and panel:
        tally["verifier", "reviews", ""] += 1
        tally["verifier", "waits", "\n".join(panel)] += parts
        prompt = _INSTRUCTION_TOKENS + row["input_bytes"] / _BYTES_PER_TOKEN / parts
        for judge in panel:
            _estimated(tally, "verifier", judge, parts, prompt, _REPLY_TOKENS)


def _first_vote(
    tally: Tally, document: Mapping[str, Any], panel: Sequence[str], parts: int, calls: Sequence[Mapping[str, Any]]
) -> None:
    """A call that was sent and then dropped may be billed, so it saved time alone. A screen that escalates costs."""
    answered = [call for call in calls if not call["error"]]
    for call in answered:
        tally["latency", "n", call["judge"]] += 1
        tally["latency", "seconds", call["judge"]] += call["elapsed_s"]
    voting = [held for held in document["rounds"] if held["kind"] == "committee"]
    screens = [call for call in answered if call["stage"] == "screen"]
    if not answered or not (screens or any(len(held["opinions"]) < len(panel) for held in voting)):
        return
    cause = "screen" if screens else "early_stopping"
    tally[cause, "reviews", ""] += 1
    prompt, reply = (_mean(answered, size) for size in ("prompt_tokens", "completion_tokens"))
    for judge in panel:
        _estimated(tally, cause, judge, max(0, parts - sum(call["judge"] == judge for call in calls)), prompt, reply)
    for call in screens:
        if call["judge"] not in panel:
            _estimated(tally, cause, call["judge"], -1, call["prompt_tokens"], call["completion_tokens"])
    tally[cause, "waits", "\n".join(panel)] += parts
    times = [call["elapsed_s"] for call in answered]
    dropped = not screens and len(answered) < len(calls)  # so they ran side by side; otherwise take them as in turn
    tally[cause, "seconds", ""] -= parts * max(times) if dropped else sum(times)


def _fact_checks(tally: Tally, document: Mapping[str, Any], calls: Sequence[Mapping[str, Any]]) -> None:
    """Batching spares the repeated prompt. The replies would be as long, and the calls made side by side."""
    spared = 0
    for judge in {call["judge"] for call in calls if not call["error"]}:
        own = [call for call in calls if call["judge"] == judge]
        number = max(0, sum(judge in issue["checked_by"] for issue in document["issues"]) - len(own))
        _estimated(tally, "batching", judge, number, _mean(own, "prompt_tokens"), 0)
        spared += number
    tally["batching", "reviews", ""] += spared > 0


def _measured(tally: Tally, account: str, row: sqlite3.Row) -> None:
    tally[account, "calls", ""] += row["api_calls"]
    tally[account, "tokens", ""] += row["tokens"]
    tally[account, "seconds", ""] += row["elapsed_s"]
    tally[account, "cost_usd", ""] += row["cost_usd"] or 0
    tally[account, "unpriced_calls", ""] += row["api_calls"] if row["cost_usd"] is None else 0


def _estimated(tally: Tally, cause: str, judge: str, calls: int, prompt: float, reply: float) -> None:
    if calls:
        tally[cause, "calls", judge] += calls
        tally[cause, "prompt", judge] += calls * prompt
        tally[cause, "reply", judge] += calls * reply


def _mean(calls: Sequence[Mapping[str, Any]], field: str) -> float:
    return float(sum(call[field] for call in calls) / len(calls))


def _prices(settings: Settings, judges: Iterable[str]) -> dict[str, Price]:
    """Of the judges that have one. They need no key, which may be gone by now."""
    known, prices = catalogue.models(settings), {}
    for judge in judges:
        entry, host = known.get(judge, {}), judge.partition(":")[0]
        if "input" in entry and "output" in entry:
            prices[judge] = Price(entry["input"], entry["output"], 0)
        elif settings.get("providers").get(host, {}).get("dialect", host) == "ollama" and not settings.key(host):
            prices[judge] = Price(0, 0, 0)
    return prices


def _amounts(
    tally: Tally, accounts: Sequence[str], prices: Mapping[str, Price], latency: Mapping[str, float]
) -> dict[str, Any]:
    total: defaultdict[str, float] = defaultdict(float)
    for (account, measure, who), value in tally.items():
        if account not in accounts:
            continue
        if measure == "waits":
            total["seconds"] += value * max(latency.get(judge, 0) for judge in who.split("\n"))
        elif measure in ("prompt", "reply"):
            price = prices.get(who, Price(0, 0, 0))
            total["tokens"] += value
            total["cost_usd"] += value * (price.input if measure == "prompt" else price.output) / 1e6
        else:
            total[measure] += value
            total["unpriced_calls"] += abs(value) if who and who not in prices else 0
    return {
        "calls": round(total["calls"]),
        "tokens": round(total["tokens"]),
        "cost_usd": None if total["unpriced_calls"] and not total["cost_usd"] else round(total["cost_usd"], 6),
        "seconds": round(total["seconds"], 1),
        "unpriced_calls": round(total["unpriced_calls"]),
    }
