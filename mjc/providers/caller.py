"""The one place that calls models. It owns the deadline, retries, fallback, budget, masking and accounting."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mjc.errors import SettingsError
from mjc.masking import mask
from mjc.providers.budget import Amount, Budget, worst_case
from mjc.providers.deadline import Deadline
from mjc.providers.seat import CallError, Completion, Request, Seat
from mjc.records import Call
from mjc.text import estimate_tokens, one_line

T = TypeVar("T")
Emit = Callable[..., None]  # emit(kind, stage="", judge="", **detail)

_BACKOFF_S = (0.5, 1.0)
_LONGEST_HINT_S = 120
_GRACE_S = 0.25
_REMINDER = "\n\nYour last reply could not be used ({}). Reply again, exactly in the form asked for, and add nothing."
_NO_REPLY = {
    "filtered": "the model refused, or its vendor's filter stopped the reply",
    "prompt_cut": "the server cut the prompt to fit its context; set this model's `context` in the settings",
}
_lanes: dict[tuple[int, str, int], threading.Semaphore] = {}


class Unreadable(Exception):
    """Raised by a job's `read` when the reply is not an answer; the message says why."""


@dataclass(frozen=True, eq=False, repr=False)
class Job(Generic[T]):
    seat: Seat
    stage: str
    prompt: str
    read: Callable[[Completion], T]
    schema: Mapping[str, Any] | None = None
    max_tokens: int | None = None  # the seat's own when absent


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Generic[T]):
    asked: Seat
    seat: Seat  # who really answered
    value: T | None = None
    error: str | None = None
    elapsed_s: float = 0.0


