"""Who is asking, and from where.

The admin holds the token of the printed link, and may do anything. A client holds the API token, and a local caller
is anyone on loopback when there is no API token: those two may start work, and follow the work that they started.
"""

from __future__ import annotations

import hmac
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass

from mjc.errors import InputError
from mjc.web.messages import Refusal

ADMIN, LOCAL, CLIENT, STRANGER = "admin", "local", "client", "stranger"
EVERYONE = frozenset({ADMIN, LOCAL, CLIENT, STRANGER})
REVIEWERS = frozenset({ADMIN, LOCAL, CLIENT})
ADMIN_OR_LOCAL = frozenset({ADMIN, LOCAL})
ADMIN_ONLY = frozenset({ADMIN})

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]+")  # what both a Bearer header and a cookie can carry


@dataclass(frozen=True)
class Access:
    host: str
    admin_token: str
    api_token: str | None = None
    names: tuple[str, ...] = ()  # more names that the Host header may carry

    def __post_init__(self) -> None:
        if not all(_TOKEN.fullmatch(token) for token in (self.admin_token, self.api_token) if token):
            raise InputError("a token may hold only letters, digits and . _ ~ + / = -")
        if self.api_token == self.admin_token:
            raise InputError("the API token and the admin token must differ")
        if not self.api_token and (self.names or not is_loopback(self.host)):
            exposure = "--allow-host" if self.names else f"listening on '{self.host}'"
            raise InputError(f"{exposure} lets other machines spend your keys, so it needs --token or MJC_TOKEN")

    def check_source(self, headers: Mapping[str, str], is_api: bool) -> None:
        """Refuse what a page of another site could make a browser send, DNS rebinding included."""
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        if not match:
            raise Refusal(400, "the Host header is missing or malformed")
        name = match[1] or match[2]
        own = name in (known.lower() for known in (self.host, *self.names))
        if not (own or is_loopback(name) or (_address(name) and not is_loopback(self.host))):
            raise Refusal(403, f"the host '{name}' is not this server's; to accept it, start with --allow-host")
        foreign = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        if foreign or (is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            raise Refusal(403, "requests from another origin are refused")

    def role(self, headers: Mapping[str, str]) -> str:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            cookies = (cookie.strip().partition("=") for cookie in headers.get("cookie", "").split(";"))
            token = next((value for name, _, value in cookies if name == _cookie_name(headers)), "")
        return self.holder_of(token) or (STRANGER if self.api_token else LOCAL)

    def holder_of(self, token: str) -> str | None:
        offered = token.strip().encode("utf-8", "replace")
        known = ((ADMIN, self.admin_token), (CLIENT, self.api_token))
        return next((role for role, real in known if real and hmac.compare_digest(offered, real.encode())), None)


def require(role: str, allowed: frozenset[str]) -> None:
    if role in allowed:
        return
    if CLIENT in allowed:
        message = "this needs the API token, as `Authorization: Bearer TOKEN`"
    else:
        message = "this needs the admin token, which is in the link that `mjc webui` printed"
    raise Refusal(403, message) if role == CLIENT else Refusal(401, message, {"WWW-Authenticate": "Bearer"})


def cookie(headers: Mapping[str, str], token: str) -> dict[str, str]:
    return {"Set-Cookie": f"{_cookie_name(headers)}={token.strip()}; Path=/api; HttpOnly; SameSite=Strict"}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _cookie_name(headers: Mapping[str, str]) -> str:
    """Browsers share a host's cookies among its ports, and two consoles must not sign each other out."""
    port = headers["host"].rpartition(":")[2]
    return f"mjc_{port}" if port.isdigit() else "mjc"
