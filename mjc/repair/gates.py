"""Every rule on whether a model's revision may change the text. Pure: texts in, a decision out.

A correction can be as wrong as what it corrects, so nothing that a producer writes is applied as it stands. Code lifts
the new value out of a revision and puts it where the old one stood, and only when:

- the old value lies in the quote of a confirmed issue;
- a revision differs from the passage in nothing but values, so the new value has the old one's place in the sentence;
- the other producer, working alone, brought in the same value.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mjc.factcheck import blind
from mjc.factcheck.facts import LIST_MARK, Fact, Holdings, find_facts
from mjc.factcheck.snippets import Evidence
from mjc.records import Issue
from mjc.text import count, terms

Span = tuple[int, int]

_FILLER = frozenset(("a", "an", "the", "actually", "的", "了"))
_WORD = r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+|[<>≤≥≠=+×÷/%$€£¥°]"
_NEGATION = r"(?i)\b(?:not|no|never|neither|nor)\b|n['’]t\b|[不没未非]"
_KEPT_SHARE = 0.5  # a rewrite with fewer of the undisputed words than this has been emptied


class Swap(NamedTuple):
    old: Fact  # placed in the passage
    new: Fact
    text: str  # the new value, as a producer wrote it


class Decision(NamedTuple):
    outcome: str  # applied, suggested or refused
    rule: str
    reason: str
    swaps: tuple[Swap, ...] = ()
    suggestion: str = ""


class Gate(NamedTuple):
    result: str  # support, conflict or inconclusive
    reason: str


def agree(one: frozenset[str], other: frozenset[str], both_dropped_the_old: bool) -> bool:
    """Whether two revisions' sets of values agree. No values at all is a subset of anything, and says nothing."""
    if not one or not other:
        return False
    return both_dropped_the_old if one == other else one < other or other < one


def weigh(passage: str, quotes: Sequence[Span], revisions: Sequence[str], context: str = "") -> Decision:
    """What two independent revisions of a passage allow. `quotes` are the confirmed spans in it.

    `context` is other text on the subject, which shows whether a sentence's first word is a name.
    """
    revisions = [_whole(passage, quotes, revision, context) for revision in revisions]
    proposals = [swaps_between(passage, revision, context) for revision in revisions]
    swapped = {fact.keys for swaps in proposals for swap in swaps or () for fact in (swap.old, swap.new)}
    before, *after = (
        Counter(key for fact in find_facts(text, context) if fact.sure or fact.keys in swapped for key in fact.keys)
        for text in (passage, *revisions)
    )
    if not any(proposals) and all(_kind(before, tally) != "replacement" for tally in after):
        return _without_a_replacement(passage, revisions, before, after)
    one, other = (frozenset(tally) for tally in after)
    negated = {len(re.findall(_NEGATION, text)) for text, tally in zip(revisions, after) if before - tally}
    if not agree(one, other, all(before - tally for tally in after)) or len(negated) > 1:
        return Decision("refused", "disagreement", "The producers disagree, so the original stays.")
    gained = (after[0] - before) & (after[1] - before)
    if not gained:
        return Decision("refused", "disagreement", "Only one producer gave a new value, so the original stays.")
    places = [{swap.old: swap.new for swap in swaps} for swaps in proposals if swaps]
    for swaps in proposals:
        agreed = tuple(swap for swap in swaps or () if swap.new.keys - swap.old.keys <= gained.keys())
        if any(old not in place or not new.fits(place[old]) for old, new, _ in agreed for place in places):
            return Decision("refused", "disagreement", "The producers put the values in different places.")
        if agreed:
            return Decision("applied", "agreed", "Confirmed, and both producers gave this value.", agreed)
    if all(len(tally) > len(before) for tally in after):
        return Decision("refused", "addition", "The revisions bring in more specific facts than they replace.")
    reason = "The producers agree on a value, but not as a plain replacement: the wording or other details change too."
    return Decision("suggested", "reworded", reason, suggestion=min(zip(map(len, after), revisions))[1])


def may_change(value: Fact, confirmed: Sequence[Span], protected: Sequence[Span]) -> bool:
    """A value may change where a confirmed issue quotes it, and no refuted or dismissed one does."""

    def touched(spans: Sequence[Span]) -> bool:
        return any(start < value.end and value.start < end for start, end in spans)

    return touched(confirmed) and not touched(protected)


