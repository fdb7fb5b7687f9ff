"""Reads a vendor's error: its own reason, what can help, and the user's next step."""

from __future__ import annotations

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from mjc.providers.catalogue import Provider
from mjc.providers.dialects import cap_field, json_mode
from mjc.providers.http import Response
from mjc.providers.seat import CallError, Request
from mjc.settings import key_variable

_JSON_MODE = r"response_?format|json.?(?:schema|object|mode)|output_config|response_?mime|structured output|\bformat\b"
_TOO_LONG = r"context.{0,12}(?:length|size|window)|too long"
_RETIRED = r"model.{0,80}(?:not found|not exist|retired|deprecated|decommission|no longer)|(?:unknown|invalid) model"


def explain(response: Response, provider: Provider, request: Request | None = None) -> CallError:
    status, body = response.status, response.body.decode("utf-8", "replace")
    reason, codes = _reason(body)
    said = f"HTTP {status}: {reason}" if reason else f"HTTP {status}"
    wait_s = _wait_hint(response.headers, body)

    def matches(pattern: str) -> bool:
        return bool(re.search(pattern, reason, re.I))

    if 300 <= status < 400:
        return CallError(
            "final", f"HTTP {status}: a redirect, which a key never follows; set base_url to the new address"
        )
    if (
        any(code.endswith(provider.money_codes) for code in codes)
        or (status == 402 and wait_s is None)
        or (status == 429 and re.search(r'"quotaId":\s*"[^"]*PerDay', body))
        or matches("credit balance")
    ):
        return CallError("final", f"{said} (out of credit or quota: top up the {provider.name} account)")
    if status == 401 or (status in (400, 403) and matches(r"api.?key")):
        return CallError("final", f"{said} (check the key: run `mjc setup`, or set {key_variable(provider.name)})")
    if status in (404, 410) or set(codes) & set(provider.missing_codes) or (status == 400 and matches(_RETIRED)):
        remedy = (
            "fetch it with `ollama pull`" if provider.dialect == "ollama" else "check the model's name and base_url"
        )
        return CallError("missing", f"{said} ({remedy})")
    if status == 413 or (status != 429 and matches(_TOO_LONG)):
        return CallError("final", f"{said} (set this model's real `context` under `models` in the settings)")
    if status in (400, 422) and request and (parameter := _refused(" ".join([reason, *codes]), provider, request)):
        return CallError("parameter", said, parameter=parameter)
    if response.headers.get("x-should-retry") == "false":
        return CallError("final", said)
    if status in (402, 408, 409, 429):
        return CallError("busy", said, wait_s)
    return CallError("down" if status >= 500 or status == 200 else "final", said, wait_s)


def _reason(body: str) -> tuple[str, list[str]]:
    try:
        document: Any = json.loads(body)
        error = document.get("error") or document
    except (ValueError, AttributeError, RecursionError):
        return re.sub(r"<[^<>]*>", " ", body[:2000]).strip(), []
    if not isinstance(error, dict):
        return str(error)[:2000], []
    details = error.get("details")
    codes = [
        error.get("code"),
        error.get("type"),
        error.get("param"),
        isinstance(details, dict) and details.get("error_code"),
    ]
    return str(error.get("message") or error.get("detail") or body)[:2000], [str(code) for code in codes if code]


def _refused(reason: str, provider: Provider, request: Request) -> str | None:
    """Which parameter of ours the vendor complains about, if we can do without it."""
    optional = [*provider.extra_body, *(["think"] if provider.think is not None else [])]
    if provider.dialect == "openai" and cap_field(provider, request) == provider.cap_field:
        optional.append(provider.cap_field)
    for name in optional:
        if name in reason and name not in request.refused:
            return name
    mode = json_mode(provider, request)
    return mode if mode != "none" and re.search(_JSON_MODE, reason, re.I) else None


def _wait_hint(headers: Mapping[str, str], body: str) -> float | None:
    delay = re.search(r'"retryDelay":\s*"([\d.]+)s"', body)
    for hint, unit in (
        (headers.get("retry-after-ms"), 0.001),
        (headers.get("retry-after"), 1),
        (delay and delay[1], 1),
    ):
        if not hint:
            continue
        try:
            date = parsedate_tz(hint)
            seconds = mktime_tz(date) - time.time() if date else float(hint) * unit
        except (ValueError, OverflowError):
            continue
        if math.isfinite(seconds):
            return max(0.0, seconds)
    return None
