"""Prints a review in the format that was asked for. A format's module is imported only when it is used."""

from __future__ import annotations

import argparse
import sys

from mjc.cli import console
from mjc.errors import InputError
from mjc.records import Case, Review
from mjc.reports import terminal
from mjc.text import json_line, one_line

FORMATS = ("text", "json", "markdown", "sarif", "github")


def add_format(parser: argparse.ArgumentParser, default: str = "text", formats: tuple[str, ...] = FORMATS) -> None:
    parser.add_argument("--format", choices=formats, default=default, help=f"default: {default}")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    parser.set_defaults(summary_on_stderr=default == "json", report_dir=None)


def add_report_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report-dir", metavar="DIR", help="write the summary, document, SARIF and raw replies to a new folder here"
    )


def check_report_dir(args: argparse.Namespace) -> None:
    if args.report_dir:
        from mjc.reports import folder

        folder.check(args.report_dir)


def print_review(args: argparse.Namespace, review: Review, case: Case) -> None:
    """`case` is the masked one, since reports show the text around each quote."""
    console.out(_rendered(args.format, review, case))
    if args.format == "json" and args.summary_on_stderr:
        console.err(terminal.render(review, case.content, console.has_colour(sys.stderr)))
    elif args.format != "text":
        for note in review.notes:
            if note.startswith("Warning"):
                _tell(note)
        if terminal.lacks_judges(review):
            console.err(terminal.NO_JUDGES)
    write_reports(args, review, case)


def write_reports(args: argparse.Namespace, review: Review, case: Case) -> None:
    """The step summary and the report folder. The verdict is out by now, so a failure here costs only a warning."""
    for write in (_write_summary, _write_folder):
        try:
            write(args, review, case)
        except InputError as error:
            _tell(f"warning: {error}")


def _rendered(format_name: str, review: Review, case: Case) -> str:
    if format_name == "json":
        return json_line(review.to_dict())
    if format_name == "markdown":
        from mjc.reports import markdown

        return markdown.render(review, case.content)
    if format_name == "sarif":
        from mjc.reports import sarif

        return sarif.render(review, case)
    if format_name == "github":
        from mjc.reports import github

        return github.render(review, case)
    return terminal.render(review, case.content, console.has_colour(sys.stdout))


def _write_summary(args: argparse.Namespace, review: Review, case: Case) -> None:
    if args.format == "github":
        from mjc.reports import github, markdown

        github.add_summary(markdown.render(review, case.content))


def _write_folder(args: argparse.Namespace, review: Review, case: Case) -> None:
    if args.report_dir:
        from mjc.reports import folder

        _tell(f"report written to {folder.write(args.report_dir, review, case)}")


def _tell(message: str) -> None:
    console.err(f"mjc: {one_line(message, 1000)}")
