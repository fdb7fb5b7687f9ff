"""What users stored with a release opens whole in every later one. The fixtures are never edited."""

import contextlib
import json
import sqlite3

from tests.support.cli import ROOT
from tests.support.server import PASS, objects

FIXTURES = ROOT / "tests/fixtures"


def test_a_store_of_version_1_keeps_its_documents_replies_and_dismissals(cli, server):
    (cli.home / "logs").mkdir()
    with contextlib.closing(sqlite3.connect(cli.home / "logs/mjc.sqlite3")) as db:
        db.executescript((FIXTURES / "store-v1.sql").read_text(encoding="utf-8"))
        bodies = db.execute("SELECT document, calls FROM bodies").fetchall()
    assert [row["verdict"] for row in cli("history", "--json").json] == ["unanimous", "revise", "revise"]
    for document, calls in (map(json.loads, body) for body in bodies):
        shown = cli("show", document["id"], "--raw", "--json").json
        assert shown.items() >= document.items() and cli("show", document["id"]).code == 0
        assert [call["reply"] for call in shown["calls"]] == [call["reply"] for call in calls]
    server.script(a=objects("opened in 1958"))
    assert cli.review("--subject", "bridge", judges="lab:a").json["issues"][0]["status"] == "dismissed"


def test_dismissals_of_version_1_still_dismiss(cli, server):
    server.script(a=objects("opened in 1958"))
    review = cli.review("--dismissals", FIXTURES / "dismissals-v1.json", judges="lab:a").json
    assert (review["verdict"], review["issues"][0]["status"]) == ("pass", "dismissed")


def test_a_profile_of_version_1_still_decides(cli, server):
    server.script(a=PASS, b=objects("opened in 1958"), c=PASS)
    review = cli.review("--profile", FIXTURES / "profile-v1.json", judges=None).json
    assert (review["verdict"], review["rule"], review["api_calls"]) == ("revise", "weighted", 1)
