"""`knowledge-probe`: one query to each evidence backend."""

from __future__ import annotations

import argparse

from mjc import settings
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.errors import InputError, SettingsError, suggest
from mjc.factcheck.queries import MAX_QUERY_CHARS
from mjc.factcheck.search import ask
from mjc.factcheck.snippets import Query
from mjc.masking import mask
from mjc.providers.deadline import Deadline
from mjc.records import EXIT_CODES
from mjc.reports.logs import inert
from mjc.store.database import open_store
from mjc.text import count, json_line, one_line

_USUAL_QUERY = "When did the Eiffel Tower open?"


def probe(parser: argparse.ArgumentParser) -> Runner:
    parser.add_argument("query", nargs="?", default=_USUAL_QUERY, metavar="QUERY", help="what to search for")
    parser.add_argument("--backends", type=options.names, metavar="A,B", help="in place of those in the settings")
    output.add_format(parser, formats=("text", "json"))
    return _probe


def _probe(args: argparse.Namespace) -> int:
    loaded = settings.load(args.settings)
    names = list(dict.fromkeys(args.backends or loaded.get("knowledge.backends")))
    if not names:
        raise SettingsError(
            f"evidence is off: list backends as `knowledge.backends` in {loaded.path}, or try some with --backends "
            f"({', '.join(settings.BACKENDS)})"
        )
    for name in names:
        if name not in settings.BACKENDS:
            raise InputError(f"unknown backend '{name}'; {suggest(name, settings.BACKENDS)}")
    text = one_line(mask(args.query, loaded.secrets()), MAX_QUERY_CHARS + 1)
    if not 0 < len(text) <= MAX_QUERY_CHARS:
        raise InputError(f"a query has 1 to {MAX_QUERY_CHARS} characters")
    rows = []
    for name in names:
        attempt, snippets = ask(name, Query(text, loaded, Deadline()), open_store(loaded.store_path), fresh=True)
        rows.append({**attempt._asdict(), "snippets": [snippet._asdict() for snippet in snippets]})
        if args.format == "text":
            said = [count(attempt.results, "result")] * (attempt.status == "ok") + [attempt.detail]
            shown = (f"{'':<11}{one_line(f'{snippet.title}: {snippet.text}', 109)}" for snippet in snippets[:3])
            console.out(inert("\n".join([f"{name:<11}{attempt.status:<10}{'; '.join(filter(None, said))}", *shown])))
    if args.format == "json":
        console.out(json_line({"query": text, "backends": rows}))
    return 0 if all(row["status"] == "ok" for row in rows) else EXIT_CODES["unreviewed"]
