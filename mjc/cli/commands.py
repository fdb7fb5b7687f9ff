"""Every command, grouped by what a person wants to do.

`home` is "module:function" in this package. The function adds the command's options to a parser, and returns the
function that runs it and gives the exit code.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import NamedTuple

Runner = Callable[[argparse.Namespace], int]


class Command(NamedTuple):
    home: str
    summary: str
    example: str = ""


GROUPS = {
    "Get started": {
        "demo": Command("demo:demo", "Watch a recorded committee at work, with no key"),
        "setup": Command("setup:setup", "Add vendors' keys or local models", "--local"),
        "doctor": Command("doctor:doctor", "Show keys, seats, cache and usage, and what to mend"),
    },
    "Review something": {
        "verify": Command("verify:verify", "Check files by code alone, as a linter does", "report.md --fix"),
        "judge-only": Command(
            "reviewing:judge_only", "Review a text with the committee", "answer.md --source notes.md"
        ),
        "plan": Command("plan:plan", "Review a plan before any code is written", "PLAN.md"),
        "diff": Command("diff:diff", "Review a git change, against its plan if you have one", "main --plan PLAN.md"),
        "gate": Command("reviewing:gate", "Gate a design, code or delivery; JSON out", "--stage deliver report.md"),
        "auto": Command(
            "reviewing:auto", "Review with your notes as context; JSON out", "answer.md --memory MEMORY.md"
        ),
        "batch": Command("batch:batch", "Review every row of a JSONL or CSV file", "answers.csv"),
    },
    "Mend, write and decide": {
        "repair": Command("repair:repair", "Mend what is proved or confirmed", "answer.md --diff"),
        "review": Command("repair:review", "Write a text, review it and rewrite it", '--task "Explain CRDTs"'),
        "dispose": Command("dispose:dispose", "Adopt or reject an issue", 'last ISSUE --reject --reason "It is right"'),
        "deliberate": Command("deliberate:deliberate", "Ask a panel to decide an open question", '"Should we merge?"'),
    },
    "Look back": {
        "history": Command("history:history", "List stored reviews, or prune them", "--verdict revise"),
        "show": Command("history:show", "Show one stored review", "last --raw"),
        "webui": Command("webui:webui", "Serve the web console and the HTTP API", "--port 8123"),
        "savings": Command("savings:savings", "Show the calls, money and time avoided", "--days 30"),
    },
    "Measure the committee": {
        "bench": Command("bench:bench", "See what each judge and the whole chain catch", "--set quick"),
        "audit": Command(
            "audit:audit", "Plant defects in your accepted content and see what is caught", "docs/guide.md"
        ),
        "calibrate": Command("calibrate:calibrate", "Learn from labels whom to trust", "--apply"),
        "replay": Command("replay:replay", "Derive stored verdicts again under another rule", "--rule veto"),
        "knowledge-probe": Command("knowledge:probe", "Try each evidence backend"),
    },
    "Connect an agent": {
        "init": Command("init:init", "Install the skill, MCP server and hooks for an agent", "--target claude-code"),
        "mcp": Command("mcp:mcp", "Serve MCP over stdio"),
        "hook": Command("hook:hook", "Review an agent's event from stdin"),
        "switch": Command("hook:switch", "Pause or resume the hooks' reviews", "off"),
        "scan": Command("scan:scan", "Review the messages in an agent's transcripts", "transcript.jsonl --follow"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}

_CLOSING = """Examples:
  mjc verify report.md
  mjc judge-only answer.md --task "Summarise the notes" --source notes.md
  mjc diff main --plan PLAN.md

Exit codes: 0 pass, 2 revise, 3 reject, 4 need_human, 5 unreviewed, 1 bad usage or input.
`mjc COMMAND --help` lists a command's options."""


def overview() -> str:
    groups = (
        "\n".join([f"{title}:", *(f"  {name:<17}{command.summary}" for name, command in group.items())])
        for title, group in GROUPS.items()
    )
    opening = "mjc reviews what AI agents write before it ships.\n\nusage: mjc COMMAND [options]"
    return "\n\n".join([opening, *groups, _CLOSING])
