"""`mjc scan`, on transcripts in the documented shapes."""

import contextlib
import json
import os
import sqlite3
import sys

import pytest

from mjc.store import events
from mjc.store.database import Store
from tests.support.cli import wait_until
from tests.support.mcp import seat_judges
from tests.support.server import Status
from tests.support.transcripts import RIGHT, WRONG, append, claude, claude_tool, lines, openclaw

ASKED = claude("user", "When did the bridge open?")


@pytest.fixture
def scan(cli, server):
    seat_judges(cli, server)

    def run(*args, **more):
        """The verdicts, the counts that are not zero, and the exit code."""
        result = cli("scan", *args, "--json", **more)
        *reviews, last = map(json.loads, result.out.splitlines())
        others = {name: n for name, n in last["summary"].items() if n and name not in ("pass", "revise", "unreviewed")}
        return [review["verdict"] for review in reviews], others, result.code

    return run


def test_each_message_is_reviewed_once_against_its_request_and_shows_in_the_live_stream(cli, server, scan):
    ignored = [
        claude("assistant", [{"type": "thinking", "thinking": WRONG}]),
        claude("assistant", WRONG, isSidechain=True),
        *claude_tool(WRONG),
        {"type": "file-history-snapshot"},
    ]
    path = cli.write("s.jsonl", lines(ASKED, claude("assistant", "On it."), *ignored, claude("assistant", RIGHT)))
    assert scan(path, "--dry-run") == ([], {"pending": 1, "trivial": 1}, 0) and server.seen == []
    assert scan(path) == (["pass"], {"trivial": 1}, 0)
    assert scan("s.jsonl") == ([], {}, 0)
    append(path, lines(claude("assistant", WRONG)))
    result = cli("scan", path)
    assert result.code == 2 and "opened in 1958" in result.out and "1 new message: 1 revise." in result.out
    assert all("When did the bridge open?" in seen.prompt for seen in server.seen)
    started = [e for _, e in events.after(Store(cli.home / "logs" / "mjc.sqlite3"), 0) if e.kind == "started"]
    assert [event.detail["origin"] for event in started] == ["scan", "scan"]
    assert scan(path, "--from", "start")[0] == ["pass", "revise"]


def test_a_half_written_line_waits_and_a_broken_one_is_counted(cli, scan):
    last = lines(claude("assistant", WRONG + "桥"))
    odd = lines([1], None, {"type": "user", "message": {"role": [], "content": [3, {"type": "text", "text": 4}]}})
    path = cli.write(
        "s.jsonl", lines(ASKED) + b"{bro\rken\n\xff\xfe\xfd\n\n" + odd + last[: last.index("桥".encode()) + 1]
    )
    assert scan(path) == ([], {"malformed": 2}, 0)
    append(path, last[last.index("桥".encode()) + 1 : -1])
    assert scan(path) == (["revise"], {}, 2)
    append(path, b"\n" + lines(claude("assistant", RIGHT)))
    assert scan(path) == (["pass"], {}, 0)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(cli, server, scan):
    path = cli.write("s.jsonl", b"\xef\xbb\xbf" + lines(ASKED, claude("assistant", WRONG)).replace(b"\n", b"\r\n"))
    assert scan(path) == (["revise"], {}, 2) and "When did" in server.seen[0].prompt
    assert scan(path) == ([], {}, 0)


def test_a_rewritten_transcript_is_read_again(cli, scan):
    path = cli.write("s.jsonl", lines(ASKED, claude("assistant", RIGHT)))
    scan(path)
    path.write_bytes(lines(ASKED, claude("assistant", WRONG)))
    assert scan(path)[0] == ["revise"]
    path.write_bytes(lines(claude("assistant", RIGHT)))
    assert scan(path)[0] == ["pass"]


def test_a_message_that_got_no_review_is_tried_again_unless_the_user_lets_it_go(cli, server, scan):
    path = cli.write("s.jsonl", lines(ASKED, claude("assistant", WRONG), claude("assistant", RIGHT)))
    assert scan(path, "--offline")[0] == ["pass", "pass"]
    server.script(a=Status(401), b=Status(401), c=Status(401))
    assert scan(path) == (["unreviewed"], {}, 5)
    seat_judges(cli, server)
    assert scan(path) == (["revise", "pass"], {}, 2)
    append(path, lines(claude("assistant", RIGHT + " More.")))
    assert scan(path, "--judges", "lab:gone", "--on-unreviewed", "pass") == (["unreviewed"], {}, 0)
    append(path, lines(claude("assistant", RIGHT * 999)))
    assert scan(path) == ([], {"too_long": 1}, 5)


