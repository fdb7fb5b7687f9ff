"""Tries a provider's key."""

from __future__ import annotations

from typing import NamedTuple

from mjc.errors import SettingsError
from mjc.masking import mask
from mjc.providers import catalogue
from mjc.providers.caller import Caller, Job
from mjc.providers.deadline import Deadline
from mjc.providers.endpoint import Endpoint
from mjc.providers.seat import CallError
from mjc.providers.seating import seat_for
from mjc.settings import Settings
from mjc.text import one_line

_PATIENCE_S = 20


class Probe(NamedTuple):
    ok: bool
    message: str


def probe(name: str, settings: Settings) -> Probe:
    """One tiny request to the budget model, since some model lists are public and none shows an empty account."""
    provider = catalogue.provider(name, settings)
    graded = [(e["grade"], judge) for judge, e in catalogue.models(settings).items() if e.get("grade")]
    own = sorted(judge for judge in graded if judge[1].startswith(f"{name}:"))
    try:
        if not own:
            listed = Endpoint(provider, "", settings.key(name, provider.key_env)).list_models(Deadline(_PATIENCE_S))
            return Probe(True, f"it lists {len(listed)} models")
        job = Job(seat_for(own[0][1], settings), "probe", "Reply with the word ok.", lambda reply: reply, max_tokens=16)
    except (CallError, SettingsError) as error:
        return Probe(False, one_line(mask(str(error), settings.secrets())))
    answer = Caller(Deadline(_PATIENCE_S), secrets=settings.secrets()).ask(job)
    return Probe(answer.error is None, answer.error or f"{answer.seat.name} answered")
