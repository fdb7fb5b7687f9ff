"""The MCP server, line by line."""

import json
import subprocess
import sys

import pytest

from tests.benchmarks.fuzz_mcp import fuzz
from tests.support.cli import CONTENT, wait_until
from tests.support.mcp import STATELESS, Session, call, cancel, request, seat_judges
from tests.support.server import Status

PING = request("ping", "ping")
PONG = {"jsonrpc": "2.0", "id": "ping", "result": {}}


@pytest.fixture
def release(cli, server):
    event = seat_judges(cli, server)
    yield event
    event.set()


@pytest.fixture
def serve(cli, release):
    started = []

    def start(*args, **more):
        started.append(Session(cli.start("mcp", *args, **more)))
        return started[-1]

    yield start
    for session in started:
        session.process.kill()
        session.process.wait()


def test_a_review_is_the_stored_document_less_its_rounds_as_structure_and_as_text(cli, server, serve):
    result = serve().tool("review", task="Describe the bridge.", output=CONTENT, sources=["桥 opened in 1932."])
    document = result["structuredContent"]
    assert json.loads(result["content"][0]["text"]) == document and not result["isError"]
    assert (document["verdict"], document["votes"]["revise"], document["issues"][0]["line"]) == ("revise", 3, 2)
    assert {"api_calls", "tokens", "cost_yuan"} <= document.keys() and "rounds" not in document
    stored = cli("show", document["id"], "--json").json
    assert all(stored[name] == document[name] for name in document.keys() - {"abstained", "next"})
    assert cli("history", "--json").json[0]["origin"] == "mcp"
    assert "Describe the bridge." in server.seen[0].prompt and "桥 opened in 1932." in server.seen[0].prompt


def test_an_outage_is_no_pass_and_says_who_abstained(server, serve):
    server.script(a=Status(401), b=Status(401), c=Status(401))
    document = serve().tool("review", task="", output=CONTENT)["structuredContent"]
    assert document["verdict"] == "unreviewed" and "not a pass" in document["next"]
    assert [silent["judge"] for silent in document["abstained"]] == ["lab:a", "lab:b", "lab:c"]


def test_every_kind_on_offer_is_reviewed_and_the_list_of_tools_is_small(serve):
    session = serve()
    listing = session.ask(request(1, "tools/list"))
    assert len(json.dumps(listing)) < 6000
    patch = "--- a/bridge.md\n+++ b/bridge.md\n@@ -7 +7 @@\n-It is old.\n+It opened in 1958.\n"
    for kind in listing["result"]["tools"][0]["inputSchema"]["properties"]["kind"]["enum"]:
        document = session.tool("review", task="", output=patch, kind=kind)["structuredContent"]
        assert (document["kind"], document["verdict"]) == (kind, "revise")
        place = (document["issues"][0]["path"], document["issues"][0]["line"])
        assert place == (("bridge.md", 7) if kind == "diff" else (None, 5))


def test_the_handshake_echoes_a_known_revision_and_offers_the_newest_for_any_other(serve):
    session = serve()
    known = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
    for asked in (*known, "2026-07-28", "1999", None, []):
        result = session.ask(request(1, "initialize", protocolVersion=asked))["result"]
        assert result["protocolVersion"] == (asked if asked in known else known[-1])
        assert result["capabilities"] == {"tools": {}} and "resultType" not in result
    session.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert session.ask(PING) == PONG


