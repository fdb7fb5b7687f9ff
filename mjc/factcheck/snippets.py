"""What a search for evidence is given, and what it gives back."""

from __future__ import annotations

from typing import Any, NamedTuple

from mjc.providers.deadline import Deadline
from mjc.settings import Settings

PER_BACKEND = 5
SNIPPET_CHARS = 600


class Query(NamedTuple):
    text: str
    settings: Settings
    deadline: Deadline
    limit: int = PER_BACKEND
    under_review: str | None = None  # a file, which is no evidence for itself
    keep: bool = True  # whether anything may be written to disk


class Snippet(NamedTuple):
    title: str
    url: str
    text: str
    backend: str = ""


class Found(NamedTuple):
    snippets: list[Snippet]
    detail: str = ""


class Attempt(NamedTuple):
    """How one backend answered one query."""

    backend: str
    status: str  # ok, blocked, unparsed or error; only "ok" says anything about whether evidence exists
    results: int = 0
    detail: str = ""
    cached: bool = False


class Evidence(NamedTuple):
    query: str
    snippets: tuple[Snippet, ...] = ()
    attempts: tuple[Attempt, ...] = ()

    @property
    def failures(self) -> list[str]:
        return [f"{a.backend}: {a.status} ({a.detail})" for a in self.attempts if a.status != "ok"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "backends": [attempt._asdict() for attempt in self.attempts],
            "snippets": [snippet._asdict() for snippet in self.snippets],
        }


class SearchError(Exception):
    """A backend could not say what exists. `status` is "blocked", "unparsed" or "error"."""

    def __init__(self, status: str, detail: str, wait_s: float | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.wait_s = wait_s  # how long the site asked to be left alone
