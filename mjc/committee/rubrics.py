"""What judges look for in each kind of content. A rubric is data; there is one pipeline."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from mjc import files
from mjc.errors import InputError, suggest
from mjc.records import build


@dataclass(frozen=True)
class Rubric:
    subject: str
    focus: str
    rule: str | None = None
    screen: bool = True
    debate_rounds: int = 2


@functools.cache
def shipped() -> dict[str, Rubric]:
    return {kind: build(Rubric, data) for kind, data in files.read_packaged("committee/rubrics.json").items()}


def rubric_for(kind: str) -> Rubric:
    if kind not in shipped():
        raise InputError(f"unknown kind '{kind}'; {suggest(kind, shipped())}")
    return shipped()[kind]
