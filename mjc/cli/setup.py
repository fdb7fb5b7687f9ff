"""`setup`: keys, and local models."""

from __future__ import annotations

import argparse
import functools
import getpass
import sys
from dataclasses import replace

from mjc import settings as stored
from mjc.cli import console
from mjc.cli.commands import Runner
from mjc.cli.options import names
from mjc.cli.progress import Draw, bar
from mjc.committee.panel import convene
from mjc.errors import SettingsError
from mjc.providers import catalogue, ollama
from mjc.providers.probe import probe
from mjc.providers.seat import CallError
from mjc.providers.seating import keyed_providers
from mjc.records import Options
from mjc.settings import Settings
from mjc.text import one_line


def setup(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("--local", action="store_true", help="pull three small models into a running Ollama, and seat them")
    add("--provider", type=names, default=(), metavar="A,B", help="the vendors to set up; accepts their own variables")
    add("--yes", "-y", action="store_true", help="ask nothing")
    return _setup


def _setup(args: argparse.Namespace) -> int:
    settings = stored.load(args.settings)
    if args.local:
        settings = _pull_local(settings, args.yes)
    else:
        for name in args.provider or _choose_vendors(settings, args.yes):
            settings = _add_vendor(settings, name, args.yes)
        if not convene(Options(), settings).seats:
            settings = _find_local(settings, args.yes)
    seats = convene(Options(), settings).seats
    if seats:
        console.out(f"Judges: {one_line(', '.join(seat.name for seat in seats))}\nNext: mjc judge-only FILE")
    else:
        console.out("No judges yet. Run `mjc setup` with a vendor's key, or start Ollama and run `mjc setup --local`.")
    return 0


def _ask(question: str, unseen: bool = False) -> str:
    try:
        return (getpass.getpass if unseen and sys.stdin.isatty() else input)(question).strip()
    except EOFError:
        console.out("")
        return ""


def _agrees(question: str) -> bool:
    return _ask(f"{question} [y/N] ").lower() in ("y", "yes")


def _variable_set(name: str, settings: Settings) -> str | None:
    return next((v for v in catalogue.provider(name, settings).key_env if settings.environ.get(v)), None)


def _choose_vendors(settings: Settings, yes: bool) -> list[str]:
    keyed = keyed_providers(settings)
    vendors = [name for name in catalogue.provider_names(settings) if catalogue.provider(name, settings).key_env]
    for name in vendors:
        if name not in keyed and (variable := _variable_set(name, settings)):
            console.out(f"{variable} is set. mjc uses it only if you choose {name} (--provider {name}).")
    if yes:
        return [name for name in vendors if name in keyed]
    console.out("Vendors: " + ", ".join(name + (" (has a key)" if name in keyed else "") for name in vendors))
    return _ask("Which do you want to add? Three makers is best; Enter skips: ").lower().replace(",", " ").split()


def _add_vendor(settings: Settings, name: str, yes: bool) -> Settings:
    variable = _variable_set(name, settings)
    accept = bool(variable and not settings.key(name) and (yes or _agrees(f"Use {variable} for {name}?")))
    key = "" if yes or accept else _ask(f"Key for {name} (not shown; Enter skips): ", unseen=True)
    if not (key or accept or settings.key(name)):
        console.out(f"{name}: skipped, no key")
        return settings
    trial = replace(settings, environ={**settings.environ, stored.key_variable(name): key}) if key else settings
    result = probe(name, trial)
    console.out(f"{name}: {'ok' if result.ok else 'failed'}, {result.message}")
    if not (key or accept) or not (result.ok or (not yes and _agrees("Keep it all the same?"))):
        return settings
    if settings.get("current.committee"):
        console.out("Your settings name a committee, which stays; remove current.committee, or pass --tier.")
    return stored.save_key(settings, name, key) if key else stored.change(settings, {"providers": {name: {}}})


def _find_local(settings: Settings, yes: bool) -> Settings:
    try:
        judges = ollama.committee(ollama.installed(settings))
    except CallError:
        return settings
    if judges and (yes or _agrees(f"Ollama is running. Seat {one_line(', '.join(judges))}?")):
        return _seat(settings, judges)
    return settings


def _pull_local(settings: Settings, yes: bool) -> Settings:
    sizes = catalogue.shipped()["local_models"]
    try:
        have = ollama.installed(settings)
    except CallError as error:
        raise SettingsError(f"no Ollama answers ({error}); start it with `ollama serve`, or set OLLAMA_HOST") from None
    missing = [model for model in sizes if model not in have]
    if missing:
        console.out(f"This downloads about {sum(sizes[model] for model in missing):.1f} GB: {', '.join(missing)}.")
        if not (yes or _agrees("Go on?")):
            return settings
    for model in missing:
        try:
            with bar() as draw:
                ollama.pull(model, settings, functools.partial(_draw_download, draw, model))
        except CallError as error:
            raise SettingsError(f"cannot pull {model}: {error}; `mjc setup` seats the models that you have") from None
        console.out(f"{model}: pulled")
    return _seat(settings, ollama.committee(list(sizes)))


def _draw_download(draw: Draw, model: str, done: int, total: int) -> None:
    draw(done, total, f"{model}  {done / 1e9:.1f} of {total / 1e9:.1f} GB")


def _seat(settings: Settings, judges: list[str]) -> Settings:
    # The address is saved because agents start mjc without OLLAMA_HOST. No screen: one small model passes too much.
    address = catalogue.provider("ollama", settings).base_url
    current = {"committee": judges, "screen_enabled": False}
    return stored.change(settings, {"providers": {"ollama": {"base_url": address}}, "current": current})
