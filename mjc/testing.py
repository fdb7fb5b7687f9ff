"""A judge that follows a script, for testing code that uses mjc. It is never a default, and it judges nothing."""

from __future__ import annotations

import itertools
import json
import re
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any

from mjc.deliberation import jobs
from mjc.records import VOTES

_numbers = itertools.count(1)
_OVERSEEING: dict[str, dict[str, Any]] = {jobs.SELECT: {"experts": []}, jobs.CLARIFY: {"question": ""}}


class ScriptedJudge:
    """Gives its replies in turn, and then repeats the last.

    A reply is a verdict ("pass"), a dict sent as JSON, raw text, an exception to raise, or a function from the prompt
    to one of these. `issues` and `confidence` go with a bare verdict. `prompts` keeps what it was asked.

    On a panel a reply may be a bare position ("approve"), which `conviction` and `evidence_quality` go with. As the
    overseer it picks no expert and asks no question, and uses up no reply, unless its next is a dict made for that.
    """

    def __init__(
        self,
        *replies: Any,
        name: str | None = None,
        family: str | None = None,
        issues: Sequence[Mapping[str, Any]] = (),
        confidence: float = 0.9,
        delay_s: float = 0,
        conviction: str = "high",
        evidence_quality: str = "high",
    ) -> None:
        if not replies:
            raise TypeError("ScriptedJudge needs a reply, as in ScriptedJudge('pass')")
        self.replies = list(replies[0] if isinstance(replies[0], (list, tuple)) else replies)
        self.name = name or f"scripted:{next(_numbers)}"
        self.family = family or self.name
        self.issues = list(issues)
        self.confidence = confidence
        self.delay_s = delay_s
        self.conviction = conviction
        self.evidence_quality = evidence_quality
        self.prompts: list[str] = []
        self._given = 0

    def complete(self, prompt: str) -> str:
        with _turns:
            self.prompts.append(prompt)
            reply = self.replies[min(self._given, len(self.replies) - 1)]
            for opening, nothing in _OVERSEEING.items():
                if prompt.startswith(opening) and not (isinstance(reply, dict) and reply.keys() & nothing.keys()):
                    return json.dumps(nothing)
            self._given += 1
        time.sleep(self.delay_s)
        if callable(reply):
            reply = reply(prompt)
        if isinstance(reply, Exception):
            raise reply
        if prompt.startswith((jobs.EXPERT, jobs.OVERRIDE)):
            if isinstance(reply, str) and re.fullmatch(r"[^{}\n]+", reply):
                grades = {"conviction": self.conviction, "evidence_quality": self.evidence_quality}
                reply = {"position": reply, **grades, "reasoning": f"Scripted to say {reply}.", "dissent_points": []}
        elif reply in VOTES:
            reply = {"issues": self.issues, "verdict": reply, "confidence": self.confidence}
        return reply if isinstance(reply, str) else json.dumps(reply)


_turns = threading.Lock()  # not on the judge, which must be able to travel to another process
