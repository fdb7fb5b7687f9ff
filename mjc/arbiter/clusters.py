"""Tells when two issues are one defect: from several judges in one review, or from one review to the next."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from dataclasses import replace

from mjc.arbiter.locate import Locator, Span
from mjc.records import Issue
from mjc.text import terms

# Ways of saying one thing. Sharing one of these is as telling as sharing two other words.
_CONCEPTS = {
    "rollback": r"roll(?:ed|ing|s)?[ -]?back|back(?:ed|ing)?[ -]?out|revert|revers|undo|restor|recover|回滚|回退|撤销",
    "acceptance": r"acceptance|success criteri|definition of done|done when|验收",
    "tests": r"(?:un)?test|测试",
    "monitoring": r"monitor|observab|metric|alert|logging|监控|告警",
    "access control": r"authenticat|authori[sz]|permission|access control|权限|鉴权",
    "security": r"secur|安全",
    "dependencies": r"depend|依赖",
    "assumptions": r"assum|假设",
    "backup": r"backup|back(?:ed)?[ -]up|备份",
}
# Any two complaints share these.
_GENERIC_WORDS = (
    "absent add address addressed answer any cannot change clear code content cover define defined describe described "
    "detail document doe error explicit give given include incorrect issue lack mention mentioned missing must need "
    "needed never nothing omit omitted plan provide provided required say section source specific specified specify "
    "state stated step strategy text unclear way without wrong 缺少 没有 计划 方案 说明 提及 内容"
)
_GENERIC = frozenset(_GENERIC_WORDS.split())


def merge(issues: Iterable[Issue]) -> list[Issue]:
    """One issue for each defect, in the order of the text. Two points of one judge stay two."""
    clusters: list[tuple[list[Issue], list[str]]] = []
    for issue in sorted(issues, key=lambda i: (not i.blocks, len(i.quote), i.raised_by, i.description)):
        for members, reasons in clusters:
            reason = _match(members[0], issue)
            if reason and not any(member.raised_by == issue.raised_by for member in members):
                members.append(issue)
                reasons.append(reason)
                break
        else:
            clusters.append(([issue], []))
    merged = [_as_one(members, reasons) for members, reasons in clusters]
    return sorted(merged, key=lambda issue: (issue.start is None, issue.start or 0))


def distinct(issues: Iterable[Issue]) -> list[Issue]:
    """For a passage that was heard more than once: each of its issues once, a blocking one before any other."""
    kept: dict[tuple[object, ...], Issue] = {}
    for issue in sorted(issues, key=lambda issue: not issue.blocks):
        kept.setdefault((issue.start, issue.end, issue.type, issue.clause, issue.description), issue)
    return list(kept.values())


def recurs(earlier: Issue, issue: Issue, content: str) -> bool:
    """Whether `issue` is `earlier` again, in content that may have changed around it.

    Stricter than a merge, because a dismissal must not swallow another defect that shares a sentence with it.
    """
    if issue.start is None or issue.end is None:
        same_words = (earlier.quote, earlier.description) == (issue.quote, issue.description)
        return same_words or (earlier.type in ("omission", "risk") and bool(_same_omission(earlier, issue)))
    wordings = [(earlier.quote, earlier.description)]
    wordings += [(member.get("quote") or "", member.get("description") or "") for member in earlier.members]
    for quote, description in wordings:
        if not _words(quote) & _words(issue.quote) and quote != issue.quote:
            continue
        base = max(0, issue.start - len(quote))
        found = Locator(content[base : issue.end + len(quote)]).find(quote, slips=False)
        if found:
            then, now = (base + found[0], base + found[1]), (issue.start, issue.end)
            shared, (shorter, longer) = _overlap(then, now), sorted((then[1] - then[0], now[1] - now[0]))
            if 2 * shared >= longer or (
                2 * shared >= shorter and _specific(description) & _specific(issue.description)
            ):
                return True
    return False


def _overlap(one: Span, other: Span) -> int:
    return min(one[1], other[1]) - max(one[0], other[0])


def _match(one: Issue, other: Issue) -> str | None:
    """Why the two are one defect, or None."""
    if one.status != other.status:  # a dismissed or unlocated issue lends no support
        return None
    if one.start is not None and one.end is not None and other.start is not None and other.end is not None:
        shorter = min(one.end - one.start, other.end - other.start)
        if 3 * _overlap((one.start, one.end), (other.start, other.end)) >= shorter:
            return "overlapping quotes"
        return _same_omission(one, other) if one.type == other.type == "omission" else None
    if (one.quote, one.description, one.clause) == (other.quote, other.description, other.clause):
        return "the same words"
    return _same_omission(one, other) if {one.type, other.type} <= {"omission", "risk"} else None


def _same_omission(one: Issue, other: Issue) -> str | None:
    if one.clause and other.clause and one.clause != other.clause:
        return None
    if one.quote and one.quote == other.quote:
        return "the same requirement"
    shared = _specific(one.description) & _specific(other.description)
    same_clause = one.clause is not None and one.clause == other.clause
    if not (len(shared) > 1 or shared & _CONCEPTS.keys() or (shared and same_clause)):
        return None
    return (f"the clause {one.clause} and " if same_clause else "") + f"the terms: {', '.join(sorted(shared))}"


@functools.lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@functools.lru_cache(maxsize=4096)
def _specific(description: str) -> frozenset[str]:
    found = set()
    for concept, pattern in _CONCEPTS.items():
        description, mentions = re.subn(rf"(?i)(?<![a-z])(?:{pattern})[a-z]*", " ", description)
        if mentions:
            found.add(concept)
    words = {word.removesuffix("s") for word in terms(description) - _GENERIC}
    return frozenset(found | (words - _GENERIC))


def _as_one(members: list[Issue], reasons: list[str]) -> Issue:
    if len(members) == 1:
        return members[0]
    return replace(
        members[0],
        raised_by=tuple(sorted({judge for issue in members for judge in issue.raised_by})),
        members=tuple({"judge": i.raised_by[0], "quote": i.quote, "description": i.description} for i in members),
        matched_by="; ".join(dict.fromkeys(reasons)),
    )
