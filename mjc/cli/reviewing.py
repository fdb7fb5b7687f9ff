"""`judge-only`, `gate` and `auto`, and the run that every reviewing command shares."""

from __future__ import annotations

import argparse
from dataclasses import replace

from mjc import files, pipeline, settings
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.cli.progress import progress
from mjc.committee.briefing import masked
from mjc.records import Case, Options, Source
from mjc.reports import terminal
from mjc.text import json_line


def judge_only(parser: argparse.ArgumentParser) -> Runner:
    options.add_content(parser)
    _add_kind(parser)
    add_reviewing(parser)
    return lambda args: run_review(args, options.read_case(args, args.kind), options.read_options(args))


def gate(parser: argparse.ArgumentParser) -> Runner:
    options.add_content(parser)
    parser.add_argument("--stage", required=True, choices=("design", "code", "deliver"), help="picks the rubric")
    add_reviewing(parser, "json")
    return lambda args: run_review(
        args, options.read_case(args, args.stage), options.read_options(args, screen=False, falsifier=True)
    )


def auto(parser: argparse.ArgumentParser) -> Runner:
    options.add_content(parser)
    _add_kind(parser)
    parser.add_argument("--memory", action="append", default=[], metavar="FILE", help="notes to draw on; repeats")
    add_reviewing(parser, "json")

    def run(args: argparse.Namespace) -> int:
        notes = tuple(Source(path, files.read_text(path, args.encoding)) for path in args.memory)
        return run_review(args, replace(options.read_case(args, args.kind), memory=notes), options.read_options(args))

    return run


def add_reviewing(parser: argparse.ArgumentParser, default_format: str = "text") -> None:
    options.add_judges(parser)
    options.add_stages(parser)
    output.add_format(parser, default_format)
    output.add_report_dir(parser)
    parser.add_argument("--dry-run", action="store_true", help="show seats, calls and worst-case cost; call nothing")
    parser.add_argument(
        "--on-unreviewed", choices=("pass", "fail"), default="fail", help="pass: exit 0 when judges could not be had"
    )


def run_review(args: argparse.Namespace, case: Case, chosen: Options) -> int:
    loaded = settings.load(args.settings)
    if args.dry_run:
        estimate = pipeline.dry_run(case, chosen, loaded)
        console.out(json_line(estimate) if args.format == "json" else terminal.render_estimate(estimate))
        return 0
    output.check_report_dir(args)
    with progress() as listener:
        review = pipeline.review(case, chosen, loaded, listener=listener)
    # A report shows the text around each quote, and may end up in a public log.
    output.print_review(args, review, masked(case, loaded.secrets()) if review.issues else case)
    if review.verdict == "unreviewed" and args.on_unreviewed == "pass":
        console.err("mjc: warning: this was not reviewed; the exit code is 0 because of --on-unreviewed pass")
        return 0
    return review.exit_code


def _add_kind(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kind", default="answer", help="the rubric: answer, code, design, deliver or plan")
