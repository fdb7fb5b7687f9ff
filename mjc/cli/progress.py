"""Progress on a terminal's stderr: each seat while a review waits, and a bar for long jobs."""

from __future__ import annotations

import contextlib
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator

from mjc.cli import console
from mjc.records import Event
from mjc.store.events import Listener
from mjc.text import one_line

Draw = Callable[[int, int, str], None]  # done, total, caption
_BAR_CELLS = 24


@contextlib.contextmanager
def bar() -> Iterator[Draw]:
    """Draws on a terminal, and wipes it at the end. Elsewhere it writes a line for each quarter."""
    live, board, last = console.is_live(sys.stderr), _Board(), 0.0

    def draw(done: int, total: int, caption: str) -> None:
        nonlocal last
        share = min(1.0, done / total) if total else 0.0
        step = int(time.monotonic() * 10) if live else int(share * 4)
        if step != last:
            last = step
            line = f"[{'#' * int(share * _BAR_CELLS):<{_BAR_CELLS}}] {share:4.0%}  {one_line(caption)}"
            if live:
                board.replace([line[: _screen()[0] - 1]])
            else:
                console.err(line)

    try:
        yield draw
    finally:
        board.replace([])


@contextlib.contextmanager
def progress() -> Iterator[Listener | None]:
    """A listener that draws the board and wipes it at the end; None where stderr is no terminal."""
    if not console.is_live(sys.stderr):
        yield None
        return
    board, done = _Board(), threading.Event()

    def redraw() -> None:
        while not done.wait(0.1):
            board.draw()
        board.replace([])

    painter = threading.Thread(target=redraw, daemon=True)
    painter.start()
    try:
        yield board.hear
    finally:
        done.set()
        painter.join()


def _screen() -> tuple[int, int]:
    columns, lines = shutil.get_terminal_size()
    return columns or 80, lines or 24  # before Python 3.11, a terminal that was given no size has 0 of each


class _Board:
    def __init__(self) -> None:
        self._rows: dict[tuple[str, str], tuple[str, float | None]] = {}  # what it says, and since when it waits
        self._height = 0

    def hear(self, event: Event) -> None:
        row, detail = (event.stage, event.judge), event.detail
        if event.kind == "asked":
            self._rows[row] = "waiting", event.at
        elif event.kind == "retry":
            self._rows[row] = f"retrying: {detail.get('reason')}", event.at
        elif event.kind in ("answered", "voted"):
            said = f"abstained: {detail['error']}" if detail.get("error") else detail.get("verdict", "answered")
            self._rows[row] = str(said), None

    def draw(self) -> None:
        columns, height = _screen()
        rows = list(self._rows.items())[-max(1, height - 2) :]
        width = max((len(judge) for (_, judge), _ in rows), default=0)
        lines = []
        for (stage, judge), (said, since) in rows:
            waited = "" if since is None else f"{time.time() - since:.0f} s  "
            line = f"{stage:<11}{one_line(judge):<{width}}  {waited}{one_line(said)}"
            lines.append(line[: columns - 1 if line.isascii() else columns // 2])  # a wrapped line breaks the redraw
        self.replace(lines)

    def replace(self, lines: list[str]) -> None:
        if self._height or lines:
            back = f"\x1b[{self._height}F\x1b[J" if self._height else ""
            console.err(back + "".join(f"{line}\n" for line in lines), end="")
        self._height = len(lines)