def test_one_cap_on_money_holds_for_the_whole_scan(cli, scan):
    cli.configure(models={"lab:a": {"input": 1000, "output": 0}})  # each scripted call then costs $0.10
    path = cli.write("s.jsonl", lines(*(claude("assistant", f"{RIGHT} {n}.") for n in range(60))))
    verdicts, _, code = scan(path, "--judges", "lab:a", "--max-cost", "2")
    assert (verdicts[-1], code) == ("unreviewed", 5) and 0 < verdicts.count("pass") <= 20


def zstd_frame(data):
    """One raw block, which any decoder takes."""
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


@contextlib.contextmanager
def openclaw_database(path):
    path.parent.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(
            """CREATE TABLE transcript_events (session_id TEXT NOT NULL, seq INTEGER NOT NULL, event_json TEXT,
               created_at INTEGER NOT NULL, event_zstd BLOB, PRIMARY KEY (session_id, seq))"""
        )

        def add(session, seq, entry=None, text=None, packed=None):
            row = (session, seq, json.dumps(entry) if entry else text, packed)
            db.execute("INSERT INTO transcript_events VALUES (?, ?, CAST(? AS TEXT), 0, ?)", row)

        yield add


def test_openclaws_live_database_is_read_session_by_session_and_never_written(cli, server, scan):
    path = cli.folder / "a #1 é?" / "openclaw-agent.sqlite"
    with openclaw_database(path) as add:
        add("one", 0, {"type": "session", "id": "one"})
        add("one", 1, openclaw("user", "Date the bridge."))
        add("two", 0, openclaw("user", "Another matter."))
        for seq in range(2, 250):
            add("one", seq, openclaw("toolResult", WRONG))
        add("one", 250, text=b"\xff{")
        add("one", 251, openclaw("assistant", RIGHT))
        before = [file.read_bytes() for file in (path, path.with_name(path.name + "-wal"))]
        assert scan(path) == (["pass"], {"malformed": 1}, 0)
        assert [file.read_bytes() for file in (path, path.with_name(path.name + "-wal"))] == before
        add("one", 252, openclaw("assistant", WRONG))
        assert scan(cli.folder) == (["revise"], {}, 2)
    assert all("Date the bridge." in seen.prompt and "Another" not in seen.prompt for seen in server.seen)


@pytest.mark.skipif(sys.version_info >= (3, 14) or os.name == "nt", reason="needs a Python with no zstd, and sh")
def test_compressed_rows_are_counted_until_there_is_a_zstd_to_read_them(cli, scan):
    path = cli.folder / "claw" / "openclaw-agent.sqlite"
    with openclaw_database(path) as add:
        add("one", 0, packed=zstd_frame(json.dumps(openclaw("assistant", WRONG)).encode()))
    programs = {"PATH": str(cli.folder / "bin")}
    assert scan(path, env=programs) == ([], {"compressed": 1}, 5)
    unpack = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()[12:])"
    cli.write("bin/zstd", f"#!/bin/sh\nexec '{sys.executable}' -c '{unpack}'\n").chmod(0o755)
    assert scan(path, "--from", "start", env=programs) == (["revise"], {}, 2)


def test_follow_picks_up_new_lines_and_new_files_and_can_skip_the_past(cli, scan):
    old = cli.write("logs/old.jsonl", lines(ASKED, claude("assistant", WRONG)))
    cli.write("logs/z.jsonl", "{}".encode("utf-16"))
    with cli.start("scan", "logs", "--follow", "--from", "end") as process:
        try:
            assert b"z.jsonl" in process.stderr.readline()
            append(old, lines(claude("assistant", RIGHT)))
            cli.write("logs/agent/new.jsonl", lines(openclaw("user", "Date it."), openclaw("assistant", WRONG + "!")))
            wait_until(lambda: len(cli("history", "--json").json) == 2)
        finally:
            process.terminate()
        out, err = process.communicate(timeout=30)
    assert sorted(row["verdict"] for row in cli("history", "--json").json) == ["pass", "revise"]
    assert b"Files that could not be read: 1." in out and err == b""


def test_what_is_no_transcript_is_never_taken_for_a_clean_one(cli, scan):
    with contextlib.closing(sqlite3.connect(cli.folder / "other.db")) as db:
        db.execute("CREATE TABLE t (a)")
    cli.write("wide.txt", lines(ASKED).decode().encode("utf-16"))
    for path, cause in [
        ("gone", "cannot read"),
        (".", "no transcript"),
        ("other.db", "OpenClaw"),
        ("wide.txt", "UTF-8"),
    ]:
        result = cli("scan", path)
        assert result.code == 1 and cause in result.err
    assert scan(cli.write("notes.md", "# Notes\n")) == ([], {"malformed": 1}, 5)
    assert scan(cli.write("rows.jsonl", lines({"output": WRONG}))) == ([], {}, 5)
