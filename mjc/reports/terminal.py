"""The report for a person at a terminal, laid out like a compiler's."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from mjc.arbiter.rules import vote
from mjc.records import Issue, Review
from mjc.text import Lines, count, one_line, printable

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
_CONTEXT_CHARS = 50
_QUOTE_CHARS = 160


class Paint:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def __call__(self, text: str, style: str) -> str:
        """`style` is a colour, "bold", "dim", or a verdict."""
        code = _STYLES.get(_VERDICT_STYLES.get(style, style), _STYLES["dim"])
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour else text


def render(review: Review, content: str, colour: bool = False) -> str:
    paint, lines = Paint(colour), Lines(content)
    blocks = [f"{paint(review.verdict.upper(), review.verdict)}  {one_line(review.reason)}"]
    blocks += [render_issue(issue, content, lines, paint) for issue in review.issues if issue.status != "unlocated"]
    blocks.append("\n".join(_unlocated(review, paint)))
    blocks.append("\n".join(_rounds(review, paint)))
    closing = [paint("note: ", "blue") + one_line(note, 600) for note in review.notes]
    if review.diversity == "low":
        closing.append(paint("note: ", "blue") + "Diversity is low: two seats are of one model family.")
    if review.verdict == "unreviewed" and not review.rounds:
        closing.append(NO_JUDGES)
    blocks.append("\n".join([*closing, paint(_footer(review), "dim")]))
    return "\n\n".join(filter(None, blocks))


def render_issue(issue: Issue, content: str, lines: Lines, paint: Paint) -> str:
    style = "red" if issue.blocks else "blue"
    label = "error" if issue.blocks else "advice" if issue.severity == "advice" else issue.status
    where = ":".join(one_line(str(part)) for part in (issue.path or "content", issue.line, issue.column) if part)
    rows = [f"{paint(where + ':', 'bold')} {paint(label, style)} [{issue.type}] {one_line(issue.description, 600)}"]
    if issue.start is not None and issue.end is not None:
        shown, underline = _excerpt(content, lines, issue.start, issue.end)
        number = f"{issue.line:>4}"
        rows += [
            f"{paint(number + ' |', 'dim')} {shown}",
            f"{paint(' ' * len(number) + ' |', 'dim')} {paint(underline, style)}",
        ]
    elif issue.quote:
        rows.append(f"     = asked for: “{one_line(issue.quote, _QUOTE_CHARS)}”")
    if issue.suggestion:
        rows.append(f"     = suggestion: {one_line(issue.suggestion)}")
    if issue.checked_by:
        basis = f", from {issue.basis}" if issue.basis else ""
        rows.append(f"     = fact check ({one_line(', '.join(issue.checked_by))}{basis}): {one_line(issue.finding)}")
    rows += [
        f"     = cites {one_line(str(c.get('source')))}: “{one_line(str(c.get('quote')))}”" for c in issue.citations
    ]
    rows.append(paint(f"     = {issue.status}; raised by {one_line(', '.join(issue.raised_by))}; id {issue.id}", "dim"))
    return "\n".join(rows)


def render_estimate(estimate: Mapping[str, Any]) -> str:
    seats = ", ".join(f"{seat['judge']} ({seat['family']})" for seat in estimate["seats"])
    rows = {
        "Seats": seats or "none",
        "Screen": estimate["screen"] or "none",
        "Falsifier": estimate["falsifier"] or "none",
        "Rule": estimate["rule"],
        "Likely": f"{count(estimate['likely_calls'], 'call')}, {money(estimate['likely_cost_usd'])}",
        "Worst case": f"{count(estimate['max_calls'], 'call')}, {money(estimate['max_cost_usd'])}, before retries",
    }
    table = [f"{name:<11}{one_line(value)}" for name, value in rows.items()]
    return "\n".join(["Dry run: no call was made.", *table, *(f"note: {note}" for note in estimate["notes"])])


def money(usd: float | None) -> str:
    return "cost unknown" if usd is None else f"${usd:.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _excerpt(content: str, lines: Lines, start: int, end: int) -> tuple[str, str]:
    """The quote's first line, cut to size, and the marks that go under it."""
    line_start, line_end = lines.span(lines.position(start)[0])
    end = min(end, line_end, start + _QUOTE_CHARS)
    left, right = max(line_start, start - _CONTEXT_CHARS), min(line_end, end + _CONTEXT_CHARS)
    before, quote, after = (
        printable(content[a:b].replace("\t", " ").rstrip("\r")) for a, b in ((left, start), (start, end), (end, right))
    )
    before = ("…" if left > line_start else "") + before
    return before + quote + after + ("…" if right < line_end else ""), " " * _width(before) + "^" * max(
        1, _width(quote)
    )


def _unlocated(review: Review, paint: Paint) -> Iterator[str]:
    lost = [issue for issue in review.issues if issue.status == "unlocated"]
    if lost:
        yield f"{count(len(lost), 'issue')} quoted words that are not in the content, and cannot block:"
    for issue in lost:
        yield paint(f"  unlocated  {one_line(', '.join(issue.raised_by))}: {one_line(issue.description, 100)}", "dim")


def _rounds(review: Review, paint: Paint) -> Iterator[str]:
    width = max((len(opinion.judge) for held in review.rounds for opinion in held.opinions), default=0)
    for held in review.rounds:
        for index, opinion in enumerate(held.opinions):
            stated = "" if opinion.confidence is None else f"{opinion.confidence:.2f}"
            said = paint(f"{vote(opinion):<11}", vote(opinion)) + one_line(opinion.error or stated, 600)
            yield f"{'' if index else held.kind:<11}{one_line(opinion.judge):<{width}}  {said}".rstrip()
    if review.rounds:
        yield f"{'votes':<11}" + ", ".join(f"{number} {name}" for name, number in review.votes.items() if number)


def _footer(review: Review) -> str:
    spent = [count(review.api_calls, "call")]
    if review.api_calls:
        spent += [count(review.tokens["total"], "token"), money(review.cost_usd)]
    decided = [f"decided by {review.decided_by}"] if review.decided_by else []
    cached = ["from the cache"] if review.cached else []
    return " · ".join([*decided, *cached, *spent, f"{review.elapsed_s:.1f} s", f"review {review.id}"])
