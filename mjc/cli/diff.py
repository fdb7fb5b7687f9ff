"""`diff`: reviews a git change, or a patch."""

from __future__ import annotations

import argparse
import os
import sys
import threading
from collections import Counter
from dataclasses import replace

from mjc import files
from mjc.changes import cases
from mjc.changes.model import Change
from mjc.changes.selection import Selection
from mjc.changes.surroundings import CONTEXT_LINES
from mjc.cli import console, options, reviewing
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.records import Case, Source
from mjc.text import json_line, one_line

_PIPE_WAIT_S = 3


def diff(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("base", nargs="?", metavar="BASE", help="a branch or commit (default HEAD), A..B, or a patch; - is stdin")
    add("--staged", "--cached", action="store_true", help="review the index in place of the working tree")
    add("--plan", metavar="FILE", help="check the change against this plan's commitments")
    add("--exclude", action="append", default=[], metavar="GLOB", help="skip these files or folders; repeats")
    add("--context", type=int, default=CONTEXT_LINES, metavar="N", help="at least this many lines around each edit")
    add("--allow-empty", action="store_true", help="exit 0 when nothing changed, or every file is skipped")
    options.add_context(parser)
    reviewing.add_reviewing(parser)
    return _diff


def _diff(args: argparse.Namespace) -> int:
    if args.context < 0:
        raise InputError("--context takes a count of lines")
    if args.base == "-" and "-" in (args.plan, *args.source):
        raise InputError("standard input can hold the patch or another file, not both")
    plan = Source(args.plan, files.read_text(args.plan, args.encoding)) if args.plan is not None else None
    sources = options.read_sources(args.source, args.encoding)
    chosen = options.read_options(args)
    selection = Selection(tuple(args.exclude), args.plan, args.encoding, chosen.max_chars)
    change, warning = _read_change(args, selection)
    try:
        case = cases.case_of(change, args.task, sources, plan)
    except cases.NothingToReview as nothing:
        if not args.allow_empty:
            raise InputError(f"{nothing}; --allow-empty accepts that") from None
        _report_nothing(args, change, str(nothing))
        return 0
    selection.check_size(_chars_by_path(case))
    if warning:
        console.err(f"mjc: {warning}")
    return reviewing.run_review(args, replace(case, subject=args.subject or case.subject), chosen)


def _read_change(args: argparse.Namespace, selection: Selection) -> tuple[Change, str | None]:
    """The change, and a warning where it may not be the one that was meant."""
    if args.base == "-" or (args.base and _is_patch_file(args.base)):
        if args.staged:
            raise InputError("give a patch or --staged, not both")
        change = cases.from_patch(files.read_bytes(args.base), files.label(args.base), selection)
        return replace(change, subject=None if args.base == "-" else os.path.realpath(args.base)), None
    warning = None
    if args.base is None and not args.staged and "-" not in (args.plan, *args.source) and _stdin_is_redirected():
        if first := _first_bytes():
            return cases.from_patch(first + files.read_bytes("-"), files.label("-"), selection), None
        warning = "no patch came on standard input, so this reviews the working tree; `mjc diff -` waits for one"
    return cases.from_git(args.base, args.staged, selection=selection, context=args.context), warning


def _is_patch_file(name: str) -> bool:
    # By its name alone, or a file called "main" in the checkout could stand in for the change.
    return name.endswith((".patch", ".diff")) or name.startswith(("/", "./", "../"))


def _stdin_is_redirected() -> bool:
    if sys.stdin is None or sys.stdin.isatty():
        return False
    with open(os.devnull, "rb") as null:
        return os.name == "nt" or not os.path.sameopenfile(sys.stdin.fileno(), null.fileno())


def _first_bytes() -> bytes:
    """CI jobs and agents' shells leave a pipe open that nobody writes to, so the wait is short."""
    got: list[bytes] = []
    reader = threading.Thread(target=lambda: got.append(os.read(sys.stdin.fileno(), 4096)), daemon=True)
    reader.start()
    reader.join(_PIPE_WAIT_S)
    return b"".join(got)


def _report_nothing(args: argparse.Namespace, change: Change, message: str) -> None:
    """No review took place, so there is no verdict. What reads the output still gets its format."""
    console.err(f"mjc: {one_line(message, 1000)}")
    if args.format == "json":
        skipped = [{"path": path, "reason": why} for path, why in change.skipped]
        console.out(json_line({"verdict": None, "reason": message, "skipped": skipped}))
    elif args.format == "sarif":
        from mjc.reports import sarif

        console.out(sarif.render_issues(()))


def _chars_by_path(case: Case) -> Counter[str]:
    chars: Counter[str] = Counter()
    for line, origin in zip(case.content.split("\n"), case.origins):
        chars[origin.path if origin else ""] += len(line) + 1
    return chars
