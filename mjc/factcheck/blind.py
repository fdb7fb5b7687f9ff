"""Asks a question without showing anyone's answer to it. `--answer-first` and the resample gate both stand on this."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from mjc.committee import prompts
from mjc.committee.replies import object_schema, read_object, text_of
from mjc.factcheck.facts import Fact, Holdings, as_name, find_facts, sentence_around
from mjc.providers.caller import Answer, Caller, Job
from mjc.providers.seat import Completion, Seat
from mjc.records import Case, Source
from mjc.text import terms

_OPENING = """Answer the question below on your own. Reply with one JSON object and nothing else. Its key answer is \
the answer alone, in a few words, in the question's language, with numbers in digits. Leave it empty if you do not \
know, or if the question has no short answer that can be checked."""
_HAN = r"(?![不是没无对否])[\u4e00-\u9fff·]{2,8}"  # a short Chinese answer that is no yes or no
_MAX_RIVALS = 200
_SCHEMA = object_schema(answer={"type": "string"})


def ask(
    caller: Caller, stage: str, seats: Sequence[Seat], question: str, sources: Sequence[Source]
) -> list[Answer[str]]:
    fenced = [*(prompts.fence("source", source.text) for source in sources), prompts.fence("question", question)]
    prompt = "\n\n".join([_OPENING, prompts.ground_rules(), *fenced])
    caller.emit("stage", stage)
    return caller.ask_all(
        [Job(seat, stage, prompt, functools.partial(_read, prompt=prompt), _SCHEMA) for seat in seats]
    )


def stated(answer: str, question: str) -> list[Fact]:
    """The values that an answer gives, less those that it only repeats from the question."""
    asked, facts = Holdings(question), find_facts(answer)
    bare = answer.strip().rstrip(".。")
    if (len(facts) == 1 and facts[0].end - facts[0].start == len(bare)) or (not facts and re.fullmatch(_HAN, bare)):
        # A lone word that is the whole answer is what was asked for.
        facts = [facts[0]._replace(sure=True) if facts else as_name(answer, 0, len(answer))]
    return [fact for fact in facts if not asked.gives(fact.keys)]


def conflicts(answered: Sequence[Fact], value: Fact) -> bool:
    """Whether the answer gives something else of this value's sort, and not the value."""
    return any(fact.sure and fact.is_rival_of(value) for fact in answered) and not any(map(value.fits, answered))


def compare(answer: str, case: Case) -> tuple[str, Fact | None]:
    """The outcome, and for a conflict the content's value whose sentence is closest to the question."""
    answered = stated(answer, case.task)
    held, asked = Holdings(case.content), terms(case.task)
    claimed = stated(case.content, case.task)
    missing = [f for f in answered if f.sure and not held.gives(f.keys) and not any(map(f.fits, claimed))]
    rivals = [claim for claim in claimed if conflicts(missing, claim) and not any(map(claim.fits, answered))]

    def closeness(claim: Fact) -> tuple[bool, bool, int]:
        start, end = sentence_around(case.content, claim.start, claim.end)
        return any(fact.sort == claim.sort for fact in missing), claim.sure, len(asked & terms(case.content[start:end]))

    if rivals:
        return "conflict", max(rivals[:_MAX_RIVALS], key=closeness)
    return "agrees" if len(missing) < sum(fact.sure for fact in answered) else "uncheckable", None


def _read(completion: Completion, prompt: str) -> str:
    return text_of(read_object(completion, "answer", prompt), "answer", limit=300)
