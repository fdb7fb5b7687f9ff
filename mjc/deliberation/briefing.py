"""Checks a request to deliberate and resolves every choice in it, so that bad input fails before any call."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from mjc.committee.panel import by_grade, convene
from mjc.deliberation import experts
from mjc.deliberation.jobs import Matter, option_key
from mjc.deliberation.records import ROUNDS, SIZES, STRATEGIES, Expert, Terms
from mjc.errors import InputError, suggest
from mjc.masking import mask
from mjc.providers.seat import Seat
from mjc.providers.seating import seat_for
from mjc.records import TIERS, Options
from mjc.settings import Settings
from mjc.shapes import Between, misfit
from mjc.text import one_line

_USUAL_SIZE = 5
_USUAL_POOL_RATIO = 0.6
_MAX_OPTIONS = 20
_MAX_OPTION_CHARS = 200
_SHAPES = {
    "options": [str],
    "size": SIZES,
    "rounds": ROUNDS,
    "converge": [set(STRATEGIES)],
    "pool_ratio": Between(0, 1),
    "tier": set(TIERS),
    "clarify": bool,
    "timeout": Between(0.001, 86_400),
    "max_cost": Between(0, 1_000_000),
    "max_tokens": range(1, 1_000_000_001),
    "max_chars": range(1, 10_000_001),
}


@dataclass(frozen=True)
class Brief:
    matter: Matter
    terms: Terms
    size: int
    from_pool: int  # the overseer writes the rest
    pool: tuple[Expert, ...]
    seats: tuple[Seat, ...]  # for the experts that name no model
    own_seats: Mapping[str, Seat]  # by expert's name
    overseer: Seat | None  # None when there is no model at all
    notes: tuple[str, ...]

    @property
    def everyone(self) -> tuple[Seat, ...]:
        return (*self.seats, *self.own_seats.values(), *filter(None, [self.overseer]))

    @property
    def timeout_s(self) -> float:
        """By default, room for each step to take one slow call, and the votes two."""
        steps = 2 + 2 * (1 + self.terms.rounds)
        return self.terms.timeout or steps * max((seat.timeout_s for seat in self.everyone), default=60)


def as_terms(**given: Any) -> Terms:
    """`Terms` from loose values: None is the default, a list may be "a,b,c", and an expert a dict or a hat."""
    known = [field.name for field in fields(Terms)]
    for name in given.keys() - known:
        raise InputError(f"unknown option '{name}'; {suggest(name, known)}")
    given = {name: value for name, value in given.items() if value is not None}
    if isinstance(given.get("experts"), Path):
        given["experts"] = experts.read_file(given["experts"])
    for name in given.keys() & {"options", "converge", "judges", "experts"}:
        listed = given[name]
        if isinstance(listed, str):
            listed = [part.strip() for part in listed.replace("，", ",").split(",") if part.strip()]
        given[name] = tuple(listed) if isinstance(listed, (list, tuple)) else (listed,)
    if given.get("converge") == ("none",):
        given["converge"] = ()
    return Terms(**given)


def prepare(question: str, context: str, terms: Terms, settings: Settings) -> Brief:
    _check(question, context, terms)
    secrets = settings.secrets()
    options = tuple(one_line(mask(option, secrets), _MAX_OPTION_CHARS) for option in terms.options)
    if not 2 <= len(set(filter(None, map(option_key, options)))) == len(options) <= _MAX_OPTIONS:
        raise InputError(f"give 2 to {_MAX_OPTIONS} options, each different from the others")
    matter = Matter(mask(question, secrets).strip(), mask(context, secrets).strip(), options)
    notes = []
    if (matter.question, matter.context) != (question.strip(), context.strip()):
        notes.append("Something that looks like a secret was masked before it could be sent or stored.")

    own = experts.tidied((experts.as_expert(entry, n) for n, entry in enumerate(terms.experts, 1)), secrets)
    size = terms.size or (max(len(own), SIZES[0]) if 0 < len(own) <= SIZES[-1] else _USUAL_SIZE)
    ratio = (1 if own else _USUAL_POOL_RATIO) if terms.pool_ratio is None else terms.pool_ratio
    from_pool = int(size * ratio + 0.5)

    own_seats = {expert.name: seat_for(expert.model, settings) for expert in own if expert.model not in (None, "")}
    # Where the experts bring their own models, nothing goes to a vendor that nobody named.
    self_seated = len(own_seats) == len(own) >= from_pool == size and not (terms.judges or terms.tier)
    seats = () if self_seated else convene(Options(terms.judges, terms.tier, screen=False), settings).seats
    overseer = None if terms.overseer is None else seat_for(terms.overseer, settings)
    seats = seats or tuple(own_seats.values()) or tuple(filter(None, [overseer]))
    overseer = overseer or next(reversed(by_grade(seats[::-1])), None)  # the first of the best grade
    terms = replace(terms, experts=own, converge=tuple(dict.fromkeys(terms.converge)))
    return Brief(
        matter, terms, size, from_pool, own or experts.shipped_pool(), seats, own_seats, overseer, tuple(notes)
    )


def _check(question: str, context: str, terms: Terms) -> None:
    values = {name: getattr(terms, name) for name in _SHAPES}
    problem = misfit({name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}, _SHAPES)
    if problem:
        raise InputError(f"option {problem}")
    if not isinstance(question, str) or not isinstance(context, str):
        raise InputError("the question and its context must be text")
    if not question.strip():
        raise InputError("the question is empty")
    size = len(question) + len(context)
    if size > terms.max_chars:
        raise InputError(
            f"the question and its context have {size:,} characters, over the limit of {terms.max_chars:,}; "
            "raise --max-chars"
        )
    if any(len(option) > _MAX_OPTION_CHARS for option in terms.options):
        raise InputError(f"an option may have {_MAX_OPTION_CHARS} characters; put the detail in the context")
    if len(terms.experts) > experts.MAX_POOL:
        raise InputError(f"a pool may have {experts.MAX_POOL} experts, and this one has {len(terms.experts):,}")
