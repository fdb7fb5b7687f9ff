"""`--report-dir`: a new folder for each run, with all there is to know about it."""

from __future__ import annotations

import itertools
import re
import tempfile
import time
from pathlib import Path

from mjc import files
from mjc.errors import InputError
from mjc.records import Case, Review, plain
from mjc.reports import markdown, sarif
from mjc.reports.logs import inert
from mjc.text import json_line, printable


def check(parent: str) -> None:
    """Fail now, before a call is paid for, if no report can be written there."""
    try:
        Path(parent).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=parent).close()
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write reports in {parent}: {why}") from None


def write(parent: str, review: Review, case: Case) -> Path:
    folder = _claim(Path(parent), f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{review.id}")
    texts = {
        "summary.md": markdown.render(review, case.content),
        "review.json": json_line(review.to_dict()),
        "review.sarif": sarif.render(review, case),
        "calls.json": json_line(plain(review.calls)),
        ".gitignore": "*",  # or the next `mjc diff` would review this report
    }
    for number, call in enumerate(review.calls, 1):
        name = re.sub(r"[^A-Za-z0-9.-]+", "_", f"{number:03}-{call.stage}-{call.judge}")[:100]
        said = "\n".join(filter(None, (call.reply, call.error and f"error: {call.error}")))
        texts[f"replies/{name}.txt"] = inert(printable(said))
    for name, text in texts.items():
        files.write_atomic(folder / name, f"{text}\n".encode("utf-8", "replace"))
    return folder


def _claim(parent: Path, name: str) -> Path:
    """Making a folder fails if it is there, so two runs never share one."""
    folder, attempts = parent / name, itertools.count(2)
    while True:
        try:
            folder.mkdir()
            return folder
        except FileExistsError:
            folder = parent / f"{name}-{next(attempts)}"
        except OSError as error:
            raise InputError(f"cannot write reports in {parent}: {error.strerror}") from None
