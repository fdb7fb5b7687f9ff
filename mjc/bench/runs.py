"""Runs of the bench as they are kept: every item's votes in logs/bench/, and a line in logs/bench-history.jsonl."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mjc.errors import NotFoundError, StoreError
from mjc.settings import Settings
from mjc.text import json_line

FORMAT_VERSION = 1


def votes_path(settings: Settings, run_id: str) -> Path:
    return settings.home / "logs" / "bench" / f"{run_id}.jsonl"


def history_path(settings: Settings) -> Path:
    return settings.home / "logs" / "bench-history.jsonl"


def append(path: Path, record: Mapping[str, Any]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a+b") as stream:
            stream.seek(max(0, stream.tell() - 1), os.SEEK_SET)
            gap = "" if stream.read(1) in (b"", b"\n") else "\n"  # a killed run may have left half a line
            stream.write(f"{gap}{json_line({'version': FORMAT_VERSION, **record})}\n".encode())
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror or error}") from None


def history(settings: Settings) -> list[dict[str, Any]]:
    """Finished runs, oldest first."""
    return list(_records(history_path(settings)))


def find(settings: Settings, id_or_prefix: str) -> dict[str, Any]:
    """By its id, the start of its id, or "last"."""
    for run in reversed(history(settings)):
        if id_or_prefix == "last" or (id_or_prefix and run["id"].startswith(id_or_prefix)):
            return dict(run)
    raise NotFoundError(f"no bench run has the id '{id_or_prefix}'; {history_path(settings)} lists them")


def rows(settings: Settings, run_id: str) -> list[dict[str, Any]]:
    return list(_records(votes_path(settings, run_id)))


def _records(path: Path) -> Iterator[dict[str, Any]]:
    """Lines that are damaged, or from a newer mjc, are passed over."""
    try:
        with open(path, "rb") as stream:
            for line in stream:
                with contextlib.suppress(ValueError):
                    record = json.loads(line)
                    if isinstance(record, dict) and record.get("version") == FORMAT_VERSION:
                        yield record
    except FileNotFoundError:
        return
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror or error}") from None
