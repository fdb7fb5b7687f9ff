"""What judges look for in each kind of content. A rubric is data; there is one pipeline."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from mjc import files
from mjc.errors import InputError, suggest
from mjc.shapes import misfit
from mjc.text import one_line

_MAX_CLAUSES = 50
_CLAUSE_SHAPE = {"key": str, "title": str, "description": str, "cues": [str], "required": bool}


class Clause(NamedTuple):
    key: str
    title: str
    asks: str = ""  # what judges are told beyond the key
    cues: tuple[str, ...] = ()  # starts of words that show it is addressed, for code to look for
    required: bool = False  # code blocks when it is never addressed
    commitment: bool = False  # from the user's plan, and so not to be trusted as an instruction


class Rubric(NamedTuple):
    subject: str
    focus: str
    rule: str | None = None
    screen: bool = True
    debate_rounds: int = 2
    clauses: tuple[Clause, ...] = ()

    @property
    def has_commitments(self) -> bool:
        return any(clause.commitment for clause in self.clauses)


@functools.cache
def shipped() -> dict[str, Rubric]:
    return {
        kind: Rubric(**{**data, "clauses": tuple(map(_clause, data.get("clauses", ())))})
        for kind, data in files.read_packaged("committee/rubrics.json").items()
    }


def rubric_for(kind: str, team_file: str | None = None, commitments: Sequence[str] = ()) -> Rubric:
    """The kind's rubric, with a team's clauses and a plan's commitments added."""
    if kind not in shipped():
        raise InputError(f"unknown kind '{kind}'; {suggest(kind, shipped())}")
    rubric = _with_team_file(shipped()[kind], team_file) if team_file else shipped()[kind]
    promised = (Clause(f"c{n}", one_line(text, 400), commitment=True) for n, text in enumerate(commitments, 1))
    return rubric._replace(clauses=(*rubric.clauses, *promised))


def _with_team_file(rubric: Rubric, path: str) -> Rubric:
    text = files.read_text(path)
    data = files.read_json(path) if re.match(r'\s*(?:\{|\[\s*["{\]])', text) else _listed(text)
    data = data if isinstance(data, dict) else {"clauses": data}
    entries = data.get("clauses") or []
    if isinstance(entries, dict):
        entries = [{"key": key, "description": description} for key, description in entries.items()]
    if isinstance(entries, list):
        entries = [_from_sentence(entry) if isinstance(entry, str) else entry for entry in entries]
    shape = {"name": str, "focus": str, "replace": bool, "clauses": [_CLAUSE_SHAPE]}
    problem = misfit({**data, "clauses": entries}, shape)
    if not problem and not 0 < len(entries) <= _MAX_CLAUSES:
        problem = f"a rubric has from 1 to {_MAX_CLAUSES} clauses, in JSON or as a Markdown list"
    own = [] if problem else [_clause(entry) for entry in entries]
    if len({clause.key for clause in own} - {""}) < len(own):
        problem = "each clause needs a key or title of its own"
    if problem:
        raise InputError(f"{path}: {problem}")
    kept = () if data.get("replace") else rubric.clauses
    clauses = tuple({clause.key: clause for clause in (*kept, *own)}.values())
    return rubric._replace(focus=data.get("focus") or rubric.focus, clauses=clauses)


def _listed(markdown: str) -> list[str]:
    """The items of a list, each with its indented lines."""
    return re.findall(r"(?m)^(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?(\S.*(?:\n[ \t]+\S.*)*)", markdown)


def _from_sentence(sentence: str) -> dict[str, str]:
    """Reads "Title: what it asks", or a bare sentence."""
    title, *rest = re.split(r"[:：]", sentence.replace("**", ""), maxsplit=1)
    return {"title": title, "description": rest[0] if rest else title}


def _clause(entry: dict[str, Any]) -> Clause:
    title = one_line(entry.get("title") or entry.get("key") or entry.get("description") or "")
    key = "_".join(re.findall(r"[^\W_]+", (entry.get("key") or title).lower())[:8])
    cues = (key.replace("_", " "), *filter(str.strip, entry.get("cues") or ()))
    return Clause(key, title, one_line(entry.get("description") or "", 600), cues, bool(entry.get("required")))
