"""`batch`."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from mjc import files, settings
from mjc.batch import engine, job, results
from mjc.batch.columns import Columns
from mjc.batch.job import Hooks, Job, Progress
from mjc.batch.rows import Row
from mjc.cli import console, options
from mjc.cli.commands import Runner
from mjc.cli.progress import bar
from mjc.errors import InputError
from mjc.records import EXIT_CODES, Case
from mjc.reports import terminal
from mjc.reports.logs import inert
from mjc.reports.wording import money
from mjc.text import count, json_line, one_line

_BAD_ROWS_SHOWN = 20


def batch(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("file", metavar="FILE", help="JSONL or CSV, with a row for each text; - is standard input")
    add("--out", "-o", metavar="FILE", help="write the results here, and go on from those that it already holds")
    add("--format", choices=(*results.FORMATS, "json"), help="default: by --out's ending; text on a terminal; or jsonl")
    add("--json", dest="format", action="store_const", const="jsonl", help="the same as --format jsonl")
    add("--restart", action="store_true", help="forget earlier runs, and overwrite --out")
    add("--shard", type=_shard, default=(1, 1), metavar="I/N", help="take every Nth row, from row I")
    add("--concurrency", type=int, metavar="N", help=f"calls at once for each provider (default {engine.CONCURRENCY})")
    add("--kind", default="answer", help="the rubric: answer, code, design, deliver or plan")
    add("--dry-run", action="store_true", help="show rows, calls and worst-case cost; call nothing")
    options.add_context(parser)
    add = parser.add_argument_group("columns").add_argument
    add("--content-column", "--output-column", metavar="NAME", help="what to review (default: output, response, ...)")
    add("--task-column", metavar="NAME", help="what was asked (default: task, question, prompt, ...)")
    add("--source-column", action="append", default=[], metavar="NAME", help="(default: source, context, ...); repeats")
    add("--id-column", metavar="NAME", help="copied to each result as row_id (default: id)")
    options.add_judges(parser)
    options.add_stages(parser)
    return _batch


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError("expected I/N with I from 1 to N, as in 2/4")
    return int(match[1]), int(match[2])


def _batch(args: argparse.Namespace) -> int:
    if getattr(args, "subject", None):
        raise InputError("--subject ties the reviews of one text together, and does not go with a batch")
    out = None if args.out in (None, "-") else Path(args.out)
    if out and any(os.path.isfile(p) and os.path.isfile(out) and out.samefile(p) for p in (args.file, *args.source)):
        raise InputError(f"--out {out} is an input; name another file")
    loaded, chosen = settings.load(args.settings), options.read_options(args, origin="batch")
    shared = Case("", args.task, options.read_sources(args.source, args.encoding), kind=args.kind)
    columns = Columns(args.content_column, args.task_column, tuple(args.source_column), args.id_column)
    seated = engine.preflight(chosen, loaded, args.kind).panel.seats
    with _readable_twice(args.file) as path:
        asked = Job(path, files.label(args.file), columns, shared, chosen, loaded, args.encoding, args.shard)
        surveyed, total = job.survey(asked)
        if args.dry_run:
            return _dry_run(surveyed, args.format in ("json", "jsonl"))
        _tell(_introduction(surveyed, total))
        if not seated and not chosen.offline:
            console.err(terminal.NO_JUDGES)
        return _review(surveyed, Progress(total), _form(args.format, out), out, args.restart)


def _dry_run(surveyed: Job, as_json: bool) -> int:
    with _bad_rows() as bad_row:
        found = job.estimate(surveyed, bad_row)
    table = terminal.render_estimate({**found, "parts": 1})  # parts are of one long text
    console.out(json_line(found) if as_json else f"{table}\n{'Rows':<11}{found['rows']:,}")
    return 0


def _review(surveyed: Job, progress: Progress, form: str, out: Path | None, restart: bool) -> int:
    started, whole = time.monotonic(), False
    journal = job.journal_for(surveyed, form, out, restart)
    try:
        with _bad_rows() as bad_row, _writer(out) as write, bar() as draw:
            quiet = out is None and sys.stdout.isatty()  # the results would run through the bar

            def advanced(now: Progress) -> None:
                if not quiet:
                    draw(now.done, now.total, _caption(now, time.monotonic() - started))

            job.run(surveyed, form, journal, progress, Hooks(write, bad_row, advanced))
        readable_again = out is not None and os.path.isfile(out) and form != "text"
        whole = readable_again or progress.verdicts["unreviewed"] == progress.bad
    except KeyboardInterrupt:
        _tell(f"{progress.done:,} of {progress.total:,} rows are done; run it again to go on")
        raise
    finally:
        journal.close(delete=whole)
    for line in _summary(progress, time.monotonic() - started):
        _tell(line)
    return progress.exit_code


def _form(named: str | None, out: Path | None) -> str:
    if named:
        return "jsonl" if named == "json" else named
    if out is None:
        return "text" if sys.stdout.isatty() else "jsonl"
    return "csv" if out.suffix.lower() == ".csv" else "jsonl"


@contextlib.contextmanager
def _readable_twice(name: str) -> Iterator[Path]:
    """Standard input, or a pipe, is copied to a file."""
    if name != "-" and (os.path.isfile(name) or not os.path.exists(name)):
        yield Path(name)
        return
    with tempfile.TemporaryDirectory(prefix="mjc-") as folder:
        try:
            with (
                contextlib.nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as source,
                open(Path(folder, "rows"), "wb") as copy,
            ):
                shutil.copyfileobj(source, copy)
        except OSError as error:
            raise InputError(f"cannot read {files.label(name)}: {error.strerror or error}") from None
        yield Path(folder, "rows")


@contextlib.contextmanager
def _writer(out: Path | None) -> Iterator[Callable[[str], None]]:
    """Unbuffered, so that each line is out as soon as it is its turn, and a closed pipe stops the spending."""

    @contextlib.contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write {out or 'the output'}: {error.strerror or error}") from None

    def write(text: str) -> None:
        if out is None and sys.stdout.isatty():
            console.out(text.lstrip("\ufeff"), end="")
            return
        data = text.encode("utf-8", "replace")
        with explained():
            while data:
                data = data[stream.write(data) :]

    with contextlib.ExitStack() as stack:
        with explained():
            if out:
                out.parent.mkdir(parents=True, exist_ok=True)
            stream = stack.enter_context(open(out or sys.stdout.fileno(), "wb", buffering=0, closefd=out is not None))
        yield write
        if out and os.path.isfile(out):
            with explained():
                os.fsync(stream.fileno())  # before the journal goes


@contextlib.contextmanager
def _bad_rows() -> Iterator[Callable[[Row, str], None]]:
    """Told at the end, where no progress bar draws over them."""
    first: list[tuple[int, str]] = []
    seen = 0

    def note(row: Row, why: str) -> None:
        nonlocal seen
        seen += 1
        if seen <= _BAD_ROWS_SHOWN:
            first.append((row.number, f"row {row.number} (line {row.line}): {why}"))

    try:
        yield note
    finally:
        for _, message in sorted(first):
            _tell(message)
        if seen > len(first):
            _tell(f"and {count(seen - len(first), 'more bad row')}")


def _introduction(surveyed: Job, total: int) -> str:
    columns = surveyed.columns
    roles = {"reviewing": columns.content, "task in": columns.task, "sources in": "', '".join(columns.sources)}
    return f"{count(total, 'row')}; " + ", ".join(f"{role} '{name}'" for role, name in roles.items() if name)


def _caption(progress: Progress, elapsed_s: float) -> str:
    done, usd = f"{progress.done:,}/{progress.total:,}", progress.cost_usd
    reviewed = progress.done - progress.resumed - progress.bad
    if reviewed < 1:
        return done
    to_come = max(0, progress.total - progress.done) / reviewed
    left = f"{done}, {_clock(elapsed_s * to_come)}"
    return f"{left} and {money(usd * to_come)} left; {money(usd)} spent" if usd else f"{left} left"


def _summary(progress: Progress, elapsed_s: float) -> Iterator[str]:
    verdicts = ", ".join(f"{progress.verdicts[name]:,} {name}" for name in EXIT_CODES if progress.verdicts[name])
    spent = [count(progress.api_calls, "call"), count(progress.tokens, "token"), money(progress.cost_usd)]
    yield " · ".join([f"{count(progress.done, 'row')}: {verdicts or 'none'}", *spent, _clock(elapsed_s)])
    if progress.resumed:
        yield f"{count(progress.resumed, 'result')} came from an earlier run; --restart reviews every row again"
    if again := progress.verdicts["unreviewed"] - progress.bad:
        yield f"{count(again, 'row')} could not be reviewed (each result says why); run it again to retry just those"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _tell(message: str) -> None:
    console.err(inert(f"mjc: {one_line(message, 1000)}"))
