"""What a report says, whatever its format. Nothing here is escaped: each format does that for itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mjc.arbiter.rules import vote
from mjc.records import Issue, Review
from mjc.text import count, one_line

UNNAMED = "content"  # stands for the path of text that came from no file
LONG = 600  # characters shown of a judge's sentence
_QUOTE_CHARS = 160
_GROUPS = ("Proved by code", "Shared blockers", "Single blockers", "Advice", "Set aside")


class Section(NamedTuple):
    title: str
    columns: tuple[str, ...]  # none for a plain list
    rows: Sequence[tuple[str, ...]]


def money(usd: float | None) -> str:
    return "cost unknown" if usd is None else f"${usd:.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def label(issue: Issue) -> str:
    return "error" if issue.blocks else "advice" if issue.stands else issue.status


def where(issue: Issue) -> str:
    return ":".join(str(part) for part in (issue.path or UNNAMED, issue.line, issue.column) if part)


def groups(review: Review) -> list[tuple[str, list[Issue]]]:
    """The located issues under their headings, the weightiest first."""
    located = [(_group(issue), issue) for issue in review.issues if issue.status != "unlocated"]
    grouped = ((name, [issue for group, issue in located if group == name]) for name in _GROUPS)
    return [(f"{name} ({len(issues)})", issues) for name, issues in grouped if issues]


def _group(issue: Issue) -> str:
    proved, shared, single, advice, aside = _GROUPS
    if not issue.blocks:
        return advice if issue.stands else aside
    return proved if issue.status == "certain" else shared if len(issue.raised_by) > 1 else single


def details(issue: Issue, history: str = "") -> list[str]:
    """The lines under an issue's description. The last says where it stands and who raised it."""
    rows = []
    if issue.start is None and issue.quote:
        rows.append(f"asked for: {_quoted(issue.quote)}")
    if issue.clause and not re.fullmatch(r"c\d+", issue.clause):  # a commitment's number means nothing to a reader
        rows.append(f"clause: {issue.clause}")
    if issue.suggestion:
        rows.append(f"suggestion: {one_line(issue.suggestion)}")
    if issue.checked_by:
        basis = f", from {issue.basis}" if issue.basis else ""
        rows.append(f"fact check ({', '.join(issue.checked_by)}{basis}): {one_line(issue.finding)}")
    rows += [f"cites {cited.get('source')}: {_quoted(str(cited.get('quote')), 300)}" for cited in issue.citations]
    if issue.dismissal:
        rows.append(f"dismissed because: {issue.dismissal}")
    if len(issue.members) > 1:
        rows += [
            f"{member['judge']} says: {one_line(member['description'])}"
            for member in issue.members
            if member["description"] != issue.description
        ]
        rows += [f"matched by: {issue.matched_by}"] if issue.matched_by else []
    standing = (issue.status, history, f"raised by {', '.join(issue.raised_by)}", issue.id and f"id {issue.id}")
    return [one_line(row, LONG) for row in (*rows, "; ".join(filter(None, standing)))]


def message(issue: Issue) -> str:
    """An issue in a few lines, for the formats that show it beside the file."""
    return "\n".join([one_line(issue.description, LONG) or issue.type, *details(issue)])


def histories(review: Review) -> dict[str, str]:
    """By issue id, how each stands against the previous review."""
    since = review.sections.get("rereview") or {}
    return {**dict.fromkeys(since.get("new", ()), "new"), **dict.fromkeys(since.get("open", ()), "still open")}


def unexplained(review: Review) -> bool:
    """Whether a list of the issues alone would make the review look better than it is."""
    return review.verdict in ("unreviewed", "need_human") or (
        review.verdict != "pass" and not any(issue.blocks for issue in review.issues)
    )


def shortfall(review: Review) -> str:
    """Why there is no clear verdict, in a few lines."""
    abstained = {o.judge: o.error for held in review.rounds for o in held.opinions if o.error}
    rows = [
        f"{review.verdict.upper()}: {review.reason}",
        *(f"{judge} abstained: {error}" for judge, error in abstained.items()),
        *(review.sections.get("unresolved_for_human") or ()),
    ]
    return "\n".join(one_line(row, LONG) for row in rows)


def sections(review: Review) -> list[Section]:
    """Whatever the document holds besides its issues and votes."""
    found = list(_unlocated(review))
    for name, describe in _OPTIONAL.items():
        if value := review.sections.get(name):
            found += describe(value)
    coverage = review.sections.get("coverage")
    if coverage and review.rounds:  # with no judge asked, the reason says so already
        found += _unread(coverage)
    if coverage and coverage["skipped"]:
        skipped = [(file["path"], file["reason"]) for file in coverage["skipped"]]
        found.append(Section(f"Skipped, and not reviewed ({len(skipped)})", ("Path", "Why"), skipped))
    return found


def _unlocated(review: Review) -> Iterator[Section]:
    lost = [issue for issue in review.issues if issue.status == "unlocated"]
    if lost:
        title = f"{count(len(lost), 'issue')} quoted words that are not in the content, and cannot block"
        rows = [("unlocated", ", ".join(issue.raised_by), one_line(issue.description, 100)) for issue in lost]
        yield Section(title, ("Status", "Raised by", "Issue"), rows)


