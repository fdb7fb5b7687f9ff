"""Runs many reviews on an executor, a bounded number at once, under one cap on money, and hands them back in order."""

from __future__ import annotations

import contextlib
import functools
import math
import queue
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from mjc import pipeline
from mjc.arbiter.rules import tally
from mjc.committee import briefing
from mjc.committee.panel import Panel
from mjc.committee.sitting import Brief
from mjc.errors import InputError, MjcError
from mjc.providers.budget import Budget
from mjc.providers.caller import Caller, usage
from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.records import Case, Options, Review, new_id
from mjc.settings import Settings, load
from mjc.store.events import Listener
from mjc.text import one_line

T = TypeVar("T")
CONCURRENCY = 8
_SPARE = 1.25  # reviews under way for each that the providers have room for, so that no place stands idle
_ON_AN_EXECUTOR = 64
_MAX_HELD = 2000  # finished results that wait in memory behind a slow one
_BROKE_AFTER = 10  # reviews in a row that could afford no call
_DOWN_AFTER = 100  # reviews in a row whose calls gave no verdict


@dataclass(frozen=True)
class Task(Generic[T]):
    """`finish` runs as soon as the review ends, in the caller's thread, and its result waits for its turn."""

    case: Case
    finish: Callable[[Review], T]


def unreviewed(reason: str, error: bool = True) -> Review:
    """Stands in for a review that could not be held. It is not stored."""
    reason = one_line(reason, 1000)
    sections = {"error": reason} if error else {}
    return Review(new_id(), "unreviewed", None, reason, votes=tally(()), sections=sections, **usage((), 0))


def preflight(options: Options, settings: Settings, kind: str) -> Brief:
    """Raises now whatever would be wrong with every review."""
    brief = briefing.prepare(Case("x", kind=kind), options, settings)
    Caller(Deadline(), Budget(options.max_cost), seats=brief.panel.everyone)
    return brief


def run(
    items: Iterable[Task[T] | T],
    options: Options,
    settings: Settings,
    *,
    kind: str = "answer",
    executor: Executor | None = None,
    in_flight: int | None = None,
    listener: Listener | None = None,
    stop: Deadline | None = None,
) -> Generator[T, None, None]:
    """An item that is no `Task` is its own result. Closing the generator cancels the reviews under way."""
    options = replace(options, concurrency=CONCURRENCY if options.concurrency is None else options.concurrency)
    panel = preflight(options, settings, kind).panel
    if in_flight is not None and (type(in_flight) is not int or in_flight < 1):
        raise InputError("in_flight must be a whole number, 1 or more")
    local = executor is None or isinstance(executor, ThreadPoolExecutor)
    if listener and not local:
        raise InputError("on_event cannot hear reviews in other processes; use threads, or leave it out")
    width = in_flight or (_width(panel) if local else _ON_AN_EXECUTOR)
    with contextlib.ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(width, "mjc-batch"))
        halt = stack.enter_context((stop or Deadline()).within())
        if local:
            work = functools.partial(_review, settings=settings, listener=listener, stop=halt)
        else:  # a worker has its own keys, so none travels
            work = functools.partial(_review_elsewhere, sent=replace(settings, saved_keys={}, environ={}))
        yield from _Run[T](options, settings, width, halt, pool, work).in_order(items)


