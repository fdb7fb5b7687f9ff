"""A seat, and the little that its backend must be able to do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from mjc.providers.deadline import Deadline

MAX_REPLY_BYTES = 2_000_000


class Request(NamedTuple):
    prompt: str
    schema: Mapping[str, Any] | None  # None asks for plain text
    max_tokens: int
    refused: frozenset[str] = frozenset()  # parameters that this model has turned down


class Completion(NamedTuple):
    text: str
    finish: str = "stop"  # or "length", "filtered", "prompt_cut"
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int = 0
    cost_usd: float | None = None  # where the vendor states it


class CallError(Exception):
    """A call gave no completion.

    `kind` says what can help: "busy" and "down" a retry, "down" and "missing" a sibling model, "parameter" leaving
    out `parameter`. Nothing helps "timeout" or "final".
    """

    def __init__(self, kind: str, message: str, wait_s: float | None = None, parameter: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.wait_s = wait_s
        self.parameter = parameter


class Backend(Protocol):
    def complete(self, request: Request, deadline: Deadline) -> Completion: ...


class Price(NamedTuple):
    """US dollars per million tokens."""

    input: float
    output: float
    cached: float

    def of(self, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> float:
        cached = min(cached_tokens, prompt_tokens)
        return ((prompt_tokens - cached) * self.input + cached * self.cached + completion_tokens * self.output) / 1e6


@dataclass(frozen=True, eq=False, repr=False)
class Seat:
    name: str
    family: str
    backend: Backend
    grade: str | None = None
    price: Price | None = None
    context: int = 128_000
    max_tokens: int = 4096
    timeout_s: float = 120
    max_issues: int | None = None  # for small models, which go on listing issues until their reply is cut
    lane: str = ""  # seats of one lane share `concurrency`
    concurrency: int | None = None
    fingerprint: str | None = None  # what decides its answers, for the cache; None is never cached
    siblings: tuple[Seat, ...] = ()
