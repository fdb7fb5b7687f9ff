"""The state of an installation, and each problem with its remedy."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from mjc import __version__
from mjc.arbiter.confidence import diversity
from mjc.bench.trust import committee_figures
from mjc.committee import profiles
from mjc.committee.panel import Panel
from mjc.errors import MjcError
from mjc.providers import catalogue, ollama
from mjc.providers.probe import probe
from mjc.providers.seat import CallError
from mjc.providers.seating import keyed_providers
from mjc.settings import Settings, key_variable
from mjc.store import reviews
from mjc.store.database import open_store

Problem = tuple[str, str]  # what is wrong, and the remedy


def checkup(settings: Settings, probe_keys: bool = False) -> dict[str, Any]:
    panel, stopped = profiles.usual_panel(settings)
    remedy = f"Mend the committee or its rule in {settings.path}."
    problems = [(stopped, remedy)] if stopped else list(_seat_problems(panel, settings))
    usage, trust = None, None
    rule = settings.get("current.rule") or "majority"
    try:
        store = open_store(settings.store_path)
        with store.transaction():
            usage = reviews.totals(store, 3600 * settings.get("cache.ttl_hours"))
        trust = committee_figures(settings)
    except MjcError as error:
        problems.append((str(error), "Reviews run but are not kept. Set MJC_HOME to a folder that you can write."))
    if os.name == "posix" and settings.saved_keys and settings.keys_path.stat().st_mode & 0o077:
        problems.append(("Other users can read your keys.", f"Run: chmod 600 {settings.keys_path}"))
    keys = key_origins(settings)
    for name in keys if probe_keys else ():
        result = probe(name, settings)
        if not result.ok:
            problems.append((f"{name}: {result.message}", f"Run `mjc setup --provider {name}`."))
    return {
        "version": __version__,
        "home": str(settings.home),
        "settings": str(settings.path) if settings.path.exists() else None,
        "catalogue_as_of": catalogue.shipped()["as_of"],
        "keys": keys,
        "tier": settings.get("current.tier"),
        "rule": rule,
        "profile": settings.get("current.profile") if rule == "weighted" else None,
        "seats": [{"judge": seat.name, "family": seat.family, "grade": seat.grade} for seat in panel.seats],
        "screen": panel.screen and panel.screen.name,
        "usage": usage,
        "trust": trust,
        "problems": [{"problem": problem, "remedy": remedy} for problem, remedy in problems],
    }


def key_origins(settings: Settings) -> dict[str, str]:
    """Where each usable provider's key comes from. Never the key."""
    origins = {}
    for name in keyed_providers(settings):
        places = {key_variable(name): settings.environ.get(key_variable(name))}
        places[settings.keys_path.name] = settings.saved_keys.get(name)
        places.update((v, settings.environ.get(v)) for v in catalogue.provider(name, settings).key_env)
        origins[name] = next((place for place, key in places.items() if key), "needs no key")
    return origins


def _seat_problems(panel: Panel, settings: Settings) -> Iterator[Problem]:
    if not panel.seats:
        yield "There are no judges, so only code checks run.", "Run `mjc setup`, or `mjc setup --local`."
    elif len(panel.seats) == 1 or diversity([seat.family for seat in panel.seats]) == "low":
        yield "The committee is short of makers, so its judges miss the same things.", "Add a vendor: `mjc setup`."
    local = [seat.name.partition(":")[2] for seat in panel.everyone if seat.name.startswith("ollama:")]
    try:
        have = ollama.installed(settings) if local else []
    except CallError as error:
        yield f"Ollama does not answer: {error}", "Start it with `ollama serve`, or mend its address."
        return
    for model in local:
        if model.removesuffix(":latest") not in have:
            yield f"Ollama lacks {model}.", f"Run: ollama pull {model}"
