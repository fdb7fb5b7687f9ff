"""The frozen records that every layer shares. `Review.to_dict()` is the public review document."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, NamedTuple, TypeVar

SCHEMA_VERSION = 1
VOTES = ("pass", "revise", "reject", "need_human")
OBJECTIONS = ("revise", "reject")
SET_ASIDE = ("unlocated", "refuted", "dismissed")  # the statuses of issues that no longer stand
EXIT_CODES = {"pass": 0, "revise": 2, "reject": 3, "need_human": 4, "unreviewed": 5}
ISSUE_TYPES = ("factual_error", "logical_error", "hallucination", "omission", "risk", "style")
RULES = ("majority", "veto", "weighted")
TIERS = ("eco", "standard", "strict")
DEFAULT_MAX_CHARS = 120_000

T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    name: str
    text: str


class Origin(NamedTuple):
    """Where a line of assembled content, such as a diff, stands in its own file."""

    path: str
    line: int
    margin: int = 0  # characters before the file's own text, such as a diff's "+"
    verify: bool = False  # new prose, which the verifier should read


@dataclass(frozen=True)
class Case:
    """What is reviewed. Every door builds one of these."""

    content: str
    task: str = ""
    sources: tuple[Source, ...] = ()
    memory: tuple[Source, ...] = ()
    kind: str = "answer"  # names the rubric
    path: str | None = None
    subject: str | None = None  # what ties re-reviews together; a file's real path, by default
    origins: tuple[Origin | None, ...] = ()  # one for each line of assembled content
    commitments: tuple[str, ...] = ()  # what a plan promised; judges say whether each is met
    skipped: tuple[tuple[str, str], ...] = ()  # (path, why) for what was left out of the content on purpose


@dataclass(frozen=True)
class Options:
    """How to review. None leaves the choice to the rubric and the settings."""

    judges: tuple[Any, ...] = ()  # "provider:model" names, or objects with `complete(prompt) -> str`
    tier: str | None = None
    rule: str | None = None
    profile: str | None = None
    rubric: str | None = None  # a file of a team's own clauses
    dismissals: str | None = None  # a file of exported dismissals
    debate_rounds: int | None = None
    round2: bool = False  # judges audit each other's issues even when they agree on the verdict
    screen: bool | None = None
    verify: bool = True  # False lets a bench score judges with no hint from the verifier
    cache: bool = True
    factcheck: bool = True
    falsifier: bool = False
    answer_first: bool = False
    offline: bool = False
    full: bool = False
    fail_fast: bool = False
    require_diversity: bool = False
    timeout: float | None = None
    max_cost: float | None = None
    max_chars: int = DEFAULT_MAX_CHARS
    concurrency: int | None = None  # calls in flight per provider, where the provider sets no limit itself
    avoid_families: tuple[str, ...] = ()  # left out when another family can sit
    store: bool = True
    origin: str = "library"  # the door, as history shows it
    recording: str | None = None  # says in the document that the replies are played back


@dataclass(frozen=True)
class Issue:
    type: str
    severity: str
    status: str
    quote: str
    description: str
    suggestion: str = ""
    id: str = ""
    path: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None  # exclusive
    start: int | None = None  # `content[start:end]` is the quote
    end: int | None = None
    raised_by: tuple[str, ...] = ()
    clause: str | None = None
    check: str | None = None  # the verifier check that raised it
    fixable: bool = False  # the suggestion can replace the quote with no judgement needed
    checked_by: tuple[str, ...] = ()
    finding: str = ""  # what the fact check said
    basis: str | None = None  # what the status rests on: "evidence" or "memory"
    citations: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)  # source, quote and perhaps url
    members: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)  # each judge's own words, once merged
    matched_by: str | None = None  # why the members are one defect
    dismissal: str | None = None  # a person's reason for rejecting it

    @property
    def stands(self) -> bool:
        """Whether it still asks for attention, as a blocker or as advice."""
        return self.status not in SET_ASIDE

    @property
    def blocks(self) -> bool:
        return self.severity == "blocking" and self.stands


@dataclass(frozen=True)
class Opinion:
    """One seat's answer. With the verdict "abstain", `error` says why there is no vote."""

    judge: str  # who really answered
    family: str
    verdict: str
    confidence: float | None = None
    error: str | None = None
    issues: tuple[Issue, ...] = ()
    seat: str = ""  # who was asked; differs from `judge` after a fallback
    elapsed_s: float = 0.0
    clauses: Mapping[str, str] = field(default_factory=dict, hash=False)  # a status for each clause
    unrequested: tuple[str, ...] = ()  # changes that the plan did not ask for
    overruled: str | None = None  # its own verdict, where a person had dismissed all that it rested on

    @property
    def blocking(self) -> tuple[Issue, ...]:
        return tuple(issue for issue in self.issues if issue.blocks)


