"""Reads a search engine's results page, fetched plainly or by a headless Chrome.

These sites often turn scripts away. That is reported as `blocked`, and nothing here disguises mjc to get round it.
"""

from __future__ import annotations

import functools
import re
import shutil
import tempfile
from email.message import Message
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin

from mjc.factcheck.backends import program
from mjc.factcheck.backends.sites import CHALLENGE, address, fetch, with_fields
from mjc.factcheck.snippets import Found, Query, SearchError, Snippet
from mjc.providers.seat import CallError


class Preset(NamedTuple):
    url: str
    field: str  # of the query
    classes: frozenset[str]  # an element with one of these holds one result
    nothing: str  # what its page says when there is no result


PRESETS = {
    "bing": Preset(
        "https://www.bing.com/search", "q", frozenset(["b_algo"]), "There are no results|没有与此相关的结果"
    ),
    "sogou": Preset("https://www.sogou.com/web", "query", frozenset(["vrwrap", "rb"]), "没有找到|未找到"),
    "baidu": Preset("https://www.baidu.com/s?ie=utf-8", "wd", frozenset(["c-container"]), "没有找到|未找到"),
}
_CHROMES = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "msedge")
_FLAGS = (
    *("--headless", "--dump-dom", "--virtual-time-budget=5000", "--disable-gpu", "--disable-dev-shm-usage"),
    *("--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-extensions"),
)
_UNSEEN = ("script", "style", "noscript", "template")
_INLINE = ("a", "b", "em", "font", "i", "mark", "strong")  # highlighting must not split a word


def _plainly(site: str, query: Query) -> Found:
    url = _url(site, query)
    response = fetch(query, url, {"Accept": "text/html"})
    headers = Message()
    headers["content-type"] = response.headers.get("content-type", "text/html")
    try:
        return _read(site, url, response.body.decode(headers.get_content_charset("utf-8"), "replace"))
    except LookupError:
        raise SearchError("unparsed", "the page is in an unknown encoding") from None


bing, sogou, baidu = (functools.partial(_plainly, site) for site in PRESETS)


def browser(query: Query) -> Found:
    chosen = query.settings.get("knowledge.browser")
    names = [chosen["program"]] if chosen.get("program") else _CHROMES
    chrome = next(filter(None, map(shutil.which, names)), None)
    if not chrome:
        raise SearchError("error", f"none of {', '.join(names)} is on PATH; name one as `knowledge.browser.program`")
    url, profile = _url(chosen["site"], query), tempfile.mkdtemp(prefix="mjc-browser-")
    flags = [*_FLAGS, f"--user-data-dir={profile}", *([] if chosen["sandbox"] else ["--no-sandbox"])]
    try:
        page = program.run([chrome, *flags, url], "", query).decode("utf-8", "replace")
    except CallError as error:
        if "sandbox" not in str(error).lower():
            raise
        cure = "run as an ordinary user, or set `knowledge.browser.sandbox` to false"
        raise SearchError("error", f"Chrome cannot start its sandbox here: {cure}") from None
    finally:
        shutil.rmtree(profile, ignore_errors=True)
    if not page.strip() or 'id="main-frame-error"' in page:
        raise SearchError("error", "Chrome got no page: the site is out of reach, or sent an error with no body")
    return _read(chosen["site"], url, page)


def _url(site: str, query: Query) -> str:
    return with_fields(address(query, site, PRESETS[site].url), **{PRESETS[site].field: query.text})


def _read(site: str, url: str, page: str) -> Found:
    reader = _Reader(PRESETS[site].classes)
    try:
        reader.feed(page)
        reader.close()
        results = [
            Snippet("".join(r.title), urljoin(url, r.link[0]) if r.link else "", "".join(r.text))
            for r in reader.results
        ]
    except (AssertionError, NotImplementedError, ValueError):  # what the parser raises for markup that it gives up on
        raise SearchError("unparsed", "the page is not HTML that can be read") from None
    results = [result for result in results if result.title.strip() and result.text.strip()]
    shown = "".join(reader.shown)
    if results or (not reader.results and re.search(PRESETS[site].nothing, shown)):
        return Found(results)
    if re.search(f"{CHALLENGE}|access denied|too many requests|forbidden", shown):
        raise SearchError("blocked", "it answered with a check for robots")
    raise SearchError("unparsed", f"the page has no results in the layout known for {site}")


class _Result(NamedTuple):
    link: list[str]
    title: list[str]
    text: list[str]


class _Reader(HTMLParser):
    """A result's title is its first heading, its address that heading's link, and its text all that follows."""

    def __init__(self, classes: frozenset[str]) -> None:
        super().__init__()
        self.results: list[_Result] = []
        self.shown: list[str] = []
        self._classes = classes
        self._holder, self._depth = "", 0  # the tag of the result that is open, and how many such are open
        self._heading = self._unseen = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if self._classes.intersection((named.get("class") or "").split()) and (not self._depth or tag == "li"):
            self._holder, self._depth = tag, 0
            self.results.append(_Result([real] if (real := named.get("mu")) else [], [], []))  # Baidu's real address
        self._depth += tag == self._holder
        if tag in _UNSEEN:
            self._unseen = tag
        elif self._depth and tag in ("h2", "h3") and not self.results[-1].title:
            self._heading = tag
        elif self._heading and tag == "a":
            self.results[-1].link.append(named.get("href") or "")
        elif tag not in _INLINE:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag == self._heading:
            self._heading = ""
        elif tag == self._holder:
            self._depth -= 1
            self._holder = self._holder if self._depth else ""
        elif tag not in _INLINE:
            self.handle_data(" ")

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        self.shown.append(data)
        if self._heading:
            self.results[-1].title.append(data)
        elif self._depth and self.results[-1].title:
            self.results[-1].text.append(data)
