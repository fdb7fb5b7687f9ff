"""`--answer-first`: one seat answers the task on its own, and a conflict becomes an issue for the fact check."""

from __future__ import annotations

from dataclasses import replace

from mjc.committee.panel import by_grade
from mjc.committee.sitting import Hearing, Sitting
from mjc.factcheck.stage import FACTUAL
from mjc.records import Issue
from mjc.text import one_line


def answer_first(sitting: Sitting, hearing: Hearing) -> Hearing:
    case, caller = sitting.case, sitting.caller
    moot = hearing.ruling.verdict == "unreviewed" or hearing.stopped_early or caller.stopped
    if not sitting.brief.options.answer_first or moot:
        return hearing
    if not case.task.strip():
        _note(sitting, "--answer-first did nothing: it needs the question, as --task.")
        return hearing
    from mjc.factcheck import blind

    failed = {opinion.seat for opinion in hearing.opinions if opinion.verdict == "abstain"}
    seat = by_grade([seat for seat in sitting.brief.panel.everyone if seat.name not in failed])[-1]
    (answer,) = blind.ask(caller, "answer", [seat], case.task, (*case.sources, *case.memory))
    outcome, rival = blind.compare(answer.value, case) if answer.value is not None else ("failed", None)
    entry = {"judge": answer.seat.name, "answer": answer.value, "outcome": outcome, "error": answer.error}
    sitting.sections.setdefault("answer_first", []).append(entry)
    if outcome == "failed":
        _note(sitting, f"Warning: --answer-first got no answer from {seat.name}: {answer.error}")
    elif outcome == "uncheckable":
        _note(sitting, "--answer-first found no number, date or name to compare.")
    if rival is None or any(_covers(issue, rival.start, rival.end) for issue in (*hearing.issues, *hearing.challenges)):
        return hearing
    challenge = Issue(
        "factual_error",
        "blocking",
        "unchecked",
        case.content[rival.start : rival.end],
        f"A judge that had not seen the content answered the task with: {one_line(answer.value or '')}",
        start=rival.start,
        end=rival.end,
        raised_by=(answer.seat.name,),
        check="answer-first",
    )
    return replace(hearing, challenges=(*hearing.challenges, challenge))


def _covers(issue: Issue, start: int, end: int) -> bool:
    """Whether an issue that is on its way to the fact check already disputes this value."""
    factual = issue.blocks and issue.type in FACTUAL
    return factual and issue.start is not None and issue.start <= start and end <= (issue.end or 0)


def _note(sitting: Sitting, note: str) -> None:
    if note not in sitting.notes:
        sitting.notes.append(note)
