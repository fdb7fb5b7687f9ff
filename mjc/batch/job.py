"""A batch over a file: a first pass that checks it, then a result for each row, resumed from earlier runs."""

from __future__ import annotations

import contextlib
import functools
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from mjc import pipeline
from mjc.batch import engine, results
from mjc.batch.columns import CONTENT, Columns
from mjc.batch.journal import Journal
from mjc.batch.results import Finished
from mjc.batch.rows import Row, read_rows
from mjc.errors import InputError, MjcError
from mjc.records import EXIT_CODES, Case, Options, Review, plain
from mjc.settings import Settings
from mjc.text import digest

# These may change between a run and its resumption. Whatever is not listed is in a row's key.
_OPERATIONAL = ("judges", "cache", "timeout", "max_cost", "max_chars", "concurrency", "store", "origin")
_WORST_FIRST = ("unreviewed", "reject", "revise", "need_human")
_MAX_COLUMNS = 10_000  # keys that differ from row to row must not fill the memory


@dataclass(frozen=True)
class Job:
    path: Path
    name: str  # as messages call it
    columns: Columns
    shared: Case  # the kind, and the task and sources that were given for all rows
    options: Options
    settings: Settings
    encoding: str | None = None
    shard: tuple[int, int] = (1, 1)

    def rows(self) -> Iterator[Row]:
        """Of every shard."""
        wanted = [self.columns.content] if self.columns.content else CONTENT
        return read_rows(self.path, wanted, self.encoding, self.name)

    def owns(self, number: int) -> bool:
        return (number - 1) % self.shard[1] == self.shard[0] - 1


@dataclass
class Progress:
    total: int
    verdicts: Counter[str] = field(default_factory=Counter)
    resumed: int = 0
    bad: int = 0
    api_calls: int = 0
    tokens: int = 0
    cost_usd: float | None = 0.0

    @property
    def done(self) -> int:
        return sum(self.verdicts.values())

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[next((verdict for verdict in _WORST_FIRST if self.verdicts[verdict]), "pass")]

    def count(self, review: Review) -> None:
        self.verdicts[review.verdict] += 1
        self.bad += "error" in review.sections
        self.api_calls += review.api_calls
        self.tokens += review.tokens["total"]
        self.cost_usd = None if self.cost_usd is None or review.cost_usd is None else self.cost_usd + review.cost_usd


class Hooks(NamedTuple):
    write: Callable[[str], None]  # the output; it raises `MjcError` when it cannot
    bad_row: Callable[[Row, str], None]
    advanced: Callable[[Progress], None]


def survey(job: Job) -> tuple[Job, int]:
    """The job with its columns settled, and its number of rows. A file that cannot be read fails here, at no cost."""
    present: set[str] = set()
    last, total, first_error = None, 0, None
    for last in job.rows():
        total += job.owns(last.number)
        first_error = first_error or (last.error and f"line {last.line}: {last.error}")
        if len(present) < _MAX_COLUMNS:
            present.update(last.fields)
    if not present:
        raise InputError(f"{job.name} has no rows to review" + (f"; {first_error}" if first_error else ""))
    return replace(job, columns=job.columns.settled(present, job.name)), total


def estimate(job: Job, bad_row: Callable[[Row, str], None]) -> dict[str, Any]:
    """`pipeline.dry_run`, summed over the rows. The cache and earlier runs are left out of account."""
    whole = pipeline.dry_run(replace(job.shared, content="x", task="", sources=()), job.options, job.settings)
    sums: dict[str, Any] = dict.fromkeys(
        ("rows", "parts", "prompt_tokens", "likely_calls", "likely_cost_usd", "max_calls", "max_cost_usd"), 0
    )
    for row in filter(lambda row: job.owns(row.number), job.rows()):
        try:
            one = {"rows": 1, **pipeline.dry_run(job.columns.case(row, job.shared), job.options, job.settings)}
        except MjcError as error:
            bad_row(row, str(error))
            continue
        sums = {name: None if None in (n, one[name]) else round(n + one[name], 6) for name, n in sums.items()}
    return {**whole, **sums}


def journal_for(job: Job, form: str, out: Path | None, restart: bool) -> Journal:
    """It starts with what `out` holds, so the output is all that another machine needs to go on from."""
    if out and (os.path.isfile(out) or not os.path.exists(out)):
        name = digest(os.path.realpath(out))
    else:  # results go to a stream, and a pipe's copy is known by its first row
        source = os.path.realpath(job.path) if os.path.isfile(job.name) else next(job.rows())
        name = digest([source, job.shard, _method(job)])
    journal = Journal(job.settings.home / "logs" / "batches" / f"{name[:16]}-{form}.sqlite3", restart)
    try:
        if out and os.path.isfile(out) and not restart:
            journal.adopt(results.read_back(out, form))
    except BaseException:
        journal.close(delete=False)
        raise
    return journal


def run(job: Job, form: str, journal: Journal, progress: Progress, hooks: Hooks) -> None:
    """When the disk fills up, no more rows are begun; those under way are finished and kept, and then it raises."""
    method = _method(job)
    failures: list[MjcError] = []

    def finish(row: Row, key: str, review: Review) -> str:
        finished = Finished(key, results.fields_of(form, review.to_dict()))
        if review.verdict != "unreviewed":
            journal.put(finished)
        elif "error" in review.sections:
            hooks.bad_row(row, review.reason)
        progress.count(review)
        return line(row, finished)

    def line(row: Row, finished: Finished) -> str:
        hooks.advanced(progress)
        return results.line(form, row.number, row.line, job.columns.row_id(row), finished)

    def item(row: Row) -> engine.Task[str] | str:
        try:
            case = job.columns.case(row, job.shared)
        except InputError as error:
            return finish(row, "", engine.unreviewed(str(error)))
        texts = [case.content, case.task, *(source.text for source in case.sources)]
        key = results.new_key(digest([method, texts]))
        if earlier := journal.take(key):
            progress.verdicts[earlier.fields["verdict"]] += 1
            progress.resumed += 1
            return line(row, earlier)
        return engine.Task(case, functools.partial(finish, row, key))

    def items() -> Iterator[engine.Task[str] | str]:
        try:
            for row in job.rows():
                if failures or journal.failure:
                    return
                if job.owns(row.number):
                    yield item(row)
        except MjcError as error:
            failures.append(error)

    hooks.write(results.opening(form))
    unwritable = False
    with contextlib.closing(engine.run(items(), job.options, job.settings, kind=job.shared.kind)) as lines:
        for text in lines:
            try:
                if not unwritable:
                    hooks.write(text)
            except MjcError as error:
                unwritable = True
                failures.append(error)
    for failure in filter(None, (*failures, journal.failure)):
        raise InputError(f"{failure}. {progress.done:,} of {progress.total:,} rows are done; run it again to go on")


def _method(job: Job) -> str:
    """A digest of how rows are reviewed: a result is resumed only while this is the same."""
    brief = engine.preflight(job.options, job.settings, job.shared.kind)
    chosen = {name: value for name, value in vars(job.options).items() if name not in _OPERATIONAL}
    changed = {name: value for name, value in chosen.items() if value != getattr(Options, name)}
    seats = [seat and seat.name for seat in (*brief.panel.seats, brief.panel.screen, brief.panel.falsifier)]
    return digest(plain([job.shared.kind, seats, brief.rubric, brief.rule, brief.dismissals, changed]))
