"""The `cmd` backend: the user's own program, with the query on stdin and a JSON list on stdout. No shell."""

from __future__ import annotations

import json
import os
import shlex

from mjc.factcheck.backends.sites import snippets_in
from mjc.factcheck.snippets import Found, Query, SearchError
from mjc.providers import command

_VARIABLE = "MJC_KNOWLEDGE_CMD"


def cmd(query: Query) -> Found:
    line = query.settings.environ.get(_VARIABLE, "")
    try:
        argv = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise SearchError("error", f"{_VARIABLE} cannot be split into words: {error}") from None
    if not argv:
        raise SearchError("error", f"set {_VARIABLE} to the command that searches")
    printed = run(argv, query.text + "\n", query)
    try:
        return Found(snippets_in(json.loads(printed), "text"))
    except (ValueError, RecursionError):
        raise SearchError("unparsed", f"{argv[0]} printed no JSON list") from None


def run(argv: list[str], stdin: str, query: Query) -> bytes:
    """A program that searches has no use for the judges' keys."""
    environ = query.settings.environ
    kept = {k: v for k, v in environ.items() if not (k.startswith("MJC_") and k.endswith(("_KEY", "_TOKEN")))}
    return command.run(argv, stdin, query.deadline, environ={**kept, command.INSIDE_JUDGE: "1"})
