"""Prints a review in the format that was asked for."""

from __future__ import annotations

import argparse
import sys

from mjc.cli import console
from mjc.records import Case, Review
from mjc.reports import terminal
from mjc.text import json_line, one_line

FORMATS = ("text", "json")


def add_format(parser: argparse.ArgumentParser, default: str = "text", formats: tuple[str, ...] = FORMATS) -> None:
    parser.add_argument("--format", choices=formats, default=default, help=f"default: {default}")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    parser.set_defaults(summary_on_stderr=default == "json")


def print_review(args: argparse.Namespace, review: Review, case: Case) -> None:
    if args.format == "text":
        console.out(terminal.render(review, case.content, console.has_colour(sys.stdout)))
        return
    console.out(json_line(review.to_dict()))
    if args.summary_on_stderr:
        console.err(terminal.render(review, case.content, console.has_colour(sys.stderr)))
        return
    for note in review.notes:
        if note.startswith("Warning"):
            console.err(f"mjc: {one_line(note, 600)}")
    if review.verdict == "unreviewed" and not review.rounds:
        console.err(terminal.NO_JUDGES)
