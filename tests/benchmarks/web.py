"""The server under load on loopback: a crowd of reviews against one-second judges, and History on a large store."""

import contextlib
import os
import sqlite3
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.cli import CONTENT, Cli
from tests.support.server import PASS, Reply, ScriptedServer
from tests.support.web import chromium, seat, serving

CROWD = 100
STORED = 100_000
RUNS = 5
QUERIES = ("", "verdict=reject", "kind=plan", "before=500", "search=nowhere", "search=n%C3%A9ant")


def crowd(web, run):
    """Seconds until all were answered. Each was stored before it was answered."""
    together = threading.Barrier(CROWD + 1)

    def ask(number):
        together.wait()
        return web.review(f"{CONTENT}Run {run}, request {number}.").json

    with ThreadPoolExecutor(CROWD) as pool:
        asked = pool.map(ask, range(CROWD))
        together.wait()
        started = time.perf_counter()
        answers = list(asked)
        took = time.perf_counter() - started
    stored = {row["id"] for row in web.admin.get(f"/api/reviews?limit={CROWD}").json["reviews"]}
    assert stored == {answer["id"] for answer in answers if answer["votes"]["pass"] == 3} and len(stored) == CROWD
    return took


def grow(path):
    """Copy the newest review, body and all, until the store holds `STORED`."""
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        cursor = db.execute("SELECT * FROM reviews ORDER BY seq DESC")
        row = dict(zip((column[0] for column in cursor.description), cursor.fetchone()))
        cursor.close()
        copies = (
            {**row, "seq": n, "id": f"{n:012x}", "title": f"{n} {row['title'] * 2}"[:200], "cache_key": None}
            for n in range(row["seq"] + 1, STORED + 1)
        )
        db.executemany(f"INSERT INTO reviews VALUES (:{', :'.join(row)})", copies)
        db.execute(
            "INSERT INTO bodies SELECT r.seq, input, document, calls FROM reviews r, bodies b "
            "WHERE b.seq = ?1 AND r.seq > ?1",
            (row["seq"],),
        )


def timed(action):
    started = time.perf_counter()
    assert action().status == 200
    return time.perf_counter() - started


def history_in_a_browser(web):
    """Seconds from a click on History until its rows are in the page."""
    click = """() => new Promise((done) => {
      const started = performance.now();
      const look = () => document.querySelector(".rows") && done((performance.now() - started) / 1000);
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      document.querySelector("nav [href='/history']").click();
    })"""
    with chromium() as browser:
        page = browser.new_page()
        for _ in range(RUNS):
            page.goto(web.link)
            page.get_by_text("The likely cost").wait_for()
            yield page.evaluate(click)


def report(label, seconds):
    seconds = sorted(seconds)
    print(f"{label:<48}median {statistics.median(seconds) * 1000:7.1f} ms   slowest {seconds[-1] * 1000:7.1f} ms")


def main():
    with tempfile.TemporaryDirectory() as home, ScriptedServer() as server:
        cli = Cli(Path(home), Path(home))
        cli.configure(providers={"lab": server.provider()})
        seat(cli)
        server.script({name: Reply(PASS, delay_s=1) for name in "abc"})
        with serving(cli) as web:
            report(f"{CROWD} reviews at once, three judges of 1 s", [crowd(web, run) for run in range(RUNS)])
        used = os.times()
        report("  the server's CPU for a crowd, with its start", [(used.children_user + used.children_system) / RUNS])
        grow(cli.home / "logs/mjc.sqlite3")
        with serving(cli) as web:
            for query in QUERIES:
                path = f"/api/reviews?{query}"
                report(f"{STORED:,} stored: {path}", [timed(lambda p=path: web.admin.get(p)) for _ in range(RUNS)])
            report(f"{STORED:,} stored: History in Chromium", history_in_a_browser(web))


if __name__ == "__main__":
    main()