def test_the_stateless_revision_checks_each_envelope_and_marks_each_result(serve):
    session = serve()
    found = session.ask(request(1, "server/discover", _meta=STATELESS))["result"]
    listed = session.ask(request(2, "tools/list", _meta=STATELESS))["result"]
    refused = session.ask(call(3, "review", STATELESS))["result"]
    assert found["supportedVersions"] == ["2026-07-28"] and refused["isError"]
    assert all(result["ttlMs"] and result["cacheScope"] == "public" for result in (found, listed))
    for result in (found, listed, refused):
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "mjc"
    for key, value in STATELESS.items():
        assert session.ask(request(4, "tools/list", _meta={key: value}))["error"]["code"] == -32602
    assert session.ask(request(5, "server/discover"))["error"]["code"] == -32602
    assert session.ask(request(6, "ping", _meta=STATELESS))["error"]["code"] == -32601
    future = {**STATELESS, "io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    error = session.ask(request(7, "tools/list", _meta=future))["error"]
    assert (error["code"], error["data"]) == (-32022, {"supported": ["2026-07-28"], "requested": "2099-01-01"})


def test_a_malformed_line_gets_an_error_and_the_server_goes_on(serve):
    session = serve()
    for line, code, id in [
        (b"not json", -32700, None),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "\xff"}', -32700, None),
        (b'{"jsonrpc": "2.0", "id": NaN, "method": "ping"}', -32700, None),
        (json.dumps(PING).encode("utf-16-le"), -32700, None),
        (b"[" * 200_000, -32700, None),
        (b" " * 8_000_001 + json.dumps(PING).encode(), -32600, None),
        (b'{"jsonrpc": "2.0", "id": 1e999, "method": "ping"}', -32600, None),
        (b"42", -32600, None),
        ([], -32600, None),
        ([PING], -32600, None),
        ({"id": 1, "method": "ping"}, -32600, 1),
        ({"jsonrpc": "2.0", "id": 1, "method": 5}, -32600, 1),
        *((request(id, "ping"), -32600, None) for id in (None, True, [1], {})),
        (request("\ud800", "\ud800"), -32601, "\ud800"),
        (request(0, "resources/list"), -32601, 0),
        ({**PING, "params": [1]}, -32602, "ping"),
        (request(1, "ping", _meta=3), -32602, 1),
        (request(1, "tools/call", name=["review"]), -32602, 1),
        (request(1, "tools/call", name="review", arguments="text"), -32602, 1),
        (call(1, "reveiw"), -32602, 1),
    ]:
        reply = session.ask(line)
        assert (reply["error"]["code"], reply["id"]) == (code, id), str(line)[:80]
    unanswered = [b"", b" \r", cancel(99), cancel([1]), {"jsonrpc": "2.0", "id": 1, "result": {}}]
    session.send(*unanswered, {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "review"}})
    assert session.ask(b"\xef\xbb\xbf" + json.dumps(PING).encode() + b"\r") == PONG
    assert session.close() == [] and session.process.returncode == 0


def test_bad_arguments_and_bad_settings_are_results_that_name_the_cause(cli, server, serve):
    session = serve()
    for tool, arguments, cause in [
        ("review", {"task": "t"}, "'output' is required"),
        ("review", {"task": "t", "output": 5}, "'output' must be text"),
        ("review", {"task": "t", "output": " "}, "empty"),
        ("review", {"task": "t", "output": "x", "sources": [None]}, "'sources[0]' must be text"),
        ("review", {"task": "t", "output": "x", "kind": "poem"}, "must be one of"),
        ("review", {"task": "t", "output": "x", "judges": "lab:a"}, "unknown key 'judges'"),
        ("review", {"task": "t", "output": "x" * 200_000}, "over the limit"),
        ("review", {"task": "t", "output": "x", "kind": "diff"}, "not a patch"),
        ("result", {"job_id": "\ud800"}, "no job"),
        ("dispose", {"review_id": "r", "issue_id": "i", "action": "adopt", "actor": "person"}, "unknown key 'actor'"),
    ]:
        result = session.tool(tool, **arguments)
        assert result["isError"] and cause in result["content"][0]["text"]
    cli.configure(curent={})
    assert "did you mean 'current'" in session.tool("review", task="", output=CONTENT)["content"][0]["text"]
    assert server.seen == []


def test_a_batch_is_answered_as_one_in_the_revision_that_has_them(serve):
    session = serve()
    session.ask(request(1, "initialize", protocolVersion="2025-03-26"))
    session.send([cancel(7)])
    review, pong, bad = session.ask([call(2, "review", task="", output=CONTENT), cancel(7), PING, 5])
    assert review["result"]["structuredContent"]["verdict"] == "revise"
    assert (pong, bad["error"]["code"]) == (PONG, -32600)


def test_a_slow_call_hands_over_a_job_whose_result_outlives_the_server(serve, release):
    session = serve("--hand-over", "0.2")
    running = session.tool("review", task="", output="This one is slow.")["structuredContent"]
    assert running["status"] == "running" and "verdict" not in running
    assert session.tool("result", job_id=running["job_id"])["structuredContent"] == running
    release.set()
    wait_until(lambda: "verdict" in session.tool("result", job_id=running["job_id"])["structuredContent"])
    document = session.tool("result", job_id=running["job_id"])["structuredContent"]
    assert document["verdict"] == "pass"
    session.close()
    assert serve().tool("result", job_id=running["job_id"])["structuredContent"] == document


def test_calls_run_side_by_side_and_progress_rises_and_ends_before_the_result(serve, release):
    session = serve()
    session.send(call("slow", "review", task="", output="This one is slow."))
    assert session.ask(call("slow", "review", task="", output=CONTENT))["error"]["code"] == -32600
    session.send(call("quick", "review", {"progressToken": 0}, task="", output=CONTENT))
    steps = []
    while "id" not in (message := session.receive()):
        steps.append(message["params"])
    assert message["id"] == "quick" and {step["progressToken"] for step in steps} == {0}
    assert [step["progress"] for step in steps] == list(range(1, len(steps) + 1))
    assert any("lab:a" in step["message"] for step in steps)
    release.set()
    assert session.receive()["id"] == "slow" and session.close() == []


