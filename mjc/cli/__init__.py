"""The command line. Each command lives in a module that is imported only when it is run."""

from __future__ import annotations

import argparse
import gc
import importlib
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from mjc import __version__
from mjc.cli import console
from mjc.cli.commands import COMMANDS, Runner, overview
from mjc.errors import InputError, MjcError, suggest
from mjc.text import json_line, one_line


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # Never argparse's exit 2, which means `revise` here and "block" to an agent's hook.
        raise InputError(f"{message}; see `{self.prog} --help`")


def program() -> int:
    """`main` in a process of its own. Searching imported modules for garbage would be a fifth of a short run."""
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()  # spares the search at exit
    return status


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _command_first(list(sys.argv[1:] if argv is None else argv))
    console.prepare()
    try:
        return _run(arguments)
    except MjcError as error:
        message = one_line(str(error), 1000)
        console.err(f"mjc: {message}")
        if _wants_json(arguments):
            console.out(json_line({"error": message}))
        return 1
    except KeyboardInterrupt:
        console.err("mjc: interrupted")
        return 130


def _run(arguments: list[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        console.out(overview())
        return 0 if arguments else 1
    if name in ("-V", "--version"):
        console.out(f"mjc {__version__}")
        return 0
    parser, run = build_parser(name)
    _stop_on_terminate()
    return run(parser.parse_intermixed_args(rest))


def build_parser(name: str) -> tuple[Parser, Runner]:
    if name not in COMMANDS:
        raise InputError(f"unknown command '{name}'; {suggest(name, COMMANDS)}")
    command = COMMANDS[name]
    example = f"example: mjc {name} {command.example}".rstrip()
    parser = Parser(prog=f"mjc {name}", description=command.summary + ".", epilog=example, allow_abbrev=False)
    parser.add_argument("--settings", metavar="FILE", help="use these settings in place of the home's")
    module, _, function = command.home.partition(":")
    return parser, getattr(importlib.import_module(f"mjc.cli.{module}"), function)(parser)


def _stop_on_terminate() -> None:
    """CI stops a job with SIGTERM. Treat it as Ctrl-C, so that command judges are ended too."""
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    except ValueError:  # not the main thread
        return


def _command_first(arguments: list[str]) -> list[str]:
    """`--settings FILE` may stand before the command."""
    taken = 2 if arguments[:1] == ["--settings"] else 1 if arguments and arguments[0].startswith("--settings=") else 0
    return [*arguments[taken : taken + 1], *arguments[:taken], *arguments[taken + 1 :]]


def _wants_json(arguments: list[str]) -> bool:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    formats = [value for flag, value in zip(words, words[1:]) if flag == "--format"]
    return "--json" in words or formats[-1:] == ["json"] or (not formats and words[0] in ("gate", "auto"))
