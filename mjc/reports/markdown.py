"""The report in GitHub's Markdown, for a pull request's comment, a step summary or an agent."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mjc.records import Issue, Review
from mjc.reports import wording
from mjc.reports.excerpts import excerpt
from mjc.reports.logs import inert
from mjc.reports.wording import LONG, Section
from mjc.text import Lines, one_line

_WORD = re.compile(r"([\w@#:/.?=&%~+-]+)", re.ASCII)
_LINKED = re.compile(r"@|#\d|://|www\.|\bgh-\d", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_OPENER = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[#+=-]))")


def render(review: Review, content: str) -> str:
    lines, histories = Lines(content), wording.histories(review)
    blocks = [f"## mjc: {review.verdict.upper()}", escape(review.reason)]
    if review.verdict == "unreviewed":
        blocks.append("**This is not a pass: the review is incomplete.**")
    for title, issues in wording.groups(review):
        blocks.append(f"### {title}")
        blocks += [render_issue(issue, content, lines, histories.get(issue.id, "")) for issue in issues]
    blocks += map(_section, wording.sections(review))
    if review.rounds:
        blocks.append(_section(wording.votes(review)))
    blocks += [f"Note: {escape(note)}" for note in wording.notes(review)]
    return inert("\n\n".join([*blocks, escape(wording.footer(review))]))


def render_issue(issue: Issue, content: str, lines: Lines, history: str = "") -> str:
    heading = f"**{wording.label(issue)}** at {escape(wording.where(issue))} ({escape(issue.type)})"
    blocks = [f"{heading}: {escape(issue.description)}"]
    if shown := excerpt(issue, content, lines):
        # The gutter keeps the text from closing the fence.
        blocks.append(f"```text\n{shown.number} | {shown.text}\n{' ' * len(shown.number)} | {shown.marks}\n```")
    return inert("\n\n".join([*blocks, _list(wording.details(issue, history))]))


def escape(text: str) -> str:
    """One line that renders as the words it holds.

    GitHub makes mentions, references and links after it has removed backslashes, so those go in code spans.
    """
    pieces = _WORD.split(one_line(text, LONG))
    escaped = (f"`{p}`" if n % 2 and _LINKED.search(p) else _MARKUP.sub(r"\\\g<0>", p) for n, p in enumerate(pieces))
    return _BLOCK_OPENER.sub(r"\1\\", "".join(escaped))


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)


def _section(section: Section) -> str:
    title = f"### {escape(section.title)}"
    if not section.rows:
        return title
    if not section.columns:
        return f"{title}\n\n{_list(row[0] for row in section.rows)}"
    columns = [[name, "---", *map(escape, cells)] for name, *cells in zip(section.columns, *section.rows) if any(cells)]
    return "\n".join([title, "", *(f"| {' | '.join(row)} |" for row in zip(*columns))])
