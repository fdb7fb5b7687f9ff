"""`verify`: the code checks alone, over many files, as a linter."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from typing import NamedTuple

from mjc import files, rewrite, verifier
from mjc.cli import console, options, output
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.records import SCHEMA_VERSION, Issue, plain
from mjc.reports import terminal
from mjc.text import Lines, count, one_line, place


class Checked(NamedTuple):
    path: str
    text: str
    issues: list[Issue]  # that remain
    fixed: list[Issue]  # placed in the text as it was


def verify(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="what to check; - is standard input")
    add("--source", action="append", default=[], metavar="FILE", help="what the files must be faithful to; repeats")
    add("--encoding", metavar="NAME", help="of the files, when not UTF-8 or UTF-16")
    add("--fix", action="store_true", help="apply the replacements that are unambiguous, in place")
    output.add_format(parser)
    return _run


def _run(args: argparse.Namespace) -> int:
    if not args.files and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("nothing to check: give a FILE, or - for standard input")
    paths = list(dict.fromkeys(args.files or ["-"]))
    if "-" in paths and args.fix:
        raise InputError("--fix rewrites files, so it cannot take standard input")
    if [*paths, *args.source].count("-") > 1:
        raise InputError("standard input can be read only once")
    sources = [source.text for source in options.read_sources(args.source, args.encoding)]
    results, errors = [], []
    for path in paths:
        try:
            results.append(_check(path, sources, args))
        except InputError as error:
            errors.append(one_line(str(error), 1000))
            console.err(f"mjc: {errors[-1]}")
    if report := _render(args.format, results, errors):
        console.out(report)
    return 1 if errors else 2 if any(issue.blocks for result in results for issue in result.issues) else 0


def _check(path: str, sources: list[str], args: argparse.Namespace) -> Checked:
    saved = rewrite.read(path, args.encoding)
    issues = _issues(saved.text, path, sources)
    edits = _edits(issues) if args.fix else {}
    if not edits:
        return Checked(path, saved.text, issues, [])
    rewrite.write(saved, edits)
    text = rewrite.apply(saved.text, edits)
    return Checked(path, text, _issues(text, path, sources), list(edits.values()))


def _issues(text: str, path: str, sources: list[str]) -> list[Issue]:
    try:
        return place(verifier.verify(text, sources), text, None if path == "-" else path)
    except InputError as error:
        raise InputError(f"{files.label(path)}: {error}") from None


def _edits(issues: list[Issue]) -> dict[rewrite.Edit, Issue]:
    offered = {rewrite.Edit(i.start or 0, i.end or 0, i.suggestion): i for i in issues if i.fixable}
    return {edit: offered[edit] for edit in rewrite.disjoint(offered)}


def _render(form: str, results: list[Checked], errors: list[str]) -> str:
    issues = [issue for result in results for issue in result.issues]
    if form == "json":
        return _as_json(results, issues, errors)
    if form == "sarif":
        from mjc.reports import sarif

        return sarif.render_issues(issues, errors)
    if form == "text":
        return _as_text(results)
    page = _as_markdown(results, errors)
    if form == "markdown":
        return page
    from mjc.reports import github

    github.add_summary(page)
    return github.render_issues(issues, errors)


def _as_json(results: list[Checked], issues: list[Issue], errors: list[str]) -> str:
    from mjc.text import json_line

    document = {
        "schema_version": SCHEMA_VERSION,
        "verdict": "revise" if any(issue.blocks for issue in issues) else "unreviewed" if errors else "pass",
        "files": [result.path for result in results],
        "issues": issues,
        "fixed": [issue for result in results for issue in result.fixed],
        "errors": errors,
    }
    return json_line(plain({**document, "error": "; ".join(errors)} if errors else document))


def _as_text(results: list[Checked]) -> str:
    paint = terminal.Paint(console.has_colour(sys.stdout))
    blocks = []
    for result in results:
        blocks += [
            f"{paint(one_line(f'{i.path}:{i.line}:{i.column}:'), 'bold')} {paint('fixed', 'green')} {_change(i)}"
            for i in result.fixed
        ]
        lines = Lines(result.text) if result.issues else Lines("")
        for issue in result.issues:
            blocks.append(
                terminal.render_issue(replace(issue, type=issue.check or issue.type), result.text, lines, paint)
            )
    return "\n\n".join([*blocks, _summary(results)]) if results else ""


def _as_markdown(results: list[Checked], errors: list[str]) -> str:
    from mjc.reports import markdown

    blocks = [
        "## mjc verify",
        _summary(results) + (f" {count(len(errors), 'file')} could not be checked." if errors else ""),
    ]
    for result in results:
        lines = Lines(result.text)
        blocks += [markdown.render_issue(issue, result.text, lines) for issue in result.issues]
    return "\n\n".join(blocks)


def _change(issue: Issue) -> str:
    return f"{one_line(issue.quote)} → {one_line(issue.suggestion)}"


def _summary(results: list[Checked]) -> str:
    issues = [issue for result in results for issue in result.issues]
    proved, fixable = sum(issue.blocks for issue in issues), sum(issue.fixable for issue in issues)
    fixed = sum(len(result.fixed) for result in results)
    parts = [count(proved, "error") if proved else "no provable error"]
    parts += [f"{count(len(issues) - proved, 'lead')} to look at"] if len(issues) > proved else []
    parts += [f"{fixed:,} fixed"] if fixed else []
    said = f"Checked {count(len(results), 'file')}: {', '.join(parts)}."
    if any(len(result.issues) >= verifier.MAX_ISSUES for result in results):
        said += f" Checking stops at {verifier.MAX_ISSUES:,} issues in a file."
    return said + (f" --fix mends {fixable:,}." if fixable else "")
