"""Where experts come from, which of them suit a question, and which model each one gets."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mjc import files
from mjc.deliberation.records import Expert
from mjc.errors import InputError
from mjc.masking import mask
from mjc.providers.seat import Seat
from mjc.records import build
from mjc.shapes import misfit
from mjc.text import one_line, terms

FILE_VERSION = 1
MAX_POOL = 200
_SHAPE = {"hat": str, "disposition": str, "name": str, "focus": str, "model": object, "keywords": [str]}
_STEM = 6  # "migrate" and "migration" are one word
_QUESTION_WEIGHT = 3  # against 1 for a word of the context


@functools.cache
def _shipped() -> Mapping[str, Any]:
    data: Mapping[str, Any] = files.read_packaged("deliberation/experts.json")
    return data


def shipped_pool() -> tuple[Expert, ...]:
    """Generalists come first, and so sit when no word of the question calls for another."""
    return tidied(build(Expert, entry) for entry in _shipped()["experts"])


def dispositions() -> Mapping[str, str]:
    known: Mapping[str, str] = _shipped()["dispositions"]
    return known


def read_file(path: str | Path) -> tuple[Expert, ...]:
    """A list of experts, bare or as {"version": 1, "experts": [...]}."""
    data = files.read_json(path)
    if isinstance(data, dict):
        if data.get("version", FILE_VERSION) != FILE_VERSION:
            raise InputError(f"{path} has version {data['version']}, and this mjc reads version {FILE_VERSION}")
        data = data.get("experts")
    if not isinstance(data, list) or not data:
        raise InputError(f'{path} must hold a list of experts, as in [{{"hat": "security", "disposition": "sceptic"}}]')
    try:
        return tuple(as_expert(entry, number) for number, entry in enumerate(data, 1))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def as_expert(entry: Any, number: int) -> Expert:
    """From an `Expert`, its fields as a mapping, or a bare hat."""
    given = vars(entry) if isinstance(entry, Expert) else {"hat": entry} if isinstance(entry, str) else entry
    if not isinstance(given, Mapping):
        raise InputError(f"expert {number} must be a hat, such as 'security', or an object with one")
    fields = {str(k).strip().lower(): list(v) if isinstance(v, tuple) else v for k, v in given.items() if v is not None}
    problem = misfit(fields, _SHAPE) or (None if str(fields.get("hat", "")).strip() else "it needs a 'hat': its field")
    if problem:
        raise InputError(f"expert {number}: {problem}")
    return build(Expert, fields)


def tidied(experts: Iterable[Expert], secrets: Iterable[str] = ()) -> tuple[Expert, ...]:
    """Each with short one-line fields, no secret, and a name that no other has."""
    names: set[str] = set()
    tidy = []
    for expert in experts:
        hat, disposition, name = (
            one_line(mask(t, secrets), 200) for t in (expert.hat, expert.disposition, expert.name)
        )
        disposition = disposition or Expert.disposition
        name = plain_name = name or f"{hat} {disposition}"
        for number in range(2, len(names) + 2):
            if name in names:
                name = f"{plain_name} {number}"
        names.add(name)
        focus = one_line(mask(expert.focus, secrets), 2000)
        tidy.append(replace(expert, hat=hat, disposition=disposition, name=name, focus=focus))
    return tuple(tidy)


def pick(
    pool: Sequence[Expert], wanted: int, question: str, context: str, seated: Sequence[Expert] = ()
) -> list[Expert]:
    """By the words that they share with the question, each repeat of a disposition counting against."""
    if len(pool) <= wanted:
        return list(pool)
    asked, background = _stems(question), _stems(context)
    words = [_stems(" ".join((expert.hat, *expert.keywords))) for expert in pool]
    fit = {at: _QUESTION_WEIGHT * len(own & asked) + min(len(own & background), 3) for at, own in enumerate(words)}
    chosen: list[Expert] = []
    while len(chosen) < wanted:
        taken = Counter(expert.disposition for expert in (*seated, *chosen))
        best = max(fit, key=lambda at: fit[at] - 1.5 * taken[pool[at].disposition])
        del fit[best]
        chosen.append(pool[best])
    return chosen


def spread(own: Sequence[Seat | None], seats: Sequence[Seat]) -> list[Seat]:
    """A seat for each expert: its `own` if it has one, else the least used seat of the least used family."""
    used = [seat for seat in own if seat]

    def load(seat: Seat) -> tuple[int, int]:
        return sum(other.family == seat.family for other in used), sum(other.name == seat.name for other in used)

    def take() -> Seat:
        used.append(min(seats, key=load))
        return used[-1]

    return [seat or take() for seat in own]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in terms(text)}
