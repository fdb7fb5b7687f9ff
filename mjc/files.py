"""Reads users' files and writes ours. The one place where bytes become text."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from mjc.errors import InputError
from mjc.records import new_id

MAX_FILE_BYTES = 40_000_000


def label(path: str | Path) -> str:
    return "standard input" if path == "-" else str(path)


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes, or standard input's for "-"."""
    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {label(path)}: {error.strerror or error}") from None
    if len(data) > limit:
        raise InputError(f"{label(path)} is over the limit of {limit:,} bytes")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text as saved, line ends included."""
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except UnicodeError:
        expected = encoding or "UTF-8 or UTF-16"
        raise InputError(f"{name} is binary, or not {expected} text; name its encoding with --encoding") from None
    except LookupError:
        raise InputError(f"unknown --encoding '{encoding}'") from None
    if "\0" in text:
        raise InputError(f"{name} is binary, not text; if it is text, name its encoding with --encoding")
    return text


def read_text(path: str | Path, encoding: str | None = None, limit: int = MAX_FILE_BYTES) -> str:
    """A file's text with plain line feeds, so that it reviews alike however it was saved."""
    text = decode(read_bytes(path, limit), label(path), encoding)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{label(path)}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{label(path)} is not JSON in UTF-8 or UTF-16") from None


def read_packaged(name: str) -> Any:
    """A JSON file that ships inside mjc."""
    return json.loads((Path(__file__).parent / name).read_bytes())


def write_atomic(path: str | Path, data: bytes, mode: int | None = None) -> None:
    """Replace a file whole or not at all. It keeps its permissions unless `mode` is given."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{new_id()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if mode is None and target.exists():
            mode = target.stat().st_mode & 0o7777
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if mode is not None:
            os.chmod(draft, mode)
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_json(path: str | Path, data: Any, mode: int | None = None) -> None:
    write_atomic(path, (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "replace"), mode)