def weigh_softening(passage: str, revision: str) -> Decision:
    """An unsettled claim may be put more cautiously, by a person who takes the suggestion."""
    if _brought_in(revision, passage):
        return Decision("refused", "unconfirmed", "The issue is not confirmed, and the revision gives a new value.")
    if not revision.strip() or revision.split() == passage.split():
        return Decision("refused", "unconfirmed", "The issue is not confirmed, and no softer wording was offered.")
    return Decision("suggested", "softening", "The issue is not confirmed, so it may only be softened.", (), revision)


def weigh_rewrite(draft: str, rewrite: str, issues: Sequence[Issue], given: str) -> Decision:
    """Whether a producer's rewrite of its own draft keeps the facts. `given` is the task and the sources."""
    if rewrite.split() == draft.split():
        return Decision("refused", "unchanged", "The rewrite changed nothing.")
    omission = any(issue.blocks and issue.type == "omission" for issue in issues)
    added = _brought_in(rewrite, f"{draft}\n{given}" if omission else draft, given)
    dropped = _brought_in(draft, rewrite, given)
    if not added and not dropped:
        added, dropped = _first_words_swapped(draft, rewrite)
    if added and dropped:
        reason = f"It puts {added} in place of {dropped}; that takes a confirmed issue and two producers who agree."
        return Decision("refused", "unconfirmed", reason)
    if added:
        return Decision("refused", "addition", f"It brings in {added}, a new specific fact.")
    undisputed = terms(draft).difference(*(terms(issue.quote) for issue in issues if issue.blocks))
    kept = terms(rewrite)
    if not kept or len(kept) < _KEPT_SHARE * len(undisputed) or (dropped and not find_facts(rewrite)):
        return Decision("suggested", "emptied", "The rewrite is emptied of information.", suggestion=rewrite)
    if dropped:
        return Decision("refused", "drop", f"It drops {dropped} and puts nothing in its place.")
    for issue in issues:
        if issue.start is None or issue.quote not in draft:
            continue
        if issue.status in ("refuted", "dismissed") and issue.quote not in rewrite:
            return Decision("refused", issue.status, f"It changes “{issue.quote}”, whose issue was {issue.status}.")
        unsettled = issue.status in ("unknown", "unchecked") and issue.type in ("factual_error", "hallucination")
        if unsettled and issue.blocks and not terms(issue.quote) <= kept:
            return Decision("refused", "unconfirmed", f"It replaces “{issue.quote}”, which may only be softened.")
    return Decision("applied", "rewritten", "Rewritten with its specific facts kept.")


def resample_gate(swap: Swap, answers: Sequence[str | None], question: str = "") -> Gate:
    """`answers` came with neither value shown; None is a call that failed. Support takes more than half of them."""
    stances = Counter(_stance(answer or "", swap, question) for answer in answers)
    said = f"of {count(len(answers), 'fresh answer')}, {stances['support']} gave it and {stances['conflict']} another"
    if 2 * stances["support"] > len(answers):
        return Gate("support", said)
    return Gate("conflict" if stances["conflict"] > stances["support"] else "inconclusive", said)


def evidence_gate(swap: Swap, evidence: Evidence, min_snippets: int) -> Gate:
    """Enough snippets must hold the new value and not the old. A search that failed is never a reason to go ahead."""

    def supports(text: str) -> bool:
        held = Holdings(text)
        return held.gives(swap.new.keys) and not held.gives(swap.old.keys - swap.new.keys)

    supporting = sum(supports(snippet.text) for snippet in evidence.snippets)
    said = f"{supporting} of {count(len(evidence.snippets), 'snippet')} had the new value and not the old"
    if supporting >= min_snippets:
        return Gate("support", said)
    if evidence.failures or not evidence.attempts:
        failures = "; ".join(evidence.failures) or "no search could be made"
        return Gate("inconclusive", f"the retrieval failed: {failures}")
    return Gate("inconclusive", f"{said}, and it takes {min_snippets}")


