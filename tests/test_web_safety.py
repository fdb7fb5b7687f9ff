"""Who may do what, and what the server does with requests that are foreign, huge, slow or malformed."""

import contextlib
import json
import stat

import pytest

from mjc.errors import InputError
from mjc.web.access import Access
from mjc.web.messages import Refusal
from tests.benchmarks.fuzz_http import KEY, fuzz
from tests.support.cli import wait_until
from tests.support.server import PASS, Status
from tests.support.web import read_all, seat, serving

POST = b"POST /api/review HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
ADMIN_READS = ("/api/reviews", "/api/live", "/api/settings", "/api/committee", "/api/savings")


@pytest.fixture
def web(cli, server):
    server.script(a=PASS)
    seat(cli, "lab:a")
    with serving(cli) as served:
        yield served


def test_history_and_settings_need_the_admin_token(web):
    for caller in (web, web.bearing("wrong"), web.bearing("é")):
        assert {caller.get(path).status for path in ADMIN_READS} == {401}
        assert {caller.post(path).status for path in ("/api/settings", "/api/keys/lab", "/api/keys/lab/test")} == {401}
    assert web.review().status == 200 and web.review(subject="/some/file.md").status == 401


def test_the_printed_link_becomes_a_cookie_that_scripts_cannot_read(web):
    answer = web.get(f"/?token={web.token}")
    cookie = answer.headers["Set-Cookie"]
    assert (answer.status, answer.headers["Location"]) == (303, "/") and "HttpOnly; SameSite=Strict" in cookie
    assert web.get("/api/reviews", {"Cookie": 'other={"a": b}; ' + cookie.split(";")[0]}).status == 200
    assert "Set-Cookie" not in web.get("/?token=stale").headers
    assert web.post("/api/session", {"token": "stale"}).status == 401


def test_without_the_admin_token_a_caller_reads_only_what_it_started(web, cli):
    own = web.review().json["id"]
    others = [web.admin.review("The admin's.").json["id"], cli.review("--offline").json["id"], "last", own[:6], "nope"]
    for tail in ("", "/record", "/events", "/export", "/dispositions"):
        assert web.get(f"/api/reviews/{own}{tail}").status == 200
        assert {web.get(f"/api/reviews/{other}{tail}").status for other in others} == {401}
    for other in others:
        assert web.post(f"/api/reviews/{other}/cancel").status == 401
        assert web.post(f"/api/reviews/{other}/dispositions", {"issue_id": "a", "action": "adopt"}).status == 401


@pytest.mark.parametrize(("args", "env"), [(("--token", "t0ken-t0ken"), None), ((), {"MJC_TOKEN": "t0ken-t0ken"})])
def test_the_api_token_is_required_and_grants_reviews_only(cli, args, env):
    with serving(cli, *args, env=env) as web:
        client = web.bearing("t0ken-t0ken")
        assert web.review().status == 401 and web.review().headers["WWW-Authenticate"] == "Bearer"
        assert web.get("/api/health").status == 200 and "seats" not in web.get("/api/session").json
        url = client.begin("2 + 2 = 5").json["url"]
        assert client.get(f"{url}/events").status == 200 and web.get(url).status == 401
        assert {client.get(path).status for path in ADMIN_READS} == {403}
        assert client.post("/api/settings").status == client.post(f"{url}/dispositions").status == 403
        assert web.admin.review().status == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "example.test", "127.0.0.1.example.test"])
def test_listening_beyond_loopback_needs_a_token(host):
    with pytest.raises(InputError, match="needs --token"):  # decided before any socket exists
        Access(host, "admin")
    Access(host, "admin", "api").check_source({"host": "192.0.2.7:8123"}, True)
    with pytest.raises(Refusal, match="allow-host"):
        Access(host, "admin", "api").check_source({"host": "rebound.test"}, True)


def test_flags_that_would_leave_the_api_open_are_refused(cli):
    assert "needs --token" in cli("webui", "--port", 0, "--allow-host", "mjc.test").err
    assert "--token is empty" in cli("webui", "--port", 0, "--token", "").err
    assert "'--port' must be" in cli("webui", "--port", 70000).err


def test_foreign_hosts_origins_and_forms_are_refused(web, server):
    for headers, status in [
        ({"Host": "rebound.test"}, 403),
        ({"Host": f"localhost.rebound.test:{web.port}"}, 403),
        ({"Host": "localhost@rebound.test"}, 400),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "multipart/form-data; boundary=a"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
    ]:
        assert web.admin.post("/api/review", {"output": "Text."}, headers).status == status, headers
    assert server.seen == [] and web.get("/", {"Host": "rebound.test"}).status == 403
    assert web.post("/api/review", {"output": "Text."}, {"Origin": web.url}).status == 200


def test_every_answer_carries_a_strict_policy_and_no_file_outside_the_console_is_served(web):
    outside = ("/static/../server.py", "/static/%2e%2e/schemas.json", "/static//app.js", "/static/parts")
    assert {web.get(path).status for path in outside} == {404}
    for path in ("/", "/history", "/static/app.js", "/api/health", "/api/reviews", "/nope"):
        headers = web.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and "frame-ancestors 'none'" in policy
        assert headers["X-Content-Type-Options"] == "nosniff" and "Access-Control-Allow-Origin" not in headers


