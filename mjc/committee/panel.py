"""Decides who sits: the named judges, or a tier filled from the providers that have keys."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mjc.providers import catalogue
from mjc.providers.seat import Seat
from mjc.providers.seating import keyed_providers, seat_for, seats_for
from mjc.records import Options
from mjc.settings import Settings
from mjc.text import count

TIER_GRADES = {
    "eco": ("budget", "budget"),
    "standard": ("budget", "budget", "flagship"),
    "strict": ("flagship", "flagship", "flagship"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    seats: tuple[Seat, ...] = ()
    screen: Seat | None = None
    falsifier: Seat | None = None  # one from outside the seats, where there is one
    notes: tuple[str, ...] = ()

    @property
    def everyone(self) -> tuple[Seat, ...]:
        return tuple({seat.name: seat for seat in (*self.seats, self.screen, self.falsifier) if seat}.values())


def convene(options: Options, settings: Settings, screen_by_default: bool = True) -> Panel:
    if options.offline:
        return Panel()
    tier = options.tier or settings.get("current.tier")
    candidates = [] if options.judges else _candidates(settings)
    saved = () if options.tier and candidates else settings.get("current.committee")
    named = options.judges or saved
    pool = list(seats_for(named, settings)) if named else candidates
    pool = [seat for seat in pool if seat.family not in options.avoid_families] or pool
    seats = pool if named else _fill(TIER_GRADES[tier], pool)
    if not seats:
        return Panel()

    usual = screen_by_default and not options.judges and tier != "strict" and settings.get("current.screen_enabled")
    screen = falsifier = None
    if usual if options.screen is None else options.screen:
        screen = _chosen("current.screen_model", options, settings) or by_grade(seats)[0]
    if options.falsifier:
        outsiders = [seat for seat in pool if seat.family not in {seated.family for seated in seats}]
        falsifier = _chosen("current.falsifier_model", options, settings) or next(reversed(by_grade(outsiders)), None)
    notes = []
    if not named and len(seats) < len(TIER_GRADES[tier]):
        notes.append(
            f"The {tier} tier has {count(len(seats), 'seat')} in place of {len(TIER_GRADES[tier])}, for want of "
            "vendors. Add another vendor's key with `mjc setup`."
        )

    def limited(seat: Seat) -> Seat:
        stand_ins = tuple(map(limited, seat.siblings))
        return replace(seat, concurrency=seat.concurrency or options.concurrency, siblings=stand_ins)

    one_each = {seat.name: limited(seat) for seat in (falsifier, screen, *seats) if seat}
    screen, falsifier = (seat and one_each[seat.name] for seat in (screen, falsifier))
    return Panel(tuple(one_each[seat.name] for seat in seats), screen, falsifier, tuple(notes))


def by_grade(seats: Sequence[Seat]) -> list[Seat]:
    """Budget seats first and flagships last, otherwise as given."""
    return sorted(seats, key=lambda seat: ("budget", None, "flagship").index(seat.grade))


def _chosen(setting: str, options: Options, settings: Settings) -> Seat | None:
    seat = seat_for(settings.get(setting), settings) if settings.get(setting) else None
    return None if seat is None or seat.family in options.avoid_families else seat


def _candidates(settings: Settings) -> list[Seat]:
    """Every graded model that has a key, cheapest first."""
    keyed = keyed_providers(settings)
    names = [name for name, entry in catalogue.models(settings).items() if entry.get("grade")]
    seats = seats_for((name for name in names if name.partition(":")[0] in (*keyed, "command")), settings)
    return sorted(seats, key=lambda seat: seat.price.of(3, 1) if seat.price else float("inf"))


def _fill(grades: Sequence[str], pool: Sequence[Seat]) -> list[Seat]:
    """Distinct families first. A family sits twice only with another model, never through a second host."""
    seats: list[Seat] = []
    for grade in grades:
        taken = {(seat.family, seat.grade) for seat in seats}
        free = [seat for seat in pool if seat.grade == grade and (seat.family, grade) not in taken]
        if free:
            seats.append(min(free, key=lambda seat: any(seat.family == family for family, _ in taken)))
    return seats
