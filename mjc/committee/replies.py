"""Finds the one JSON object that is a model's answer, among reasoning, prose, drafts and echoes."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from mjc.providers.caller import Unreadable
from mjc.providers.seat import Completion
from mjc.text import well_formed

_REASONING = "think|thinking|thought|reasoning|analysis|scratchpad"
_MARK = re.compile(rf'<(/?)({_REASONING})>|\{{(?=\s*")', re.I)
_MAX_BROKEN = 100  # each failed parse costs a pass over the text


class _Scan(NamedTuple):
    objects: list[tuple[dict[str, Any], str]]  # each with its text
    rest: list[str]  # what lies outside the objects and the reasoning; the last piece follows the last object


def read_object(completion: Completion, key: str, shown: str = "") -> dict[str, Any]:
    """The reply's object that has `key`, with keys in lower case. `shown` is the prompt, which the reply may echo.

    Raises `Unreadable` unless exactly one value for `key` is the model's own.
    """
    scan = _scan(completion.text)
    answers = [(found, text) for found, text in scan.objects if key in found]
    if not answers:
        raise Unreadable(f"no JSON object with '{key}'" if completion.text.strip() else "it was empty")
    own = [found for found, text in answers if not _is_echo(found, text, key, shown)]
    if not own:
        raise Unreadable("its JSON was copied from the text under review")
    if completion.finish == "length" and scan.rest[-1].replace("</json>", "").strip("` \t\r\n"):
        raise Unreadable("it was cut off")
    values = {_squash(json.dumps(found[key], sort_keys=True)) for found in own}
    # A broken object that gives another answer is still another answer.
    stray = re.findall(rf"""["']{key}["']\s*:\s*["']([^"'\n]*)""", "\n".join(scan.rest), re.I)
    if len(values.union(map(_squash, stray))) > 1 or any(found.get("\0twice") == key for found in own):
        raise Unreadable(f"it gave two different values for '{key}'")
    return max(own, key=lambda found: len(str(found)))


def text_of(found: Mapping[str, Any], *keys: str, limit: int = 2000) -> str:
    """The first of these fields that holds text or a number."""
    values = (found.get(key) for key in keys)
    texts = (str(value).strip() for value in values if type(value) in (str, int, float))
    return well_formed(next(filter(None, texts), "")[:limit])


def word_of(found: Mapping[str, Any], *keys: str) -> str:
    """A field as a lower-case word: "Need Human" is "need_human"."""
    return re.sub(r"[\s-]+", "_", text_of(found, *keys).lower().strip(" ."))


def object_schema(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON schema that every vendor's strict mode accepts."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def choice_schema(*words: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(words)}


def _lower_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        key = name.strip().lower()
        if found.setdefault(key, value) != value:
            found["\0twice"] = key
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_lower_keys, strict=False)


def _scan(text: str) -> _Scan:
    """Left to right, so that a reasoning tag inside a JSON string is just text."""
    scan = _Scan([], [""])
    at = kept = broken = 0
    while mark := _MARK.search(text, at):
        at = mark.end()
        if mark[1]:  # some templates leave only the closing tag: everything before it was reasoning
            scan, kept = _Scan([], [""]), at
        elif mark[2]:
            scan.rest[-1] += text[kept : mark.start()]
            closing = re.compile(f"</{mark[2]}>", re.I).search(text, at)
            at = kept = closing.end() if closing else len(text)
            if not closing:
                scan.rest[-1] += mark[0]
        else:
            try:
                found, at = _DECODER.raw_decode(text, mark.start())
            except (ValueError, RecursionError) as error:
                broken += 1
                if broken > _MAX_BROKEN:
                    raise Unreadable("it was a heap of broken JSON") from None
                at = max(at, getattr(error, "pos", at))  # an object inside a broken one is not the answer
                continue
            scan.rest[-1] += text[kept : mark.start()]
            scan.objects.append((found, text[mark.start() : at]))
            scan.rest.append("")
            kept = at
    scan.rest[-1] += text[kept:]
    return scan


def _squash(text: str) -> str:
    return re.sub(r"""[\s\\"']+""", "", text).lower()


def _is_echo(found: dict[str, Any], text: str, key: str, shown: str) -> bool:
    mentions = [match.start() for match in re.finditer(rf"""{key}\\?["']\s*:""", shown, re.I)]
    for mention in mentions[:_MAX_BROKEN]:
        nearby = shown[max(0, mention - 4 * len(text)) : mention + 4 * len(text)]
        if _squash(text) in _squash(nearby):
            return True
        for opening in list(re.finditer(r'\{(?=\s*")', nearby))[:_MAX_BROKEN]:
            try:
                if _DECODER.raw_decode(nearby, opening.start())[0] == found:
                    return True
            except (ValueError, RecursionError):
                continue
    return len(mentions) > _MAX_BROKEN and _squash(text) in _squash(shown)
