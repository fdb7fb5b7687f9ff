"""Turns a judge's name, or an object that can complete a prompt, into a seat."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mjc.errors import SettingsError, suggest
from mjc.providers import catalogue
from mjc.providers.deadline import Deadline
from mjc.providers.seat import CallError, Completion, Price, Request, Seat
from mjc.records import plain
from mjc.settings import Settings, key_variable
from mjc.text import digest

_FREE = Price(0, 0, 0)


@dataclass(frozen=True, eq=False, repr=False)
class _InProcess:
    answer: Callable[[str], Any]

    def complete(self, request: Request, deadline: Deadline) -> Completion:
        try:
            text = self.answer(request.prompt)
        except Exception as error:  # the user's code: any failure is an abstention
            raise CallError("final", f"{type(error).__name__}: {error}") from error
        if not isinstance(text, str):
            raise CallError("final", f"the backend returned {type(text).__name__}, not text")
        return Completion(text)


def seats_for(judges: Iterable[Any], settings: Settings) -> tuple[Seat, ...]:
    """One seat a judge. Objects that share a name are numbered; a model named twice is refused."""
    seats: dict[str, Seat] = {}
    for judge in judges:
        seat = seat_for(judge, settings)
        if seat.name in seats:
            if isinstance(judge, str):
                raise SettingsError(f"judge '{seat.name}' is named twice")
            seat = replace(seat, name=f"{seat.name}#{len(seats) + 1}")
        seats[seat.name] = seat
    return tuple(seats.values())


def seat_for(judge: Any, settings: Settings) -> Seat:
    if isinstance(judge, Seat):
        return judge
    if not isinstance(judge, str):
        return _object_seat(judge)
    host, _, model = (part.strip() for part in judge.partition(":"))
    if not model:
        raise SettingsError(f"judge '{judge}' must be provider:model or command:NAME, as in ollama:qwen2.5:14b")
    known = catalogue.models(settings)
    if host == "command":
        return _command_seat(model, known.get(f"command:{model}", {}), settings)
    seat = _model_seat(catalogue.provider(host, settings), model, known, settings)
    siblings = (
        _model_seat(catalogue.provider(host, settings), name.partition(":")[2], known, settings)
        for name, entry in known.items()
        if name.startswith(f"{host}:") and name != seat.name and entry.get("grade") and entry["family"] == seat.family
    )
    return replace(seat, siblings=tuple(siblings))


def keyed_providers(settings: Settings) -> list[str]:
    """The providers that a tier may seat. A vendor's own variable counts only once the settings name that provider."""
    named = settings.get("providers")

    def usable(name: str) -> bool:
        if name not in named:
            return bool(settings.key(name))
        provider = catalogue.provider(name, settings)
        keyless = not provider.key_env
        return keyless or bool(settings.key(name, provider.key_env))

    return [name for name in catalogue.provider_names(settings) if usable(name)]


def _price(entry: Mapping[str, Any]) -> Price | None:
    if "input" not in entry or "output" not in entry:
        return None
    return Price(entry["input"], entry["output"], entry.get("cached", entry["input"]))


def _model_seat(provider: catalogue.Provider, model: str, known: Mapping[str, Any], settings: Settings) -> Seat:
    from mjc.providers.endpoint import Endpoint

    name = f"{provider.name}:{model}"
    entry = known.get(name) or known.get(name.removesuffix(":latest"), {})
    key = settings.key(provider.name, provider.key_env)
    if provider.needs_key and not key:
        variables = " or ".join((key_variable(provider.name), *provider.key_env[:1]))
        raise SettingsError(f"no key for {name}: run `mjc setup`, or set {variables}")
    provider = replace(provider, context=entry.get("context", provider.context))
    return Seat(
        name,
        entry.get("family") or catalogue.family_of(model),
        Endpoint(provider, model, key),
        entry.get("grade"),
        _price(entry) or (_FREE if provider.dialect == "ollama" and not key else None),
        provider.context,
        provider.max_tokens,
        provider.timeout_s,
        provider.max_issues,
        lane=provider.base_url,
        concurrency=provider.concurrency,
        fingerprint=digest([model, plain(provider)]),
    )


def _command_seat(name: str, entry: Mapping[str, Any], settings: Settings) -> Seat:
    from mjc.providers.command import Command

    presets, own = catalogue.shipped()["presets"], settings.get("commands")
    if name not in own and name not in presets:
        raise SettingsError(f"unknown command judge '{name}'; {suggest(name, [*own, *presets])}")
    given = own.get(name, {})
    spec = {**presets.get(given.get("preset", name), {}), **given}
    if not spec.get("command"):
        raise SettingsError(f"command judge '{name}' needs a `command` or a `preset` in {settings.path}")
    folder = settings.path.parent if "command" in given else None
    output_file = spec.get("output_file")
    return Seat(
        f"command:{name}",
        spec.get("family") or catalogue.family_of(name),
        Command(tuple(spec["command"]), folder, output_file, spec.get("wait_for_output_s", 0)),
        entry.get("grade"),
        _price(entry),
        entry.get("context", Seat.context),
        timeout_s=spec.get("timeout_s", 180),
        lane=output_file or f"command:{name}",
        concurrency=1 if output_file else None,  # one file holds one reply
        fingerprint=digest([spec, str(folder)]),
    )


def _object_seat(judge: Any) -> Seat:
    answer = getattr(judge, "complete", judge)
    if not callable(answer):
        raise SettingsError(
            f"a judge is a name, a function or an object with complete(prompt), not {type(judge).__name__}"
        )
    name = str(getattr(judge, "name", None) or getattr(judge, "__name__", type(judge).__name__))
    price = getattr(judge, "price", None)
    return Seat(
        name,
        str(getattr(judge, "family", None) or catalogue.family_of(name.split(":", 1)[-1])),
        _InProcess(answer),
        price=Price(price[0], price[1], price[0]) if price else None,
        context=getattr(judge, "context", Seat.context),
        timeout_s=600,
        lane=name,
    )
