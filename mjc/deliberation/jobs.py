"""What experts and the overseer are asked, and how their replies are read."""

from __future__ import annotations

import functools
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mjc.committee.prompts import fence, ground_rules
from mjc.committee.replies import choice_schema, object_schema, read_object, text_of, word_of
from mjc.deliberation import experts
from mjc.deliberation.records import GRADES, Expert, Member, Vote
from mjc.providers.caller import Job, Unreadable
from mjc.providers.seat import Completion, Seat
from mjc.text import one_line

# How each kind of prompt opens.
EXPERT = "You are an expert on a panel that decides a question."
SELECT = "You are the overseer of a panel. Choose its experts."
CLARIFY = "You are the overseer of a panel that has not agreed. You may ask it one question."
OVERRIDE = "You are the overseer of a panel that is stuck. Weigh its arguments, and decide the question yourself."

_TEXT = {"type": "string"}
_MAX_POINTS = 10
# Small models copy an example's placeholders, so the form is told in words.
_VOTE = (
    "Reply with one JSON object and nothing else. Its keys: reasoning (two short sentences), position, conviction and "
    "evidence_quality (each low, medium or high), and dissent_points (a list of your short objections to the other "
    "positions; it may be empty)."
)


class Matter(NamedTuple):
    """What is to be decided, with secrets masked."""

    question: str
    context: str
    options: tuple[str, ...]

    def shown(self) -> str:
        blocks = [fence("context", self.context)] if self.context else []
        allowed = ", ".join(json.dumps(option, ensure_ascii=False) for option in self.options)
        meaning = " (approve means yes, reject means no)" if self.options == ("approve", "reject") else ""
        return "\n".join([*blocks, fence("question", self.question), f"The positions are: {allowed}{meaning}."])


class Selection(NamedTuple):
    picked: list[Expert]
    written: list[Expert]


