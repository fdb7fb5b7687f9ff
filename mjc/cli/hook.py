"""`hook` and `switch`."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from mjc import files, settings
from mjc.agents import hooks
from mjc.cli import console
from mjc.cli.commands import Runner
from mjc.errors import InputError, MjcError
from mjc.providers.command import INSIDE_JUDGE
from mjc.text import json_line, one_line


def hook(parser: argparse.ArgumentParser) -> Runner:
    return _hook


def _hook(args: argparse.Namespace) -> int:
    """Always 0: to an agent, exit 2 means "block", and only a finding may do that."""
    if os.environ.get(INSIDE_JUDGE):
        return 0
    try:
        reply = _reply(args.settings)
    except Exception as error:  # our own bugs too
        cause = str(error) if isinstance(error, MjcError) else f"{type(error).__name__}: {error}"
        reply = hooks.warning(f"warning: this was not reviewed: {one_line(cause, 1000)}")
    if reply:
        console.out(json_line(reply))
        if "systemMessage" in reply:
            console.err(reply["systemMessage"])  # for the agent's own log
    return 0


def _reply(settings_path: str | None) -> dict[str, Any] | None:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("`mjc hook` reads an agent's event on standard input; `mjc init --hooks` connects it")
    loaded = settings.load(settings_path)
    if not loaded.get("current.auto_review"):
        files.read_bytes("-")  # or an agent that is still writing meets a closed pipe, and reports it
        return None
    event = files.read_json("-")
    if not isinstance(event, dict):
        raise InputError("the event is not a JSON object")
    return hooks.answer(event, loaded)


def switch(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("state", nargs="?", choices=("on", "off", "status"), default="status", help="default: status")
    parser.add_argument("--json", action="store_true", help='print {"auto_review": true or false}')
    return _switch


def _switch(args: argparse.Namespace) -> int:
    loaded = settings.load(args.settings)
    if args.state != "status":
        loaded = settings.change(loaded, {"current": {"auto_review": args.state == "on"}})
    on = loaded.get("current.auto_review")
    said = "on: hooks review plans and final messages." if on else "off: hooks stay silent. Commands still work."
    console.out(json_line({"auto_review": on}) if args.json else f"Automatic review is {said}")
    return 0
