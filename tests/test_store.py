"""Stored reviews, under crowds and bad luck."""

import contextlib
import sqlite3

from tests.support.cli import CONTENT
from tests.support.server import PASS, objects


def test_history_lists_reviews_and_show_gives_the_same_document(cli, server):
    server.script(a=[PASS, objects("opened in 1958")])
    first, second = (cli.review("--task", task, judges="lab:a").json for task in ("one", "two"))
    assert [row["id"] for row in cli("history", "--json").json] == [second["id"], first["id"]]
    assert [row["id"] for row in cli("history", "--verdict", "pass", "--json").json] == [first["id"]]
    assert cli("show", first["id"][:8], "--json").json == first
    assert "^^^^^^^^^^^^^^" in cli("show", "last").out and cli("show", "nope").code == 1


def test_every_raw_reply_is_kept_with_its_retries(cli, server):
    server.script(a=["Let me think.", PASS])
    cli.review(judges="lab:a")
    assert [call["reply"][:10] for call in cli("show", "last", "--raw", "--json").json["calls"]] == [
        "Let me thi",
        '{"issues":',
    ]


def test_after_a_command_a_copy_of_the_one_file_holds_its_review(cli, tmp_path):
    review = cli("judge-only", "--output", CONTENT, "--offline", "--json").json
    copy = tmp_path / "copy.sqlite3"
    copy.write_bytes((cli.home / "logs/mjc.sqlite3").read_bytes())
    with contextlib.closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT id FROM reviews").fetchall() == [(review["id"],)]


def test_twenty_processes_write_at_once_to_a_new_store(cli):
    crowd = [cli.start("judge-only", "--output", f"Text {n}.", "--offline") for n in range(20)]
    assert [b"not stored" in process.communicate()[0] for process in crowd] == [False] * 20
    assert len(cli("history", "--limit", "99", "--json").json) == 20


def test_an_unwritable_store_costs_a_warning_and_not_the_verdict(cli, server):
    server.script(a=PASS)
    (cli.home / "logs").write_text("a file where the folder should be")
    result = cli.review(judges="lab:a")
    assert result.code == 0 and "not stored" in result.err


def test_a_store_from_a_newer_version_is_refused_untouched(cli):
    path = cli.home / "logs/mjc.sqlite3"
    path.parent.mkdir()
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    assert "newer mjc" in cli("history").err and "newer mjc" in cli.review("--offline").err
    assert path.read_bytes() == before


def test_pruning_keeps_the_newest_and_shrinks_the_file(cli):
    ids = [cli("judge-only", "-", "--offline", "--json", stdin=CONTENT * 1000).json["id"] for _ in range(4)]
    path = cli.home / "logs/mjc.sqlite3"
    before = path.stat().st_size
    assert cli("history", "--prune", "1").out == "Deleted 3 reviews.\n"
    assert [row["id"] for row in cli("history", "--json").json] == ids[-1:] and path.stat().st_size < before - 200_000
