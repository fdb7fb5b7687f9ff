"""The library's door onto reviews and deliberations."""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Union

from mjc import pipeline, verifier
from mjc.errors import InputError, suggest
from mjc.providers.deadline import Deadline
from mjc.records import Case, Issue, Options, Review, Source
from mjc.settings import Settings, load
from mjc.store.events import Listener
from mjc.text import place

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from mjc.deliberation.records import Deliberation

T = TypeVar("T")
Texts = Union[str, Iterable[Union[str, Source]]]


def verify(text: str, sources: Texts = ()) -> list[Issue]:
    """What code alone finds in the text. No model is called and nothing is stored."""
    if not isinstance(text, str):
        raise InputError(f"verify takes text, not {type(text).__name__}")
    return place(verifier.verify(text, [source.text for source in as_sources(sources)]), text)


def review(
    output: str,
    task: str = "",
    sources: Texts = (),
    *,
    kind: str = "answer",
    memory: Texts = (),
    path: str | None = None,
    subject: str | None = None,
    settings: Settings | str | Path | None = None,
    on_event: Listener | None = None,
    stop: Deadline | None = None,
    **options: Any,
) -> Review:
    """Review `output`. `options` are the command line's, as the fields of `records.Options`."""
    case = Case(output, task, as_sources(sources), as_sources(memory), kind, path, subject or path)
    return pipeline.review(case, as_options(**options), as_settings(settings), listener=on_event, stop=stop)


async def areview(output: str, task: str = "", sources: Texts = (), **arguments: Any) -> Review:
    """`review`, awaitable. Cancelling the task ends the review."""
    return await in_thread(review, output, task, sources, **arguments)


def review_many(cases: Iterable[Any], executor: Executor | None = None, **arguments: Any) -> list[Review]:
    """A review for each case, in order. `arguments` are those of `review_each`."""
    return list(review_each(cases, executor, **arguments))


def review_each(
    cases: Iterable[str | Case | Mapping[str, Any]],
    executor: Executor | None = None,
    *,
    task: str = "",
    sources: Texts = (),
    kind: str = "answer",
    in_flight: int | None = None,
    settings: Settings | str | Path | None = None,
    on_event: Listener | None = None,
    stop: Deadline | None = None,
    **options: Any,
) -> Generator[Review, None, None]:
    """`review_many` one at a time, in constant memory. `max_cost` is for all the cases together.

    A case is a text, a `Case`, or a mapping like a row of `mjc batch`; `task`, `sources` and `kind` go with all but a
    `Case`. One that cannot be reviewed comes back `unreviewed`, with an `error`.
    """
    from mjc.batch import engine
    from mjc.batch.columns import as_case

    if isinstance(cases, (str, bytes, Mapping)):
        raise InputError("`cases` must be a list of cases; `review` takes a single one")
    shared = Case("", task, as_sources(sources), kind=kind)

    def items() -> Iterator[engine.Task[Review] | Review]:
        for number, case in enumerate(cases, 1):
            try:
                yield engine.Task(as_case(case, shared), lambda review: review)
            except InputError as error:
                yield engine.unreviewed(f"case {number}: {error}")

    pool = executor.get_executor() if executor and hasattr(executor, "get_executor") else executor  # a Dask client
    chosen, loaded = as_options(**{"origin": "batch", **options}), as_settings(settings)
    return engine.run(
        items(), chosen, loaded, kind=kind, executor=pool, in_flight=in_flight, listener=on_event, stop=stop
    )


class Panel:
    """Experts and terms that are used for many questions. `terms` are the fields of `deliberation.records.Terms`.

    `experts` are `Expert`s, dicts or bare hats, or the path of a JSON file. `backend` is one judge, for all of them.
    """

    def __init__(
        self, experts: Any = None, *, backend: Any = None, settings: Settings | str | Path | None = None, **terms: Any
    ) -> None:
        from mjc.deliberation.briefing import as_terms

        if backend is not None and terms.setdefault("judges", backend) is not backend:
            raise InputError("give `backend` or `judges`, not both")
        is_file = isinstance(experts, str) and experts.lower().endswith(".json")
        self.terms = as_terms(experts=Path(experts) if is_file else experts, **terms)
        self.settings = settings

    def deliberate(
        self,
        question: str,
        context: str = "",
        *,
        on_event: Listener | None = None,
        stop: Deadline | None = None,
        **terms: Any,
    ) -> Deliberation:
        """`terms` go over the panel's own, for this question."""
        from mjc.deliberation import run

        chosen = Panel(**{**vars(self.terms), **terms}).terms
        return run.deliberate(question, context, chosen, as_settings(self.settings), listener=on_event, stop=stop)

    async def adeliberate(self, question: str, context: str = "", **arguments: Any) -> Deliberation:
        return await in_thread(self.deliberate, question, context, **arguments)


def deliberate(
    question: str, context: str = "", *, on_event: Listener | None = None, stop: Deadline | None = None, **terms: Any
) -> Deliberation:
    """Ask a panel to decide. `terms` are the arguments of `Panel`."""
    return Panel(**terms).deliberate(question, context, on_event=on_event, stop=stop)


async def adeliberate(question: str, context: str = "", **arguments: Any) -> Deliberation:
    """`deliberate`, awaitable. Cancelling the task ends the deliberation."""
    return await in_thread(deliberate, question, context, **arguments)


async def in_thread(work: Callable[..., T], *args: Any, **arguments: Any) -> T:
    """Await a function that takes `stop`, and stop it when the awaiting task is cancelled."""
    import asyncio

    with (arguments.pop("stop", None) or Deadline()).within() as stop:
        return await asyncio.to_thread(functools.partial(work, *args, stop=stop, **arguments))


def as_sources(texts: Texts) -> tuple[Source, ...]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts] if texts else []
    if isinstance(texts, Mapping) or not all(isinstance(text, (str, Source)) for text in listed):
        raise InputError("each source must be text or a Source(name, text); for a file, pass what it holds")
    return tuple(text if isinstance(text, Source) else Source(f"source {n}", text) for n, text in enumerate(listed, 1))


def as_options(**options: Any) -> Options:
    known = [field.name for field in fields(Options)]
    for name in options.keys() - known:
        raise InputError(f"unknown option '{name}'; {suggest(name, known)}")
    judges = options.get("judges") or ()
    if isinstance(judges, str):
        judges = [name.strip() for name in judges.split(",") if name.strip()]
    return Options(**{**options, "judges": tuple(judges) if isinstance(judges, Iterable) else (judges,)})


def as_settings(settings: Settings | str | Path | None) -> Settings:
    return settings if isinstance(settings, Settings) else load(settings)