class Caller:
    def __init__(
        self,
        deadline: Deadline,
        budget: Budget | None = None,
        secrets: tuple[str, ...] = (),
        emit: Emit | None = None,
        seats: Iterable[Seat] = (),
    ) -> None:
        """`seats` are all who may be asked: none stands in for another, and a cap on money needs their prices."""
        self.deadline = deadline
        self.budget = budget or Budget()
        self.emit: Emit = emit or (lambda *args, **detail: None)
        self.calls: list[Call] = []
        self.degraded = False  # some job went unanswered, or was answered by a stand-in
        self._secrets = secrets
        self._over_budget = False
        self._lock = threading.Lock()
        self._taken: set[str] = set()
        self._stand_ins: dict[str, Seat] = {}
        self._refused: dict[str, frozenset[str]] = {}
        for seat in seats:
            self._taken.add(seat.name)
            if not self._affordable(seat):
                raise SettingsError(
                    f"--max-cost needs a price for {seat.name}: set its input and output under `models`"
                )

    @property
    def stopped(self) -> str | None:
        """Why no more can be asked: "cancelled", "deadline" or "budget"."""
        if self.deadline.over:
            return "cancelled" if self.deadline.cancelled else "deadline"
        return "budget" if self._over_budget else None

    def ask(self, job: Job[T]) -> Answer[T]:
        return self.ask_all([job])[0]

    def ask_all(self, jobs: Sequence[Job[T]], enough: Callable[[Answer[T]], bool] | None = None) -> list[Answer[T]]:
        """Ask in parallel; answers come back in the jobs' order, and a failure is an answer with an `error`.

        `enough` sees each answer as it arrives. Once it says yes, the jobs still pending are dropped from the result.
        """
        arrived: queue.SimpleQueue[tuple[int, Answer[T]] | None] = queue.SimpleQueue()
        answers: dict[int, Answer[T]] = {}
        started = time.monotonic()
        threads = []

        def work(index: int, deadline: Deadline) -> None:
            arrived.put((index, self._answer(jobs[index], deadline)))

        def accept(index: int, answer: Answer[T]) -> bool:
            answers[index] = answer
            self.degraded |= answer.error is not None or answer.seat is not answer.asked
            self.emit("answered", jobs[index].stage, answer.asked.name, error=answer.error)
            return enough is not None and enough(answer)

        try:
            with self.deadline.within() as deadline, deadline.on_cancel(lambda: arrived.put(None)):
                for index, job in enumerate(jobs):
                    self.emit("asked", job.stage, job.seat.name)
                    thread = threading.Thread(target=work, args=(index, deadline), daemon=True)
                    thread.start()
                    threads.append(thread)
                while len(answers) < len(jobs) and not (deadline.over and arrived.empty()):
                    with contextlib.suppress(queue.Empty):  # short waits, since Windows cannot interrupt one
                        item = arrived.get(timeout=min(deadline.remaining(), 0.5))
                        if item and accept(*item):
                            return [answers[index] for index in sorted(answers)]
        finally:
            grace = Deadline(_GRACE_S)
            for thread in threads:
                thread.join(grace.remaining())
        for index, job in enumerate(jobs):
            if index not in answers:
                accept(index, Answer(job.seat, job.seat, None, self._too_late(), time.monotonic() - started))
        return [answers[index] for index in range(len(jobs))]

    def _answer(self, job: Job[T], deadline: Deadline) -> Answer[T]:
        started = time.monotonic()
        seat = self._stand_ins.get(job.seat.name, job.seat)
        problems = []
        while True:
            try:
                return Answer(job.seat, seat, self._converse(job, seat, deadline), None, time.monotonic() - started)
            except CallError as error:
                problems.append(str(error))
                sibling = self._claim_sibling(job.seat) if error.kind in ("down", "missing") else None
            except Exception as error:  # a fault of ours must cost a vote, not hang the round
                problems.append(f"internal error: {error!r}")
                sibling = None
            if sibling is None:
                return Answer(job.seat, job.seat, None, self._clean(problems[0]), time.monotonic() - started)
            self.emit("retry", job.stage, job.seat.name, reason=f"falling back to {sibling.name}")
            seat = sibling

    def _converse(self, job: Job[T], seat: Seat, deadline: Deadline) -> T:
        """One model's answer, after at most one second chance for a reply that was cut or unreadable."""
        prompt = mask(job.prompt, self._secrets)
        request = Request(prompt, job.schema, job.max_tokens or seat.max_tokens)
        for last in (False, True):
            completion = self._with_retries(job, seat, request, deadline)
            if completion.finish == "prompt_cut" or (completion.finish == "filtered" and last):
                raise CallError("final", _NO_REPLY[completion.finish])
            try:
                if completion.finish == "filtered":
                    raise Unreadable("it was a refusal")
                return job.read(completion)
            except Unreadable as error:
                if completion.finish == "length":
                    problem = f"the reply was cut off at its cap of {request.max_tokens:,} tokens"
                    room = max(request.max_tokens, seat.context - estimate_tokens(prompt))
                    request = request._replace(max_tokens=min(request.max_tokens * 4, room))
                else:
                    problem = f"unreadable reply: {error}"
                    request = request._replace(prompt=prompt + _REMINDER.format(self._clean(str(error))))
                if not last:
                    self.emit("retry", job.stage, job.seat.name, reason=self._clean(problem))
        raise CallError("final", problem)

    def _with_retries(self, job: Job[T], seat: Seat, request: Request, deadline: Deadline) -> Completion:
        backoff = list(_BACKOFF_S)
        while True:
            refused = self._refused.get(seat.name, frozenset())
            try:
                return self._call(job.stage, seat, request._replace(refused=refused), deadline)
            except CallError as error:
                if error.kind == "parameter":
                    self._refused[seat.name] = refused | {error.parameter}
                    continue
                if error.kind not in ("busy", "down") or not backoff:
                    raise
                jittered = backoff.pop(0) * (0.75 + os.urandom(1)[0] / 1024)
                wait_s = jittered if error.wait_s is None else error.wait_s
                if wait_s > min(_LONGEST_HINT_S, deadline.remaining()):
                    raise
                self.emit("retry", job.stage, job.seat.name, reason=self._clean(str(error)), wait_s=round(wait_s, 1))
                deadline.sleep(wait_s)

    def _call(self, stage: str, seat: Seat, request: Request, deadline: Deadline) -> Completion:
        reserved = worst_case(seat, request.prompt, request.max_tokens)
        with _turn(seat, deadline):
            if not self.budget.reserve(reserved, deadline):
                if deadline.over:
                    raise CallError("timeout", self._too_late())
                self._over_budget = True
                raise CallError("final", "not asked: the call could pass the budget")
            used = reserved  # a call that we hang up on may still be billed in full
            started = time.monotonic()
            try:
                with deadline.within(seat.timeout_s) as limit:
                    completion = seat.backend.complete(request, limit)
                completion = completion._replace(text=mask(completion.text, self._secrets))
                call = _accounted(seat, stage, request, completion, time.monotonic() - started)
                used = Amount(call.cost_usd or 0.0, call.prompt_tokens + call.completion_tokens)
                self.calls.append(call)
                return completion
            except CallError as error:
                elapsed_s = round(time.monotonic() - started, 3)
                self.calls.append(Call(seat.name, stage, error=self._clean(str(error)), elapsed_s=elapsed_s))
                if error.kind != "timeout":
                    used = Amount()
                    raise
                late = self._too_late() if deadline.over else f"timed out after {seat.timeout_s:g} s"
                raise CallError("timeout", late) from None
            finally:
                self.budget.settle(reserved, used)

    def _claim_sibling(self, seat: Seat) -> Seat | None:
        with self._lock:
            for sibling in seat.siblings:
                if sibling.name not in self._taken and self._affordable(sibling):
                    self._taken.add(sibling.name)
                    self._stand_ins[seat.name] = sibling
                    return sibling
        return None

    def _affordable(self, seat: Seat) -> bool:
        return seat.price is not None or self.budget.max_usd is None

    def _too_late(self) -> str:
        return "cancelled" if self.deadline.cancelled else "timed out: no answer before the deadline"

    def _clean(self, message: str) -> str:
        return one_line(mask(message, self._secrets), 500)


