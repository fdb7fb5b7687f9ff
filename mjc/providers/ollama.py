"""A local Ollama: which models it has, which of them to seat, and pulling more."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence

from mjc.providers import catalogue, http
from mjc.providers.deadline import Deadline
from mjc.providers.dialects import DIALECTS
from mjc.providers.seat import CallError
from mjc.settings import Settings

_LIST_S = 3
_PULL_S = 4 * 3600
_SEATS = 3
_NO_JUDGE = r"embed|bge|minilm|rerank|[:-]cloud$"  # these cannot judge, or are not local


def installed(settings: Settings) -> list[str]:
    """Its models, largest first. Raises `CallError` when no Ollama answers."""
    url = catalogue.provider("ollama", settings).base_url
    response = http.fetch(f"{url}/api/tags", Deadline(_LIST_S), DIALECTS["ollama"].headers(settings.key("ollama")))
    try:
        models = sorted(json.loads(response.body)["models"], key=lambda model: -model.get("size", 0))
        return [model["name"].removesuffix(":latest") for model in models]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CallError("final", f"{url} answered HTTP {response.status}, but not as Ollama does") from None


def committee(models: Sequence[str]) -> list[str]:
    """The first model of each family, as judges."""
    by_family: dict[str, str] = {}
    for model in models:
        if not re.search(_NO_JUDGE, model, re.I):
            by_family.setdefault(catalogue.family_of(model), f"ollama:{model}")
    return list(by_family.values())[:_SEATS]


def pull(model: str, settings: Settings, on_progress: Callable[[int, int], None]) -> None:
    """`on_progress` gets the bytes done and the bytes in all. Raises `CallError`."""
    url = catalogue.provider("ollama", settings).base_url + "/api/pull"
    layers: dict[str, tuple[int, int]] = {}
    request = json.dumps({"model": model, "stream": True}).encode()
    with http.stream(url, Deadline(_PULL_S), {"Content-Type": "application/json"}, request) as reply:
        for line in filter(bytes.strip, reply):
            step = json.loads(line)
            if step.get("error"):
                raise CallError("final", str(step["error"]))
            if step.get("status") == "success":
                return
            if step.get("total"):
                layers[step.get("digest")] = step.get("completed", 0), step["total"]
                on_progress(sum(done for done, _ in layers.values()), sum(size for _, size in layers.values()))
    raise CallError("final", "Ollama hung up before the download was done")
