"""The home folder, settings.json and keys.local.json.

The current folder is never searched: a checkout under review must not be able to name commands or endpoints.
"""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mjc import files
from mjc.errors import InputError, SettingsError
from mjc.records import RULES, TIERS
from mjc.shapes import Between, misfit

_SECONDS = Between(0, 86_400)
_PRICE = Between(0, 100_000)
_TOKENS = range(16, 100_000_001)
_MODEL = {"family": str, "grade": {"budget", "flagship"}, "input": _PRICE, "output": _PRICE, "context": _TOKENS}
_RESULTS_PAGES = ("bing", "sogou", "baidu")
BACKENDS = ("folder", "wikipedia", "brave", "tavily", "searxng", "cmd", *_RESULTS_PAGES, "browser")

SHAPE: dict[str, Any] = {
    "providers": {
        "*": {
            "dialect": {"openai", "anthropic", "gemini", "ollama"},
            "base_url": str,
            "key_env": str,
            "json_mode": {"schema", "object", "none"},
            "cap_field": {"max_tokens", "max_completion_tokens"},
            "max_tokens": _TOKENS,
            "context": _TOKENS,
            "timeout_s": _SECONDS,
            "concurrency": range(1, 1025),
            "max_issues": range(1, 201),
            "extra_body": dict,
            "think": object,
            "num_predict": _TOKENS,
            "num_ctx": _TOKENS,
        }
    },
    "commands": {
        "*": {
            "command": [str],
            "preset": {"codex", "claude", "gemini"},
            "timeout_s": _SECONDS,
            "family": str,
            "output_file": str,
            "wait_for_output_s": _SECONDS,
        }
    },
    "models": {"*": {**_MODEL, "cached": _PRICE}},
    "current": {
        "tier": set(TIERS),
        "committee": [str],
        "screen_enabled": bool,
        "screen_model": str,
        "screen_conf": Between(0, 1),
        "falsifier_model": str,
        "rule": set(RULES),
        "profile": str,
        "auto_review": bool,
    },
    "hook": {"min_chars": range(1_000_001), "max_rounds": range(1, 9), "timeout_s": _SECONDS},
    "cache": {"ttl_hours": Between(0, 8760)},
    "yuan_per_usd": Between(0, 1000),
    "factcheck": {"batch": bool},
    "knowledge": {
        "backends": [set(BACKENDS)],
        "folders": [str],
        "urls": dict.fromkeys(("wikipedia", "brave", "tavily", "searxng", *_RESULTS_PAGES), str),
        "browser": {"site": set(_RESULTS_PAGES), "program": str, "sandbox": bool},
        "contact": str,
        "timeout_s": Between(0.1, 600),
        "min_interval_s": Between(0, 600),
        "ttl_hours": Between(0, 8760),
    },
    "repair": {
        "producers": [str],
        "resample_gate": {"enabled": bool, "samples": range(2, 10)},
        "evidence_gate": {"enabled": bool, "min_snippets": range(1, 21), "merge_backends": bool},
    },
}

DEFAULTS: dict[str, Any] = {
    "providers": {},
    "commands": {},
    "models": {},
    "current": {"tier": "standard", "screen_enabled": True, "screen_conf": 0.8, "auto_review": True},
    "hook": {"min_chars": 200, "max_rounds": 2, "timeout_s": 100},
    "cache": {"ttl_hours": 24},
    "yuan_per_usd": 7.0,
    "factcheck": {"batch": True},
    "knowledge": {
        "backends": [],
        "folders": [],
        "urls": {},
        "browser": {"site": "bing", "sandbox": True},
        "timeout_s": 20,
        "min_interval_s": 1,
        "ttl_hours": 24,
    },
    "repair": {
        "resample_gate": {"enabled": False, "samples": 3},
        "evidence_gate": {"enabled": False, "min_snippets": 2, "merge_backends": True},
    },
}

_KEYS_FILE = "keys.local.json"
_writing = threading.Lock()


@dataclass(frozen=True)
class Settings:
    home: Path
    path: Path
    values: Mapping[str, Any]
    saved_keys: Mapping[str, str] = field(repr=False)
    environ: Mapping[str, str] = field(repr=False)

    @property
    def store_path(self) -> Path:
        return self.home / "logs" / "mjc.sqlite3"

    @property
    def keys_path(self) -> Path:
        return self.home / _KEYS_FILE

    def get(self, dotted: str) -> Any:
        """A value such as "current.tier", with its default; None when it has neither."""
        value: Any = self.values
        for key in dotted.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    def key(self, name: str, vendor_variables: tuple[str, ...] = ()) -> str | None:
        """MJC_<NAME>_KEY, then the keys file, then the vendor's own variables, for a caller entitled to pass them."""
        found = [
            self.environ.get(key_variable(name)),
            self.saved_keys.get(name),
            *map(self.environ.get, vendor_variables),
        ]
        return next((_checked_key(name, key) for key in found if key and key.strip()), None)

    def secrets(self) -> tuple[str, ...]:
        """Every key that mjc could use, for masking."""
        named = {provider.get("key_env") for provider in self.get("providers").values()}
        ours = (v for k, v in self.environ.items() if k in named or k.endswith(("_KEY", "_TOKEN")))
        return tuple(key.strip() for key in (*self.saved_keys.values(), *ours))


def key_variable(name: str) -> str:
    return f"MJC_{re.sub(r'[^A-Z0-9]', '_', name.upper())}_KEY"


def find_home() -> Path:
    if os.environ.get("MJC_HOME"):
        return Path(os.environ["MJC_HOME"]).expanduser().absolute()
    above_package = Path(__file__).resolve().parent.parent
    return above_package if (above_package / "settings.example.json").is_file() else Path.home() / ".mjc"


def load(path: str | Path | None = None) -> Settings:
    home = find_home()
    chosen = Path(path).absolute() if path else home / "settings.json"
    values = _merged(DEFAULTS, _merged({}, _read(chosen, SHAPE, required=bool(path))))  # null means the default
    keys = _read(home / _KEYS_FILE, {"*": str})
    return Settings(home, chosen, values, {name.lower(): key for name, key in keys.items() if key}, dict(os.environ))


def change(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Merge `changes` into the settings file, where None removes a key, and return the new settings."""
    with _writing:
        values = _merged(_read(settings.path, SHAPE), changes)
        _check(values, SHAPE, settings.path)
        files.write_json(settings.path, values)
    return load(settings.path)


def save_key(settings: Settings, name: str, key: str | None) -> Settings:
    """Save a key where only its owner can read it, or remove it with None."""
    with _writing:
        keys = _merged(_read(settings.keys_path, {"*": str}), {name: _checked_key(name, key) if key else None})
        files.write_json(settings.keys_path, keys, mode=0o600)
    return load(settings.path if settings.path.exists() else None)


def _checked_key(name: str, key: str) -> str:
    if not re.fullmatch(r"[!-~]+", key.strip()):
        raise SettingsError(f"the key for {name} holds a space or a character that no key has; paste it again")
    return key.strip()


def _read(path: Path, shape: dict[str, Any], required: bool = False) -> dict[str, Any]:
    if not required and not os.path.exists(path):
        return {}
    try:
        values: dict[str, Any] = files.read_json(path)
    except InputError as error:
        raise SettingsError(str(error)) from None
    _check(values, shape, path)
    return values


def _check(values: Any, shape: dict[str, Any], path: Path) -> None:
    problem = misfit(values, shape)
    if problem:
        raise SettingsError(f"{path}: {problem}")


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, Mapping):
            merged[key] = _merged(merged.get(key) or {}, value)
        else:
            merged[key] = value
    return merged