def option_key(text: str) -> str:
    """Case, spacing, quotes and a full stop do not make another position."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", text).casefold()).strip(" \"'“”").removesuffix(".")


def vote(seat: Seat, matter: Matter, member: Member, standing: Sequence[Vote], clarifying: str | None) -> Job[Vote]:
    """A first vote while nothing is `standing`, and a debate after. Others are shown without names or models."""
    manner = experts.dispositions().get(member.disposition.lower().replace("skeptic", "sceptic"), "")
    focus = f"\nlook first at: {member.focus}" if member.focus else ""
    role = fence("role", f"field: {member.hat}\ndisposition: {member.disposition}{focus}")
    paragraphs = [f"Judge it in this role:\n{role}\n{manner}".rstrip()]
    if standing:
        own = [held for held in standing if held.expert == member.name]
        others = [held for held in standing if held.expert != member.name]
        paragraphs += [
            f"This is a debate round. The other experts said:\n{_said('others', others)}",
            f"You said:\n{_said('yours', own)}" if own else "",
            f"The overseer asks:\n{fence('overseer', clarifying)}" if clarifying else "",
            "Vote again. Change your position for a better argument, never to join a majority.",
        ]
    return _vote_job(seat, "debate" if standing else "vote", EXPERT, matter, paragraphs)


def override(seat: Seat, matter: Matter, standing: Sequence[Vote]) -> Job[Vote]:
    return _vote_job(seat, "override", OVERRIDE, matter, [_said("experts", standing)])


def clarify(seat: Seat, matter: Matter, standing: Sequence[Vote]) -> Job[str]:
    form = (
        "Reply with one JSON object and nothing else. Its key question holds one short new question about the point "
        "on which the experts differ, or is empty if none would help."
    )
    prompt = _prompt(CLARIFY, form, matter, [_said("experts", standing)])

    def read(completion: Completion) -> str:
        try:
            asked = one_line(text_of(read_object(completion, "question", prompt), "question"), 500)
        except Unreadable:
            return ""  # it is optional, and not worth a second call
        return "" if option_key(asked) in ("none", option_key(matter.question)) else asked

    return Job(seat, "clarify", prompt, read, object_schema(question=_TEXT))


def select(seat: Seat, matter: Matter, pool: Sequence[Expert], to_pick: int, to_write: int) -> Job[Selection]:
    manners = list(experts.dispositions())
    form = (
        "Reply with one JSON object and nothing else. Its key experts is a list. Each entry has hat (a field of "
        f"knowledge), disposition ({', '.join(manners)}) and focus (a few words on what to look at first)."
    )
    listed = fence("pool", "\n".join(f"{expert.hat} ({expert.disposition})" for expert in pool))
    asks = [f"Take the {to_pick} hats of this pool that suit the question best:\n{listed}"] if to_pick else []
    asks.append(f"Add {to_write} with hats of your own, made for this question. Mix the dispositions.")
    prompt = _prompt(SELECT, form, matter, asks)
    entry = object_schema(hat=_TEXT, disposition=choice_schema(*manners), focus=_TEXT)
    limit = {"maxItems": to_pick + to_write} if seat.max_issues else {}

    def read(completion: Completion) -> Selection:
        entries = read_object(completion, "experts", prompt)["experts"]
        named = [e for e in entries if isinstance(e, dict) and text_of(e, "hat")] if isinstance(entries, list) else []
        if entries and not named:
            raise Unreadable("'experts' must be a list of objects, each with a hat")
        return _selection(named, pool if to_pick else (), to_pick, to_write)

    return Job(seat, "select", prompt, read, object_schema(experts={"type": "array", "items": entry, **limit}))


def _selection(entries: Sequence[Mapping[str, Any]], pool: Sequence[Expert], to_pick: int, to_write: int) -> Selection:
    known = {option_key(t): e for e in reversed(pool) for t in (e.hat, e.name, f"{e.hat} ({e.disposition})")}
    picked: dict[str, Expert] = {}
    written: dict[str, Expert] = {}
    for entry in entries:
        hat = text_of(entry, "hat", limit=80)
        if pooled := known.get(option_key(hat)):
            picked[pooled.name] = pooled
        else:  # its `model` is never read: a reply must not choose where the question is sent
            made = Expert(hat, text_of(entry, "disposition", limit=40), focus=text_of(entry, "focus", limit=200))
            written.setdefault(option_key(hat), made)
    return Selection(list(picked.values())[:to_pick], list(written.values())[:to_write])


def _vote_job(seat: Seat, stage: str, opening: str, matter: Matter, paragraphs: Sequence[str]) -> Job[Vote]:
    prompt = _prompt(opening, _VOTE, matter, paragraphs)
    grade, limit = choice_schema(*GRADES), {"maxItems": seat.max_issues} if seat.max_issues else {}
    schema = object_schema(  # reasoning first, so that the position follows from it
        reasoning=_TEXT,
        position=choice_schema(*matter.options),
        conviction=grade,
        evidence_quality=grade,
        dissent_points={"type": "array", "items": _TEXT, **limit},
    )
    return Job(seat, stage, prompt, functools.partial(_read_vote, prompt=prompt, options=matter.options), schema)


def _read_vote(completion: Completion, prompt: str, options: Sequence[str]) -> Vote:
    reply = read_object(completion, "position", prompt)
    position = {option_key(option): option for option in options}.get(option_key(text_of(reply, "position")))
    if position is None:
        raise Unreadable(f"the position must be one of {', '.join(options)}")
    conviction, evidence = word_of(reply, "conviction"), word_of(reply, "evidence_quality")
    if conviction not in GRADES or evidence not in GRADES:
        raise Unreadable("conviction and evidence_quality must each be low, medium or high")
    listed = reply.get("dissent_points")
    points = (
        text_of(point, *point, limit=500) if isinstance(point, dict) else text_of({"": point}, "", limit=500)
        for point in (listed if isinstance(listed, list) else [listed])
    )
    kept = tuple(dict.fromkeys(filter(None, points)))[:_MAX_POINTS]
    return Vote("", "", position, conviction, evidence, text_of(reply, "reasoning"), kept)


def _said(name: str, votes: Sequence[Vote]) -> str:
    lines = (
        f"- For {held.position}: {one_line(held.reasoning, 800)} {one_line('; '.join(held.dissent_points), 600)}"
        for held in votes
    )
    return fence(name, "\n".join(map(str.rstrip, lines)))


def _prompt(opening: str, form: str, matter: Matter, paragraphs: Sequence[str]) -> str:
    # What every expert shares comes first, where a server's prompt cache can reuse it.
    return "\n\n".join(filter(None, (f"{opening} {ground_rules()}", form, matter.shown(), *paragraphs)))