def _rereview(since: Mapping[str, Any]) -> Iterator[Section]:
    figures = f"{len(since['fixed'])} fixed, {len(since['open'])} still open, {len(since['new'])} new"
    unchecked = since.get("not_checked", ())
    figures += f", {len(unchecked)} not checked" if unchecked else ""
    # An issue whose words are still there may only have been missed this time.
    earlier = [("fixed" if old.get("text_changed", True) else "not raised again", old) for old in since["fixed"]]
    earlier += [("not checked", old) for old in unchecked]
    rows = [(status, old["id"], f"{_quoted(old['quote'])} {old['description']}") for status, old in earlier]
    yield Section(f"Since review {since['previous']}: {figures}", ("Status", "Id", "Issue"), rows)


def _clauses(clauses: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    rows = [(clause["status"], clause["title"], _dissent(clause)) for clause in clauses]
    yield Section(f"Clauses: {_tally(clauses)}", ("Status", "Clause", "Judges"), rows)


def _commitments(commitments: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    rows = [(promise["status"], promise["text"], _dissent(promise)) for promise in commitments]
    yield Section(f"The plan's commitments: {_tally(commitments)}", ("Status", "Commitment", "Judges"), rows)


def _unrequested(changes: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    rows = [(change["judge"], change["description"]) for change in changes]
    yield Section("Changes that the plan did not ask for", ("Judge", "Change"), rows)


def _unresolved(sentences: Sequence[str]) -> Iterator[Section]:
    yield Section("For a person to resolve", (), [(sentence,) for sentence in sentences])


def _round2(moves: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    rows = [(move["judge"], move["before"], move["after"]) for move in moves]
    yield Section("Verdicts before and after round 2", ("Judge", "Before", "After"), rows)


def _unread(coverage: Mapping[str, Any]) -> Iterator[Section]:
    parts = coverage["parts"]
    unread = [part for part in parts if not part["read"]]
    if len(parts) > 1 or coverage["read_chars"] < coverage["chars"]:
        title = f"Judges read {coverage['read_chars']:,} of {count(coverage['chars'], 'character')}"
        if len(parts) > 1:
            title += f", in {len(parts) - len(unread)} of {len(parts)} parts"
        rows = [("not read", "lines {}-{}".format(*part["lines"]), part["label"]) for part in unread]
        yield Section(title, ("Status", "Lines", "Part"), rows if len(parts) > 1 else [])


_OPTIONAL: dict[str, Callable[[Any], Iterator[Section]]] = {
    "rereview": _rereview,
    "clauses": _clauses,
    "commitments": _commitments,
    "unrequested": _unrequested,
    "unresolved_for_human": _unresolved,
    "round2": _round2,
}


def _tally(items: Sequence[Mapping[str, Any]]) -> str:
    return ", ".join(f"{number} {status}" for status, number in Counter(item["status"] for item in items).items())


def _dissent(item: Mapping[str, Any]) -> str:
    """Each judge's status, unless they all gave the one shown."""
    said = item.get("judges") or {}
    if set(said.values()) <= {item["status"]}:
        return ""
    return ", ".join(f"{judge} {status}" for judge, status in said.items())


def _quoted(words: str, limit: int = _QUOTE_CHARS) -> str:
    return f"“{one_line(words, limit)}”" if words else ""


def votes(review: Review) -> Section:
    """A row for each opinion. A round is named in its first."""
    is_split = any(held.part > 1 for held in review.rounds)
    rows = []
    for held in review.rounds:
        name = f"{held.kind}, part {held.part}" if is_split else held.kind
        for index, opinion in enumerate(held.opinions):
            stated = "" if opinion.confidence is None else f"{opinion.confidence:.2f}"
            stated += f" (said {opinion.overruled}, on issues since dismissed)" if opinion.overruled else ""
            rows.append(("" if index else name, opinion.judge, vote(opinion), opinion.error or stated))
    tally = ", ".join(f"{number} {name}" for name, number in review.votes.items() if number)
    return Section(f"Votes: {tally or 'none'}", ("Round", "Judge", "Vote", "Confidence or error"), rows)


def notes(review: Review) -> list[str]:
    low = ["Diversity is low: two seats are of one model family."] if review.diversity == "low" else []
    return [one_line(note, LONG) for note in (*review.notes, *low)]


def footer(review: Review) -> str:
    spent = [count(review.api_calls, "call")]
    if review.api_calls:
        spent += [count(review.tokens["total"], "token"), money(review.cost_usd)]
    decided = [f"decided by {review.decided_by}"] if review.decided_by else []
    sure = [f"confidence {review.confidence:.2f}"] if review.rounds and review.confidence is not None else []
    cached = ["from the cache"] if review.cached else []
    return " · ".join([*decided, *sure, *cached, *spent, f"{review.elapsed_s:.1f} s", f"review {review.id}"])