class _Run(Generic[T]):
    """Each review is given its own share of the money that is left, so the cap holds across processes too."""

    def __init__(
        self,
        options: Options,
        settings: Settings,
        width: int,
        halt: Deadline,
        pool: Executor,
        work: Callable[..., tuple[Review, float]],
    ) -> None:
        self._options, self._settings, self._width = options, settings, width
        self._halt, self._pool, self._work = halt, pool, work
        self._left = options.max_cost or 0.0
        self._penniless = self._unanswered = 0
        self._slots: deque[list[T]] = deque()  # one for each item, empty until its result is in
        self._running: dict[Future[tuple[Review, float]], tuple[Task[T], list[T], float]] = {}
        self._ended: queue.SimpleQueue[Future[tuple[Review, float]]] = queue.SimpleQueue()

    def in_order(self, items: Iterable[Task[T] | T]) -> Generator[T, None, None]:
        try:
            for item in items:
                if isinstance(item, Task):
                    needed = self._needed(item.case)
                    while self._running and (len(self._running) >= self._width or self._free() < needed):
                        yield from self._step(wait=True)
                    self._start(item, needed)
                else:
                    self._slots.append([item])
                yield from self._step(wait=False)
                while len(self._slots) > _MAX_HELD + self._width:
                    yield from self._step(wait=True)
            while self._slots:
                yield from self._step(wait=True)
        finally:
            self._halt.cancel()
            for future, (task, _, _) in self._running.items():
                if future.done() and not future.cancelled() and not future.exception():
                    task.finish(future.result()[0])  # it is paid for
                future.cancel()

    def _needed(self, case: Case) -> float:
        """Twice the worst case, which leaves out retries."""
        if self._options.max_cost is None or self._given_up():
            return 0.0
        try:
            return 2 * float(pipeline.dry_run(case, self._options, self._settings)["max_cost_usd"])
        except MjcError:  # the review will say so
            return 0.0

    def _given_up(self) -> str | None:
        if self._halt.over:
            return "The batch was stopped"
        if self._unanswered >= _DOWN_AFTER:
            return f"The judges failed on {_DOWN_AFTER} reviews in a row"
        return "The budget ran out" if self._penniless >= _BROKE_AFTER else None

    def _free(self) -> float:
        return max(0.0, self._left - sum(share for _, _, share in self._running.values()))

    def _start(self, task: Task[T], needed: float) -> None:
        if why := self._given_up():
            self._slots.append([task.finish(unreviewed(f"{why} before this review began.", error=False))])
            return
        share, options = 0.0, self._options
        if options.max_cost is not None:
            share = min(self._free(), max(needed, self._left / self._width))
            options = replace(options, max_cost=share)
        # One opaque callable with an id of its own: Dask would look inside arguments, and merge equal tasks.
        future = self._pool.submit(functools.partial(self._work, task.case, options, new_id()))
        self._slots.append([])
        self._running[future] = task, self._slots[-1], share
        future.add_done_callback(self._ended.put)

    def _step(self, wait: bool) -> Generator[T, None, None]:
        if wait and self._halt.over:
            for future in self._running:
                future.cancel()
        with contextlib.suppress(queue.Empty):  # short waits, since Windows cannot interrupt one
            self._collect(self._ended.get(wait and bool(self._running), 0.5))
        while not self._ended.empty():
            self._collect(self._ended.get())
        while self._slots and self._slots[0]:
            yield self._slots.popleft()[0]

    def _collect(self, future: Future[tuple[Review, float]]) -> None:
        task, slot, share = self._running.pop(future)
        if future.cancelled():
            review, spent = unreviewed("The review was cancelled.", error=False), share
        elif error := future.exception():  # what a lost worker had spent is unknown
            review, spent = unreviewed(f"The worker failed: {type(error).__name__}: {error}"), share
        else:
            review, spent = future.result()
        self._left -= spent
        if review.api_calls:
            self._penniless = 0
            self._unanswered = self._unanswered + 1 if review.verdict == "unreviewed" else 0
        elif self._options.max_cost is not None and review.rounds and review.verdict == "unreviewed":
            self._penniless += 1
        slot.append(task.finish(review))


def _review(case: Case, options: Options, review_id: str, settings: Settings, **hooks: Any) -> tuple[Review, float]:
    """The review, and what it may be billed, calls that were hung up on included."""
    budget = Budget(options.max_cost)
    try:
        return pipeline.review(case, options, settings, budget=budget, review_id=review_id, **hooks), budget.spent.usd
    except MjcError as error:
        return unreviewed(str(error)), budget.spent.usd


def _review_elsewhere(case: Case, options: Options, review_id: str, sent: Settings) -> tuple[Review, float]:
    return _review(case, options, review_id, replace(load(), path=sent.path, values=sent.values))


def _width(panel: Panel) -> int:
    """Enough reviews to fill the providers' places. More would only wait for a turn, and use up their deadlines."""

    def room(seats: Iterable[Seat]) -> float:
        sharing = Counter((seat.lane, seat.concurrency or CONCURRENCY) for seat in seats)
        return min((limit / number for (_, limit), number in sharing.items()), default=1)

    everyone = room(panel.seats)
    return math.ceil(_SPARE * (min(room([panel.screen]), 3 * everyone) if panel.screen else everyone))
