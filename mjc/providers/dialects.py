"""The four wire formats: how each asks, and how its answer reads. No I/O."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from mjc.providers.catalogue import Provider
from mjc.providers.seat import CallError, Completion, Request

Json = dict[str, Any]


class Dialect(NamedTuple):
    path: Callable[[str], str]
    headers: Callable[[str | None], dict[str, str]]
    body: Callable[[Provider, str, Request], Json]
    read: Callable[[Json], Completion]
    list_path: str
    listed: Callable[[Json], list[str]]


def json_mode(provider: Provider, request: Request) -> str:
    """The strictest way of asking for JSON that the provider has and the model has not refused."""
    modes = ["schema", "object", "none"]
    usable = [mode for mode in modes[modes.index(provider.json_mode) :] if mode not in request.refused]
    return usable[0] if request.schema else "none"


def cap_field(provider: Provider, request: Request) -> str:
    other = "max_completion_tokens" if provider.cap_field == "max_tokens" else "max_tokens"
    return other if provider.cap_field in request.refused else provider.cap_field


def _bearer(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def _message(request: Request) -> list[Json]:
    return [{"role": "user", "content": request.prompt}]


def _finish(reason: Any, length: tuple[str, ...], filtered: tuple[str, ...], failed: tuple[str, ...] = ()) -> str:
    if reason in failed:
        raise CallError("down", f"the model stopped with '{reason}'")
    return "length" if reason in length else "filtered" if reason in filtered else "stop"


def _tokens(usage: Json, *names: str) -> int | None:
    counts = [usage[name] for name in names if type(usage.get(name)) is int and 0 <= usage[name] < 10**9]
    return sum(counts) if counts else None


def _text_blocks(blocks: list[Json]) -> str:
    return "".join(block["text"] for block in blocks if block.get("type") == "text")


def _openai_body(provider: Provider, model: str, request: Request) -> Json:
    body = {"model": model, "messages": _message(request), cap_field(provider, request): request.max_tokens}
    formats = {
        "schema": {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema, "strict": True}},
        "object": {"type": "json_object"},
    }
    mode = json_mode(provider, request)
    return {**body, "response_format": formats[mode]} if mode in formats else body


def _openai_read(reply: Json) -> Completion:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    failed = ("error", "network_error", "insufficient_system_resource", "aborted")
    finish = _finish(choice.get("finish_reason"), ("length",), ("content_filter", "sensitive"), failed)
    content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
    cached = _tokens(usage.get("prompt_tokens_details") or {}, "cached_tokens")
    cost = usage.get("cost")
    return Completion(
        refusal or (content if isinstance(content, str) else _text_blocks(content)),
        "filtered" if refusal else finish,
        _tokens(usage, "prompt_tokens"),
        _tokens(usage, "completion_tokens"),
        cached or _tokens(usage, "prompt_cache_hit_tokens") or 0,
        cost if isinstance(cost, (int, float)) and 0 <= cost < 1e6 else None,
    )


def _anthropic_body(provider: Provider, model: str, request: Request) -> Json:
    body = {"model": model, "max_tokens": request.max_tokens, "messages": _message(request)}
    if json_mode(provider, request) == "schema":
        body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    return body


def _anthropic_read(reply: Json) -> Completion:
    usage = reply.get("usage") or {}
    length = ("max_tokens", "model_context_window_exceeded")
    return Completion(
        _text_blocks(reply["content"]),
        _finish(reply.get("stop_reason"), length, ("refusal",), ("schema_enforcement_failed",)),
        _tokens(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
        _tokens(usage, "output_tokens"),
        _tokens(usage, "cache_read_input_tokens") or 0,
    )


def _gemini_body(provider: Provider, model: str, request: Request) -> Json:
    config: Json = {"maxOutputTokens": request.max_tokens}
    mode = json_mode(provider, request)
    if mode != "none":
        config["responseMimeType"] = "application/json"
    if mode == "schema":
        config["responseJsonSchema"] = request.schema
    return {"contents": [{"role": "user", "parts": [{"text": request.prompt}]}], "generationConfig": config}


def _gemini_read(reply: Json) -> Completion:
    usage = reply.get("usageMetadata") or {}
    blocked = (reply.get("promptFeedback") or {}).get("blockReason")
    candidate: Json = {"finishReason": "SAFETY"} if blocked else reply["candidates"][0]
    parts = (candidate.get("content") or {}).get("parts") or []
    filtered = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")
    return Completion(
        "".join(part.get("text", "") for part in parts if not part.get("thought")),
        _finish(candidate.get("finishReason"), ("MAX_TOKENS", "CONTINUATION"), filtered),
        _tokens(usage, "promptTokenCount"),
        _tokens(usage, "candidatesTokenCount", "thoughtsTokenCount"),
        _tokens(usage, "cachedContentTokenCount") or 0,
    )


def _ollama_body(provider: Provider, model: str, request: Request) -> Json:
    options = {"num_ctx": provider.context, "num_predict": request.max_tokens}
    # Left to itself, Ollama drops part of a long prompt and still answers 200.
    body = {"model": model, "messages": _message(request), "stream": False, "options": options, "truncate": False}
    mode = json_mode(provider, request)
    if mode != "none":
        body["format"] = request.schema if mode == "schema" else "json"
    if provider.think is not None and "think" not in request.refused:
        body["think"] = provider.think
    return body


def _ollama_read(reply: Json) -> Completion:
    if reply.get("done") is False:
        raise CallError("down", "the model stopped before the end of its reply")
    return Completion(
        reply["message"].get("content") or "",
        _finish(reply.get("done_reason"), ("length",), ()),
        _tokens(reply, "prompt_eval_count"),
        _tokens(reply, "eval_count"),
    )


def _ids(reply: Json) -> list[str]:
    return [model["id"] for model in reply["data"]]


def _names(reply: Json) -> list[str]:
    return [model["name"].removeprefix("models/") for model in reply["models"]]


DIALECTS = {
    "openai": Dialect(lambda model: "/chat/completions", _bearer, _openai_body, _openai_read, "/models", _ids),
    "anthropic": Dialect(
        lambda model: "/messages",
        lambda key: {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})},
        _anthropic_body,
        _anthropic_read,
        "/models",
        _ids,
    ),
    "gemini": Dialect(
        lambda model: f"/models/{quote(model.removeprefix('models/'), safe='')}:generateContent",
        lambda key: {"x-goog-api-key": key} if key else {},
        _gemini_body,
        _gemini_read,
        "/models",
        _names,
    ),
    "ollama": Dialect(lambda model: "/api/chat", _bearer, _ollama_body, _ollama_read, "/api/tags", _names),
}
