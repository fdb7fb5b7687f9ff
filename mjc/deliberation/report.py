"""A deliberation for people: a summary for the terminal, and the whole trace in Markdown."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from mjc.deliberation.records import Ballot, Deliberation, Dissent, Member, Vote
from mjc.reports.logs import inert
from mjc.reports.markdown import escape
from mjc.reports.terminal import Paint
from mjc.reports.wording import money
from mjc.text import count, one_line

NO_JUDGES = "To get judges, run `mjc setup`, or name them, as in --judges ollama:qwen2.5:3b,deepseek:deepseek-flash."
_STYLES = {"override": "yellow", "deadlock": "magenta", "no_quorum": "magenta"}
_PARAGRAPH_CHARS = 400  # `escape` shortens what is much longer, and a trace leaves nothing out


def text(result: Deliberation, colour: bool = False) -> str:
    paint = Paint(colour)
    blocks = [
        f"{paint(one_line(_headline(result)), _STYLES.get(result.outcome, 'green'))}\n{one_line(result.reason, 600)}"
    ]
    if result.override:
        blocks.append(f"The overseer's reasons: {one_line(result.override.reasoning, 600)}")
    elif backers := [vote for vote in _last_votes(result) if result.decision and vote.position == result.decision]:
        firmest = max(backers, key=lambda vote: vote.weight)
        blocks.append(f"{paint('Why', 'bold')}\n  {firmest.expert}: {one_line(firmest.reasoning, 600)}")
    if result.dissent:
        lines = [paint(_dissent_title(result), "bold")]
        for entry in result.dissent:
            lines.append(f"  {_dissenter(entry)}: {one_line(entry.reasoning, 600)}")
            lines += [f"    - {one_line(point)}" for point in entry.dissent_points]
        blocks.append("\n".join(lines))
    blocks.append("\n".join(_moves(result)) if result.experts else NO_JUDGES)
    notes = [paint("note: ", "blue") + one_line(note, 600) for note in result.notes]
    return inert("\n\n".join([*blocks, "\n".join([*notes, paint(_footer(result), "dim")])]))


def markdown(result: Deliberation) -> str:
    blocks = ["# Deliberation", _whole(result.question), f"## {escape(_headline(result))}", _whole(result.reason)]
    if result.decision is not None:
        parts = ", ".join(f"{name.replace('_', ' ')} {part:.2f}" for name, part in result.confidence_parts.items())
        blocks.append(f"The confidence rests on {parts}. It is not a probability.")
    if result.override:
        blocks += [f"## Override by one model: {escape(result.override.judge)}", _whole(result.override.reasoning)]
    if result.dissent:
        blocks.append(f"## {_dissent_title(result)}")
        for entry in result.dissent:
            blocks += [f"**{escape(_dissenter(entry))}**", _whole(entry.reasoning), _list(entry.dissent_points)]
    if result.experts:
        rows = ((m.name, m.hat, m.disposition, m.focus, m.origin, m.judge, _path(result, m)) for m in result.experts)
        titles = ("Expert", "Hat", "Disposition", "Focus", "From", "Model", "Positions")
        blocks += ["## Experts", _table(titles, rows), f"Overseer: {escape(str(result.overseer))}"]
    for ballot in result.rounds:
        blocks += _round(ballot)
    if result.convergence:
        blocks += ["## Convergence", _list(f"{tried.strategy}: {tried.detail}" for tried in result.convergence)]
    blocks += [f"Note: {escape(note)}" for note in result.notes]
    return inert("\n\n".join(filter(None, [*blocks, escape(_footer(result))])))


def _headline(result: Deliberation) -> str:
    if result.decision is None:
        return result.outcome.replace("_", " ").upper()
    how = "override by one model" if result.override else result.outcome
    return f"DECIDED: {result.decision} ({how}, confidence {result.confidence:.2f})"


def _dissent_title(result: Deliberation) -> str:
    return "Positions" if result.decision is None else "Dissent"


def _dissenter(entry: Dissent) -> str:
    return f"{entry.expert}, for {entry.position}{', eliminated' if entry.eliminated else ''}"


def _last_votes(result: Deliberation) -> Iterable[Vote]:
    return {vote.expert: vote for ballot in result.rounds for vote in ballot.votes if vote.position}.values()


def _votes_of(result: Deliberation, member: Member) -> list[Vote]:
    return [vote for ballot in result.rounds for vote in ballot.votes if vote.expert == member.name]


def _path(result: Deliberation, member: Member) -> str:
    path = " → ".join(vote.position or "abstained" for vote in _votes_of(result, member))
    return path + (" (eliminated)" if member.eliminated else "")


def _moves(result: Deliberation) -> Iterator[str]:
    names, judges = (max(len(getattr(member, key)) for member in result.experts) for key in ("name", "judge"))
    for member in result.experts:
        last = _votes_of(result, member)[-1]
        said = one_line(last.error or f"conviction {last.conviction}, evidence {last.evidence_quality}")
        yield f"{member.name:<{names}}  {one_line(member.judge):<{judges}}  {_path(result, member)}  ({said})"


def _round(ballot: Ballot) -> Iterator[str]:
    yield f"## Round {ballot.number}: {ballot.kind}"
    if ballot.question:
        yield f"The overseer asked: {escape(ballot.question)}"
    for vote in ballot.votes:
        yield f"### {escape(vote.expert)}: {escape(vote.position or 'abstained')}"
        if vote.position is None:
            yield escape(f"{vote.judge}: {vote.error}")
            continue
        moved = f" · moved from {vote.moved_from}" if vote.moved_from else ""
        grades = f"conviction {vote.conviction} · evidence {vote.evidence_quality} · weight {vote.weight:.2f}"
        yield from (escape(f"{vote.judge} · {grades}{moved}"), _whole(vote.reasoning), _list(vote.dissent_points))
    yield escape("Support: " + ", ".join(f"{option} {share:.0%}" for option, share in ballot.shares.items() if share))


def _whole(words: str) -> str:
    return "\n".join(map(escape, textwrap.wrap(words, _PARAGRAPH_CHARS, break_on_hyphens=False)))


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)


def _table(titles: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    cells = [titles, ["---"] * len(titles), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _footer(result: Deliberation) -> str:
    spent = [count(result.api_calls, "call"), count(result.tokens["total"], "token"), money(result.cost_usd)]
    return " · ".join([*spent, f"{result.elapsed_s:.1f} s", f"deliberation {result.id}"])
