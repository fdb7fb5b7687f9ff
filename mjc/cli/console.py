"""Standard output and error: UTF-8 in pipes, and never a crash on a narrow code page or a closed pipe."""

from __future__ import annotations

import io
import os
import sys
from typing import TextIO

from mjc.errors import InputError


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def is_live(stream: TextIO) -> bool:
    """Whether it is a terminal that can redraw a line."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def has_colour(stream: TextIO) -> bool:
    return is_live(stream) and not os.environ.get("NO_COLOR")


def out(text: str, end: str = "\n") -> None:
    _write(sys.stdout, text + end)


def err(text: str, end: str = "\n") -> None:
    _write(sys.stderr, text + end)


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or the flush at exit fails too
        # `| head` closing the pipe must not change the exit code; a full disk must.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output: {error.strerror}") from None
