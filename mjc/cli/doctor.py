"""`doctor`."""

from __future__ import annotations

import argparse

from mjc import settings
from mjc.checkup import checkup
from mjc.cli import console, output
from mjc.cli.commands import Runner
from mjc.reports import measures
from mjc.reports.wording import money
from mjc.text import count, json_line, one_line


def doctor(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("--probe", action="store_true", help="also try each key with one tiny request")
    output.add_format(parser, formats=("text", "json"))
    return _doctor


def _doctor(args: argparse.Namespace) -> int:
    state = checkup(settings.load(args.settings), args.probe)
    if args.format == "json":
        console.out(json_line(state))
        return 0
    rows = {
        "Version": f"{state['version']}, with prices as of {state['catalogue_as_of']}",
        "Home": state["home"],
        "Settings": state["settings"] or "the defaults",
        "Keys": ", ".join(f"{name} ({origin})" for name, origin in state["keys"].items()) or "none",
        "Tier": state["tier"],
        "Rule": state["rule"] + (f", with the profile {state['profile']}" if state["profile"] else ""),
        "Seats": ", ".join(f"{seat['judge']} ({seat['family']})" for seat in state["seats"]) or "none",
        "Screen": state["screen"] or "none",
    }
    if usage := state["usage"]:
        spent = [
            count(usage[field], noun)
            for field, noun in (("reviews", "review"), ("api_calls", "call"), ("tokens", "token"))
        ]
        unpriced = f", and {count(usage['unpriced'], 'review')} at an unknown price" if usage["unpriced"] else ""
        rows["Cache"] = f"{count(usage['cache_entries'], 'fresh review')}, {count(usage['cache_hits'], 'hit')} so far"
        rows["Usage"] = f"{', '.join(spent)}, {money(usage['cost_usd'])}{unpriced}"
    for name, value in rows.items():
        console.out(f"{name:<10}{one_line(value, 1000)}")
    if state["trust"] and state["trust"]["judges"]:
        console.out(f"\n{measures.trust(state['trust'])}")
    for entry in state["problems"]:
        console.out(f"\nproblem: {one_line(entry['problem'], 1000)}\n remedy: {one_line(entry['remedy'])}")
    if not state["problems"]:
        console.out("\nNo problems found.")
    return 0
