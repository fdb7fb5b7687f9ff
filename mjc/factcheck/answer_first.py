"""`--answer-first`: one seat answers the task on its own, and a conflict becomes an issue for the fact check."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from mjc.arbiter.rules import Ruling
from mjc.committee.panel import by_grade
from mjc.committee.sitting import Hearing, Sitting
from mjc.factcheck.stage import FACTUAL
from mjc.records import Issue
from mjc.text import one_line


def answer_first(sitting: Sitting, hearing: Hearing) -> Hearing:
    if not sitting.brief.options.answer_first or hearing.ruling.verdict == "unreviewed" or hearing.stopped_early:
        return hearing
    if not sitting.case.task.strip():
        _note(sitting, "--answer-first did nothing: it needs the question, as --task.")
        return hearing
    entry = _answer(sitting, hearing)
    if entry["error"] and sitting.caller.stopped and hearing.ruling.verdict == "pass":
        return replace(hearing, ruling=Ruling("unreviewed", "--answer-first got no answer."), decided_by=None)
    offset = sitting.part.start if sitting.part else 0
    start, end = (at - offset for at in entry["span"] or (-1, -1))
    disputed = any(_covers(issue, start, end) for issue in (*hearing.issues, *hearing.challenges))
    if disputed or not 0 <= start < len(sitting.case.content):
        return hearing
    challenge = Issue(
        "factual_error",
        "blocking",
        "unchecked",
        sitting.case.content[start:end],
        f"A judge that had not seen the content answered the task with: {one_line(entry['answer'])}",
        start=start,
        end=end,
        raised_by=(entry["judge"],),
        check="answer-first",
    )
    return replace(hearing, challenges=(*hearing.challenges, challenge))


def _answer(sitting: Sitting, hearing: Hearing) -> dict[str, Any]:
    """The document's entry. It is compared with the whole content, and parts that have the same sources share one."""
    from mjc.factcheck import blind

    whole = sitting.brief.case
    entries: list[dict[str, Any]] = sitting.sections.setdefault("answer_first", [])
    if entries and sitting.case.sources == whole.sources:
        return entries[-1]
    failed = {opinion.seat for opinion in hearing.opinions if opinion.verdict == "abstain"}
    seat = by_grade([seat for seat in sitting.brief.panel.everyone if seat.name not in failed])[-1]
    (answer,) = blind.ask(sitting.caller, "answer", [seat], whole.task, (*sitting.case.sources, *whole.memory))
    outcome, rival = ("failed", None) if answer.value is None else blind.compare(answer.value, whole)
    if outcome == "failed":
        _note(sitting, f"Warning: --answer-first got no answer from {seat.name}: {answer.error}")
    elif outcome == "uncheckable":
        _note(sitting, "--answer-first found no number, date or name to compare.")
    span = [rival.start, rival.end] if rival else None
    entry = {"judge": answer.seat.name, "answer": answer.value, "outcome": outcome, "span": span, "error": answer.error}
    entries.append(entry)
    return entry


def _covers(issue: Issue, start: int, end: int) -> bool:
    """Whether an issue that is on its way to the fact check already disputes this value."""
    factual = issue.blocks and issue.type in FACTUAL
    return factual and issue.start is not None and issue.start <= start and end <= (issue.end or 0)


def _note(sitting: Sitting, note: str) -> None:
    if note not in sitting.notes:
        sitting.notes.append(note)
