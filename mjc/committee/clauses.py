"""A rubric's clauses: the status that each judge gives them, what code alone can tell, and where judges disagree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mjc.committee.replies import text_of, word_of
from mjc.committee.rubrics import Clause, Rubric
from mjc.committee.sitting import Hearing, Sitting
from mjc.records import OBJECTIONS, Issue

STATUSES = ("met", "partial", "missing", "unclear", "not_applicable")
_SPELLINGS = {
    **{status: status for status in STATUSES},
    **dict.fromkeys(("satisfied", "covered", "addressed", "present", "ok", "pass", "yes", "done"), "met"),
    **dict.fromkeys(("partially_met", "partly_met", "weak", "incomplete"), "partial"),
    **dict.fromkeys(("unsatisfied", "unmet", "not_met", "absent", "not_addressed", "fail", "no"), "missing"),
    **dict.fromkeys(("n/a", "na"), "not_applicable"),
}
_CONTRADICTION = "contested"
_MAX_KEYS = 200
_EMPTY = r"\W*(?:tbd|tbc|todo|to be \w+|later|待定)?\W*"


def find(name: str, rubric: Rubric) -> Clause | None:
    """The clause that a key means, however it is spelt: "Acceptance-Criteria", "rollback.plan", "testing"."""
    wanted = _letters(name)
    exact = [clause for clause in rubric.clauses if wanted in (_letters(clause.key), _letters(clause.title))]
    near = [
        clause
        for clause in rubric.clauses
        if len(wanted) > 3
        and not clause.commitment
        and (wanted.startswith(_letters(clause.key).removesuffix("ies").rstrip("s")) or wanted in _letters(clause.key))
    ]
    return exact[0] if exact else near[0] if len(near) == 1 else None


def named_by(issue: Issue, rubric: Rubric) -> str | None:
    """The key of the clause that an issue names: in its own field, as its quote, or, for what is left out, in words."""
    clause = find(issue.clause or "", rubric)
    if issue.type not in ("omission", "risk"):
        return clause.key if clause else None
    if clause is None and len(issue.quote.split()) < 4:
        clause = find(issue.quote, rubric)
    if issue.type == "omission" or not issue.quote:
        mentions = sorted((match.start(), c) for c in rubric.clauses for match in _mentions(c, issue.description))
        described = [mentioned for _, mentioned in mentions]
        # Small models tag everything with the first clause, so the words win over a tag that they do not bear out.
        if described and clause not in described and not (clause and clause.commitment):
            clause = described[0]
    return clause.key if clause else None


def read_statuses(given: Any, rubric: Rubric) -> dict[str, str]:
    """Keys that the rubric lacks are kept as they came, so that a person sees them."""
    if isinstance(given, list):
        pairs = [(text_of(e, "key", "clause", "name", "id"), e) for e in given if isinstance(e, dict)]
    else:
        pairs = list(given.items()) if isinstance(given, dict) else []
    statuses: dict[str, str] = {}
    for name, value in pairs[:_MAX_KEYS] if rubric.clauses else ():
        clause = find(name, rubric)
        status = _SPELLINGS.get(word_of(value if isinstance(value, dict) else {"status": value}, "status"), "unclear")
        key = clause.key if clause else text_of({"": name}, "", limit=80)
        statuses[key] = status if statuses.get(key, status) == status else "unclear"
    return statuses


def implied_omissions(
    statuses: Mapping[str, str], issues: Sequence[Issue], verdict: str, rubric: Rubric
) -> list[Issue]:
    """A commitment marked missing is an omission. So is any missing clause, for a judge whose objection names none."""
    named = {issue.clause for issue in issues}
    bare_objection = verdict in OBJECTIONS and not any(issue.blocks for issue in issues)
    return [
        omission(clause)
        for clause in rubric.clauses
        if statuses.get(clause.key) == "missing" and clause.key not in named and (clause.commitment or bare_objection)
    ]


def omission(clause: Clause, **known: Any) -> Issue:
    quote, description = ("", f"Not addressed: {clause.title}.")
    if clause.commitment:
        quote, description = clause.title, "The change does not meet this commitment of the plan."
    given = {"severity": "blocking", "status": "unchecked", **known}
    return Issue("omission", quote=quote, description=description, clause=clause.key, **given)


def never_addressed(rubric: Rubric, content: str) -> list[Issue]:
    """What code can tell with no model: the clauses of which the content says nothing."""
    return [
        omission(
            clause,
            severity="blocking" if clause.required else "advice",
            status="certain" if clause.required else "unchecked",
            raised_by=("verifier",),
            check="clause",
        )
        for clause in rubric.clauses
        if not clause.commitment and not any(_says_something(m, clause.required) for m in _mentions(clause, content))
    ]


def table(sitting: Sitting, hearing: Hearing) -> list[dict[str, Any]]:
    """A row for each clause. Judges' statuses are shown side by side, never averaged."""
    absent = {lead.clause for lead in sitting.leads if lead.check == "clause"}
    rows = []
    for clause in sitting.brief.rubric.clauses:
        judges = {o.judge: o.clauses[clause.key] for o in hearing.opinions if clause.key in o.clauses}
        status = "missing" if clause.key in absent else _joint(set(judges.values()))
        rows.append({"key": clause.key, "title": clause.title, "status": status, "judges": judges})
    return rows