def passes_gates(resample: Gate | None, evidence: Gate | None) -> bool:
    """None is a gate that is off, or was not reached."""
    if resample and resample.result != "inconclusive":
        return resample.result == "support"
    return evidence.result == "support" if evidence else resample is None


def swaps_between(passage: str, revision: str, context: str = "") -> tuple[Swap, ...] | None:
    """The value-for-value replacements that make the revision, or None if anything else differs."""
    old, new = find_facts(passage, context), find_facts(revision, context)
    if _skeleton(passage, old) != _skeleton(revision, new):
        return None
    swaps = tuple(Swap(a, b, " ".join(revision[b.start : b.end].split())) for a, b in zip(old, new) if a.keys != b.keys)
    like_for_like = all(a.parts == b.parts and not a.fits(b) and (a.sure or b.sure) for a, b, _ in swaps)
    return swaps if like_for_like else None


def _skeleton(text: str, facts: Sequence[Fact]) -> list[list[str]]:
    """The words between the values."""
    numbering = re.match(LIST_MARK, text)
    edges = [
        numbering.end() if numbering else 0,
        *(edge for fact in facts for edge in (fact.start, fact.end)),
        len(text),
    ]
    gaps = (text[start:end].casefold() for start, end in zip(edges[::2], edges[1::2]))
    return [[word for word in re.findall(_WORD, gap) if word not in _FILLER] for gap in gaps]


def _whole(passage: str, quotes: Sequence[Span], revision: str, context: str) -> str:
    """A revision of the quote alone, set in its passage."""
    if swaps_between(passage, revision, context) is None:
        for start, end in quotes:
            if swaps_between(passage[start:end], revision, context):
                return passage[:start] + revision.strip().rstrip(".。") + passage[end:]
    return revision


def _kind(before: Counter[str], after: Counter[str]) -> str:
    if after - before:
        return "replacement" if before - after else "addition"
    return "wording" if before == after else "drop" if after else "emptied"


def _without_a_replacement(
    passage: str, revisions: Sequence[str], before: Counter[str], after: Sequence[Counter[str]]
) -> Decision:
    changed = {_kind(before, tally): text for text, tally in zip(revisions, after) if text.split() != passage.split()}
    if "addition" in changed:
        return Decision("refused", "addition", "A revision adds a specific fact and replaces none.")
    if "drop" in changed:
        return Decision("refused", "drop", "A revision drops a specific fact and puts none in its place.")
    if "emptied" in changed:
        return Decision("suggested", "emptied", "The revision is emptied of information.", (), changed["emptied"])
    if "wording" in changed:
        return Decision("suggested", "wording", "The revision changes wording alone.", (), changed["wording"])
    return Decision("refused", "unchanged", "Neither producer changed the passage.")


def _brought_in(text: str, known: str, context: str = "") -> str:
    """The text's specific facts that `known` lacks, as words for a message."""
    held, facts = Holdings(known), find_facts(text, f"{known}\n{context}")
    new = (text[fact.start : fact.end] for fact in facts if fact.sure and not held.gives(fact.keys))
    return ", ".join(f"“{words}”" for words in list(dict.fromkeys(new))[:5])


def _first_words_swapped(draft: str, rewrite: str) -> tuple[str, str]:
    """A sentence whose first word alone is new may have had a name exchanged there. Gives the new word and the old."""

    def by_what_follows(text: str, other: str) -> dict[str, str]:
        held = Holdings(other)
        gone = (fact for fact in find_facts(text) if fact.sort == "name" and not held.gives(fact.keys))
        return {
            text[fact.end : fact.end + 12]: text[fact.start : fact.end]
            for fact in gone
            if text.startswith(" ", fact.end)
        }

    old, new = by_what_follows(draft, rewrite), by_what_follows(rewrite, draft)
    return next(((f"“{new[rest]}”", f"“{old[rest]}”") for rest in old if rest in new), ("", ""))


def _stance(answer: str, swap: Swap, question: str) -> str:
    held = Holdings(answer)
    if held.gives(swap.old.keys - swap.new.keys):
        return "conflict"
    if held.gives(swap.new.keys):
        return "support"
    return "conflict" if blind.conflicts(blind.stated(answer, question), swap.new) else "silent"
