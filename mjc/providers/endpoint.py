"""A model behind an HTTP endpoint."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from mjc.providers.catalogue import Provider
from mjc.providers.deadline import Deadline
from mjc.providers.dialects import DIALECTS
from mjc.providers.seat import CallError, Completion, Request
from mjc.text import estimate_tokens

T = TypeVar("T")
_USUAL_CONTEXTS = frozenset(2**power for power in range(11, 19))


@dataclass(frozen=True, eq=False, repr=False)
class Endpoint:
    provider: Provider
    model: str
    key: str | None

    def complete(self, request: Request, deadline: Deadline) -> Completion:
        dialect = DIALECTS[self.provider.dialect]
        body = dialect.body(self.provider, self.model, request)
        for name, value in self.provider.extra_body.items():
            if name not in request.refused:
                both_objects = isinstance(value, dict) and isinstance(body.get(name), dict)
                body[name] = {**body[name], **value} if both_objects else value
        completion = self._exchange(
            dialect.path(self.model), json.dumps(body).encode(), dialect.read, deadline, request
        )
        if not isinstance(completion.text, str):
            raise CallError("down", "the reply holds no text")
        return completion._replace(finish="prompt_cut") if self._was_cut(request, completion) else completion

    def list_models(self, deadline: Deadline) -> list[str]:
        dialect = DIALECTS[self.provider.dialect]
        return self._exchange(dialect.list_path, None, dialect.listed, deadline)

    def _exchange(
        self,
        path: str,
        body: bytes | None,
        read: Callable[[Any], T],
        deadline: Deadline,
        request: Request | None = None,
    ) -> T:
        from mjc.providers import http  # a cache hit needs neither HTTP nor TLS

        base, mark, query = self.provider.base_url.partition("?")
        headers = {"Content-Type": "application/json", **DIALECTS[self.provider.dialect].headers(self.key)}
        response = http.fetch(base + path + mark + query, deadline, headers, body)
        if response.status == 200:
            try:
                document = json.loads(response.body)
                if not document.get("error"):
                    return read(document)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise CallError("down", f"HTTP 200, but not a reply in the {self.provider.dialect} dialect") from None
        from mjc.providers.failures import explain

        raise explain(response, self.provider, request)

    def _was_cut(self, request: Request, completion: Completion) -> bool:
        """A server that cuts a prompt gives one sign: it read exactly as many tokens as a context holds."""
        read = completion.prompt_tokens or 0
        if self.provider.dialect == "ollama" and read >= self.provider.context - 1:
            return True
        return bool({read, read + 1} & _USUAL_CONTEXTS) and estimate_tokens(request.prompt) > read
