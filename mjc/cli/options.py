"""The options that commands share, and how they become a `Case` and `Options`."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from mjc import files
from mjc.errors import InputError
from mjc.records import DEFAULT_MAX_CHARS, RULES, TIERS, Case, Options, Source, build


def names(text: str) -> tuple[str, ...]:
    """An argparse type for A,B,C."""
    listed = tuple(name.strip() for name in text.split(",") if name.strip())
    if not listed:
        raise argparse.ArgumentTypeError("expected names separated by commas")
    return listed


def add_content(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="what to review; - is standard input")
    parser.add_argument("--output", "--content", metavar="TEXT", help="the text to review, in place of a file")
    add_context(parser)


def add_context(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--task", default="", metavar="TEXT", help="what was asked")
    add("--source", action="append", default=[], metavar="FILE", help="what the content must be faithful to; repeats")
    add("--subject", metavar="NAME", help="compare with the last review of this name (default: the file)")
    add("--encoding", metavar="NAME", help="of the files, when not UTF-8 or UTF-16")


def add_judges(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("judges and limits").add_argument
    add("--judges", "--reviewers", type=names, metavar="A,B,C", help="each is provider:model or command:NAME")
    add("--tier", choices=TIERS, help="fill the seats from the providers that have keys")
    add("--timeout", type=float, metavar="S", help="one deadline for the whole review")
    add("--max-cost", type=float, metavar="USD", help="a hard cap on spending")
    add("--max-chars", type=int, metavar="N", help=f"refuse more text than this (default {DEFAULT_MAX_CHARS:,})")


def add_stages(parser: argparse.ArgumentParser) -> None:
    add, switch = parser.add_argument_group("rule and stages").add_argument, argparse.BooleanOptionalAction
    add("--rule", choices=RULES, help="how votes become a verdict")
    add("--profile", metavar="PROFILE", help="the weights for --rule weighted, from `mjc calibrate`")
    add("--debate-rounds", type=int, choices=range(3), help="at most this many rounds of debate")
    add("--round2", action="store_true", help="have the judges audit each other's issues")
    add("--rubric", metavar="FILE", help="your team's own clauses, in JSON or as a Markdown list")
    add("--dismissals", metavar="FILE", help="issues that your team has rejected, from `mjc dispose --export`")
    add("--screen", action=switch, help="let one cheap judge pass easy content")
    add("--falsifier", action=switch, help="have one reviewer attack a passing text")
    add("--no-cache", dest="cache", action="store_false", help="ask again even if nothing changed")
    add("--no-factcheck", dest="factcheck", action="store_false", help="leave objections unchecked")
    add("--answer-first", action="store_true", help="have one seat answer the task without seeing the content")
    add("--offline", action="store_true", help="code checks alone")
    add("--full", action="store_true", help="go on to the committee after code has proved an error")
    add("--fail-fast", action="store_true", help="stop once pending votes cannot lift a block")
    add("--require-diversity", action="store_true", help="refuse two seats of one model family")


def read_options(args: argparse.Namespace, **defaults: Any) -> Options:
    """Each flag that was given, over the command's `defaults`. A flag's `dest` is its field of `Options`."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    return build(Options, {"origin": "cli", **defaults, **given})


def read_sources(paths: list[str], encoding: str | None) -> tuple[Source, ...]:
    sources = tuple(Source(path, files.read_text(path, encoding)) for path in paths)
    for source in sources:
        if not source.text.strip():
            raise InputError(f"the source {files.label(source.name)} is empty")
    return sources


def read_case(args: argparse.Namespace, kind: str) -> Case:
    if args.file is not None and args.output is not None:
        raise InputError("give a FILE or --output TEXT, not both")
    if args.file is None and args.output is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("nothing to review: give a FILE, - for standard input, or --output TEXT")
    content = files.read_text(args.file or "-", args.encoding) if args.output is None else args.output
    path = None if args.file == "-" else args.file
    subject = args.subject or (path and os.path.realpath(path))
    return Case(content, args.task, read_sources(args.source, args.encoding), (), kind, path, subject)