def test_a_key_goes_in_and_never_comes_out(web, cli, server):
    said = [web.admin.post("/api/keys/lab", {"key": f" {KEY}\n"}), web.admin.post("/api/keys/lab/test")]
    assert said[1].json["ok"] and stat.S_IMODE((cli.home / "keys.local.json").stat().st_mode) == 0o600
    server.script(a=Status(401, {"error": {"message": f"Bad key {KEY}"}}))
    said.append(
        web.admin.review(f"My key is {KEY}; see {web.token}.", subject=KEY, sources=[{"name": KEY, "text": "A."}])
    )
    assert server.seen[-1].headers["authorization"] == f"Bearer {KEY}" and web.token not in server.seen[-1].prompt
    said += [web.admin.get(f"/api/reviews/last{tail}") for tail in ("/record", "/export", "/events")]
    said += [web.admin.get(path) for path in ("/api/settings", "/api/session", "/api/reviews", f"/api/reviews/{KEY}")]
    said += [web.post("/api/review", {KEY: 1}), web.admin.post("/api/keys/lab", {"key": f"{KEY} x"})]
    assert not any(KEY in answer.text or web.token in answer.text for answer in said)
    web.admin.post("/api/keys/lab")
    assert json.loads((cli.home / "keys.local.json").read_text()) == {}


def test_no_request_can_name_an_endpoint_a_command_or_a_file(web, cli, server):
    before = (cli.home / "settings.json").read_text()
    for changes in [
        {"providers": {"lab": {"base_url": server.url + "/other"}}},
        {"commands": {"mine": {"command": ["true"]}}},
        {"profile": "profile.json"},
        {"committee": ["command:codex"]},
        {"committee": [" command : codex"]},
        {"screen_model": "command:claude"},
        {"committee": ["unknown:model"]},
        {"committee": ["lab:../../other"]},
        {"committee": ["lab:a", "lab:a"]},
    ]:
        assert web.admin.post("/api/settings", changes).status == 400, changes
    for name in ("judges", "rubric", "profile", "dismissals", "path", "settings"):
        assert "unknown key" in web.admin.review(**{name: "settings.json"}).json["error"]
    assert web.admin.post("/api/keys/unknown", {"key": KEY}).status == 404
    assert web.admin.post("/api/keys/lab", {"key": KEY, "base_url": server.url}).status == 400
    assert (cli.home / "settings.json").read_text() == before and server.seen == []


def test_a_vendors_own_variable_is_not_spent_by_the_test_button(cli, server):
    with serving(cli, env={"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url + "/v1"}) as web:
        assert not web.admin.post("/api/keys/openai/test").json["ok"] and server.connections == 0


def test_a_body_over_16_mb_gets_413_unread(web):
    with web.connect() as sock:
        sock.sendall(POST + b"Expect: 100-continue\r\nContent-Length: 17000000\r\n\r\n")
        assert read_all(sock).startswith(b"HTTP/1.1 413")
    assert web.post("/api/review", b" " * 17_000_000).status == 413
    with web.connect() as sock:
        sock.sendall(POST + b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n")
        assert sock.recv(99).startswith(b"HTTP/1.1 100")


def test_idle_and_dripping_connections_time_out(cli):
    with serving(cli, "--idle-timeout", 0.3) as web, web.connect() as idle, web.connect() as slow:
        slow.sendall(POST + b"Content-Length: 50\r\n\r\n{")
        assert read_all(idle) == b"" and read_all(slow).startswith(b"HTTP/1.1 408")

        def hung_up():
            try:
                dripping.sendall(b"x")
            except OSError:
                return True

        with web.connect() as dripping:
            dripping.sendall(b"GET / HTTP/1.1\r\nX: ")
            wait_until(hung_up)


def test_past_the_most_connections_it_says_429_and_recovers(cli):
    with serving(cli, "--workers", 1, "--queue", 0, "--idle-timeout", 600) as web:
        with contextlib.ExitStack() as held:
            last = [held.enter_context(web.connect()) for _ in range(258)][-1]
            assert last.recv(999).startswith(b"HTTP/1.1 429")
        wait_until(lambda: web.get("/api/health").status == 200)


def test_malformed_requests_get_one_json_error_and_no_5xx(web):
    smuggled = b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n"
    for data, status in [
        (b"\x16\x03\x01 hello\r\n\r\n", 400),
        (b"GET / HTTP/9.9\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\n\r\n", 400),
        (b"BREW /api/review HTTP/1.1\r\nHost: localhost\r\n\r\n", 405),
        (b"GET /" + b"a" * 70_000 + b" HTTP/1.1\r\n\r\n", 414),
        (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 200 + b"\r\n", 431),
        (POST + b"Content-Length: -1\r\n\r\n", 400),
        (POST + b"Content-Length: \xb2\r\n\r\n", 400),
        (POST + b"Content-Length: 99\r\n\r\n{}", 400),
        (POST + b"Content-Length: 0\r\nContent-Length: 45\r\n\r\n" + smuggled, 400),
        (POST + b"Content-Length : 45\r\n\r\n" + smuggled, 400),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n" + smuggled, 411),
        (b"GET /api/nope HTTP/1.1\r\nHost: localhost\r\nContent-Length: 45\r\n\r\n" + smuggled, 404),
    ]:
        head, _, body = web.raw(data).partition(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 %d" % status) and json.loads(body)["error"], data[:80]
    assert web.raw(smuggled + b"\r\n" + smuggled).count(b"HTTP/1.1 200") == 2
    assert web.raw(smuggled.replace(b"GET", b"HEAD")).endswith(b"\r\n\r\n")


def test_mutated_requests_all_get_an_orderly_answer(web, server):
    web.admin.post("/api/keys/lab", {"key": KEY})
    statuses, findings = fuzz(web, server, seed=3, keep_going=lambda sent: sent < 300)
    assert findings == [] and statuses["200"] > 20 and statuses["400"] > 20
