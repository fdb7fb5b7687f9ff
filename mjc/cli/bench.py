"""`bench`, and the run that `audit` shares."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from mjc import settings
from mjc.bench import items, run
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.cli.progress import bar
from mjc.records import EXIT_CODES
from mjc.reports import measures
from mjc.reports.wording import money
from mjc.text import count, json_line, one_line

_MODEL_LABELLED = "This set is small and model-labelled. Your own labelled content says more: --set FILE."


def bench(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("--set", default="quick", metavar="SET", help="quick (the default), v1-full, code, or a file of labelled items")
    add("--encoding", metavar="NAME", help="of the file, when not UTF-8 or UTF-16")
    add("--show", metavar="RUN", help="report a finished run again from its saved votes: its id, or `last`")
    add_measuring(parser)
    return _bench


def add_measuring(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--ablation",
        type=_levels,
        default=run.LEVELS,
        metavar="0,1,2",
        help="0 is no review, 1 the verifier alone, 2 the whole pipeline and each judge alone (default: all)",
    )
    add("--no-alone", dest="alone", action="store_false", help="do not score each judge alone; calibrate needs that")
    add("--dry-run", action="store_true", help="show the items and the worst-case calls and cost; call nothing")
    options.add_judges(parser)
    options.add_stages(parser)
    output.add_format(parser, formats=("text", "json"))


def measure(args: argparse.Namespace, origin: str, name: str, listed: Sequence[items.Item], *notes: str) -> int:
    loaded = settings.load(args.settings)
    plan = run.Plan(name, listed, options.read_options(args, origin=origin), args.ablation, args.alone, notes)
    if args.dry_run:
        estimate = run.dry_run(plan, loaded)
        worst = f"at most {count(estimate['max_calls'], 'call')}, {money(estimate['max_cost_usd'])}"
        said = f"Dry run: {count(len(listed), 'item')} before {', '.join(estimate['judges']) or 'no judge'}: {worst}."
        console.out(json_line(estimate) if args.format == "json" else one_line(said, 1000))
        return 0
    with bar() as draw:
        result = run.run(
            plan, loaded, lambda done: draw(done, len(listed), f"{done:,} of {count(len(listed), 'item')}")
        )
    console.out(json_line(result) if args.format == "json" else measures.bench(result))
    unreviewed = result["arms"].get("pipeline", {}).get("unreviewed")
    return EXIT_CODES["unreviewed"] if unreviewed == result["items"] else 0


def _bench(args: argparse.Namespace) -> int:
    if args.show:
        result = run.recall(settings.load(args.settings), args.show)
        console.out(json_line(result) if args.format == "json" else measures.bench(result))
        return 0
    notes = [_MODEL_LABELLED] if args.set in items.SETS else []
    return measure(args, "bench", args.set, items.load(args.set, args.encoding), *notes)


def _levels(text: str) -> tuple[int, ...]:
    named = set(options.names(text))
    if not named <= {"0", "1", "2"}:
        raise argparse.ArgumentTypeError("expected some of 0,1,2")
    return tuple(sorted(map(int, named)))
