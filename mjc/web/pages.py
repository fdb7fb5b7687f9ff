"""The console's files, and the routes that tell it where it stands."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from pathlib import Path

from mjc import __version__, files
from mjc.committee import rubrics
from mjc.web import access
from mjc.web.configuring import seating
from mjc.web.messages import Field, Refusal, Request, Response, reply
from mjc.web.site import Site

_PAGES = re.compile(r"/(?:(?:live|history|committee|settings|deliberate|reviews/[^/]+)/?)?")
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
SIGN_IN = {"token": Field(str, "The admin token or the API token.", required=True)}


@functools.cache
def _static() -> dict[str, Response]:
    """Every file by its URL. A request is looked up here, and never joined to a path."""
    folder = Path(__file__).parent / "static"
    return {
        f"/static/{path.relative_to(folder).as_posix()}": Response(path.read_bytes(), 200, _MEDIA_TYPES[path.suffix])
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


def serve(site: Site, path: str, query: Mapping[str, str], headers: Mapping[str, str]) -> Response:
    if not _PAGES.fullmatch(path):
        if path not in _static():
            raise Refusal(404, "there is no such page; the console is at /")
        return _static()[path]
    if "token" not in query:
        return _static()["/static/index.html"]
    # The token moves into a cookie, and out of the address bar.
    if site.access.holder_of(query["token"]):
        return Response(status=303, headers={"Location": "/", **access.cookie(headers, query["token"])})
    return Response(status=303, headers={"Location": "/?stale"})


def sign_in(site: Site, request: Request) -> Response:
    token = request.values["token"]
    role = site.access.holder_of(token)
    if not role:
        raise Refusal(401, "that is not this server's token; it prints a new one each time it starts")
    return reply({"role": role}, headers=access.cookie(request.headers, token))


def session(site: Site, request: Request) -> Response:
    known = {"version": __version__, "role": request.role}
    if request.role == access.STRANGER:
        return reply(known)
    settings = site.settings()
    return reply(
        {
            **known,
            **seating(settings),
            "kinds": list(rubrics.shipped()),
            "max_chars": site.limits.max_chars,
            "samples": files.read_packaged("web/samples.json"),
        }
    )


def health(site: Site, request: Request) -> Response:
    return reply({"status": "ok", "version": __version__, **site.jobs.counts()})
