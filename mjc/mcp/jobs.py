"""Work that may outlast the call that started it."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from typing import Any

from mjc.errors import InputError, MjcError
from mjc.providers.deadline import Deadline
from mjc.records import Event, new_id
from mjc.text import one_line

_MAX_RUNNING = 32
_MAX_KEPT = 100  # older results are still in the store

Work = Callable[["Job"], dict[str, Any]]


class Job:
    """Runs at once, on a thread of its own. `changed` is notified at each step and at the end."""

    def __init__(self, work: Work) -> None:
        self.id = new_id()  # also the id of what it stores, so that a later process can find the result
        self.stop = Deadline()
        self.changed = threading.Condition()
        self.steps: list[str] = []
        self.result: dict[str, Any] | None = None
        self.error: str | None = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def done(self) -> bool:
        return self.result is not None or self.error is not None

    def hear(self, event: Event) -> None:
        said = event.detail.get("verdict") or event.detail.get("error")
        words = (event.stage, event.judge, event.kind if event.kind != "stage" else "", said)
        with self.changed:
            self.steps.append(one_line(" ".join(str(word) for word in words if word), 160))
            self.changed.notify_all()

    def _run(self, work: Work) -> None:
        try:
            self.result = work(self)
        except MjcError as error:
            self.error = one_line(str(error), 1000)
        except Exception as error:  # a bug of ours must not leave the client waiting
            traceback.print_exc()
            self.error = f"internal error in mjc ({type(error).__name__}); the server's log has the details"
        with self.changed:
            self.changed.notify_all()


class Jobs:
    """The jobs of one server. Used by the thread that takes its messages alone."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def start(self, work: Work) -> Job:
        finished = [job for job in self._jobs.values() if job.done]
        if len(self._jobs) - len(finished) >= _MAX_RUNNING:
            raise InputError(f"{_MAX_RUNNING} calls are running already; wait for one to end")
        for old in finished[:-_MAX_KEPT]:
            del self._jobs[old.id]
        job = Job(work)
        self._jobs[job.id] = job
        return job

    def end_all(self, patience_s: float) -> None:
        """Cancel, and wait, so that command judges are ended and what was spent is stored."""
        patience = Deadline(patience_s)
        for job in self._jobs.values():
            job.stop.cancel()
        for job in self._jobs.values():
            with job.changed:
                while not (job.done or patience.over):
                    job.changed.wait(patience.remaining())