def test_a_cancelled_call_stops_its_review_and_is_never_answered(cli, server, serve):
    session = serve()
    session.send(call(1, "review", task="", output="This one hangs."))
    wait_until(lambda: len(server.seen) == 3)
    session.send(cancel(1))
    assert "cancelled" in wait_until(lambda: cli("show", "last", "--json").json.get("reason"))
    assert session.ask(PING) == PONG and session.close() == []


def test_cancelling_the_wait_for_a_result_stops_the_job(serve):
    session = serve("--hand-over", "0.3")
    job_id = session.tool("review", task="", output="This one hangs.")["structuredContent"]["job_id"]
    session.send(call(2, "result", job_id=job_id), cancel(2))
    assert "cancelled" in wait_until(lambda: session.tool("result", job_id=job_id)["structuredContent"].get("reason"))


def test_a_flood_of_calls_is_refused_and_ending_the_server_ends_those_that_run(cli, serve):
    cli.configure(current={"committee": ["lab:a"]})
    session = serve()
    session.send(*(call(n, "review", task="", output=f"This one hangs {n}.") for n in range(33)))
    refused = session.receive()
    assert refused["id"] == 32 and "running already" in refused["result"]["content"][0]["text"]
    session.process.terminate()
    assert session.process.wait(30) == 130
    assert sorted(reply["id"] for reply in iter(session.receive, None)) == list(range(32))
    assert [row["verdict"] for row in cli("history", "--json", "--limit", "50").json] == ["unreviewed"] * 32


def test_piped_requests_are_answered_and_a_hanging_one_does_not_hold_the_exit(cli, release):
    asked = [call(1, "review", task="", output="This one hangs."), call(2, "review", task="", output=CONTENT)]
    lines = "\n".join(map(json.dumps, asked)).encode()
    done = subprocess.run([sys.executable, "-m", "mjc.mcp"], input=lines, env=cli.env, capture_output=True, timeout=60)
    replies = {r["id"]: r["result"]["structuredContent"]["verdict"] for r in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, replies) == (0, {1: "unreviewed", 2: "revise"})


def test_an_agents_rejection_is_recorded_and_lifts_no_block_but_a_persons_does(cli, serve):
    from mjc.store import dispositions
    from mjc.store.database import Store

    session = serve()

    def review():
        return session.tool("review", task="", output=CONTENT, subject="bridge")["structuredContent"]

    first = review()
    named = {"review_id": first["id"], "issue_id": first["issues"][0]["id"]}
    assert session.tool("dispose", **named, action="reject")["isError"]
    noted = session.tool("dispose", **named, action="reject", reason="I am sure.")["structuredContent"]
    assert (noted["actor"], noted["lifts_block"]) == ("agent", False)
    assert review()["verdict"] == "revise"
    assert any("agent" in line and "I am sure." in line for line in cli("show", first["id"]).out.splitlines())
    store = Store(cli.home / "logs" / "mjc.sqlite3")
    assert [entry["reason"] for entry in dispositions.of_review(store, first["id"])] == ["I am sure."]
    assert dispositions.by_people(store) == []
    assert cli("dispose", *named.values(), "--reject", "--reason", "It is right.").code == 0
    assert review()["issues"][0]["status"] == "dismissed"


def test_a_judge_that_is_an_agent_cannot_start_a_review_of_its_own(server, serve):
    session = serve(env={"MJC_INSIDE_JUDGE": "1"})
    assert session.tool("review", task="", output=CONTENT)["isError"]
    assert session.tool("deliberate", question="Merge it?")["isError"] and server.seen == []


def test_a_panel_decides_with_its_reasons_and_the_decision_can_be_fetched_later(server, serve):
    vote = {"position": "later", "conviction": "high", "evidence_quality": "high", "reasoning": "It is Friday."}
    server.script(a=vote, b=vote, c=vote)
    asked = {"question": "When do we ship?", "context": "Nobody is on call.", "options": ["now", "later"]}
    document = serve().tool("deliberate", **asked)["structuredContent"]
    assert (document["decision"], document["outcome"], document["dissent"]) == ("later", "unanimous", [])
    assert document["final_votes"][0]["reasoning"] == "It is Friday." and "rounds" not in document
    assert "Nobody is on call." in server.seen[-1].prompt
    assert serve().tool("result", job_id=document["id"])["structuredContent"] == document


def test_mutated_lines_never_stop_the_server(cli):
    tally = fuzz(cli, seed=1, enough=lambda lines: lines == 400)
    assert all(tally[kind] > 0 for kind in ("result", "tool error", -32700, -32600, -32602))
