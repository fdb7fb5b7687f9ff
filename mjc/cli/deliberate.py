"""`deliberate`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import fields, replace

from mjc import files, settings
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.cli.progress import progress
from mjc.deliberation import experts, report, run
from mjc.deliberation.briefing import as_terms
from mjc.deliberation.records import Deliberation, Terms
from mjc.errors import InputError
from mjc.records import Event
from mjc.reports.logs import inert
from mjc.store.events import Listener
from mjc.text import json_line, one_line

FORMATS = ("text", "json", "markdown")


def deliberate(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("question", metavar="QUESTION", help="what to decide; - reads it from standard input")
    add = parser.add_argument
    add("--context", action="append", default=[], metavar="FILE", help="what the panel should know; repeats")
    add("--encoding", metavar="NAME", help="of the files, when not UTF-8 or UTF-16")
    add("--options", metavar="A,B,C", help="the positions (default: approve,reject)")
    add("--option", action="append", default=[], metavar="TEXT", help="one position, which may hold commas; repeats")
    add = parser.add_argument_group("the panel").add_argument
    add("--size", type=int, metavar="N", help="3 to 7 experts (default 5, or as many as --experts holds)")
    add("--experts", metavar="FILE", help="your own pool of experts, in JSON")
    add(
        "--pool-ratio",
        type=float,
        metavar="R",
        help="the share from the pool; the overseer writes the rest (default 0.6)",
    )
    add("--overseer", metavar="JUDGE", help="the model that picks experts and puts questions (default: the best judge)")
    add = parser.add_argument_group("the protocol").add_argument
    add("--rounds", type=int, metavar="N", help=f"at most this many rounds of debate (default {Terms.rounds})")
    add("--no-clarify", dest="clarify", action="store_false", help="the overseer puts no clarifying question")
    add("--converge", metavar="A,B", help="in order: supermajority,elimination (the default), override; or none")
    add("--max-tokens", type=int, metavar="N", help="a hard budget; what was reached is returned, and marked")
    options.add_judges(parser)
    output.add_format(parser, formats=FORMATS)
    return _deliberate


def print_deliberation(format_name: str, result: Deliberation) -> None:
    if format_name == "text":
        console.out(report.text(result, console.has_colour(sys.stdout)))
        return
    console.out(json_line(result.to_dict()) if format_name == "json" else report.markdown(result))
    for note in result.notes:
        if note.startswith("Warning"):
            console.err(inert(f"mjc: {one_line(note, 600)}"))
    if not result.experts:
        console.err(report.NO_JUDGES)


def _deliberate(args: argparse.Namespace) -> int:
    if args.option and args.options is not None:
        raise InputError("give --options or --option, not both")
    question = files.read_text("-", args.encoding) if args.question == "-" else args.question
    context = "\n\n".join(source.text for source in options.read_sources(args.context, args.encoding))
    given = {field.name: getattr(args, field.name, None) for field in fields(Terms)}
    given.update(options=args.option or args.options, origin="cli")
    given.update(experts=None if args.experts is None else experts.read_file(args.experts))
    terms, loaded = as_terms(**given), settings.load(args.settings)
    with progress() as board:
        result = run.deliberate(question, context, terms, loaded, listener=board and _by_expert(board))
    print_deliberation(args.format, result)
    return result.exit_code


def _by_expert(board: Listener) -> Listener:
    """The board has a row for each judge, and here several experts may share one."""

    def hear(event: Event) -> None:
        if event.stage not in ("vote", "debate"):
            board(event)
        elif event.kind == "stage":
            for name in event.detail["experts"]:
                board(replace(event, kind="asked", stage=f"round {event.detail['round']}", judge=name))
        elif event.kind == "voted":
            board(replace(event, stage=f"round {event.detail['round']}", judge=event.detail["expert"]))

    return hear
