"""`calibrate`."""

from __future__ import annotations

import argparse
import os
import time
from typing import Any

from mjc import settings
from mjc.bench import calibration, labels, leak, votes
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.committee import profiles
from mjc.errors import InputError, SettingsError
from mjc.providers.seating import seats_for
from mjc.records import EXIT_CODES
from mjc.reports import measures
from mjc.text import json_line, one_line

_CAUTIONS = {
    "audit": "Planted defects are easier than real ones, so expect more real ones to pass.",
    labels.DISPOSITIONS: "People dispose only of raised issues, so these labels hide what every judge missed.",
}


def calibrate(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("--votes", metavar="FILE", help="learn from recorded votes with labels, in place of the stored labels")
    add("--encoding", metavar="NAME", help="of that file, when not UTF-8 or UTF-16")
    add(
        "--from",
        dest="sources",
        type=options.names,
        metavar="SOURCES",
        help="which stored labels: some of bench, audit, dispositions, and ids of runs (default: all)",
    )
    add("--judges", type=options.names, default=(), metavar="A,B,C", help="default: those of the file or last run")
    add("--max-leak", type=_share, metavar="P", help="let at most this share of defects pass, as 0.1 or 10%%")
    add("--save", metavar="PROFILE", help="keep the profile: a path, or a bare name for one in the home")
    add("--apply", action="store_true", help="keep it, and make it the rule and committee of reviews from now on")
    output.add_format(parser, formats=("text", "json"))
    return _calibrate


def _calibrate(args: argparse.Namespace) -> int:
    try:
        _learn(args)
    except leak.Unsupported as refusal:
        said = f"{refusal} Nothing was saved."
        console.out(json_line({"supported": False, "reason": said, "saved": None}) if args.format == "json" else said)
        return EXIT_CODES["need_human"]
    return 0


def _learn(args: argparse.Namespace) -> None:
    loaded = settings.load(args.settings)
    found = _labels(args, loaded)
    rows = [row for some in found.values() for row in some]
    judges = votes.checked_judges(args.judges or (() if args.votes else list(rows[0].votes)), rows)
    if args.apply:
        try:
            seats_for(judges, loaded)
        except SettingsError as error:
            raise SettingsError(f"--apply needs judges that mjc can call: {error}") from None
    profile, report = calibration.calibrate(rows, judges, loaded, args.max_leak)
    used = {name: sum(not row.votes.keys().isdisjoint(judges) for row in some) for name, some in found.items()}
    report["sources"] = {name: number for name, number in used.items() if number}
    report["notes"] = [caution for source, caution in _CAUTIONS.items() if source in report["sources"]]
    saved = _keep(args, loaded, profile, report)
    if args.format == "json":
        console.out(json_line({**report, "supported": True, "saved": saved, "applied": args.apply}))
        return
    closing = f"Saved to {saved}." if saved else "Nothing was saved: add --apply, or --save PROFILE."
    applied = " Reviews now use it; `--rule majority` sets it aside for one review." if args.apply else ""
    console.out(f"{measures.calibration(report)}\n\n{one_line(closing + applied, 1000)}")


def _labels(args: argparse.Namespace, loaded: settings.Settings) -> dict[str, list[votes.Row]]:
    if args.votes:
        if args.sources:
            raise InputError("give --votes FILE or --from SOURCES, not both")
        return {os.path.basename(args.votes): votes.read(args.votes, args.judges, encoding=args.encoding)}
    sources = args.sources or labels.SOURCES
    found = labels.stored(loaded, sources)
    if args.max_leak is not None and found.pop(labels.DISPOSITIONS, []) and not found:
        raise leak.Unsupported(f"{_CAUTIONS[labels.DISPOSITIONS]} For --max-leak, run `mjc bench` or `mjc audit`.")
    if not found:
        raise InputError("there are no labelled votes yet: run `mjc bench` or `mjc audit`, or give --votes FILE")
    return found


def _keep(
    args: argparse.Namespace, loaded: settings.Settings, profile: profiles.Profile, report: dict[str, Any]
) -> str | None:
    if not (args.save or args.apply):
        return None
    path = profiles.path_of(args.save or "current", loaded).absolute()
    evidence = {key: report[key] for key in ("labels", "sources", "judges", "max_leak")}
    profiles.save(path, profile, {"created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **evidence})
    if args.apply:
        name = path.stem if path == profiles.path_of(path.stem, loaded) else str(path)
        settings.change(loaded, {"current": {"rule": "weighted", "profile": name, "committee": list(profile.judges)}})
    return str(path)


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError("expected a share between 0 and 1, such as 0.1 or 10%")
    return share
