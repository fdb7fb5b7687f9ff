"""`init`."""

from __future__ import annotations

import argparse
import os
import textwrap
from pathlib import Path

from mjc import settings
from mjc.agents.edits import NAME
from mjc.agents.install import LEFT_ALONE, Outcome, apply
from mjc.agents.targets import ALIASES, TARGETS, Launch, Part, Target
from mjc.cli import console, options
from mjc.cli.commands import Runner
from mjc.committee.panel import convene
from mjc.errors import InputError, SettingsError, suggest
from mjc.records import Options
from mjc.settings import Settings
from mjc.text import count, one_line, printable

_DRY = {"created": "would create", "updated": "would update", "removed": "would remove"}


def init(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("--target", type=options.names, action="extend", metavar="AGENT", help=f"{', '.join(TARGETS)} or all")
    add("--hooks", action="store_true", help="also review plans and final messages unasked (Claude Code, Codex)")
    add("--dir", metavar="FOLDER", help="the project (default: the current folder)")
    add("--user", "--global", action="store_true", help="install for every project of yours")
    add("--remove", action="store_true", help="take out what init put in, hooks included")
    add("--dry-run", action="store_true", help="show what would change; write nothing")
    add("--list-targets", action="store_true", help="show each agent, and the files that init would edit")
    return _init


def _init(args: argparse.Namespace) -> int:
    project, loaded = _project(args), settings.load(args.settings)
    launch = Launch.current(loaded, own_settings_file=bool(args.settings))
    if args.list_targets:
        _list_targets(launch, project)
        return 0
    left = sum(_install(TARGETS[name], launch, project, args) for name in _chosen(args.target))
    if left:
        console.out(f"Left for you to edit, as shown above: {count(left, 'file')}.")
    if args.dry_run:
        console.out("Dry run: nothing was written.")
    elif not args.remove:
        if project:
            console.out("These files name paths on this machine: keep them out of git, or install with --user.")
        console.out(_judges(loaded))
    return 0


def _project(args: argparse.Namespace) -> Path | None:
    if args.user and args.dir:
        raise InputError("give --user or --dir, not both")
    if args.dir and not os.path.isdir(args.dir):
        raise InputError(f"{args.dir} is not a folder")
    return None if args.user else Path(os.path.abspath(args.dir or "."))


def _chosen(given: list[str] | None) -> list[str]:
    if not given:
        raise InputError(f"name an agent with --target: {', '.join(TARGETS)} or all")
    names = [ALIASES.get(name.lower(), name.lower()) for name in given]
    for name in names:
        if name not in (*TARGETS, "all"):
            raise InputError(f"unknown target '{name}'; {suggest(name, [*TARGETS, 'all'])}")
    return [name for name in TARGETS if name in names or "all" in names]


def _list_targets(launch: Launch, project: Path | None) -> None:
    for name, target in TARGETS.items():
        aliases = "".join(f" (or {alias})" for alias, meaning in ALIASES.items() if meaning == name)
        console.out(name + aliases)
        for part in target.parts(launch, project):
            console.out(f"  {part.what:<8}{_shown(part.path, project)}")
    console.out("all\n  every agent above")


def _install(target: Target, launch: Launch, project: Path | None, args: argparse.Namespace) -> int:
    """Returns how many files were left for the person to edit."""
    console.out(target.title)
    parts, left = target.parts(launch, project), 0
    for part in parts:
        if part.what == "hooks" and not (args.hooks or args.remove):
            continue
        outcome = apply(part, args.remove, args.dry_run)
        state = _DRY.get(outcome.state, outcome.state) if args.dry_run else outcome.state
        console.out(f"  {part.what:<8}{state:<14}{_shown(part.path, project)}")
        if outcome.state == LEFT_ALONE:
            left += 1
            console.out(textwrap.indent(_by_hand(part, outcome, args.remove), " " * 10))
        elif args.dry_run and outcome.state in ("created", "updated") and part.what != "skill":
            console.out(textwrap.indent(printable(part.edit.add("")).rstrip(), " " * 10))
    if not args.remove:
        for note in _notes(target, parts, launch, args):
            console.out(f"  {note}")
    console.out("")
    return left


def _by_hand(part: Part, outcome: Outcome, remove: bool) -> str:
    why = f"Not edited: {one_line(outcome.why, 600)}."
    if part.what == "skill":
        return why
    if remove:
        return f"{why} If it holds an entry for {NAME}, take that out yourself."
    if part.by_hand:
        return f"{why} Run:\n{printable(part.by_hand)}"
    return f"{why} Merge this in yourself:\n{printable(part.edit.add('')).rstrip()}"


def _notes(target: Target, parts: list[Part], launch: Launch, args: argparse.Namespace) -> list[str]:
    notes = []
    has_hooks = any(part.what == "hooks" for part in parts)
    if args.hooks and not has_hooks:
        notes.append(f"mjc has no hooks for {target.title}: the skill has it ask for reviews.")
    if launch.variables and not target.forwards_variables:
        notes.append(
            f"{target.title} may not pass on {', '.join(launch.variables)}. Save keys with `mjc setup`, "
            "or add the variables to the server's env."
        )
    return notes if args.dry_run else [*notes, target.next_step]


def _judges(loaded: Settings) -> str:
    try:
        seats = convene(Options(), loaded).seats
    except SettingsError as error:
        return f"Reviews will fail until this is mended: {one_line(str(error), 600)}"
    if not seats:
        return "There are no judges yet, so only code checks will run. Add some with `mjc setup`."
    return f"Judges: {one_line(', '.join(seat.name for seat in seats), 600)}."


def _shown(path: Path, project: Path | None) -> str:
    if project and project == Path.cwd() and path.is_relative_to(project):
        return printable(str(path.relative_to(project)))
    return printable(str(path))
