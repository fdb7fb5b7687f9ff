"""How far to lean on a verdict."""

from __future__ import annotations

from collections.abc import Sequence

from mjc.records import Opinion


def diversity(families: Sequence[str]) -> str:
    return "ok" if len(set(families)) == len(families) else "low"


def confidence(opinions: Sequence[Opinion], seats: int) -> float | None:
    stated = [opinion.confidence for opinion in opinions if opinion.confidence is not None]
    return round(sum(stated) / seats, 2) if stated else None
