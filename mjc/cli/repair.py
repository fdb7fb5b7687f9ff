"""`repair` and `review`. The text goes to stdout, and all that is said about it to stderr."""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import replace

from mjc import files, rewrite, settings
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.cli.progress import progress
from mjc.errors import InputError
from mjc.masking import mask
from mjc.records import Case
from mjc.repair import drafting, report, run
from mjc.repair.records import Repair
from mjc.reports import terminal
from mjc.reports.logs import inert
from mjc.text import json_line, printable


def repair(parser: argparse.ArgumentParser) -> Runner:
    options.add_content(parser)
    parser.add_argument("--diff", action="store_true", help="print a unified diff in place of the text")
    parser.add_argument("--write", action="store_true", help="mend FILE in place, keeping its encoding and line ends")
    _add_shared(parser)
    return _repair


def review(parser: argparse.ArgumentParser) -> Runner:
    options.add_context(parser)
    parser.add_argument("--producer", metavar="JUDGE", help="who writes (default: the best seat)")
    most = drafting.MAX_REJECTIONS
    parser.add_argument(
        "--max-rev", type=int, default=most, metavar="N", help=f"send the draft back at most N times, 0 to {most}"
    )
    _add_shared(parser)
    return _review


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--producers", type=options.names, metavar="A,B", help="who revise facts; two model families")
    parser.add_argument("--kind", default="answer", help="the rubric: answer, code, design, deliver or plan")
    options.add_judges(parser)
    options.add_stages(parser)
    output.add_format(parser, formats=("text", "json"))


def _repair(args: argparse.Namespace) -> int:
    if args.write and (args.output is not None or not os.path.isfile(args.file or "")):
        raise InputError("--write needs a FILE that exists, and is a regular file")
    saved, case = _read(args)
    loaded = settings.load(args.settings)
    with progress() as listener:
        chosen = options.read_options(args)
        result = run.repair(case, chosen, loaded, producers=args.producers or (), listener=listener)
    name = case.path or "content"
    if args.format == "text":
        _tell(result, name, loaded)  # first, so that what was found is not lost if the file cannot be written
    data = rewrite.render(saved, result.edits)
    diff = report.unified_diff(saved.raw, data.decode(saved.codec), name) if args.diff else None
    if args.write:
        rewrite.write(saved, result.edits)
    if args.format == "json":
        more = {"path": case.path, "written": args.write and data != saved.data, "diff": diff}
        console.out(json_line({**result.to_dict(), **more}))
    elif diff is not None:
        _print(diff, diff.encode("utf-8" if saved.codec.startswith("utf") else saved.codec, "replace"))
    elif not args.write:
        _print(result.text, data)
    return result.review.exit_code


def _review(args: argparse.Namespace) -> int:
    case = Case("", args.task, options.read_sources(args.source, args.encoding), kind=args.kind, subject=args.subject)
    loaded = settings.load(args.settings)
    with progress() as listener:
        result = drafting.produce(
            case,
            options.read_options(args),
            loaded,
            producer=args.producer,
            producers=args.producers or (),
            max_rev=args.max_rev,
            listener=listener,
        )
    if args.format == "json":
        console.out(json_line(result.to_dict()))
    else:
        _tell(result, "draft", loaded)
        if result.text:
            console.out(printable(result.text) if sys.stdout.isatty() else result.text)
    return result.review.exit_code


def _read(args: argparse.Namespace) -> tuple[rewrite.Saved, Case]:
    """The input is read once, so that what is mended is what was reviewed."""
    if args.output is not None or (args.file is None and (sys.stdin is None or sys.stdin.isatty())):
        case = options.read_case(args, args.kind)
        raw = case.content.encode("utf-8", "replace").decode() + "\n" * (not case.content.endswith("\n"))
        text = raw.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return rewrite.Saved("--output", raw.encode(), "utf-8", raw, text), replace(case, content=text)
    saved = rewrite.read(args.file or "-", args.encoding)
    path = None if saved.path == "-" else files.label(saved.path)
    sources = options.read_sources(args.source, args.encoding)
    return saved, Case(
        saved.text, args.task, sources, (), args.kind, path, args.subject or (path and os.path.realpath(path))
    )


def _tell(result: Repair, name: str, loaded: settings.Settings) -> None:
    colour = console.has_colour(sys.stderr)
    console.err(inert(report.render(result, name, colour)))
    if result.reviews:
        console.err("\n" + terminal.render(result.review, mask(result.text, loaded.secrets()), colour))


def _print(text: str, data: bytes) -> None:
    """A pipe gets the file's own bytes. A terminal gets text that it will not obey."""
    if sys.stdout.isatty():
        console.out(printable(text.replace("\r\n", "\n")).rstrip("\n"), end="\n" * bool(text))
        return
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(data)
    except BrokenPipeError:
        return
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}") from None
