"""The route that puts a question to a panel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mjc.deliberation import briefing
from mjc.deliberation.records import ROUNDS, SIZES, STRATEGIES
from mjc.deliberation.run import deliberate as hold
from mjc.shapes import Between
from mjc.web import reviewing
from mjc.web.jobs import Job
from mjc.web.messages import Field, Request, Response
from mjc.web.site import Site

# Experts are not among these: one may name its own model, and who sits is the admin's choice.
_TERMS = {
    "options": Field([str], "The positions to choose among. By default, approve and reject."),
    "size": Field(SIZES, "How many experts sit."),
    "rounds": Field(ROUNDS, "The most rounds of debate after the first vote."),
    "converge": Field([set(STRATEGIES)], "What to try, in order, if the panel stays split."),
    "pool_ratio": Field(Between(0, 1), "The share of experts from the shipped pool; the overseer writes the rest."),
    "max_tokens": Field(range(1, 1_000_000_001), "A hard budget of tokens."),
}
DELIBERATE = {
    "question": Field(str, "The question to decide.", required=True),
    "context": Field(str, "What the experts should know."),
    **_TERMS,
    **reviewing.LIMITS,
    **reviewing.ASYNC,
}


def deliberate(site: Site, request: Request) -> Response:
    values, options, settings = request.values, reviewing.options_of(site, request), site.settings()
    question, context = values["question"], values.get("context", "")
    shared = {name: getattr(options, name) for name in (*reviewing.LIMITS, "max_chars", "origin")}
    own = {name: values.get(name) for name in _TERMS}
    terms = briefing.as_terms(**{**shared, **own, "options": own["options"] or None})
    briefing.prepare(question, context, terms, settings)  # bad input must not wait in the queue to be refused

    def work(job: Job) -> Mapping[str, Any]:
        return hold(question, context, terms, settings, listener=job.hear, stop=job.stop, review_id=job.id).to_dict()

    return reviewing.run(site, request, work)
