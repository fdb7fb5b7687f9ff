"""A time limit that can also be cancelled, and that interrupts whatever waits under it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self._interrupts: list[Callable[[], object]] = []

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def over(self) -> bool:
        return self.remaining() <= 0

    def remaining(self) -> float:
        return 0.0 if self.cancelled else max(0.0, self._end - time.monotonic())

    def cancel(self) -> None:
        """Safe from any thread."""
        with self._lock:
            self._cancelled.set()
            interrupts, self._interrupts = self._interrupts, []
            # Under the lock, so that no interrupt fires after its block has ended and its socket is reused.
            for interrupt in interrupts:
                interrupt()

    def sleep(self, seconds: float) -> bool:
        """Wait, and say whether there is still time."""
        self._cancelled.wait(min(seconds, self.remaining()))
        return not self.over

    @contextmanager
    def on_cancel(self, interrupt: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            if self.cancelled:
                interrupt()
            else:
                self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                if interrupt in self._interrupts:
                    self._interrupts.remove(interrupt)

    @contextmanager
    def within(self, seconds: float = math.inf) -> Iterator[Deadline]:
        """A deadline no later than this one, cancelled with it and at the end of the block."""
        inner = Deadline(seconds)
        inner._end = min(inner._end, self._end)
        try:
            with self.on_cancel(inner.cancel):
                yield inner
        finally:
            inner.cancel()
