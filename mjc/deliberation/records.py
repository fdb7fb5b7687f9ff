"""The records of a deliberation. `Deliberation.to_dict()` is its public document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from mjc.records import DEFAULT_MAX_CHARS, SCHEMA_VERSION, Call, build, plain

GRADES = ("low", "medium", "high")
STRATEGIES = ("supermajority", "elimination", "override")
SIZES = range(3, 8)
ROUNDS = range(11)


@dataclass(frozen=True)
class Expert:
    hat: str  # a field, such as "security"
    disposition: str = "pragmatist"
    name: str = ""  # made from the hat and the disposition when empty
    focus: str = ""  # what it looks at first
    model: Any = None  # "provider:model", or an object with `complete(prompt) -> str`
    keywords: tuple[str, ...] = ()  # words of the questions that it suits


@dataclass(frozen=True)
class Terms:
    """How to deliberate. None leaves the choice to mjc."""

    options: tuple[str, ...] = ("approve", "reject")
    size: int | None = None
    rounds: int = 2  # of debate, after the first vote
    converge: tuple[str, ...] = ("supermajority", "elimination")
    experts: tuple[Expert, ...] = ()  # in place of the shipped pool
    pool_ratio: float | None = None  # the share of the panel that comes from the pool
    judges: tuple[Any, ...] = ()
    tier: str | None = None
    overseer: Any = None
    clarify: bool = True
    timeout: float | None = None
    max_cost: float | None = None
    max_tokens: int | None = None
    max_chars: int = DEFAULT_MAX_CHARS
    store: bool = True
    origin: str = "library"


@dataclass(frozen=True)
class Member:
    """An expert as seated."""

    name: str
    hat: str
    disposition: str
    focus: str
    origin: str  # "pool", "user" or "overseer"
    judge: str
    family: str
    position: str | None = None  # its last
    eliminated: bool = False


@dataclass(frozen=True)
class Vote:
    """With no `position` it is an abstention, and `error` says why."""

    expert: str
    judge: str  # who really answered
    position: str | None
    conviction: str | None = None
    evidence_quality: str | None = None
    reasoning: str = ""
    dissent_points: tuple[str, ...] = ()
    weight: float = 0.0
    moved_from: str | None = None
    error: str | None = None
    elapsed_s: float = 0.0


@dataclass(frozen=True)
class Ballot:
    """One round of voting."""

    number: int
    kind: str  # "vote" or "debate"
    votes: tuple[Vote, ...]
    shares: Mapping[str, float]  # each position's support once this round is counted
    question: str | None = None  # the overseer's, put before the round


@dataclass(frozen=True)
class Attempt:
    """One strategy of convergence, and what came of it."""

    strategy: str
    decision: str | None
    detail: str
    eliminated: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dissent:
    expert: str
    judge: str
    position: str
    reasoning: str
    dissent_points: tuple[str, ...]
    eliminated: bool = False


@dataclass(frozen=True)
class Deliberation:
    id: str
    question: str
    options: tuple[str, ...]
    decision: str | None
    outcome: str
    reason: str
    confidence: float = 0.0
    confidence_parts: Mapping[str, float] = field(default_factory=dict)
    positions: Mapping[str, float] = field(default_factory=dict)  # each option's support in the whole panel
    dissent: tuple[Dissent, ...] = ()
    experts: tuple[Member, ...] = ()
    rounds: tuple[Ballot, ...] = ()
    convergence: tuple[Attempt, ...] = ()
    overseer: str | None = None
    override: Vote | None = None  # the overseer's own decision
    stopped: str | None = None  # "budget", "deadline" or "cancelled", when it was cut short
    notes: tuple[str, ...] = ()
    created_at: str = ""
    api_calls: int = 0
    tokens: Mapping[str, int] = field(default_factory=dict)
    cost_usd: float | None = 0.0
    cost_yuan: float | None = 0.0
    elapsed_s: float = 0.0
    calls: tuple[Call, ...] = ()  # stored for audit, and not part of the document
    kind: str = "deliberation"
    schema_version: int = SCHEMA_VERSION

    @property
    def exit_code(self) -> int:
        return {"deadlock": 4, "no_quorum": 5}.get(self.outcome, 0)

    @property
    def trace(self) -> Trace:
        return Trace(self)

    def to_dict(self) -> dict[str, Any]:
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "calls"}
        document: dict[str, Any] = plain({"schema_version": self.schema_version, **own})
        return document

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Deliberation:
        rounds = (
            build(Ballot, held, votes=tuple(build(Vote, v) for v in held["votes"])) for held in document["rounds"]
        )
        return build(
            cls,
            document,
            rounds=tuple(rounds),
            dissent=tuple(build(Dissent, entry) for entry in document["dissent"]),
            experts=tuple(build(Member, entry) for entry in document["experts"]),
            convergence=tuple(build(Attempt, entry) for entry in document["convergence"]),
            override=document["override"] and build(Vote, document["override"]),
        )


@dataclass(frozen=True)
class Trace:
    """Everything that was said, in order."""

    deliberation: Deliberation

    def to_markdown(self) -> str:
        from mjc.deliberation.report import markdown

        return markdown(self.deliberation)

    def to_dict(self) -> dict[str, Any]:
        """The document, with every reply as it came under `calls`."""
        return {**self.deliberation.to_dict(), "calls": plain(self.deliberation.calls)}
