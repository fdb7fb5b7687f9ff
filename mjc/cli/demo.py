"""`demo`."""

from __future__ import annotations

import argparse
import sys

from mjc import demo as recorded
from mjc import settings
from mjc.cli import console, output
from mjc.cli.commands import Runner
from mjc.cli.progress import progress


def demo(parser: argparse.ArgumentParser) -> Runner:
    output.add_format(parser)
    return _demo


def _demo(args: argparse.Namespace) -> int:
    case, loaded = recorded.case(), settings.load(args.settings)
    if args.format == "text":
        console.out("This is a recording: real models gave these replies earlier, and none is called now.\n")
        console.out(f"Source:\n{case.sources[0].text}\nUnder review:\n{case.content}")
    with progress() as listener:
        review = recorded.run(loaded, listener, pace_s=0.5 if console.is_live(sys.stderr) else 0)
    output.print_review(args, review, case)
    if args.format == "text":
        console.out("\n`mjc show last --raw` has each reply, and `mjc webui` the same in the console.")
    return 0
