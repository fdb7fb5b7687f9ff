"""Replies recorded from real models, played through the real pipeline for someone who has no key yet."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mjc import files, pipeline
from mjc.providers.catalogue import family_of
from mjc.providers.deadline import Deadline
from mjc.providers.seat import CallError, Completion, Price, Request, Seat
from mjc.records import Case, Options, Review, case_from_dict
from mjc.settings import DEFAULTS, Settings
from mjc.store.events import Listener

ORIGIN = "demo"


class _Playback:
    def __init__(self, calls: Sequence[Mapping[str, Any]], wait_s: float) -> None:
        self._calls = iter(calls)
        self._wait_s = wait_s

    def complete(self, request: Request, deadline: Deadline) -> Completion:
        call = next(self._calls, None)
        if call is None or not deadline.sleep(self._wait_s):
            raise CallError("final", "the recording has ended")
        return Completion(call["reply"], "stop", call["prompt_tokens"], call["completion_tokens"])


def case() -> Case:
    return case_from_dict(files.read_packaged("demo/recording.json")["case"])


def run(
    settings: Settings,
    listener: Listener | None = None,
    stop: Deadline | None = None,
    review_id: str | None = None,
    pace_s: float = 0.5,
) -> Review:
    """`pace_s` is how long the quickest judge seems to think."""
    recording = files.read_packaged("demo/recording.json")
    seats = []
    for place, (model, calls) in enumerate(recording["replies"].items(), 2):
        playback = _Playback(calls, pace_s * place / 2)
        seats.append(Seat(f"recorded:{model}", family_of(model), playback, price=Price(0, 0, 0)))
    options = Options(judges=tuple(seats), origin=ORIGIN, recording=recording["label"], **recording["options"])
    # The user's own rule or evidence backends would ask for replies that were never recorded.
    as_recorded = replace(settings, values=DEFAULTS)
    return pipeline.review(case(), options, as_recorded, listener=listener, stop=stop, review_id=review_id)
