"""SARIF 2.1.0, with all that GitHub's code scanning requires."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mjc import __version__
from mjc.records import Case, Issue, Review
from mjc.reports import places, wording
from mjc.text import digest, json_line

Json = dict[str, Any]

_MEND = "Mend the text. If a judge is wrong, say why with `mjc dispose`."
_RULES = {
    "factual_error": ("A statement is false, or disagrees with its source.", _MEND),
    "logical_error": ("The reasoning or the code does not hold together.", _MEND),
    "hallucination": ("A claim has no support in the sources.", _MEND),
    "omission": ("Something that was asked for is missing.", _MEND),
    "risk": ("An assumption or a step is unsafe.", _MEND),
    "style": ("The wording or the form could be better.", "This is advice, and never blocks."),
    "unreviewed": ("The review is incomplete, so this is no pass.", "Run `mjc doctor`, then review it again."),
    "need_human": ("The judges answered, and the rules could not decide.", "Read the review with `mjc show`."),
    "revise": ("The review asks for changes.", "Read the review with `mjc show`."),
    "reject": ("The review found it unusable.", "Read the review with `mjc show`."),
}


def render(review: Review, case: Case) -> str:
    issues, anchor = places.of_review(review, case)
    results = [_result(issue, anchor) for issue in issues]
    notices = [("note", note) for note in wording.notes(review)]
    notices += [("note", f"Skipped {path}: {why}") for path, why in case.skipped]
    if wording.unexplained(review):
        # A host shows results and little else, and reads a run with none as clean.
        why = wording.shortfall(review)
        results.insert(0, _entry(review.verdict, "error", why, anchor, {"startLine": 1}, review.verdict))
        notices.insert(0, ("error", why))
    run = _run(results, notices, complete=review.verdict != "unreviewed")
    return _log({**run, "properties": {"reviewId": review.id, "verdict": review.verdict, "reason": review.reason}})


def render_issues(issues: Iterable[Issue], errors: Sequence[str] = ()) -> str:
    """Issues from any number of files. `errors` say what could not be checked, and mark the run as failed."""
    results = [_result(issue, None) for issue in places.rooted(issues)]
    return _log(_run(results, [("error", error) for error in errors], complete=not errors))


def _log(run: Json) -> str:
    return json_line({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _run(results: list[Json], notices: Sequence[tuple[str, str]], complete: bool) -> Json:
    rules = [_rule(name) for name in sorted({result["ruleId"] for result in results})]
    said = [{"level": level, "message": _message(text)} for level, text in notices]
    return {
        "tool": {"driver": {"name": "mjc", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": complete, "toolExecutionNotifications": said}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }


def _rule(name: str) -> Json:
    what, advice = _RULES.get(name) or (f"Code's {name} check found a fault.", "Mend the text.")
    return {"id": name, "shortDescription": {"text": what}, "fullDescription": {"text": what}, "help": {"text": advice}}


def _result(issue: Issue, anchor: str | None) -> Json:
    path = issue.path or anchor
    edges = {"startColumn": issue.column, "endLine": issue.end_line, "endColumn": issue.end_column}
    region = {"startLine": issue.line or 1, **{name: at for name, at in edges.items() if at and issue.line}}
    level = "error" if issue.blocks else "warning"
    result = _entry(issue.check or issue.type, level, wording.message(issue), path, region, issue.id)
    result["properties"] = {"id": issue.id, "type": issue.type, "status": issue.status, "raisedBy": issue.raised_by}
    if issue.fixable and edges.keys() <= region.keys():
        replacement = {"deletedRegion": region, "insertedContent": {"text": issue.suggestion}}
        result["fixes"] = [{"artifactChanges": [{"artifactLocation": _file(path), "replacements": [replacement]}]}]
    return result


def _entry(rule: str, level: str, text: str, path: str | None, region: Json, identity: str) -> Json:
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [{"physicalLocation": {"artifactLocation": _file(path), "region": region}}],
        "partialFingerprints": {"mjcIssue/v1": digest([path, identity])[:32]},
    }


def _file(path: str | None) -> Json:
    name = path or wording.UNNAMED
    return {"uri": Path(name).as_uri() if Path(name).is_absolute() else quote(name, errors="surrogateescape")}


def _message(text: str) -> Json:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))}
