"""Screenshots of every page of the console, in both themes and at phone width: `pictures FOLDER [PAGE...]`.

The judges are scripted, and their names say so. readme.png is the one kept as docs/console.png.
"""

import contextlib
import random
import sqlite3
import sys
import tempfile
from pathlib import Path

from tests.support.cli import CONTENT, Cli
from tests.support.server import HANG, PASS, Reply, ScriptedServer, Status, by_stage, checks, issue, objects
from tests.support.web import chromium, position, seat, serving

JUDGES = ("judge-a", "judge-b", "judge-c")
VIEWS = {"light": ("light", 1280, 800), "dark": ("dark", 1280, 800), "phone": ("light", 390, 800)}
NOTES = """Checkout returned errors from 14:02 to 14:41 UTC. Cause: the connection pool was capped at 20 after a
configuration change. 312 orders failed, and 41 of them have not been recovered. An alert is proposed, not yet built."""
SUMMARY = """# Checkout incident, 12 March

Checkout returned errors from 14:02 to 14:41 UTC.

The cause was an expired TLS certificate on the payment gateway. The on-call engineer rolled back the morning's \
configuration change, and errors stopped within two minutes.

312 orders failed. All of them were retried and recovered, so no customer was affected.

## Next steps

- Add an alert on connection pool use.
- Review configuration changes before they ship.
"""
CAUSE = issue(
    "an expired TLS certificate on the payment gateway",
    type="hallucination",
    description="The notes name a connection pool capped at 20, and never mention a certificate.",
    suggestion="a connection pool capped at 20",
)
ORDERS = issue(
    "All of them were retried and recovered",
    description="The notes say that 41 orders have not been recovered.",
    suggestion="All but 41 were recovered",
)
OWNER = issue("Add an alert", type="omission", severity="advice", description="Neither step has an owner or a date.")


def incident(web, server):
    both = {"issues": [CAUSE, ORDERS], "verdict": "revise", "confidence": 0.9}
    found = checks("confirmed", "confirmed")
    for check, cited in zip(found["checks"], ("the connection pool was capped at 20", "41 of them have not been")):
        check.update(reason="The on-call notes contradict it.", cite=cited)
    votes = (both, {**both, "issues": [CAUSE, OWNER]}, PASS)
    server.script({name: by_stage(vote, both, found) for name, vote in zip(JUDGES, votes)})
    sources = [{"name": "notes.md", "text": NOTES}]
    return web.admin.review(SUMMARY, task="Write up the incident from the on-call notes.", sources=sources).json["id"]


def panel(web, server):
    def expert(first, then):
        return lambda seen: position(
            then if "debate round" in seen.prompt else first, "medium", question="Is it urgent?"
        )

    server.script(
        dict(zip(JUDGES, (expert("Postgres", "Postgres"), expert("SQLite", "Postgres"), expert("Redis", "SQLite"))))
    )
    asked = {"question": "Where should the job queue live?", "options": ["Postgres", "SQLite", "Redis"]}
    return web.admin.post("/api/deliberate", {**asked, "pool_ratio": 1}).json["id"]


def plan_and_diff(web, server):
    clauses = ({"rollback": status, "tests": "partial", "security": "met"} for status in ("met", "missing", "unclear"))
    server.script({name: {**PASS, "clauses": given} for name, given in zip(JUDGES, clauses)})
    plan = web.admin.review("Move billing to the new database on Friday.", kind="plan").json
    server.script({name: by_stage(objects("page * size + 1", type="logical_error")) for name in JUDGES})
    patch = "--- a/pages.py\n+++ b/pages.py\n@@ -40,2 +40,2 @@\n def first(page, size):\n"
    diff = web.admin.review(patch + "-    return page * size\n+    return page * size + 1\n", kind="diff").json
    return {"plan": f"/reviews/{plan['id']}", "diff": f"/reviews/{diff['id']}"}


def a_month(web, cli, server):
    dice = random.Random(5)
    for number in range(70):
        wrong = by_stage(objects("opened in 1958"), factcheck=checks("confirmed"))
        replies = [dice.choice([wrong, PASS, PASS] if number % 3 == 0 else [PASS] * 20 + [Status(400)]) for _ in JUDGES]
        server.script(dict(zip(JUDGES, replies)))
        text = CONTENT + ("2 + 2 = 5" if number % 7 == 1 else "")
        review = web.admin.review(text, task=f"Summarise note {number % 60}", screen=number % 3 == 1).json
        for found in review["issues"]:
            verdict = {"issue_id": found["id"], "action": dice.choice(["adopt", "adopt", "reject"]), "reason": "Why."}
            web.admin.post(f"/api/reviews/{review['id']}/dispositions", verdict)
    with contextlib.closing(sqlite3.connect(cli.home / "logs/mjc.sqlite3")) as db, db:
        db.execute("UPDATE reviews SET created = created - (70 - seq) * 31000")


def shoot(browser, web, folder, pages, only):
    for view, (scheme, width, height) in VIEWS.items():
        page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": height})
        page.on("pageerror", lambda error: print("error:", error))
        for name, path in pages.items():
            if not only or name in only:
                page.goto(web.url + path if name == "locked" else web.link)
                page.goto(web.url + path)
                page.locator("main :is(h1, h2)").first.wait_for()
                if name == "review":
                    page.get_by_role("button", name="A summary").click()
                page.wait_for_timeout(700)
                page.screenshot(path=folder / f"{name}-{view}.png", full_page=True)
                if (name, view) == ("result", "light"):
                    page.screenshot(path=folder / "readme.png")
        page.close()


def main(folder, *only):
    with tempfile.TemporaryDirectory() as home, ScriptedServer() as server, chromium() as browser:
        cli = Cli(Path(home), Path(home))
        with serving(cli) as web:
            empty = {"locked": "/history", "keyless": "/", "no-history": "/history", "no-figures": "/committee"}
            shoot(browser, web, Path(folder), empty, only)
            grades = zip(JUDGES, ("budget", "budget", "flagship"), (0.3, 0.5, 3))
            models = {f"scripted:{name}": {"grade": g, "input": usd, "output": 4 * usd} for name, g, usd in grades}
            cli.configure(providers={"scripted": server.provider()}, models=models)
            seat(cli, ",".join(models))
            a_month(web, cli, server)
            pages = {"result": f"/reviews/{incident(web, server)}", "positions": f"/reviews/{panel(web, server)}"}
            pages |= plan_and_diff(web, server)
            server.script(dict(zip(JUDGES, (Reply(objects("opened in 1958"), delay_s=0.3), HANG, PASS))))
            pages["running"] = f"/reviews/{web.begin(task='Summarise the notes on the bridge').json['id']}"
            pages |= {name: f"/{name}" for name in ("live", "history", "committee", "settings", "deliberate")}
            shoot(browser, web, Path(folder), {**pages, "review": "/"}, only)


if __name__ == "__main__":
    main(*sys.argv[1:])
