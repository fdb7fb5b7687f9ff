"""`dispose`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from mjc import dispositions, settings
from mjc.batch.rows import read_rows
from mjc.cli import console, output
from mjc.cli.commands import Runner
from mjc.dispositions import Decision
from mjc.errors import InputError
from mjc.text import count, json_line, one_line

_DONE = {"adopt": "Adopted", "reject": "Rejected"}


def dispose(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("review", nargs="?", metavar="REVIEW", help="a review's id, the start of one, or `last`")
    add("issue", nargs="?", metavar="ISSUE", help="an issue's id, or the start of one")
    actions = parser.add_mutually_exclusive_group().add_argument
    actions("--adopt", dest="action", action="store_const", const="adopt", help="it is right; also undoes a rejection")
    actions("--reject", dest="action", action="store_const", const="reject", help="it is wrong, and must not block")
    add("--reason", default="", metavar="TEXT", help="why; a rejection needs one")
    add("--in", dest="rows", metavar="FILE", help="JSON, JSONL or CSV with review, issue, action and reason")
    add("--encoding", metavar="NAME", help="of that file, when not UTF-8 or UTF-16")
    add("--export", metavar="FILE", help="add this project's rejected issues to a file for --dismissals")
    output.add_format(parser, formats=("text", "json"))
    return _dispose


def _dispose(args: argparse.Namespace) -> int:
    if args.rows and not (args.issue or args.action):
        decisions = list(_listed(args))
    elif args.issue and args.action and not args.rows:
        decisions = [Decision(args.review, args.issue, args.action, args.reason)]
    elif args.export and not (args.review or args.action):
        decisions = []
    else:
        raise InputError("give REVIEW ISSUE with --adopt or --reject, or --in FILE, or --export FILE")
    loaded = settings.load(args.settings)
    entries = dispositions.dispose_many(loaded, decisions)
    exported = dispositions.export(loaded, args.export, Path.cwd().resolve()) if args.export else None
    if args.format == "json":
        console.out(json_line({"dispositions": entries, "exported": exported}))
        return 0
    for entry in entries:
        console.out(f"{_DONE[entry['action']]} {entry['issue_id']}: {one_line(entry['issue']['description'], 100)}")
    if exported is not None:
        console.out(f"{one_line(args.export)} holds {count(exported, 'dismissal')}.")
    return 0


def _listed(args: argparse.Namespace) -> Iterator[Decision]:
    columns = (("review", "review_id"), ("issue", "issue_id", "id"), ("action", "disposition"), ("reason",))
    row = None
    for row in read_rows(args.rows, columns[1], args.encoding):
        review, issue, action, reason = (str(row.get(*names) or "").strip() for names in columns)
        if row.error or not ((review or args.review) and issue and action):
            raise InputError(
                f"{args.rows}, line {row.line}: {row.error or 'it needs a review, an issue and an action'}"
            )
        yield Decision(review or args.review, issue, action.lower().removesuffix("ed"), reason)
    if row is None:
        raise InputError(f"{args.rows} has no rows")
