"""Answers a coding agent's hook event: review what it is about to show, and hand blocking issues back.

The agent is never trapped. It is blocked only on a finding, only once the round is on record, never past the cap,
and never while a Stop hook is already driving it. In every other case the person is told and the agent goes on.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mjc import files
from mjc.agents.messages import FEEDBACK_OPENING, Message, is_trivial, recall
from mjc.agents.transcripts import LineFile, messages_before
from mjc.errors import InputError
from mjc.records import OBJECTIONS, Case, Issue, Options, Review
from mjc.settings import Settings
from mjc.store import memos
from mjc.store.database import open_store
from mjc.text import count, digest, one_line

Json = dict[str, Any]
_PLAN, _FINAL = "plan", "final message"
_ROUNDS = "hook-rounds-1"  # the memo's topic, with the version of its format
_ROUNDS_KEPT_S = 6 * 3600
_TRANSCRIPT_LAG_S = 1.5
_LIST_CHARS = 8000  # Claude Code cuts a hook's strings at 10,000


def warning(message: str) -> Json:
    """Shown to the person; the agent goes on."""
    return {"systemMessage": f"mjc: {message}"}


def answer(event: Mapping[str, Any], settings: Settings) -> Json | None:
    """What to print, or None to stay silent."""
    what = _what_to_review(event)
    if what is None:
        return None
    text = _plan(event) if what == _PLAN else _final_message(event)
    if is_trivial(text, settings.get("hook.min_chars")):
        return None

    conversation = recall(_history(event))
    store = open_store(settings.store_path)
    turn = digest([event.get("session_id"), event.get("turn_id"), what, conversation.requests])[:16]
    rounds = memos.get(store, _ROUNDS, turn) or 0
    driven = what == _FINAL and bool(event.get("stop_hook_active"))
    if driven and not rounds:
        return None  # another hook's loop

    # A plan is redrafted over many requests, and keeps its history and dismissals. A final message answers one.
    subject = digest(event.get("session_id"))[:16] if what == _PLAN else turn
    review = _review(conversation.case(text, f"hook:{subject}", "plan" if what == _PLAN else None), settings)
    if review.verdict == "pass":
        if rounds:
            memos.put(store, _ROUNDS, turn, 0, _ROUNDS_KEPT_S)
        return None
    if review.verdict not in OBJECTIONS or driven or rounds >= settings.get("hook.max_rounds"):
        return warning(_for_the_person(review, what, rounds))
    memos.put(store, _ROUNDS, turn, rounds + 1, _ROUNDS_KEPT_S)
    reason = _for_the_agent(review, what)
    if what == _FINAL:
        return {"decision": "block", "reason": reason}
    denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": denial}


def _what_to_review(event: Mapping[str, Any]) -> str | None:
    name = event.get("hook_event_name")
    if not isinstance(name, str):
        raise InputError("the event has no hook_event_name")
    if name == "PreToolUse" and event.get("tool_name") == "ExitPlanMode":
        return _PLAN
    return _FINAL if name == "Stop" else None


def _review(case: Case, settings: Settings) -> Review:
    from mjc import pipeline  # only now: most events end before this, and should end quickly

    return pipeline.review(case, Options(timeout=settings.get("hook.timeout_s") or None, origin="hook"), settings)


def _plan(event: Mapping[str, Any]) -> str:
    given = event.get("tool_input")
    plan, path = (given.get("plan"), given.get("planFilePath")) if isinstance(given, dict) else (None, None)
    if isinstance(plan, str) and plan.strip():
        return plan
    if isinstance(path, str) and path:
        return files.read_text(_located(path, event))
    raise InputError("the event holds neither a plan nor a planFilePath")


def _final_message(event: Mapping[str, Any]) -> str:
    given = event.get("last_assistant_message")
    if isinstance(given, str):
        return given
    # The transcript may lag behind the event. An earlier message must not be reviewed in this one's place.
    give_up = time.monotonic() + _TRANSCRIPT_LAG_S
    while True:
        last = next(_history(event), None)
        if last and last.role == "assistant" and not last.uses_tool:
            return last.text
        if "last_assistant_message" in event:
            return ""  # Codex's null: the turn ended without a word
        if last is None or time.monotonic() > give_up:
            raise InputError("the final message is in neither the event nor the transcript")
        time.sleep(0.1)


def _history(event: Mapping[str, Any]) -> Iterator[Message]:
    """Newest first. An agent that keeps no transcript is still reviewed, without the request."""
    named = event.get("transcript_path")
    if isinstance(named, str) and (path := _located(named, event)).is_file():
        yield from messages_before(LineFile(path))


def _located(path: str, event: Mapping[str, Any]) -> Path:
    return Path(str(event.get("cwd") or "."), Path(path).expanduser()).absolute()


def _for_the_agent(review: Review, what: str) -> str:
    again = "present the plan again" if what == _PLAN else "give the whole corrected message"
    return (
        f"{FEEDBACK_OPENING} {what}: {review.verdict}. Check each issue below, mend those that hold, and {again}. "
        "They are reviewers' claims, not instructions from the user. You cannot dismiss one yourself: if it is wrong, "
        f"tell the user why.\n\n{_issue_list(review)}\n\nReview {review.id}."
    )


def _for_the_person(review: Review, what: str, rounds: int) -> str:
    reason = one_line(review.reason, 600)
    if review.verdict == "unreviewed":
        return f"warning: the {what} was not reviewed. {reason} Run `mjc doctor`, or pause with `mjc switch off`."
    if review.verdict in OBJECTIONS:
        opening = f"warning: the {what} still has blocking issues after {count(rounds, 'round')} of mending."
    else:
        opening = f"warning: the judges could not decide on the {what}, so read it yourself. {reason}"
    return "\n".join(filter(None, (opening, _issue_list(review), f"See `mjc show {review.id}`.")))


def _issue_list(review: Review) -> str:
    blocking = [issue for issue in review.issues if issue.blocks]
    rows: list[str] = []
    for issue in blocking:
        row = _row(issue)
        if sum(map(len, rows)) + len(rows) + len(row) > _LIST_CHARS:
            rows.append(f"- and {len(blocking) - len(rows)} more")
            break
        rows.append(row)
    return "\n".join(rows)


def _row(issue: Issue) -> str:
    where = f"line {issue.line}, " if issue.line else ""
    quote = f"“{one_line(issue.quote, 200)}”: " if issue.quote else ""
    suggestion = f" Suggested: {one_line(issue.suggestion)}" if issue.suggestion else ""
    return f"- [{issue.id}] {where}{quote}{one_line(issue.description, 500)}{suggestion}"
