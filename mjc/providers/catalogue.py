"""Who the providers and models are: the shipped catalogue with the user's settings laid over it."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from mjc import files
from mjc.errors import SettingsError, suggest
from mjc.records import build
from mjc.settings import Settings

# Codes that mean an empty account, whatever the status says. A provider may list its own.
_MONEY_CODES = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "enforced_spend_limit_reached",
    "exceeded_current_quota_error",
)


@dataclass(frozen=True, eq=False, repr=False)
class Provider:
    name: str
    base_url: str
    dialect: str = "openai"
    key_env: tuple[str, ...] = ()
    needs_key: bool = False
    json_mode: str = "schema"
    cap_field: str = "max_tokens"
    max_tokens: int = 4096
    context: int = 128_000
    timeout_s: float = 120
    concurrency: int | None = None
    max_issues: int | None = None
    think: object = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    money_codes: tuple[str, ...] = _MONEY_CODES
    missing_codes: tuple[str, ...] = ("model_not_found",)


@functools.cache
def shipped() -> Mapping[str, Any]:
    catalogue: Mapping[str, Any] = files.read_packaged("providers/catalogue.json")
    return catalogue


def provider_names(settings: Settings) -> list[str]:
    return list({**shipped()["providers"], **settings.get("providers")})


def provider(name: str, settings: Settings) -> Provider:
    if name not in provider_names(settings):
        raise SettingsError(f"unknown provider '{name}'; {suggest(name, [*provider_names(settings), 'command'])}")
    known = shipped()["providers"].get(name, {})
    own = dict(settings.get("providers").get(name, {}))
    dialect = own.get("dialect") or known.get("dialect", "openai")
    address = own.get("base_url") or next(filter(None, map(settings.environ.get, known.get("url_env", ()))), None)
    if not address and not known:
        raise SettingsError(f"provider '{name}' needs a base_url in {settings.path}")
    for alias, meaning in (("num_predict", "max_tokens"), ("num_ctx", "context")):
        if alias in own:
            own[meaning] = own[alias]
    return build(
        Provider,
        {**shipped()["dialects"].get(dialect, {}), **known, **own},
        name=name,
        base_url=_base_url(name, dialect, address or known["base_url"]),
        key_env=(own["key_env"],) if own.get("key_env") else tuple(known.get("key_env", ())),
        needs_key=bool(own.get("key_env") or (known.get("key_env") and not address)),
    )


def models(settings: Settings) -> dict[str, dict[str, Any]]:
    """Each catalogued judge's family, grade, prices and context."""
    known, own = shipped()["models"], settings.get("models")
    return {
        name: {"family": family_of(name.partition(":")[2]), **known.get(name, {}), **own.get(name, {})}
        for name in {**known, **own}
    }


@functools.lru_cache(maxsize=1024)
def family_of(model: str) -> str:
    """The maker's line of models, whatever host serves it. An unknown model is its own family, at any size."""
    lowered = model.lower()
    named = (family for pattern, family in shipped()["families"].items() if re.search(pattern, lowered))
    return str(next(named, lowered.rpartition("/")[2].partition(":")[0]))


def _base_url(name: str, dialect: str, address: str) -> str:
    address = address.strip().rstrip("/")
    if dialect == "ollama":  # OLLAMA_HOST is often a bare host, or the address that the server listens on
        address = re.sub(r"/(?:v1|api)$", "", address).replace("0.0.0.0", "127.0.0.1")
        if "://" not in address:
            address = ("http://127.0.0.1" if address.startswith(":") else "http://") + address
            address += "" if re.search(r":\d+$", address) else ":11434"
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return address
    except ValueError:
        pass
    raise SettingsError(f"the address of provider '{name}' must be like https://host/v1")
