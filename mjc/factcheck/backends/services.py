"""The search services that answer in JSON."""

from __future__ import annotations

import contextlib
import html
import json
import re
from urllib.parse import quote, urljoin

from mjc import __version__
from mjc.factcheck.backends.sites import address, fetch, field, parsed, snippets_in, with_fields
from mjc.factcheck.snippets import Found, Query, SearchError, Snippet
from mjc.providers.seat import CallError
from mjc.settings import key_variable


def wikipedia(query: Query) -> Found:
    language = "zh" if re.search("[\u4e00-\u9fff]", query.text) else "en"
    api = address(query, "wikipedia", "https://{lang}.wikipedia.org/w/api.php").replace("{lang}", language)
    contact = quote(query.settings.get("knowledge.contact") or "multi-judge-consensus", safe="@:/+")

    def ask(**fields: object) -> object:
        url = with_fields(api, action="query", format="json", **fields)
        hint = "Wikimedia wants an email or URL, as `knowledge.contact`"
        document = parsed(fetch(query, url, {"User-Agent": f"mjc/{__version__} ({contact})"}, hint=hint).body)
        if error := field(document, "error"):
            status = "blocked" if field(error, "code") == "ratelimited" else "error"
            raise SearchError(status, str(field(error, "info") or error))
        return field(document, "query")

    words = re.sub(r'[?？"~!]', " ", query.text).strip()  # operators to its search
    hits = snippets_in(field(ask(list="search", srsearch=words, srlimit=query.limit), "search"), "snippet")
    leads = {}
    if hits:  # a search snippet is a line long, and often stops before the fact
        with contextlib.suppress(SearchError, CallError):
            titles = "|".join(hit.title for hit in hits)
            pages = field(ask(prop="extracts", explaintext=1, exintro=1, titles=titles), "pages")
            listed = pages.values() if isinstance(pages, dict) else ()
            leads = {str(field(page, "title")): str(field(page, "extract") or "") for page in listed}
    return Found(
        [
            Snippet(title, urljoin(api, "/wiki/" + quote(title.replace(" ", "_"), errors="replace")), text)
            for title, _, marked, _ in hits
            for text in [" … ".join(filter(None, (leads.get(title), _plain(marked))))]
        ]
    )


def brave(query: Query) -> Found:
    api = address(query, "brave", "https://api.search.brave.com/res/v1/web/search")
    url = with_fields(api, q=query.text, count=query.limit, text_decorations="false")
    headers = {"Accept": "application/json", "X-Subscription-Token": _key(query, "brave")}
    document = parsed(fetch(query, url, headers).body)
    if field(document, "type") == "search" and field(document, "web") is None:
        return Found([])
    hits = snippets_in(field(document, "web", "results"), "description")
    return Found([hit._replace(title=_plain(hit.title), text=_plain(hit.text)) for hit in hits])


def tavily(query: Query) -> Found:
    body = json.dumps({"query": query.text, "max_results": query.limit, "search_depth": "basic"}).encode()
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {_key(query, 'tavily')}"}
    document = parsed(fetch(query, address(query, "tavily", "https://api.tavily.com/search"), headers, body).body)
    return Found(snippets_in(field(document, "results"), "content"))


def searxng(query: Query) -> Found:
    words = re.sub(r"(?<!\S)[!:]+", "", query.text)  # "!bang" and ":lang" would pick another engine or language
    url = with_fields(address(query, "searxng").rstrip("/").removesuffix("/search") + "/search", q=words, format="json")
    document = parsed(fetch(query, url, hint="add json to the instance's search.formats").body)
    hits, failed = snippets_in(field(document, "results"), "content"), field(document, "unresponsive_engines")
    said = f"its engines failed: {json.dumps(failed, ensure_ascii=False)}" if failed else ""
    if failed and not hits:
        raise SearchError("blocked" if re.search("(?i)captcha|too many|denied", said) else "error", said)
    return Found(hits, said and f"some of {said}")


def _key(query: Query, name: str) -> str:
    """To list the backend is to name its vendor, so the vendor's own variable counts."""
    vendors = f"{name.upper()}_API_KEY"
    key = query.settings.key(name, (vendors,))
    if not key:
        raise SearchError("error", f"no key: set {key_variable(name)} or {vendors}")
    return key


def _plain(marked: str) -> str:
    return html.unescape(re.sub(r"</?\w[^<>]*>", "", marked))