@dataclass(frozen=True)
class Round:
    kind: str  # screen, committee, debate or falsifier
    opinions: tuple[Opinion, ...]
    part: int = 1  # long input is read in parts


@dataclass(frozen=True)
class Call:
    """One request to a model, retries included, with the reply as it came."""

    judge: str
    stage: str
    reply: str = ""
    error: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = 0.0
    elapsed_s: float = 0.0


@dataclass(frozen=True)
class Review:
    id: str
    verdict: str
    decided_by: str | None
    reason: str
    kind: str = "answer"
    path: str | None = None
    subject: str | None = None
    created_at: str = ""
    cached: bool = False
    cached_from: str | None = None
    confidence: float | None = None
    diversity: str = "ok"
    rule: str = "majority"
    panel: tuple[str, ...] = ()  # the seats that could have been asked
    seats: tuple[str, ...] = ()  # the seats that the rule counted
    issues: tuple[Issue, ...] = ()
    votes: Mapping[str, int] = field(default_factory=dict)
    rounds: tuple[Round, ...] = ()
    notes: tuple[str, ...] = ()
    api_calls: int = 0
    tokens: Mapping[str, int] = field(default_factory=dict)
    cost_usd: float | None = 0.0
    cost_yuan: float | None = 0.0
    elapsed_s: float = 0.0
    sections: Mapping[str, Any] = field(default_factory=dict)  # top-level fields that only some reviews have
    calls: tuple[Call, ...] = ()  # stored for audit, and not part of the document
    schema_version: int = SCHEMA_VERSION

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["sections"][name]
        except KeyError:
            raise AttributeError(name) from None

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    def to_dict(self) -> dict[str, Any]:
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in ("sections", "calls")}
        document: dict[str, Any] = plain({"schema_version": self.schema_version, **own, **self.sections})
        return document

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Review:
        def issues(holder: Mapping[str, Any]) -> tuple[Issue, ...]:
            return tuple(build(Issue, issue) for issue in holder["issues"])

        rounds = tuple(
            build(Round, held, opinions=tuple(build(Opinion, o, issues=issues(o)) for o in held["opinions"]))
            for held in document["rounds"]
        )
        own = {f.name for f in fields(cls)}
        sections = {name: value for name, value in document.items() if name not in own}
        return build(cls, document, issues=issues(document), rounds=rounds, sections=sections)


@dataclass(frozen=True)
class Event:
    """One step of progress. Kinds: started, stage, asked, retry, answered, voted, finished."""

    review_id: str
    kind: str
    at: float
    stage: str = ""
    judge: str = ""
    detail: Mapping[str, Any] = field(default_factory=dict)


def new_id() -> str:
    return os.urandom(6).hex()


def plain(value: Any) -> Any:
    """Records as JSON data."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value)}
    return {key: plain(item) for key, item in value.items()}


def build(record: type[T], data: Mapping[str, Any], **nested: Any) -> T:
    """The reverse of `plain` for one record; fields that it does not know are left out."""
    names = record.__dataclass_fields__  # type: ignore[attr-defined]
    flat = {name: tuple(value) if isinstance(value, list) else value for name, value in data.items() if name in names}
    return record(**{**flat, **nested})


def case_from_dict(data: Mapping[str, Any]) -> Case:
    texts = {name: tuple(build(Source, item) for item in data[name]) for name in ("sources", "memory")}
    origins = tuple(origin and Origin(*origin) for origin in data["origins"])
    return build(Case, data, origins=origins, skipped=tuple(map(tuple, data["skipped"])), **texts)
