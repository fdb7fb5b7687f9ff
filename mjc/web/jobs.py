"""The reviews and deliberations that this server runs: a bounded number at once, and a bounded queue behind them."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from mjc.errors import MjcError
from mjc.providers.deadline import Deadline
from mjc.records import Event, new_id
from mjc.web.messages import Refusal

Work = Callable[["Job"], Mapping[str, Any]]
RETRY_AFTER = {"Retry-After": "5"}
_REMEMBERED = 2000


class Job:
    def __init__(self, work: Work, by_admin: bool) -> None:
        self.id = new_id()
        self.by_admin = by_admin
        self.stop = Deadline()
        self.status = "queued"  # then "running", then "done"
        self.events: list[Event] = []
        self._work: Work | None = work
        self._outcome: Mapping[str, Any] | Exception | None = None
        self._changed = threading.Condition()
        self._done = threading.Event()

    def hear(self, event: Event) -> None:
        with self._changed:
            self.events.append(event)
            self._changed.notify_all()

    def wait_for_more(self, seen: int, seconds: float) -> bool:
        """Wait until it has more events than `seen`, or is done."""
        with self._changed:
            return self._changed.wait_for(lambda: len(self.events) > seen or self.status == "done", seconds)

    def wait(self, seconds: float | None = None) -> bool:
        return self._done.wait(seconds)

    def result(self) -> Mapping[str, Any]:
        """Wait for the document, or raise what the work raised."""
        self.wait()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        assert self._outcome is not None
        return self._outcome

    def run(self, before_done: Callable[[], None]) -> None:
        work, self._work = self._work, None  # it holds the content, and a finished job is kept
        assert work
        try:
            self._outcome = work(self)
        except MjcError as error:
            self._outcome = type(error)(str(error))  # less its traceback, which holds the content too
        except Exception as error:  # whoever asks for the result hears of it
            self._outcome = error
        before_done()
        with self._changed:
            self.status = "done"
            self._changed.notify_all()
        self._done.set()


class Jobs:
    def __init__(self, workers: int, queue: int) -> None:
        self._workers = workers
        self._room = queue
        self._lock = threading.RLock()
        self._known: dict[str, Job] = {}
        self._running: set[Job] = set()
        self._queued: deque[Job] = deque()
        self._finished: deque[str] = deque()

    @property
    def busy(self) -> bool:
        return len(self._running) >= self._workers

    def counts(self) -> dict[str, int]:
        return {"running": len(self._running), "queued": len(self._queued)}

    def find(self, job_id: str) -> Job | None:
        return self._known.get(job_id)

    def submit(self, work: Work, by_admin: bool) -> Job:
        job = Job(work, by_admin)
        with self._lock:
            if self.busy and len(self._queued) >= self._room:
                raise Refusal(429, "the queue of reviews is full; try again shortly", RETRY_AFTER)
            self._known[job.id] = job
            self._queued.append(job)
            due = self._take_due()
        self._start(due)
        return job

    def cancel(self, job: Job) -> None:
        """A queued job runs at once, past its deadline: it calls nobody, and leaves an honest record."""
        job.stop.cancel()
        with self._lock:
            due = [self._take(job)] if job in self._queued else []
        self._start(due)

    def close(self, patience_s: float = 3) -> None:
        with self._lock:
            self._room = self._workers = 0
            unfinished = [*self._running, *self._queued]
        for job in unfinished:
            self.cancel(job)
        grace = Deadline(patience_s)
        for job in unfinished:
            job.wait(grace.remaining())

    def _take(self, job: Job) -> Job:
        self._queued.remove(job)
        self._running.add(job)
        job.status = "running"
        return job

    def _take_due(self) -> list[Job]:
        return [self._take(self._queued[0])] if self._queued and not self.busy else []

    def _start(self, due: list[Job]) -> None:
        for job in due:
            threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def _run(self, job: Job) -> None:
        def make_room() -> None:
            with self._lock:
                self._running.remove(job)
                self._finished.append(job.id)
                if len(self._finished) > _REMEMBERED:
                    del self._known[self._finished.popleft()]
                due = self._take_due()
            self._start(due)

        job.run(make_room)
