"""What producers are asked, and how their replies are read."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import replace

from mjc.committee import prompts
from mjc.committee.replies import object_schema, read_object, text_of
from mjc.factcheck.checking import in_batches, numbered_schema, read_numbered
from mjc.factcheck.facts import Holdings, blanked, find_facts
from mjc.providers.caller import Answer, Job, Unreadable
from mjc.providers.seat import MAX_REPLY_BYTES, Completion, Seat
from mjc.records import Case, Issue
from mjc.repair.passages import Passage, Revision, excerpt
from mjc.repair.workshop import Workshop
from mjc.text import one_line

_TEXT = {"type": "string"}
_REVISIONS = numbered_schema("revisions", object_schema(number={"type": "integer"}, text=_TEXT))
_FORM = """Reply with one JSON object and nothing else. Its key revisions is a list with one entry for each passage. \
Each entry has number, and text: the whole passage as it should read, with no comment."""
_OPENINGS = {
    "revise": "You are the reviser. Each numbered passage below has an error in its disputed words. Work out the right "
    "value yourself, from the sources if there are any. Replace the wrong value, keep every other word as it is, and "
    "add nothing. If you do not know the right value, give the passage back unchanged.",
    "soften": "You are the softener. Each numbered passage below makes a claim that nobody could confirm. Put it more "
    "cautiously, in the same language. Add no number, date or name, and change none.",
}
_DRAFT_FORM = "Reply with one JSON object and nothing else. Its key text is the whole text, with no comment on it."
_REWRITE = """You are the rewriter. Reviewers sent your draft back with the issues below. Mend them, and leave the \
rest as it is. Keep every number, date and name, and add none that is not in the task or a source. A claim marked \
unknown or unchecked may only be put more cautiously, keeping its words."""


def revise(
    shop: Workshop, case: Case, stage: str, passages: Sequence[Passage], seats: Sequence[Seat]
) -> dict[Passage, list[Revision]]:
    """Each seat's revision of each passage, made alone. `stage` is "revise" or "soften", and `case` is masked."""
    asked = [(seat, batch) for batch in in_batches(passages, shop.settings) for seat in seats]
    revisions: dict[Passage, list[Revision]] = {passage: [] for passage in passages}
    for (_, batch), answer in zip(asked, shop.caller.ask_all([_job(case, stage, *pair) for pair in asked])):
        for index, passage in enumerate(batch):
            text = answer.value[index] if answer.value else None
            revisions[passage].append(Revision(answer.seat.name, text, answer.error))
    return revisions


def write(shop: Workshop, author: Seat, case: Case) -> Answer[str]:
    opening = "You are the writer. Do the task below, faithfully to any sources, and state nothing you are unsure of."
    return _compose(shop, author, "write", case, opening, [])


def rewrite(shop: Workshop, author: Seat, case: Case, issues: Sequence[Issue], refusal: str) -> Answer[str]:
    """`refusal` is why the last rewrite of this draft was not taken."""
    marked = [replace(issue, description=f"({issue.status}) {issue.description}") for issue in issues]
    shown = [prompts.fence("draft", case.content), prompts.fence("issues", prompts.listed(marked))]
    if refusal:
        shown.append(f"Your last rewrite was not taken:\n{prompts.fence('why', refusal)}")
    return _compose(shop, author, "rewrite", case, _REWRITE, shown)


def _compose(shop: Workshop, author: Seat, stage: str, case: Case, opening: str, shown: list[str]) -> Answer[str]:
    sources = [prompts.fence("source", source.text) for source in case.sources]
    prompt = "\n\n".join([opening, _DRAFT_FORM, prompts.ground_rules(), *sources, *shown, f"The task:\n{case.task}"])
    read = functools.partial(_read_draft, prompt=prompt)
    return shop.caller.ask(Job(author, stage, prompt, read, object_schema(text=_TEXT)))


def _job(case: Case, stage: str, seat: Seat, passages: Sequence[Passage]) -> Job[list[str]]:
    near = excerpt(case.content, [(passage.start, passage.end) for passage in passages])
    known = Holdings(f"{case.task}\n{near}")
    listed = []
    for number, passage in enumerate(passages, 1):
        listed.append(f"{number}. {one_line(case.content[passage.start : passage.end], 4000)}")
        for issue in passage.issues:
            # Two producers who copy one reviewer's correction are one opinion, so its values are left out.
            said = one_line(issue.description, 600)
            said = blanked(said, [f for f in find_facts(said) if not known.gives(f.keys)], "…")
            listed.append(f"   Disputed: “{one_line(issue.quote, 400)}”. {said}")
    cited = {str(c["quote"]) for passage in passages for i in passage.issues for c in i.citations}
    cited = {words for words in cited if not any(words in source.text for source in case.sources)}
    blocks = [_OPENINGS[stage], prompts.ground_rules(), _FORM, prompts.material(replace(case, content=near))]
    blocks += [
        *(prompts.fence("snippet", text) for text in sorted(cited)),
        prompts.fence("passages", "\n".join(listed)),
    ]
    prompt = "\n\n".join(blocks)
    return Job(seat, stage, prompt, functools.partial(_read, prompt=prompt, expected=len(passages)), _REVISIONS)


def _read(completion: Completion, prompt: str, expected: int) -> list[str]:
    revisions = []
    for number, entries in enumerate(read_numbered(completion, "revisions", prompt, expected), 1):
        texts = {text_of(entry, "text", limit=8000) for entry in entries}
        if len(texts) != 1:
            raise Unreadable(f"passage {number} needs one revision")
        revisions.append(texts.pop().removeprefix(f"{number}. "))
    return revisions


def _read_draft(completion: Completion, prompt: str) -> str:
    if re.search(r'\{\s*"text"\s*:|</?think', completion.text, re.I):
        text = text_of(read_object(completion, "text", prompt), "text", limit=MAX_REPLY_BYTES)
    elif completion.finish == "length":
        raise Unreadable("it was cut off")
    else:
        text = completion.text.strip()  # a program that just prints its text
    if not text:
        raise Unreadable("it was empty")
    return text.replace("\r\n", "\n")
