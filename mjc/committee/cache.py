"""The cache: a review that was whole is reused while nothing that could change it has changed."""

from __future__ import annotations

import contextlib

from mjc import __version__
from mjc.committee import prompts
from mjc.committee.sitting import Brief, Sitting
from mjc.errors import StoreError
from mjc.records import Review, plain
from mjc.store import reviews
from mjc.text import digest

# What cannot change a whole review. Whatever is not listed is in the key, so a new option is safe by default.
_IGNORED_OPTIONS = ("judges", "cache", "timeout", "max_cost", "max_chars", "concurrency", "store", "origin")
_IGNORED_SETTINGS = ("cache", "hook", "yuan_per_usd")


def key_for(brief: Brief) -> str | None:
    """None when a judge is an object in this process, whose answers nothing identifies."""
    panel, case = brief.panel, brief.case
    if not panel.seats or any(seat.fingerprint is None for seat in panel.everyone):
        return None
    seats = [
        seat and (seat.name, seat.family, seat.fingerprint) for seat in (*panel.seats, panel.screen, panel.falsifier)
    ]
    options = {name: value for name, value in vars(brief.options).items() if name not in _IGNORED_OPTIONS}
    settings = {name: value for name, value in brief.settings.values.items() if name not in _IGNORED_SETTINGS}
    texts = [case.content, case.task, *([source.text for source in group] for group in (case.sources, case.memory))]
    return digest(
        plain([__version__, prompts.VERSION, case.kind, texts, brief.rubric, brief.rule, seats, options, settings])
    )


def look_up(sitting: Sitting) -> Review | None:
    key = key_for(sitting.brief)
    if key and sitting.store and sitting.brief.options.cache:
        with contextlib.suppress(StoreError):  # saving will say so
            return reviews.cached(sitting.store, key, 3600 * sitting.brief.settings.get("cache.ttl_hours"))
    return None
