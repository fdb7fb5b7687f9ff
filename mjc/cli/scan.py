"""`scan`."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import Counter
from pathlib import Path

from mjc import settings
from mjc.agents.scanning import Scan
from mjc.agents.transcripts import COMPRESSED, MALFORMED, files_at
from mjc.cli import console, options
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.records import EXIT_CODES, Case, Review
from mjc.reports import terminal
from mjc.text import count, json_line, one_line

_POLL_S = 0.5
_OUTAGE_WAIT_S = 60
_WORST_FIRST = ("reject", "revise", "need_human", "unreviewed")
_LEFT_OUT = {
    "trivial": "Too short or trivial to review: {}.",
    "too_long": "Not reviewed, being over --max-chars: {}.",
    MALFORMED: "Lines or rows that could not be decoded: {}.",
    COMPRESSED: "Compressed rows that could not be decoded: {}. Install zstd or use Python 3.14, then --from start.",
    "unreadable_files": "Files that could not be read: {}.",
}


def scan(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("path", metavar="PATH", help="a JSONL transcript, an OpenClaw database, or a folder of them")
    add("--follow", action="store_true", help="keep reviewing new messages until Ctrl-C")
    add("--from", dest="begin", choices=("start", "end"), help="in place of where the last scan stopped")
    add("--dry-run", action="store_true", help="count the messages that wait for a review; call nothing")
    add("--on-unreviewed", choices=("pass", "fail"), default="fail", help="pass: move on when judges cannot be had")
    add("--format", choices=("text", "json"), default="text", help="json: a line for each review, then a summary")
    add("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    options.add_judges(parser)
    options.add_stages(parser)
    return _scan


def _scan(args: argparse.Namespace) -> int:
    root = Path(os.path.realpath(os.path.expanduser(args.path)))
    if args.follow and args.dry_run:
        raise InputError("give --follow or --dry-run, not both")
    if not args.follow and not files_at(root):
        raise InputError(f"{args.path} holds no transcript (*.jsonl or openclaw-agent.sqlite)")
    chosen, loaded = options.read_options(args, origin="scan"), settings.load(args.settings)
    run = Scan(chosen, loaded, _warn, args.begin, args.dry_run, args.on_unreviewed == "pass")
    try:
        while True:
            for transcript, case, review in run.sweep(root):
                _print_review(args, transcript.name, case, review)
            if run.stalled:
                _warn("stopped at a message that got no review, to try it again; --on-unreviewed pass moves on")
            if not args.follow:
                break
            time.sleep(_OUTAGE_WAIT_S if run.stalled else _POLL_S)
    except KeyboardInterrupt:
        if not args.follow:
            raise
    if run.blind:
        _warn(f"{args.path} holds no message in a shape that mjc can read")
    _print_summary(args, run.counts)
    return _exit_code(run)


def _warn(message: str) -> None:
    console.err(f"mjc: warning: {one_line(message, 1000)}")


def _print_review(args: argparse.Namespace, name: str, case: Case, review: Review) -> None:
    if args.format == "json":
        console.out(json_line({**review.to_dict(), "transcript": name}))
    elif review.verdict == "pass":
        console.out(f"PASS  {one_line(name)}, review {review.id}")
    else:
        report = terminal.render(review, case.content, console.has_colour(sys.stdout))
        console.out(f"\n{one_line(name)}\n{report}\n")


def _print_summary(args: argparse.Namespace, counts: Counter[str]) -> None:
    if args.format == "json":
        console.out(json_line({"summary": {name: counts[name] for name in (*EXIT_CODES, "pending", *_LEFT_OUT)}}))
        return
    total = sum(counts[verdict] for verdict in EXIT_CODES)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in EXIT_CODES if counts[verdict])
    if args.dry_run:
        console.out(f"Dry run: {count(counts['pending'], 'message')} would be reviewed.")
    else:
        console.out(f"{count(total, 'new message')}: {verdicts}." if total else "No new message to review.")
    for name, sentence in _LEFT_OUT.items():
        if counts[name]:
            console.out(sentence.format(f"{counts[name]:,}"))


def _exit_code(run: Scan) -> int:
    counts = run.counts
    unreviewed = run.stalled or counts["too_long"] or run.blind
    seen = {**counts, "unreviewed": unreviewed and not run.pass_unreviewed}
    return next((EXIT_CODES[verdict] for verdict in _WORST_FIRST if seen.get(verdict)), 0)
