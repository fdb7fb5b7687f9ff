"""A judge that follows a script, for testing code that uses mjc. It is never a default, and it judges nothing."""

from __future__ import annotations

import itertools
import json
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any

from mjc.records import VOTES

_numbers = itertools.count(1)


class ScriptedJudge:
    """Gives its replies in turn, and then repeats the last.

    A reply is a verdict ("pass"), a dict sent as JSON, raw text, an exception to raise, or a function from the prompt
    to one of these. `issues` and `confidence` go with a bare verdict. `prompts` keeps what it was asked.
    """

    def __init__(
        self,
        *replies: Any,
        name: str | None = None,
        family: str | None = None,
        issues: Sequence[Mapping[str, Any]] = (),
        confidence: float = 0.9,
        delay_s: float = 0,
    ) -> None:
        if not replies:
            raise TypeError("ScriptedJudge needs a reply, as in ScriptedJudge('pass')")
        self.replies = list(replies[0] if isinstance(replies[0], (list, tuple)) else replies)
        self.name = name or f"scripted:{next(_numbers)}"
        self.family = family or self.name
        self.issues = list(issues)
        self.confidence = confidence
        self.delay_s = delay_s
        self.prompts: list[str] = []

    def complete(self, prompt: str) -> str:
        with _turns:
            reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
            self.prompts.append(prompt)
        time.sleep(self.delay_s)
        if callable(reply):
            reply = reply(prompt)
        if isinstance(reply, Exception):
            raise reply
        if reply in VOTES:
            reply = {"issues": self.issues, "verdict": reply, "confidence": self.confidence}
        return reply if isinstance(reply, str) else json.dumps(reply)


_turns = threading.Lock()  # not on the judge, which must be able to travel to another process
