"""`history` and `show`."""

from __future__ import annotations

import argparse
import time
from collections.abc import Mapping
from typing import Any

from mjc import settings
from mjc.cli import console, output
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.records import plain
from mjc.reports.logs import inert
from mjc.reports.wording import money
from mjc.store import dispositions, reviews
from mjc.store.database import open_store
from mjc.text import count, json_line, one_line, printable

_KEEP = 1000


def history(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="how many to list (default 20)")
    parser.add_argument("--verdict", help="only this verdict")
    parser.add_argument("--kind", help="only this kind")
    parser.add_argument("--search", metavar="TEXT", help="in the id, the path, the task and the content's start")
    parser.add_argument(
        "--prune",
        type=int,
        nargs="?",
        const=_KEEP,
        metavar="KEEP",
        help=f"delete all but the newest (default {_KEEP:,})",
    )
    output.add_format(parser, formats=("text", "json"))
    return _history


def _history(args: argparse.Namespace) -> int:
    if not all(0 <= number < 2**63 for number in (args.limit, args.prune or 0)):
        raise InputError("--limit and --prune take a count of reviews")
    store = open_store(settings.load(args.settings).store_path)
    if args.prune is not None:
        deleted = reviews.prune(store, args.prune)
        console.out(
            json_line({"deleted": deleted}) if args.format == "json" else f"Deleted {count(deleted, 'review')}."
        )
        return 0
    rows = reviews.history(store, args.limit, verdict=args.verdict, kind=args.kind, search=args.search)
    if args.format == "json":
        console.out(json_line(rows))
        return 0
    for row in rows:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(row["created"]))
        spent = "cached" if row["cached"] else money(row["cost_usd"])
        console.out(inert(f"{row['id']}  {when}  {row['verdict']:<14}{spent:<14}{one_line(row['title'], 60)}"))
    if not rows:
        console.out("No stored review matches." if args.verdict or args.kind or args.search else "No reviews yet.")
    return 0


def show(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("id", metavar="ID", help="a review's or deliberation's id, the start of one, or `last`")
    parser.add_argument("--raw", action="store_true", help="add every reply as it came, retries included")
    output.add_format(parser)
    output.add_report_dir(parser)
    return _show


def _show(args: argparse.Namespace) -> int:
    if args.raw and args.format not in ("text", "json"):
        raise InputError("--raw goes with the text and json formats alone")
    output.check_report_dir(args)
    store = open_store(settings.load(args.settings).store_path)
    stored = reviews.load(store, args.id)
    said = dispositions.of_review(store, stored.document["id"])
    deliberated = stored.kind == reviews.DELIBERATION
    if deliberated and (args.report_dir or args.format in ("sarif", "github")):
        raise InputError(f"{stored.document['id']} is a deliberation, which is shown as text, json or markdown alone")
    if args.format == "json":
        raw = {"calls": plain(stored.calls)} if args.raw else {}
        console.out(json_line({**stored.document, **({"dispositions": said} if said else {}), **raw}))
        if not deliberated:
            output.write_reports(args, stored.review, stored.case)
        return 0
    if deliberated:
        from mjc.cli.deliberate import print_deliberation
        from mjc.deliberation.records import Deliberation

        print_deliberation(args.format, Deliberation.from_dict(stored.document))
    else:
        output.print_review(args, stored.review, stored.case)
    for entry in said if args.format == "text" else ():
        console.out(_disposition(entry))
    for call in stored.calls if args.raw else ():
        console.out(inert(f"\n{call.stage}, {one_line(call.judge)}, {call.elapsed_s:.1f} s"))
        console.out(inert("\n".join(f"  | {line}" for line in printable(call.error or call.reply).split("\n"))))
    return 0


def _disposition(entry: Mapping[str, Any]) -> str:
    who = "a person" if entry["actor"] == dispositions.PERSON else f"the {entry['actor']} (this lifts no block)"
    verb = "rejected" if entry["action"] == "reject" else "adopted"
    return inert(f"issue {entry['issue_id']} {verb} by {who}: {one_line(entry['reason'], 600)}".removesuffix(": "))
