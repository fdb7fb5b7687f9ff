"""`plan`."""

from __future__ import annotations

import argparse

from mjc.cli import options
from mjc.cli.commands import Runner
from mjc.cli.reviewing import add_reviewing, run_review


def plan(parser: argparse.ArgumentParser) -> Runner:
    options.add_content(parser)
    add_reviewing(parser)
    return lambda args: run_review(args, options.read_case(args, "plan"), options.read_options(args))
