"""`webui`: the web console and the HTTP API."""

from __future__ import annotations

import argparse
import contextlib
import os
import secrets
import sys
from urllib.parse import quote

from mjc import settings
from mjc.cli import console
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.records import DEFAULT_MAX_CHARS, Options
from mjc.shapes import Between, misfit

_SPARE_CONNECTIONS = 256  # for pages and streams, beyond one for each review
_OPEN_FILES = 8192
_SHAPES = {
    "--port": range(65_536),
    "--workers": range(1, 1025),
    "--queue": range(4097),
    "--idle-timeout": Between(0.1, 3600),
    "--timeout": Between(0.001, 86_400),
    "--max-cost": Between(0, 1_000_000),
    "--max-chars": range(1, 10_000_001),
}


def webui(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; beyond loopback it needs --token")
    add("--port", type=int, default=8123, help="default 8123; 0 takes a free one")
    add("--token", help="make the API require this Bearer token, which grants reviews only (or set MJC_TOKEN)")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name that clients reach it by; repeats")
    add("--open", action="store_true", help="open the console in a browser")
    add("--workers", type=int, default=128, metavar="N", help="reviews that run at once (default 128)")
    add("--queue", type=int, default=256, metavar="N", help="reviews that may wait; more get 429 (default 256)")
    add("--idle-timeout", type=float, default=15, metavar="S", help="drop a slow or silent connection (default 15)")
    add("--timeout", type=float, metavar="S", help="the longest deadline of one review")
    add("--max-cost", type=float, metavar="USD", help="the most that one review may cost")
    add("--max-chars", type=int, default=DEFAULT_MAX_CHARS, metavar="N", help="the most text in one review")
    return _serve


def _serve(args: argparse.Namespace) -> int:
    from mjc.web.access import Access
    from mjc.web.jobs import Jobs
    from mjc.web.server import Server
    from mjc.web.site import Site

    problem = misfit({flag: getattr(args, flag[2:].replace("-", "_")) for flag in _SHAPES}, _SHAPES)
    if problem:
        raise InputError(problem)
    if args.token == "":
        raise InputError("--token is empty")  # an unset shell variable must not leave the API open
    access = Access(
        args.host,
        os.environ.get("MJC_ADMIN_TOKEN", "").strip() or secrets.token_urlsafe(24),
        args.token or os.environ.get("MJC_TOKEN", "").strip() or None,
        tuple(args.allow_host),
    )
    limits = Options(timeout=args.timeout, max_cost=args.max_cost, max_chars=args.max_chars)
    site = Site(access, Jobs(args.workers, args.queue), settings.load(args.settings), args.settings, limits)
    _allow_more_sockets()
    with Server(site, args.port, args.idle_timeout, args.workers + args.queue + _SPARE_CONNECTIONS) as server:
        link = f"{server.url}/?token={quote(access.admin_token, safe='')}"
        needs = " with `Authorization: Bearer TOKEN`" if access.api_token else ""
        with contextlib.suppress(KeyboardInterrupt):
            console.out(f"Console  {link}\nAPI      POST {server.url}/api/review{needs}")
            console.out("The link holds the admin token, so keep it to yourself. Ctrl-C stops the server.")
            if args.open:
                _open(link)
            server.serve_forever()
        site.jobs.close()
    return 0


def _open(link: str) -> None:
    import threading
    import webbrowser

    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # some browsers never return


def _allow_more_sockets() -> None:
    """Each review holds a socket for its client and one for each judge, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
