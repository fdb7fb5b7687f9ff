"""Errors that a user can mend. Each message is one line that names the cause."""

from __future__ import annotations

from collections.abc import Iterable


class MjcError(Exception):
    """Bad usage, settings or input. Doors show the message and never a traceback."""


class InputError(MjcError):
    """Something handed in for this run cannot be used."""


class SettingsError(MjcError):
    """The settings, the keys or a judge's name cannot be used."""


class StoreError(MjcError):
    """The store cannot be read or written."""


class NotFoundError(InputError):
    """No stored record has that id."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of an "unknown X" message: the nearest known word, or else all of them."""
    import difflib

    names = sorted(known)
    nearest = difflib.get_close_matches(word.lower(), names, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"known: {', '.join(names) or 'none'}"
