"""Recorded votes: reading a file of them, and ruling on a row with the arbiter that live reviews use."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mjc.arbiter import rules
from mjc.arbiter.weighted import Ballot
from mjc.batch import rows as reader
from mjc.errors import InputError, suggest
from mjc.records import Issue, Opinion
from mjc.text import one_line

LABELS = ("clean", "defective")
_BALLOTS: dict[str, Ballot] = {
    **dict.fromkeys(("fail", "revise", "reject"), "fail"),
    **dict.fromkeys(("unsure", "need_human"), "unsure"),
    **dict.fromkeys(("", "null", "abstain"), None),
    "pass": "pass",
}
_NOT_JUDGES = ("id", "group", "label", "category")
_RECORDED_ISSUE = Issue("factual_error", "blocking", "unchecked", "", "A recorded objection.")


class Screening(NamedTuple):
    judge: str
    cleared: bool


class Row(NamedTuple):
    id: Any
    group: str
    defective: bool | None  # None with no label
    votes: Mapping[str, Ballot]  # a judge who was not asked is left out
    screen: Screening | None = None
    costs: Mapping[str, float | None] | None = None


def read(path: str | Path, judges: Sequence[str] = (), labelled: bool = True, encoding: str | None = None) -> list[Row]:
    """JSONL with an object of `votes` in each row, or a table with a column for each judge."""
    rows = []
    for found in reader.read_rows(path, ["votes", "label", "id", *judges], encoding):
        try:
            rows.append(_row(found, judges, labelled))
        except InputError as error:
            raise InputError(f"{path}, row {found.number} (line {found.line}): {error}") from None
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def label_of(value: Any) -> str:
    label = str(value).strip().casefold()
    if label not in LABELS:
        found = "there is none" if value is None else f"not '{one_line(str(value), 40)}'"
        raise InputError(f"the label must be clean or defective, {found}")
    return label


def judges_in(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(judge for row in rows for judge in row.votes))


def checked_judges(judges: Sequence[str], rows: Sequence[Row]) -> list[str]:
    known = judges_in(rows)
    for judge in judges:
        if judge not in known:
            raise InputError(f"there are no votes of '{judge}'; {suggest(judge, known)}")
        if judges.count(judge) > 1:
            raise InputError(f"judge '{judge}' is named twice")
    return list(judges or known)


def replay(rule: rules.Rule, judges: Sequence[str], row: Row) -> tuple[str, int]:
    """The verdict, and the calls that it takes. A recorded "fail" is a located blocking issue."""
    return _ruled(rule, tuple(judges), tuple(row.votes.get(judge) for judge in judges))


@functools.lru_cache(maxsize=8192)
def _ruled(rule: rules.Rule, judges: tuple[str, ...], ballots: tuple[Ballot, ...]) -> tuple[str, int]:
    verdicts = {"pass": "pass", "fail": "revise", "unsure": "need_human", None: "abstain"}
    opinions = [
        Opinion(judge, judge, verdicts[ballot], issues=(_RECORDED_ISSUE,) if ballot == "fail" else (), seat=judge)
        for judge, ballot in zip(judges, ballots)
    ]
    asked = rules.seats_needed(rule.weighting, opinions) if rule.weighting else judges
    return rules.decide(rule, opinions, judges).verdict, len(set(asked) & set(judges))


def _row(found: reader.Row, judges: Sequence[str], labelled: bool) -> Row:
    if found.error:
        raise InputError(found.error)
    given = found.get("votes")
    hint = "; if that column is no judge, name the judges with --judges" if given is None and not judges else ""
    if given is None:
        columns = judges or [key for key in found.fields if key not in _NOT_JUDGES]
        given = {judge: found.get(judge) for judge in columns if reader.column_key(judge) in found.fields}
    if not isinstance(given, dict) or not (given or judges):
        raise InputError('it needs votes, as in "votes": {"judge": "pass"}')
    votes = {judge: _ballot(judge, vote, hint) for judge, vote in given.items()}
    name = found.number if found.get("id") is None else found.get("id")
    group = name if found.get("group") is None else found.get("group")
    return Row(name, str(group), label_of(found.get("label")) == "defective" if labelled else None, votes)


def _ballot(judge: str, vote: Any, hint: str) -> Ballot:
    word = "" if vote is None else str(vote).strip().casefold()
    if word not in _BALLOTS:
        raise InputError(f"the vote of '{judge}' must be pass, fail or null, not '{one_line(str(vote), 40)}'{hint}")
    return _BALLOTS[word]
