"""What a transcript's entries say, whichever agent wrote them, and what is worth a review. No I/O.

None of these formats is stable, so an entry that is not understood is passed over, and never an error.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from mjc.records import Case
from mjc.text import well_formed

FEEDBACK_OPENING = "mjc reviewed your"  # how our own feedback starts; it comes back as if the user had typed it
_REQUESTS_KEPT = 3  # the latest is often only "yes, go ahead"
_REQUEST_CHARS = 4000
_NOT_THE_CONVERSATION = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
_NOT_TYPED = (
    "Stop hook feedback:",
    "[Request interrupted",
    "# AGENTS.md instructions",
    FEEDBACK_OPENING,
    *(f"<{tag}" for tag in ("local-command-", "bash-", "task-notification", "system-reminder")),
    *(f"<{tag}" for tag in ("environment_context", "user_instructions", "hook_prompt", "turn_aborted")),
)
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_TOOL_BLOCKS = ("tool_use", "tool_result", "toolCall", "function_call", "custom_tool_call")


@dataclass(frozen=True)
class Message:
    role: str  # user, assistant or tool
    text: str = ""
    uses_tool: bool = False


@dataclass(frozen=True)
class Conversation:
    """What a review needs to know of all that came before a message."""

    requests: tuple[str, ...] = ()  # the user's last few, oldest first
    worked: bool = False  # a tool was used since the last of them

    def after(self, message: Message) -> Conversation:
        if message.role == "user":
            return Conversation((*self.requests, _shortened(message.text))[-_REQUESTS_KEPT:])
        return replace(self, worked=self.worked or message.uses_tool)

    @property
    def task(self) -> str:
        if len(self.requests) < 2:
            return "".join(self.requests)
        earlier = "\n\n".join(self.requests[:-1])
        return f"{self.requests[-1]}\n\n(For context only, what the user said before that:)\n{earlier}"

    def case(self, text: str, subject: str | None = None, kind: str | None = None) -> Case:
        return Case(text, self.task, kind=kind or ("deliver" if self.worked else "answer"), subject=subject)


def recall(newest_first: Iterable[Message]) -> Conversation:
    """The conversation that these messages end, reading back no further than it needs."""
    requests: list[str] = []
    worked = False
    for message in newest_first:
        if message.role == "user":
            requests.insert(0, _shortened(message.text))
            if len(requests) == _REQUESTS_KEPT:
                break
        worked |= message.uses_tool and not requests
    return Conversation(tuple(requests), worked)


def read_message(entry: Any) -> Message | None:
    """Claude Code and OpenClaw nest a message under `message`, and Codex under `payload`."""
    if not isinstance(entry, dict) or any(entry.get(flag) for flag in _NOT_THE_CONVERSATION):
        return None
    body = entry.get("message") or entry.get("payload")
    if entry.get("type") not in ("user", "assistant", "message", "response_item") or not isinstance(body, dict):
        return None
    role, content = body.get("role", entry["type"]), body.get("content")
    listed = content if isinstance(content, list) else [{"type": "text", "text": content}]
    blocks = [block for block in listed if isinstance(block, dict)]
    texts = [
        block["text"] for block in blocks if block.get("type") in _TEXT_BLOCKS and isinstance(block.get("text"), str)
    ]
    uses_tool = role == "toolResult" or any(block.get("type") in _TOOL_BLOCKS for block in (*blocks, body))
    if role == "user":
        texts = [] if uses_tool else [text for text in texts if not text.lstrip().startswith(_NOT_TYPED)]
    text = well_formed("\n\n".join(texts)).strip()
    if text and role in ("user", "assistant"):
        return Message(role, text, uses_tool)
    return Message("tool", uses_tool=True) if uses_tool else None


def is_trivial(text: str, min_chars: int) -> bool:
    """Whether it states too little to be worth a call. Questions to the user state nothing, and do not count."""
    sentences = re.split(r"(?<=[.!?\n])(?=\s)|(?<=[\n。！？])", text)
    stated = "".join(sentence for sentence in sentences if not sentence.rstrip().endswith(("?", "？")))
    return len(" ".join(stated.split())) < max(min_chars, 1)


def _shortened(request: str) -> str:
    """A long request is mostly pasted material, and what is asked stands before or after it."""
    if len(request) <= _REQUEST_CHARS:
        return request
    half = _REQUEST_CHARS // 2
    return f"{request[:half]}\n[{len(request) - 2 * half:,} characters left out]\n{request[-half:]}"
