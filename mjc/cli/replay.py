"""`replay`."""

from __future__ import annotations

import argparse

from mjc import settings
from mjc.arbiter.rules import Rule
from mjc.bench import replay as stored_reviews
from mjc.bench import votes
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.committee import profiles
from mjc.errors import InputError, suggest
from mjc.records import RULES
from mjc.reports import measures
from mjc.text import json_line

_MAX_REVIEWS = 10_000


def replay(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("id", nargs="?", metavar="ID", help="a review's id, the start of one, or `last`; default: the latest reviews")
    add("--rule", choices=RULES, help="default: each review's own, and majority for --votes")
    add("--profile", metavar="PROFILE", help="from `mjc calibrate`; implies --rule weighted")
    add("--without", action="extend", type=options.names, default=[], metavar="JUDGE", help="drop this judge; repeats")
    add("--limit", type=int, default=100, metavar="N", help="how many of the latest reviews (default 100)")
    add("--votes", metavar="FILE", help="rule on recorded votes in place of stored reviews; it needs no labels")
    add("--judges", type=options.names, default=(), metavar="A,B,C", help="default: the profile's, or the file's")
    add("--encoding", metavar="NAME", help="of that file, when not UTF-8 or UTF-16")
    output.add_format(parser, formats=("text", "json"))
    return _replay


def _replay(args: argparse.Namespace) -> int:
    loaded = settings.load(args.settings)
    name = profiles.named_rule(args.rule, args.profile)
    profile = profiles.chosen(args.profile, loaded) if name == "weighted" else None
    if args.votes:
        results, render = _recorded(args, name, profile), measures.recorded
    else:
        rule = Rule(name, profile.weighting if profile else None) if name else None
        results, render = _stored(args, loaded, rule), measures.replays
    if results or args.format == "text":
        console.out("\n".join(map(json_line, results)) if args.format == "json" else render(results))
    return 0


def _recorded(args: argparse.Namespace, name: str | None, profile: profiles.Profile | None) -> list[dict[str, object]]:
    if args.id:
        raise InputError("give a review's ID or --votes FILE, not both")
    named = args.judges or (profile.weighting.judges if profile else ())
    rows = votes.read(args.votes, named, labelled=False, encoding=args.encoding)
    judges = votes.checked_judges(named, rows)
    rule = profiles.rule_of(profile, judges) if profile else Rule(name or "majority")
    _check_dropped(args.without, {*judges, *(profile.judges if profile else ())})
    left = [judge for judge in judges if judge not in args.without]
    ruled = ((row, *votes.replay(rule, left, row)) for row in rows)
    return [{"id": row.id, "verdict": verdict, "calls": calls} for row, verdict, calls in ruled]


def _stored(args: argparse.Namespace, loaded: settings.Settings, rule: Rule | None) -> list[dict[str, object]]:
    if args.judges:
        raise InputError("--judges goes with --votes; for stored reviews, drop a judge with --without")
    if not 1 <= args.limit <= _MAX_REVIEWS:
        raise InputError(f"--limit takes a number from 1 to {_MAX_REVIEWS:,}")
    reviews = stored_reviews.stored(loaded, args.id, args.limit)
    _check_dropped(args.without, {judge for review in reviews for judge in stored_reviews.judges_of(review)})
    return [stored_reviews.replay(review, rule, args.without) for review in reviews]


def _check_dropped(dropped: list[str], known: set[str]) -> None:
    for judge in dropped:
        if judge not in known:
            raise InputError(f"--without: '{judge}' has no seat here; {suggest(judge, known)}")
