"""mjc, Multi-Judge Consensus: reviews what an AI agent wrote before it ships. docs/library.md is the manual."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

if TYPE_CHECKING:
    from mjc.deliberation.records import Deliberation, Expert
    from mjc.errors import MjcError
    from mjc.library import Panel, adeliberate, areview, deliberate, review, review_each, review_many, verify
    from mjc.providers.deadline import Deadline
    from mjc.records import Case, Event, Issue, Opinion, Review, Source

__all__ = [
    "Case", "Deadline", "Deliberation", "Event", "Expert", "Issue", "MjcError", "Opinion", "Panel", "Review", "Source",
    "adeliberate", "areview", "deliberate", "review", "review_each", "review_many", "verify",
]  # fmt: skip

# Imported on first use, so that each command starts with only what it needs.
_HOMES = {
    "deliberation.records": ("Deliberation", "Expert"),
    "errors": ("MjcError",),
    "library": ("Panel", "adeliberate", "areview", "deliberate", "review", "review_each", "review_many", "verify"),
    "providers.deadline": ("Deadline",),
    "records": ("Case", "Event", "Issue", "Opinion", "Review", "Source"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"mjc.{module}"), name)
    if name == "testing":
        return importlib.import_module("mjc.testing")
    raise AttributeError(f"module 'mjc' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__", "testing"]