def sections(sitting: Sitting, hearing: Hearing, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    rubric = sitting.brief.rubric
    if not rubric.clauses:
        return {}
    own = [row for row, clause in zip(rows, rubric.clauses) if not clause.commitment]
    found: dict[str, Any] = {"clauses": own} if own else {}
    if rubric.has_commitments:
        found["commitments"] = [
            {
                "text": row["title"],
                "status": row["status"] if row["status"] in ("met", "missing") else "unclear",
                "judges": row["judges"],
            }
            for row in rows[len(own) :]
        ]
        found["unrequested"] = [
            {"judge": o.judge, "description": text} for o in hearing.opinions for text in o.unrequested
        ]
    return {**found, "unresolved_for_human": list(_unresolved(hearing, rows))}


def _joint(statuses: set[str]) -> str:
    if "missing" in statuses and statuses & {"met", "not_applicable"}:
        return _CONTRADICTION
    return next((s for s in ("missing", "partial", "unclear", "met", "not_applicable") if s in statuses), "unclear")


def _unresolved(hearing: Hearing, rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    raised = {issue.clause for issue in hearing.issues}
    for row in rows:
        said = ", ".join(f"{judge} says {status}" for judge, status in row["judges"].items())
        if row["status"] == _CONTRADICTION:
            yield f"Judges contradict each other on {row['key']} ({row['title']}): {said}."
        elif row["status"] == "missing" and said and row["key"] not in raised:
            yield f"No issue was raised on {row['key']} ({row['title']}), though {said}."
    keys = {row["key"] for row in rows}
    for opinion in hearing.opinions:
        if opinion.verdict == "abstain":
            yield f"{opinion.judge} abstained: {opinion.error}"
        for key in sorted(opinion.clauses.keys() - keys):
            yield f"{opinion.judge} gave the status {opinion.clauses[key]} to an unknown clause, '{key}'."


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _mentions(clause: Clause, text: str) -> Iterator[re.Match[str]]:
    cues = "|".join(r"[ _-]?".join(map(re.escape, cue.split())) for cue in clause.cues)
    return re.finditer(f"(?<![a-z])(?:{cues})", text, re.I) if cues else iter(())


def _says_something(mention: re.Match[str], required: bool) -> bool:
    """Not under a heading with nothing below it, before a "TBD", or, for what is required, after a "no"."""
    text = mention.string
    before = text[max(0, mention.start() - 200) : mention.start()].rpartition("\n")[2]
    rest, _, below = text[mention.end() : mention.end() + 600].partition("\n")
    if required and re.search(r"(?i)(?:\b(?:no|without|lacks?|missing)\b(?: \w+)? |没有|无|缺少)$", before):
        return False
    label, colon, said = re.sub("：", ":", rest).partition(":")
    heading = re.match(r"#+(?= )", before)
    if not heading and not (colon and len(label.split()) < 4):
        return True
    body = re.split(rf"(?m)^#{{1,{len(heading[0]) if heading else 6}}} ", below)[0]
    if not heading and said.strip("*_ \r"):
        body = ""
    nothing = f"{_EMPTY}|\\W*(?:none|n/a|无)\\W*" if required else _EMPTY
    return not re.fullmatch(nothing, said + body, re.I)
