"""Gathers what the optional gates weigh: fresh answers, and snippets."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from mjc.factcheck import blind
from mjc.factcheck.facts import blanked, find_facts, sentence_around
from mjc.factcheck.snippets import Query
from mjc.records import Case, Review
from mjc.repair import gates
from mjc.repair.gates import Gate, Swap
from mjc.repair.passages import Passage
from mjc.repair.records import Change
from mjc.repair.workshop import Workshop, working

_LEAD_IN = 300  # characters before a blanked sentence, which say what it is about


def gated(shop: Workshop, case: Case, review: Review, passage: Passage, swap: Swap, change: Change) -> Change:
    """The change after the optional gates. `swap.old` is placed in the content."""
    resample = evidence = None
    heard: dict[str, Any] = {}
    if shop.settings.get("repair.resample_gate.enabled"):
        question, seats = _question(case, passage, swap), working(shop.seats, review)
        samplers = [seats[n % len(seats)] for n in range(shop.settings.get("repair.resample_gate.samples"))]
        answers = [answer.value for answer in blind.ask(shop.caller, "resample", samplers, question, case.sources)]
        resample = gates.resample_gate(swap, answers, question)
        heard["resample"] = {**resample._asdict(), "answers": answers}
    if shop.settings.get("repair.evidence_gate.enabled") and (not resample or resample.result == "inconclusive"):
        evidence = _evidence(shop, case, passage, swap)
        heard["evidence"] = evidence._asdict()
    said = "".join(f" The {name} gate: {gate['reason']}." for name, gate in heard.items())
    if gates.passes_gates(resample, evidence):
        return replace(change, reason=change.reason + said, gates=heard)
    rule = "evidence_gate" if evidence else "resample_gate"
    return replace(change, outcome="refused", rule=rule, reason=f"The new value lacks support.{said}", gates=heard)


def _question(case: Case, passage: Passage, swap: Swap) -> str:
    """The task and the passage, with every trace of the old value and the new one blanked."""

    def hidden(text: str, blank: str) -> str:
        facts = find_facts(text, case.content)
        return blanked(text, [fact for fact in facts if fact.fits(swap.old) or fact.fits(swap.new)], blank)

    start = sentence_around(case.content, max(0, passage.start - _LEAD_IN), passage.start)[0]
    before, after = case.content[start : swap.old.start], case.content[swap.old.end : passage.end]
    asked = f"Someone was asked: {hidden(case.task, '…')}\n" if case.task else ""
    return f"{asked}What belongs in place of ____ in this text?\n{hidden(before, '…')}____{hidden(after, '…')}"


def _evidence(shop: Workshop, case: Case, passage: Passage, swap: Swap) -> Gate:
    if not shop.settings.get("knowledge.backends"):
        return Gate("inconclusive", "the retrieval failed: `knowledge.backends` is empty")
    from mjc.factcheck.queries import query_for
    from mjc.factcheck.search import search

    needed = shop.settings.get("repair.evidence_gate.min_snippets")
    text = query_for(case, (swap.old.start, swap.old.end), [swap.old, swap.new])
    query = Query(text, shop.settings, shop.caller.deadline, under_review=case.path, keep=shop.store is not None)
    found = search(query, shop.store, needed)
    shop.evidence.append({"about": [issue.quote for issue in passage.issues], **found.to_dict()})
    return gates.evidence_gate(swap, found, needed)
