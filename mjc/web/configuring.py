"""Routes that show and change the settings.

A request can choose among what exists, and can never set an endpoint, a command or a path. Keys go in and never out.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from mjc import settings as stored
from mjc.checkup import key_origins
from mjc.committee.profiles import usual_panel
from mjc.errors import InputError, NotFoundError, SettingsError, suggest
from mjc.providers import catalogue
from mjc.providers.probe import probe
from mjc.providers.seating import keyed_providers, seats_for
from mjc.records import RULES, TIERS
from mjc.settings import Settings
from mjc.shapes import Between
from mjc.web.messages import Field, Request, Response, reply
from mjc.web.site import Site

_MAX_SEATS = 15
_MAX_KEY_CHARS = 4096
_MODEL = re.compile(r"(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9_.:/@+-]{0,199}")  # one dialect puts it in a URL
_AUTOMATIC = "auto"

CHANGES = {
    "tier": Field(set(TIERS), "Fill the seats from this tier, in place of a named committee."),
    "committee": Field([str], "Judges as provider:model, of providers that exist. An empty list returns to the tier."),
    "rule": Field(set(RULES), "How votes become a verdict. `weighted` needs a profile from `mjc calibrate --apply`."),
    "screen_enabled": Field(bool, "Let one cheap judge pass clean content first."),
    "screen_model": Field(str, f"The judge that screens, or {_AUTOMATIC} for the cheapest seat."),
    "screen_conf": Field(Between(0, 1), "The confidence at which the screen's pass ends a review."),
    "auto_review": Field(bool, "Whether agents' hooks review."),
}
KEY = {"key": Field(str, "The key. Leave it out to remove the saved one.")}


def show(site: Site, request: Request) -> Response:
    settings = site.settings()
    origins = key_origins(settings)
    providers = [
        {
            "name": name,
            "key": origins.get(name),
            "saved": name in settings.saved_keys,
            "variable": stored.key_variable(name),
            "takes_key": bool(catalogue.provider(name, settings).key_env),
        }
        for name in catalogue.provider_names(settings)
    ]
    return reply(
        {
            "current": {name: settings.get(f"current.{name}") for name in CHANGES},
            "providers": providers,
            "commands": [f"command:{name}" for name in settings.get("commands")],
            "models": [{"judge": name, **entry} for name, entry in catalogue.models(settings).items()],
            "catalogue_as_of": catalogue.shipped()["as_of"],
            "tiers": {tier: seating(_with(settings, tier=tier, committee=None, rule=None))["seats"] for tier in TIERS},
            **seating(settings),
        }
    )


def seating(settings: Settings) -> dict[str, Any]:
    """Who would sit. A committee that cannot is a `problem` to show, since this page is where it is mended."""
    panel, problem = usual_panel(settings)
    seats = [{"judge": seat.name, "family": seat.family, "grade": seat.grade} for seat in panel.seats]
    return {"seats": seats, "screen": panel.screen and panel.screen.name, "problem": problem}


def change(site: Site, request: Request) -> Response:
    settings, changes = site.settings(), dict(request.values)
    if "tier" in changes or "committee" in changes:
        changes["committee"] = changes.get("committee") or None
    if changes.get("screen_model") == _AUTOMATIC:
        changes["screen_model"] = None
    _check_judges(changes.get("committee") or [], settings)
    _check_judges([changes["screen_model"]] if changes.get("screen_model") else [], settings)
    if changes.get("rule") == "weighted" and not settings.get("current.profile"):
        raise InputError("the weighted rule needs a profile: run `mjc calibrate --apply`")
    stored.change(settings, {"current": changes})
    return show(site, request)


def save_key(site: Site, request: Request) -> Response:
    settings, key = site.settings(), request.values.get("key")
    name = _provider(request, settings)
    if key and len(key) > _MAX_KEY_CHARS:
        raise InputError(f"that is over {_MAX_KEY_CHARS:,} characters, too long for a key")
    try:
        stored.save_key(settings, name, key)
    except SettingsError as error:
        raise InputError(str(error)) from None
    return show(site, request)


def try_key(site: Site, request: Request) -> Response:
    settings = site.settings()
    name = _provider(request, settings)
    if name not in keyed_providers(settings) and catalogue.provider(name, settings).key_env:
        return reply({"ok": False, "message": "no key is saved"})  # a vendor's own variable is not ours to use yet
    return reply(probe(name, settings)._asdict())


def _provider(request: Request, settings: Settings) -> str:
    name, known = request.parts["provider"], catalogue.provider_names(settings)
    if name not in known:
        raise NotFoundError(f"unknown provider '{name}'; {suggest(name, known)}")
    return name


def _with(settings: Settings, **current: Any) -> Settings:
    return replace(settings, values={**settings.values, "current": {**settings.get("current"), **current}})


def _check_judges(judges: list[str], settings: Settings) -> None:
    if len(judges) > _MAX_SEATS:
        raise InputError(f"a committee has at most {_MAX_SEATS} seats")
    seated = settings.get("current.committee") or ()
    for judge in judges:
        host, _, model = (part.strip() for part in judge.partition(":"))
        if judge in seated:
            continue
        if host == "command":
            if model not in settings.get("commands"):
                raise InputError(f"'{judge}' is not under `commands` in the settings file, the only place to add one")
        elif not _MODEL.fullmatch(model):
            raise InputError(f"judge '{judge}' must be provider:model, as in ollama:qwen2.5:14b")
    try:
        seats_for(judges, settings)
    except SettingsError as error:
        raise InputError(str(error)) from None
