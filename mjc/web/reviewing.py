"""Routes that start work, follow it and stop it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mjc import demo, pipeline
from mjc.changes import patch
from mjc.changes.cases import case_of
from mjc.changes.model import Change
from mjc.committee import rubrics
from mjc.errors import InputError, NotFoundError
from mjc.masking import mask
from mjc.records import RULES, TIERS, Case, Options, Source
from mjc.settings import Settings
from mjc.shapes import Between
from mjc.store import events, reviews
from mjc.web.access import ADMIN, ADMIN_ONLY, require
from mjc.web.jobs import Job, Work
from mjc.web.messages import Field, Request, Response, reply
from mjc.web.site import Site

_MAX_SOURCES = 200
_MAX_SUBJECT_CHARS = 4096
_PATIENCE_S = 5

# A request names no judge, rubric file or profile: who sits, and what is read from disk, is the admin's choice.
LIMITS = {
    "tier": Field(set(TIERS), "Which seats to fill. By default, the server's committee."),
    "timeout": Field(Between(0.001, 86_400), "One deadline in seconds, at most the server's --timeout."),
    "max_cost": Field(Between(0, 1_000_000), "A hard cap in US dollars, at most the server's --max-cost."),
}
_STAGES = {
    "rule": Field(set(RULES), "How votes become a verdict."),
    "debate_rounds": Field(range(3), "The most rounds of debate."),
    "screen": Field(bool, "Let one cheap judge pass it first."),
    "cache": Field(bool, "Reuse an identical earlier review. On by default."),
    "factcheck": Field(bool, "Have other judges check factual issues. On by default."),
    "falsifier": Field(bool, "Have one more judge attack a pass."),
    "full": Field(bool, "Go on to the committee after code has proved an error."),
    "offline": Field(bool, "Run the code checks alone."),
}
ASYNC = {"async": Field(bool, "Answer 202 at once, with an id to poll, stream or cancel.")}
REVIEW = {
    "output": Field(str, "The text to review.", required=True),
    "task": Field(str, "What its author was asked to do."),
    "sources": Field(object, "Texts that it must be faithful to. An item may also be an object of name and text."),
    "kind": Field(set(rubrics.shipped()), "What the text is, which picks the rubric. By default, answer."),
    "subject": Field(str, "Ties re-reviews and dismissals together. Needs the admin token."),
    **LIMITS,
    **_STAGES,
    **ASYNC,
}


def review(site: Site, request: Request) -> Response:
    case, options, settings = _resolved(site, request)
    if site.jobs.busy:
        pipeline.dry_run(case, options, settings)  # bad input must not wait in the queue to be refused

    def work(job: Job) -> Mapping[str, Any]:
        return pipeline.review(case, options, settings, listener=job.hear, stop=job.stop, review_id=job.id).to_dict()

    return run(site, request, work)


def estimate(site: Site, request: Request) -> Response:
    return reply(pipeline.dry_run(*_resolved(site, request)))


def play_demo(site: Site, request: Request) -> Response:
    settings = site.settings()
    return run(site, request, lambda job: demo.run(settings, job.hear, job.stop, job.id).to_dict())


def run(site: Site, request: Request, work: Work) -> Response:
    job = site.jobs.submit(work, by_admin=request.role == ADMIN)
    if not request.values.get("async"):
        return reply(job.result())
    # Work checks its input before its first event, so bad input is refused here and not at the first poll.
    if job.status != "queued" and job.wait_for_more(0, _PATIENCE_S) and not job.events:
        job.result()
    return _pending(job.id, job.status)


def poll(site: Site, request: Request) -> Response:
    job, review_id = site.job_for(request), request.parts["id"]
    if job:
        return reply(job.result()) if job.status == "done" else _pending(job.id, job.status)
    running = events.is_running(site.store, review_id)
    try:
        return reply(reviews.load(site.store, review_id).document)
    except NotFoundError:
        if running:
            return _pending(review_id, "running", stoppable=False)
        raise


def cancel(site: Site, request: Request) -> Response:
    job = site.own_job(request)
    site.jobs.cancel(job)
    return reply(job.result()) if job.wait(_PATIENCE_S) else _pending(job.id, job.status)


def options_of(site: Site, request: Request) -> Options:
    chosen = {name: value for name, value in request.values.items() if name in LIMITS or name in _STAGES}
    for name in ("timeout", "max_cost"):
        if name in chosen and getattr(site.limits, name) is not None:
            chosen[name] = min(chosen[name], getattr(site.limits, name))
    return replace(site.limits, origin="web" if "sec-fetch-site" in request.headers else "api", **chosen)


def _pending(review_id: str, status: str, stoppable: bool = True) -> Response:
    url = f"/api/reviews/{review_id}"
    links = {"url": url, "events_url": f"{url}/events", "cancel_url": f"{url}/cancel" if stoppable else None}
    return reply({"id": review_id, "status": status, **links}, 202, {"Location": url})


def _resolved(site: Site, request: Request) -> tuple[Case, Options, Settings]:
    case, settings = _case(request, site.limits.max_chars), site.settings()
    # The pipeline masks texts. Names are stored and answered too, and here they are whatever a client sent.
    secrets = settings.secrets()
    sources = tuple(replace(source, name=mask(source.name, secrets)) for source in case.sources)
    case = replace(case, sources=sources, subject=case.subject and mask(case.subject, secrets))
    return case, options_of(site, request), settings


def _case(request: Request, max_chars: int) -> Case:
    values = request.values
    if "subject" in values:
        require(request.role, ADMIN_ONLY)  # a subject opens its earlier reviews
        if len(values["subject"]) > _MAX_SUBJECT_CHARS:
            raise InputError(f"'subject' is over the limit of {_MAX_SUBJECT_CHARS:,} characters")
    output, task, sources = values["output"], values.get("task", ""), _sources(values.get("sources", []))
    kind, subject = values.get("kind", "answer"), values.get("subject")
    if kind != "diff" or len(output) > max_chars:  # the pipeline refuses what is too long, with no parsing done
        return Case(output, task, sources, kind=kind, subject=subject)
    # Not `changes.from_patch`, which looks on this disk for the files that a patch names.
    shown, skipped = patch.parse(output.removeprefix("\ufeff"), "'output'")
    if not (shown or skipped):
        raise InputError("with the kind diff, the content must be a unified diff, as from `git diff`")
    return case_of(Change("'output'", tuple(shown), tuple(skipped), subject), task, sources)


def _sources(given: Any) -> tuple[Source, ...]:
    listed = given if isinstance(given, list) else [given]
    if len(listed) > _MAX_SOURCES:
        raise InputError(f"'sources' has {len(listed):,} items, over the limit of {_MAX_SOURCES}")
    return tuple(_source(item, number) for number, item in enumerate(listed, 1))


def _source(item: Any, number: int) -> Source:
    named = {"name": f"source {number}", **(item if isinstance(item, dict) else {"text": item})}
    if named.keys() != {"name", "text"} or not all(isinstance(value, str) for value in named.values()):
        raise InputError(f"source {number} must be text, or an object of 'name' and 'text'")
    return Source(named["name"][:200], named["text"])
