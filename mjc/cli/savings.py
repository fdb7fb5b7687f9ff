"""`savings`."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Mapping
from typing import Any

from mjc import settings
from mjc.bench import savings as ledger
from mjc.cli import console, output
from mjc.cli.commands import Runner
from mjc.reports.wording import money
from mjc.text import count, json_line


def savings(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("--days", type=int, default=30, metavar="N", help="today and the days before it (default 30)")
    output.add_format(parser, formats=("text", "json"))
    return _savings


def duration(seconds: float) -> str:
    size = abs(seconds)
    return f"{seconds:.1f} s" if size < 100 else f"{seconds / 60:.0f} min" if size < 6000 else f"{seconds / 3600:.1f} h"


def _savings(args: argparse.Namespace) -> int:
    found = ledger.savings(settings.load(args.settings), args.days)
    console.out(json_line(found) if args.format == "json" else _render(found))
    return 0


def _render(found: Mapping[str, Any]) -> str:
    period = "today" if found["days"] == 1 else f"in the last {found['days']:,} days"
    if not found["reviews"]:
        return f"No reviews {period}."
    causes = found["by_cause"]
    guessed = any(cause["estimated"] and cause["reviews"] for cause in causes.values())
    table = [
        ["Avoided by", "reviews", "calls", "tokens", "money", "time"],
        *(_row(name.replace("_", " "), row["reviews"], row, row["estimated"]) for name, row in causes.items()),
        _row("All avoided", None, found["saved"], guessed),
        _row("Spent", found["reviews"], found["spent"], False),
    ]
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in table]
    notes = [f"Baseline: {found['baseline']}"]
    if guessed:
        notes.append("~ marks an estimate, from the calls that were made, today's prices and each judge's mean time.")
    if unpriced := found["spent"]["unpriced_calls"] + found["saved"]["unpriced_calls"]:
        notes.append(f"The money leaves out {count(unpriced, 'call')} with no known price; set prices under `models`.")
    heading = f"{count(found['reviews'], 'review')} {period}"
    return "\n".join([heading, "", *lines, "", *(textwrap.fill(note, 100) for note in notes)])


def _row(name: str, reviews: int | None, amounts: Mapping[str, Any], estimated: bool) -> list[str]:
    mark, usd = "~" if estimated and reviews != 0 else "", amounts["cost_usd"]
    cost = "unknown" if usd is None else f"{mark}{'-' if usd < 0 else ''}{money(abs(usd))}"
    counts = ["" if reviews is None else f"{reviews:,}", f"{amounts['calls']:,}"]
    return [name, *counts, f"{mark}{amounts['tokens']:,}", cost, mark + duration(amounts["seconds"])]
