"""Proves errors by code. Pure: text in, issues out. docs/verifier.md says what is checked and what is let be.

`prose` cuts the text into sentences, a `Sentence` reads its numbers and dates, and each check looks at that reading.
A finding stands only if `stance` sees that the text asserts it. A check is imported when a sentence first has its cue.
"""

from __future__ import annotations

import importlib
import itertools
from collections.abc import Iterator, Sequence

from mjc.errors import InputError
from mjc.records import Issue
from mjc.verifier import cues, injection, prose
from mjc.verifier.findings import Finding, Span

MAX_CHARS = 10 * 2**20
MAX_ISSUES = 1000


def verify(text: str, sources: Sequence[str] = ()) -> list[Issue]:
    """Issues in the order of the text, each with `start` and `end`."""
    if len(text) > MAX_CHARS or sum(map(len, sources)) > MAX_CHARS:
        raise InputError(f"the {'text is' if len(text) > MAX_CHARS else 'sources are'} over the limit of 10 MB")
    uncoded = prose.without_code(text)
    readable = prose.readable(uncoded)
    findings = _asserted(readable, text)
    if sources:
        from mjc.verifier.leads import unsupported

        findings = itertools.chain(findings, unsupported(uncoded, readable, sources))
    if "mjc" in uncoded:
        from mjc.verifier.switches import Switches

        switches = Switches(uncoded)
        findings = (finding for finding in findings if not switches.silence(finding.check, finding.span[0]))
    kept = [*itertools.islice(findings, MAX_ISSUES), *itertools.islice(injection.check(text), MAX_ISSUES)]
    return [_issue(finding, text) for finding in sorted(kept, key=lambda finding: finding.span)]


def _asserted(readable: str, text: str) -> Iterator[Finding]:
    stance = None
    for finding, sentence in _findings(readable, text):
        if stance is None:
            from mjc.verifier.stance import Stance

            stance = Stance(readable)
        if stance.asserts(finding, sentence):
            yield finding


def _findings(readable: str, text: str) -> Iterator[tuple[Finding, Span]]:
    for start, end in prose.sentences(readable):
        names = cues.checks_for(readable[start:end].lower())
        if not names:
            continue
        from mjc.verifier.sentence import Sentence

        sentence = Sentence(readable, text, start, end)
        claimed: list[Span] = []
        for name in names:
            for finding in importlib.import_module(f"mjc.verifier.{name}").check(sentence):
                place = finding.edit[:2] if finding.edit else finding.span
                if place not in claimed:
                    claimed.append(place)
                    yield _moved(finding, start), (start, end)
    if "|" in readable and any(word in readable.lower() for word in ("total", "sum", "计", "总")):
        from mjc.verifier import tables

        yield from ((finding, finding.span) for finding in tables.check(readable, text))


def _moved(finding: Finding, by: int) -> Finding:
    return finding._replace(
        span=(finding.span[0] + by, finding.span[1] + by),
        edit=finding.edit and (finding.edit[0] + by, finding.edit[1] + by, finding.edit[2]),
        figures=tuple((start + by, end + by) for start, end in finding.figures),
    )


def _issue(finding: Finding, text: str) -> Issue:
    (start, end), edit = finding.span, finding.edit
    if text[end : end + 1] in (")", "）") and sum(map(text[start:end].count, "(（")) > sum(
        map(text[start:end].count, ")）")
    ):
        end += 1
    return Issue(
        type={"injection": "risk", "source": "hallucination"}.get(finding.check, "factual_error"),
        severity="blocking" if finding.certain else "advice",
        status="certain" if finding.certain else "unchecked",
        quote=text[start:end],
        description=finding.description,
        suggestion=text[start : edit[0]] + edit[2] + text[edit[1] : end] if edit else "",
        start=start,
        end=end,
        raised_by=("verifier",),
        check=finding.check,
        fixable=finding.fixable and finding.certain,
    )
