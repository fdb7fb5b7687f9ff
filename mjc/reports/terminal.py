"""The report for a person at a terminal, laid out like a compiler's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mjc.records import Issue, Review
from mjc.reports import wording
from mjc.reports.excerpts import excerpt, width
from mjc.reports.logs import inert
from mjc.reports.wording import LONG, Section
from mjc.reports.wording import money as money
from mjc.text import Lines, count, one_line

NO_JUDGES = (
    "To get judges, run `mjc setup`: it takes a vendor's key, or finds models in a local Ollama.\n"
    "Or name them, as in --judges ollama:qwen2.5:3b,deepseek:deepseek-flash. --offline accepts code checks alone."
)
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "blue": "34", "magenta": "1;35"}
_VERDICT_STYLES = {
    "pass": "green",
    "revise": "yellow",
    "reject": "red",
    "need_human": "magenta",
    "unreviewed": "magenta",
}
_STATUS_STYLES = {
    **_VERDICT_STYLES,
    **dict.fromkeys(("met", "fixed"), "green"),
    **dict.fromkeys(("partial", "unclear", "contested"), "yellow"),
    **dict.fromkeys(("missing", "not read"), "red"),
}
_STATUS_COLUMN = 9  # the same in every section, so that they line up
_WIDEST_COLUMN = 60  # a longer cell pushes its own row along, and no other


class Paint:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def __call__(self, text: str, style: str) -> str:
        """`style` is a colour, "bold", "dim", or a verdict."""
        code = _STYLES.get(_VERDICT_STYLES.get(style, style), _STYLES["dim"])
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour else text


def render(review: Review, content: str, colour: bool = False) -> str:
    paint, lines, histories = Paint(colour), Lines(content), wording.histories(review)
    blocks = [f"{paint(review.verdict.upper(), review.verdict)}  {one_line(review.reason, LONG)}"]
    for title, issues in wording.groups(review):
        shown = (render_issue(issue, content, lines, paint, histories.get(issue.id, "")) for issue in issues)
        blocks.append(paint(title, "bold") + "\n" + "\n\n".join(shown))
    blocks += [_section(section, paint) for section in wording.sections(review)]
    if review.rounds:
        blocks.append(_section(wording.votes(review), paint))
    closing = [paint("note: ", "blue") + note for note in wording.notes(review)]
    if lacks_judges(review):
        closing.append(NO_JUDGES)
    blocks.append("\n".join([*closing, paint(wording.footer(review), "dim")]))
    return inert("\n\n".join(blocks))


def lacks_judges(review: Review) -> bool:
    return review.verdict == "unreviewed" and not review.rounds and not review.seats


def render_issue(issue: Issue, content: str, lines: Lines, paint: Paint, history: str = "") -> str:
    style = "red" if issue.blocks else "blue"
    place, label = paint(one_line(wording.where(issue)) + ":", "bold"), paint(wording.label(issue), style)
    rows = [f"{place} {label} [{issue.type}] {one_line(issue.description, LONG)}"]
    if shown := excerpt(issue, content, lines):
        rows.append(f"{paint(shown.number + ' |', 'dim')} {shown.text}")
        rows.append(f"{paint(' ' * len(shown.number) + ' |', 'dim')} {paint(shown.marks, style)}")
    *details, standing = (f"     = {detail}" for detail in wording.details(issue, history))
    return inert("\n".join([*rows, *details, paint(standing, "dim")]))


def render_estimate(estimate: Mapping[str, Any]) -> str:
    seats = ", ".join(f"{seat['judge']} ({seat['family']})" for seat in estimate["seats"])
    rows = {
        "Seats": seats or "none",
        "Screen": estimate["screen"] or "none",
        "Falsifier": estimate["falsifier"] or "none",
        "Rule": estimate["rule"],
        "Parts": str(estimate["parts"]),
        "Likely": f"{count(estimate['likely_calls'], 'call')}, {money(estimate['likely_cost_usd'])}",
        "Worst case": f"{count(estimate['max_calls'], 'call')}, {money(estimate['max_cost_usd'])}, before retries",
    }
    table = [f"{name:<11}{one_line(value)}" for name, value in rows.items()]
    return "\n".join(["Dry run: no call was made.", *table, *(f"note: {note}" for note in estimate["notes"])])


def _section(section: Section, paint: Paint) -> str:
    rows = [[one_line(cell, LONG) for cell in row] for row in section.rows]
    widths = [max(map(_room, column)) for column in zip(*rows)]

    def padded(cell: str, room: int) -> str:
        return (paint(cell, _STATUS_STYLES[cell]) if cell in _STATUS_STYLES else cell) + " " * (room - width(cell))

    table = (("  " + "  ".join(map(padded, row, widths))).rstrip() for row in rows)
    return "\n".join([paint(one_line(section.title), "bold"), *table])


def _room(cell: str) -> int:
    if cell in _STATUS_STYLES:
        return max(_STATUS_COLUMN, len(cell))
    return width(cell) if width(cell) <= _WIDEST_COLUMN else 0
