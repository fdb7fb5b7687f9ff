"""`mcp`."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys

from mjc.cli import console
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.mcp.server import HAND_OVER_S, Server


def mcp(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument(
        "--hand-over",
        type=float,
        default=HAND_OVER_S,
        metavar="S",
        help=f"answer a call that takes longer with a job id (default {HAND_OVER_S:g})",
    )
    return _serve


def _serve(args: argparse.Namespace) -> int:
    if not 0 < args.hand_over <= 86_400:
        raise InputError("--hand-over takes seconds, above 0 and up to 86,400")
    if sys.stdin is None or sys.stdout is None:
        raise InputError("MCP is served over standard input and output, and one of them is closed")
    if sys.stdin.isatty():
        console.err("mjc: serving MCP on standard input. An agent starts this itself: see `mjc init --help`.")
    # The protocol gets the real stdout to itself: whatever else is printed, by anyone, goes to stderr.
    with contextlib.suppress(BrokenPipeError), open(os.dup(sys.stdout.fileno()), "wb") as out:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        # Not sys.stdin's own buffer: Python aborts at exit if a thread is still reading that.
        source = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
        Server(out, args.settings, args.hand_over).serve(source)
    return 0
