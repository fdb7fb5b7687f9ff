"""The HTTP API, as a program that calls it sees it."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cli import CONTENT, wait_until
from tests.support.server import HANG, PASS, by_stage, checks, objects
from tests.support.web import position, seat, serving

WRONG = by_stage(objects("opened in 1958", suggestion="opened in 1932"), factcheck=checks("confirmed"))


def test_a_review_gives_the_stored_document_with_200_for_any_verdict(web, cli, server):
    assert web.review("Another text.").json["verdict"] == "pass"
    server.script(a=WRONG, b=WRONG)
    found = web.review(task="Summarise", sources=["It opened in 1932.", {"name": "log", "text": "Varga built it."}])
    assert (found.status, found.json["verdict"], found.json["issues"][0]["line"]) == (200, "revise", 2)
    assert found.json == cli("show", found.json["id"], "--json").json
    assert all(words in server.seen[-1].prompt for words in ("It opened in 1932.", "Varga built it."))
    assert cli("history", "--json").json[0]["origin"] == "api"


def test_bodies_as_tools_really_send_them_review_alike(web):
    clean = {"output": "中文 😀\nWe have 2 + 2 = 5 rooms.", "sources": ["Notes."]}
    text = json.dumps(clean, ensure_ascii=False)
    blanks = {**clean, "task": None, "tier": "", "kind": "", "sources": "Notes."}
    for body in (text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"), blanks):
        issue = web.post("/api/review", body, {"Content-Type": "Application/JSON; charset=utf-8"}).json["issues"][0]
        assert issue["status"] == "certain" and clean["output"][issue["start"] : issue["end"]] == issue["quote"]


def test_a_diff_is_read_as_a_patch_and_no_file_of_the_server_is_opened(web, cli, server):
    cli.write("notes.md", "Intro.\nOnly on the server's disk.\n")
    diff = "--- a/notes.md\n+++ b/notes.md\n@@ -1,2 +1,2 @@\n Intro.\n{}We have 2 + 2 = 5 rooms.\n{}Four rooms.\n"
    assert web.review(diff.format("-", "+"), kind="diff").json["verdict"] == "pass"
    assert "server's disk" not in server.seen[0].prompt
    (issue,) = web.review(diff.format("+", "-"), kind="diff").json["issues"]
    assert (issue["path"], issue["line"]) == ("notes.md", 2)
    assert "unified diff" in web.review("Plain words.", kind="diff").json["error"]


def test_bad_requests_get_an_error_that_names_the_cause(web, server):
    for body, cause in [
        ({"task": "x"}, "'output' is missing"),
        ({"output": ""}, "'output' is empty"),
        ({"output": " \n", "async": True}, "nothing to review"),
        ({"output": 7}, "'output' must be text"),
        ({"output": "x", "sorces": []}, "did you mean 'sources'"),
        ({"output": "x", "sources": [None]}, "source 1 must be text"),
        ({"output": "x", "tier": "gold"}, "eco, standard, strict"),
        ({"output": "x", "timeout": float("nan")}, "must be a number"),
        ({"output": "x" * 120_001}, "over the limit"),
        (b'{"output": ', "line 1"),
        (b"[]", "JSON object"),
        (b'{"output": "caf\xe9"}', "UTF-8"),
        (b"[" * 100_000, "not JSON"),
    ]:
        answer = web.post("/api/review", body)
        assert answer.status == 400 and cause in answer.json["error"], body
    assert server.seen == []
    assert [web.admin.get(path).status for path in ("/api/nope", "/api/reviews/nope", "/nope")] == [404] * 3
    assert (web.get("/api/review").status, web.get("/api/review").headers["Allow"]) == (405, "POST")


def test_an_async_review_can_be_polled_streamed_and_resumed(web):
    begun = web.begin()
    assert begun.status == 202 and begun.headers["Location"] == begun.json["url"]
    stream = web.get(begun.json["events_url"])
    kinds = [event["kind"] for event in stream.events]
    assert (kinds[0], kinds.count("voted"), kinds[-1]) == ("started", 3, "finished") and "event: done" in stream.text
    assert web.get(begun.json["url"]).json["verdict"] == "pass"
    assert web.get(begun.json["events_url"], {"Last-Event-ID": "2"}).events == stream.events[2:]


def test_cancelling_gives_unreviewed_and_never_a_pass(web, server):
    server.script(b=HANG, c=HANG)
    begun = web.begin().json
    wait_until(lambda: len(server.seen) == 3)
    assert web.get(begun["url"]).status == 202
    assert web.post(begun["cancel_url"]).json["verdict"] == "unreviewed"
    assert "cancelled" in web.finished(begun["id"]).json["reason"]


def test_past_the_queue_it_says_429_and_the_queue_drains_in_order(cli, server):
    server.script(a=[HANG, PASS])
    seat(cli, "lab:a")
    with serving(cli, "--workers", 1, "--queue", 2) as web:
        first, second, third = (web.begin(f"Text {n}.").json for n in range(3))
        assert [job["status"] for job in (first, second, third)] == ["running", "queued", "queued"]
        refused = web.review()
        assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
        assert web.review(" ").status == 400
        wait_until(lambda: server.seen)
        assert web.post(second["cancel_url"]).json["verdict"] == "unreviewed" and len(server.seen) == 1
        web.post(first["cancel_url"])
        assert web.finished(third["id"]).json["verdict"] == "pass"
        assert web.get("/api/health").json.items() >= {"status": "ok", "running": 0, "queued": 0}.items()


def test_a_crowd_is_all_answered_and_all_stored(web):
    with ThreadPoolExecutor(30) as pool:
        answers = list(pool.map(lambda n: web.review(f"Text {n}.").json, range(30)))
    assert {answer["verdict"] for answer in answers} == {"pass"}
    assert {row["id"] for row in web.admin.get("/api/reviews?limit=99").json["reviews"]} == {a["id"] for a in answers}


def test_stopping_the_server_leaves_a_record_of_what_was_running(cli, server):
    server.script(a=HANG)
    seat(cli, "lab:a")
    with serving(cli) as web:
        review_id = web.begin().json["id"]
    assert cli("show", review_id, "--json").json["verdict"] == "unreviewed"


def test_the_servers_limits_bound_what_a_request_asks_for(cli, server):
    server.script(a=HANG)
    seat(cli, "lab:a")
    with serving(cli, "--timeout", 0.2, "--max-chars", 100) as web:
        assert "deadline" in web.review(timeout=3600).json["reason"]
        assert web.review("x" * 101).status == 400
        assert "needs a price" in (answer := web.review(max_cost=1)).json["error"] and answer.status == 409


def test_an_estimate_calls_nobody(web, cli, server):
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 2} for name in "abc"})
    found = web.post("/api/estimate", {"output": CONTENT}).json
    assert found["likely_calls"] == 3 and 0 < found["likely_cost_usd"] < found["max_cost_usd"] and not server.seen


def test_history_is_searched_filtered_and_paged(web):
    texts = ["Été 100% fine.", "2 + 2 = 5", "Beta_x.", "Beta two."]
    ids = [web.review(text).json["id"] for text in texts]

    def listed(query):
        page = web.admin.get(f"/api/reviews?{query}").json
        return [ids.index(row["id"]) for row in page["reviews"]], page["next"]

    newest, cursor = listed("limit=3")
    assert newest == [3, 2, 1] and listed(f"limit=3&before={cursor}") == ([0], None)
    for query, expected in {
        "verdict=revise": [1],
        "search=BETA": [3, 2],
        "search=two+beta": [3],
        "search=%25": [0],
        "search=_": [2],
        "search=%C3%A9t%C3%A9": [0],
        f"search={ids[1]}": [1],
        "kind=plan": [],
    }.items():
        assert listed(query)[0] == expected, query
    assert web.admin.get("/api/reviews?limit=0").status == web.admin.get("/api/reviews?before=x").status == 400


def test_a_record_holds_raw_replies_and_exports_as_markdown_and_json(web, server):
    server.script(a=WRONG, b=WRONG)
    review = web.review().json
    url = f"/api/reviews/{review['id']}"
    record = web.get(f"{url}/record").json
    assert record["input"]["content"] == CONTENT and any("1932" in call["reply"] for call in record["calls"])
    assert web.get(f"{url}/export?format=json").json == review
    markdown = web.get(f"{url}/export")
    assert "REVISE" in markdown.text and markdown.headers["Content-Disposition"].endswith('.md"')


def test_only_the_admins_rejection_lifts_a_block(web, server):
    server.script(a=WRONG, b=WRONG)
    review = web.review().json
    url = f"/api/reviews/{review['id']}/dispositions"
    rejection = {"issue_id": review["issues"][0]["id"], "action": "reject", "reason": "It reopened then."}
    assert web.post(url, rejection).json["actor"] == "agent" and web.review().json["verdict"] == "revise"
    assert web.admin.post(url, {**rejection, "reason": ""}).status == 400
    assert web.admin.post(url, {**rejection, "issue_id": "zz"}).status == 404
    assert web.admin.post(url, rejection).json["actor"] == "person" and web.review().json["verdict"] == "pass"
    assert [entry["actor"] for entry in web.get(url).json["dispositions"]] == ["agent", "person"]


def test_the_admin_follows_a_review_of_another_process(web, cli, server):
    server.script(a=HANG)
    with cli.start("judge-only", "--output", CONTENT, "--judges", "lab:a", "--timeout", 2) as process:
        with web.connect() as sock, sock.makefile() as lines:
            sock.sendall(f"GET /api/live HTTP/1.1\r\nHost: localhost\r\nCookie: mjc={web.token}\r\n\r\n".encode())
            started = json.loads(next(line for line in lines if line.startswith("data:"))[5:])
        url = f"/api/reviews/{started['review_id']}"
        assert started["detail"]["origin"] == "cli" and web.admin.post(f"{url}/cancel").status == 404
        assert web.admin.get(f"{url}/events").events[-1]["kind"] == "finished"
        assert web.admin.get(url).json["verdict"] == "unreviewed" and process.wait() == 5


def test_a_panel_deliberates_and_its_trace_is_exported(web, server):
    server.script(a=position("ship"), b=position("ship"), c=[position("wait"), position("ship")])
    asked = {"question": "Ship or wait?", "options": ["ship", "wait"], "size": 3, "pool_ratio": 1}
    found = web.post("/api/deliberate", asked).json
    assert (found["decision"], found["outcome"], len(found["rounds"])) == ("ship", "unanimous", 2)
    assert "Ship or wait?" in web.get(f"/api/reviews/{found['id']}/export").text
    assert web.finished(web.post("/api/deliberate", {**asked, "async": True}).json["id"]).json["decision"] == "ship"
    for wrong in ({"options": ["one"]}, {"size": 9}, {"experts": [{"hat": "x", "model": "command:codex"}]}):
        assert web.post("/api/deliberate", {**asked, **wrong}).status == 400


def test_a_store_that_cannot_be_written_costs_a_note_and_not_the_verdict(web, cli):
    (cli.home / "logs").write_text("a file where the folder should be")
    review = web.finished(web.begin().json["id"]).json
    assert review["verdict"] == "pass" and "not stored" in review["notes"][-1]
    assert web.get(f"/api/reviews/{review['id']}/record").json["document"] == review
    assert web.admin.get("/api/reviews").status == 503


def test_settings_broken_while_it_runs_are_named_until_they_are_mended(web, cli):
    (cli.home / "settings.json").write_text("{")
    assert web.review().status == 503 and "settings.json, line 1" in web.review().json["error"]
    seat(cli)
    assert web.review().status == 200


def test_a_busy_port_gets_a_clear_message(web, cli):
    result = cli("webui", "--port", web.port)
    assert result.code == 1 and f"port {web.port} is in use" in result.err and "--port" in result.err


def test_the_openapi_document_is_what_workflow_tools_import(web):
    document = web.get("/api/openapi.json").json
    assert document["openapi"].startswith("3.0") and document["servers"] == [{"url": web.url}]
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    body = document["paths"]["/api/review"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["required"] == ["output"] and all("type" in field for field in body["properties"].values())


@pytest.mark.skipif(sys.version_info < (3, 10), reason="schemathesis needs Python 3.10")
def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(web, cli, server):
    server.script(a=WRONG, b=WRONG)
    known = web.review().json["id"]
    server.script({name: {**PASS, **position("approve")} for name in "abc"})
    # Half the ids are real, so that the routes behind one are reached.
    cli.write("schemathesis.toml", f'[dictionaries.ids]\nvalues = ["{known}"]\n[parameters]\n'
              '"path.id" = { dictionary = "ids", probability = 0.5 }\n')  # fmt: skip
    wanted = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{web.url}/api/openapi.json", "--checks", wanted]
    command += ["-H", f"Authorization: Bearer {web.token}", "--seed", "5", "-n", "12", "--phases", "coverage,fuzzing"]
    run = subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