def usage(calls: Sequence[Call], yuan_per_usd: float) -> dict[str, Any]:
    """The accounting fields of a document. One unknown price makes the cost unknown."""
    prompt, completion = sum(c.prompt_tokens for c in calls), sum(c.completion_tokens for c in calls)
    usd = None if any(c.cost_usd is None for c in calls) else sum((c.cost_usd or 0.0 for c in calls), 0.0)
    return {
        "api_calls": len(calls),
        "tokens": {"prompt": prompt, "completion": completion, "total": prompt + completion},
        "cost_usd": None if usd is None else round(usd, 8),
        "cost_yuan": None if usd is None else round(usd * yuan_per_usd, 8),
    }


def _accounted(seat: Seat, stage: str, request: Request, completion: Completion, elapsed_s: float) -> Call:
    prompt = estimate_tokens(request.prompt) if completion.prompt_tokens is None else completion.prompt_tokens
    reply = estimate_tokens(completion.text) if completion.completion_tokens is None else completion.completion_tokens
    cost = completion.cost_usd
    if cost is None and seat.price:
        cost = seat.price.of(prompt, reply, completion.cached_tokens)
    return Call(seat.name, stage, completion.text, None, prompt, reply, cost, round(elapsed_s, 3))


@contextlib.contextmanager
def _turn(seat: Seat, deadline: Deadline) -> Iterator[None]:
    """Wait for a free place in the seat's lane, which every review in this process shares."""
    if seat.concurrency is None:
        yield
        return
    lane = _lanes.setdefault((os.getpid(), seat.lane, seat.concurrency), threading.Semaphore(seat.concurrency))
    while not lane.acquire(timeout=0.05):
        if deadline.over:
            raise CallError("timeout", "timed out while waiting for its turn")
    try:
        yield
    finally:
        lane.release()
