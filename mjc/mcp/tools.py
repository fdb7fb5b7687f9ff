"""The tools. They are few and small, since their schemas sit in the agent's context on every turn.

An agent chooses what is reviewed, never how: judges, rule and stages come from the person's settings alone.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from mjc import settings
from mjc.errors import InputError, NotFoundError
from mjc.mcp.jobs import Job, Jobs
from mjc.mcp.protocol import Json
from mjc.records import Case, Options, Review
from mjc.settings import Settings
from mjc.shapes import misfit
from mjc.text import well_formed

INSTRUCTIONS = (
    "mjc has your work checked by code and by models of other makers. Call `review` on a plan before you build it, "
    "and on an answer or final report before you give it. Only the verdict `pass` is a pass."
)
_ORIGIN = "mcp"
_MEND = "Mend the blocking issues and review again. You cannot dismiss one: if it is wrong, tell the user why."
_NEXT = {
    "pass": "Go ahead.",
    "revise": _MEND,
    "reject": f"It is unusable as it stands. {_MEND}",
    "need_human": "This is not a pass. Show the user the issues and let them decide.",
    "unreviewed": "This is not a pass. Tell the user that it was not reviewed, and why; `mjc doctor` helps them.",
}


class Tool(NamedTuple):
    description: str
    properties: Mapping[str, Json]
    required: tuple[str, ...]
    run: Callable[[Json, Settings, Job], Json]


def listing() -> list[Json]:
    return [
        {
            "name": name,
            "description": tool.description,
            "inputSchema": {"type": "object", "properties": tool.properties, "required": list(tool.required)},
        }
        for name, tool in TOOLS.items()
    ]


def start(name: str, arguments: Json, jobs: Jobs, settings_path: str | None) -> Job:
    """The job that answers this call. Settings are read for each one, so that a new key needs no restart."""
    given = _checked(TOOLS[name], arguments)
    if name == "result" and (running := jobs.get(given["job_id"])):
        return running
    return jobs.start(lambda job: TOOLS[name].run(given, settings.load(settings_path), job))


def still_running(job: Job) -> Json:
    return {"status": "running", "job_id": job.id, "next": "There is no verdict yet. Call `result` with this job_id."}


def _checked(tool: Tool, arguments: Json) -> Json:
    shape = {
        name: set(schema["enum"]) if "enum" in schema else [str] if schema["type"] == "array" else str
        for name, schema in tool.properties.items()
    }
    missing = [f"'{name}' is required" for name in tool.required if arguments.get(name) is None]
    problem = misfit({well_formed(name[:100]): value for name, value in arguments.items()}, shape)
    if problem or missing:
        raise InputError(problem or missing[0])
    return {
        name: well_formed(value) if isinstance(value, str) else [well_formed(item) for item in value]
        for name, value in arguments.items()
        if value is not None
    }


def _refuse_inside_a_judge() -> None:
    from mjc.providers.command import INSIDE_JUDGE

    if os.environ.get(INSIDE_JUDGE):
        raise InputError("you are sitting as one of mjc's judges: give your own opinion, with no further review")


def _review(given: Json, loaded: Settings, job: Job) -> Json:
    from mjc import pipeline
    from mjc.library import as_sources

    _refuse_inside_a_judge()
    sources = as_sources(given.get("sources", ()))
    # In a space of their own, so that an agent's reviews never pose as the history of one of the person's files.
    subject = f"{_ORIGIN}:{given['subject']}" if given.get("subject") else None
    case = Case(given["output"], given["task"], sources, kind=given.get("kind", "answer"), subject=subject)
    if case.kind == "diff":  # so that issues carry each file's own path and line
        from mjc.changes import cases

        change = cases.from_patch(case.content.encode(), "the output")
        case = replace(cases.case_of(change, case.task, sources), subject=subject)
    return _for_the_agent(
        pipeline.review(case, Options(origin=_ORIGIN), loaded, listener=job.hear, stop=job.stop, review_id=job.id)
    )


def _for_the_agent(review: Review) -> Json:
    """The document less its rounds, but for what only they say: who abstained, and why."""
    document = {name: value for name, value in review.to_dict().items() if name != "rounds"}
    silent = {opinion.judge: opinion.error for held in review.rounds for opinion in held.opinions if opinion.error}
    abstained = [{"judge": judge, "error": error} for judge, error in silent.items()]
    return {**document, "abstained": abstained, "next": _NEXT[review.verdict]}


def _deliberate(given: Json, loaded: Settings, job: Job) -> Json:
    from mjc.deliberation.briefing import as_terms
    from mjc.deliberation.run import deliberate

    _refuse_inside_a_judge()
    terms = as_terms(options=given.get("options") or None, origin=_ORIGIN)
    question, context = given["question"], given.get("context", "")
    result = deliberate(question, context, terms, loaded, listener=job.hear, stop=job.stop, review_id=job.id)
    return _decision(result.to_dict())


def _decision(document: Json) -> Json:
    """The document less its rounds, but for the last, whose votes hold the reasons for the decision."""
    kept = {name: value for name, value in document.items() if name != "rounds"}
    return {**kept, "final_votes": document["rounds"][-1]["votes"] if document["rounds"] else []}


def _dispose(given: Json, loaded: Settings, job: Job) -> Json:
    from mjc.dispositions import dispose

    entry = dispose(loaded, given["review_id"], given["issue_id"], given["action"], given.get("reason", ""), "agent")
    review_id, issue_id = entry["review_id"], entry["issue_id"]
    advice = "Noted for the user. Mend it, and review again."
    if entry["action"] == "reject":
        advice = (
            "Noted for the user; the verdict stands. Tell them why you disagree. They alone can dismiss it, with "
            f"`mjc dispose {review_id} {issue_id} --reject --reason TEXT` or in the console."
        )
    kept = {name: entry[name] for name in ("review_id", "issue_id", "action", "reason", "actor")}
    return {**kept, "lifts_block": False, "next": advice}


def _stored(given: Json, loaded: Settings, job: Job) -> Json:
    """A job that this process no longer holds, as after a restart."""
    from mjc.store import reviews
    from mjc.store.database import open_store

    found = reviews.select(open_store(loaded.store_path), "id = ?", (given["job_id"],))
    if not found:
        raise NotFoundError(f"no job has the id '{given['job_id'][:100]}'; make the call again")
    stored = found[0]
    return _decision(stored.document) if stored.kind == reviews.DELIBERATION else _for_the_agent(stored.review)


def _text(description: str) -> Json:
    return {"type": "string", "description": description}


def _texts(description: str) -> Json:
    return {"type": "array", "items": {"type": "string"}, "description": description}


TOOLS = {
    "review": Tool(
        "Have your answer, plan, code or report checked by code and by a committee of models. Returns a verdict (pass, "
        "revise, reject, need_human, unreviewed) and issues that quote your text. Only pass is a pass. A slow call "
        "returns a job_id for `result`.",
        {
            "task": _text("What the user asked, in their words"),
            "output": _text("The whole text to review, not a path"),
            "sources": _texts("Texts that it must be faithful to, such as documents or test output"),
            "kind": {
                **_text("Default: answer. diff is a unified diff; deliver is a final report on finished work"),
                "enum": ["answer", "plan", "design", "code", "diff", "deliver"],
            },
            "subject": _text("A name for this piece of work; give it again to learn what is fixed, open and new"),
        },
        ("task", "output"),
        _review,
    ),
    "deliberate": Tool(
        "Ask a panel of experts to decide an open question. Returns the decision (null if they cannot agree), its "
        "confidence and the dissent. It costs more than a review. A slow call returns a job_id for `result`.",
        {
            "question": {"type": "string"},
            "context": _text("All that the panel should know"),
            "options": _texts("The choices. Default: approve, reject"),
        },
        ("question",),
        _deliberate,
    ),
    "dispose": Tool(
        "Record that you accept or dispute an issue of a review. The user sees it. It lifts no block: only they can.",
        {
            "review_id": {"type": "string"},
            "issue_id": {"type": "string"},
            "action": {"type": "string", "enum": ["adopt", "reject"]},
            "reason": _text("Why; required to reject"),
        },
        ("review_id", "issue_id", "action"),
        _dispose,
    ),
    "result": Tool(
        "Wait for a call that returned a job_id. If it is still running, call this again.",
        {"job_id": {"type": "string"}},
        ("job_id",),
        _stored,
    ),
}
