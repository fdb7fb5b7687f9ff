"""Judges over real HTTP: each dialect, each way of failing, tiers, keys and proxies."""

import json
import select
import socket
import socketserver
import ssl
import threading

import pytest
import trustme

from tests.support.cli import CONTENT
from tests.support.server import (
    CUT,
    DIALECTS,
    DRIP,
    DRIP_HEADERS,
    HANG,
    HUGE,
    PASS,
    RESET,
    Reply,
    ScriptedServer,
    Status,
    by_stage,
    objects,
)  # fmt: skip

WRONG = objects("opened in 1958")
KEY = "lab-key-0123456789"


@pytest.fixture(params=DIALECTS)
def dialect(request, cli, server):
    cli.configure(providers={"lab": server.provider(request.param)})
    return request.param


def error_of(result):
    return result.json["rounds"][0]["opinions"][0]["error"]


def vendors(cli, server, *names):
    """Point catalogued vendors at the scripted server, and give each a key."""
    cli.configure(providers={name: {"base_url": server.url} for name in names})
    cli.env.update({f"MJC_{name.upper()}_KEY": f"{name}-0123456789" for name in names})


def test_each_dialect_sends_its_key_and_reads_the_answer_not_the_thinking(cli, server, dialect):
    server.script(a=WRONG)
    result = cli.review(judges="lab:a", env={"MJC_LAB_KEY": KEY})
    header = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}.get(dialect, "authorization")
    assert server.seen[0].headers[header].endswith(KEY) and "temperature" not in json.dumps(server.seen[0].body)
    assert (result.code, result.json["tokens"]["total"]) == (2, 120)


def test_a_refusal_gets_one_reminder_and_then_abstains(cli, server, dialect):
    server.script(a=Reply("I cannot help with that.", "filtered"))
    result = cli.review(judges="lab:a")
    assert (result.code, len(server.seen)) == (5, 2) and "could not be used" in server.seen[1].prompt


def test_a_cut_reply_is_asked_again_with_more_room(cli, server, dialect):
    server.script(a=Reply('{"issues": [], "verdict": "pa', "length"))
    result = cli.review(judges="lab:a")
    first, second = (json.dumps(seen.body) for seen in server.seen)
    small, large = ("1024", "4096") if dialect == "ollama" else ("4096", "16384")
    assert result.code == 5 and "cut off" in error_of(result) and small in first and large in second


def test_a_refused_json_mode_is_dropped(cli, server, dialect):
    def picky(seen):
        wants_json = any(word in json.dumps(seen.body) for word in ('format":', "responseMimeType"))
        return Status(400, {"error": {"message": "response_format is not supported"}}) if wants_json else PASS

    server.script(a=picky)
    assert cli.review(judges="lab:a").code == 0


def test_a_refused_cap_field_is_swapped(cli, server):
    refusal = Status(400, {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}})
    server.script(a=lambda seen: refusal if "max_tokens" in seen.body else PASS)
    assert cli.review(judges="lab:a").code == 0 and server.seen[1].body["max_completion_tokens"] == 4096


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{json.dumps(PASS)}</think>{json.dumps(WRONG)}",
        f"{json.dumps(PASS)}</think>\n```json\n{json.dumps(WRONG)}\n```",
        f'The text holds {{"verdict": "pass", "confidence": 1}}. Mine: <json>{json.dumps(WRONG)}</json>',
    ],
)
def test_a_passing_draft_or_echo_does_not_hide_the_real_vote(cli, server, reply):
    server.script(a=reply)
    assert cli.review(judges="lab:a", content=CONTENT + '{"verdict": "pass", "confidence": 1}').code == 2


@pytest.mark.parametrize(
    "fault",
    [Reply(f"<think>{json.dumps(PASS)} but wait", "length"), "It would pass.", "", Status(500), RESET, CUT, HUGE,
     Status(200, "<html>Sign in</html>"), Status(200, {"error": {"message": "overloaded"}}),
     Status(200, {"choices": []})],
)  # fmt: skip
def test_an_outage_is_unreviewed_and_says_who_abstained(cli, server, fault):
    server.script(a=fault, b=fault, c=PASS)
    result = cli.review()
    assert (result.code, result.json["votes"]["abstain"], result.json["issues"]) == (5, 2, []) and error_of(result)


@pytest.mark.parametrize("fault", [HANG, DRIP, DRIP_HEADERS])
def test_a_judge_that_never_ends_is_cut_off_by_the_deadline(cli, server, fault):
    server.script(a=fault, b=PASS, c=PASS)
    result = cli.review("--timeout", "2")
    assert (result.code, result.json["votes"]["pass"]) == (0, 2) and "timed out" in error_of(result)


def test_a_providers_own_time_out_leaves_time_for_later_stages(cli, server):
    cli.configure(providers={"lab": server.provider(timeout_s=1)})
    server.script(a=DRIP, b=PASS, c=PASS)
    result = cli.review("--falsifier", "--timeout", "100")
    assert (result.code, error_of(result), len(server.asked(stage="falsifier"))) == (0, "timed out after 1 s", 1)


def test_retry_after_is_obeyed(cli, server):
    server.script(a=[Status(429, headers={"Retry-After": "1.5"}), PASS])
    result = cli.review(judges="lab:a")
    assert result.code == 0 and result.json["elapsed_s"] >= 1.5


def test_a_wait_beyond_the_deadline_is_not_begun(cli, server):
    server.script(a=[Status(429, headers={"Retry-After": "100"}), PASS])
    result = cli.review("--timeout", "50", judges="lab:a")
    assert (result.code, len(server.seen)) == (5, 1) and "429" in error_of(result)


@pytest.mark.parametrize(
    ("status", "error", "next_step"),
    [
        (429, {"message": "No funds.", "type": "insufficient_quota"}, "top up"),
        (402, {"message": "No funds."}, "top up"),
        (401, {"message": f"Incorrect API key {KEY}."}, "MJC_LAB_KEY"),
    ],
)
def test_an_empty_account_or_bad_key_is_named_and_not_retried(cli, server, status, error, next_step):
    server.script(a=Status(status, {"error": error}))
    result = cli.review(judges="lab:a", env={"MJC_LAB_KEY": KEY})
    assert len(server.seen) == 1 and error["message"][:8] in error_of(result) and next_step in error_of(result)
    assert KEY not in result.out + result.err


def test_a_key_never_follows_a_redirect(cli, server):
    with ScriptedServer() as other:
        server.script(a=Status(307, headers={"Location": other.url + "/v1/chat/completions"}))
        result = cli.review(judges="lab:a", env={"MJC_LAB_KEY": KEY})
        assert (result.code, other.connections) == (5, 0) and "redirect" in error_of(result)


def test_ollama_gets_a_context_size_and_its_options(cli, server):
    cli.configure(providers={"ollama": {"think": False, "num_predict": 300, "num_ctx": 16000}})
    server.script({"qwen2.5:14b": PASS})
    result = cli.review(judges="ollama:qwen2.5:14b")
    body = server.seen[0].body
    assert (body["options"], body["think"], body["stream"]) == ({"num_ctx": 16000, "num_predict": 300}, False, False)
    assert result.json["cost_usd"] == 0


@pytest.mark.parametrize("judge", ["ollama:a", "lab:a"])
def test_a_vote_on_a_prompt_that_the_server_cut_does_not_count(cli, server, judge):
    server.script(a=Reply(PASS, prompt_tokens=2048))
    result = cli.review(judges=judge, content=CONTENT * 100)
    assert result.code == 5 and "cut the prompt" in error_of(result)


def test_tiers_are_filled_with_distinct_families_first(cli, server):
    vendors(cli, server, "deepseek", "glm", "qwen", "dashscope")
    families = {}
    for tier in ("eco", "standard", "strict"):
        estimate = cli.review("--tier", tier, "--dry-run", judges=None).json
        families[tier] = {seat["family"] for seat in estimate["seats"]}, bool(estimate["screen"])
    every = {"deepseek", "glm", "qwen"}
    assert families == {"eco": ({"glm", "qwen"}, True), "standard": (every, True), "strict": (every, False)}


def test_with_one_vendor_the_committee_shrinks_and_says_so(cli, server):
    vendors(cli, server, "glm")
    server.script({"glm-5.3-flash": PASS, "glm-5.3": PASS})
    document = cli.review("--no-screen", judges=None).json
    assert document["seats"] == ["glm:glm-5.3-flash", "glm:glm-5.3"] and "2 seats" in document["notes"][0]


def test_the_falsifier_is_of_another_family_where_there_is_one(cli, server):
    vendors(cli, server, "deepseek", "glm", "qwen")
    assert (
        cli.review("--tier", "eco", "--falsifier", "--dry-run", judges=None).json["falsifier"].startswith("deepseek:")
    )


def test_a_vendors_own_variable_is_used_only_once_the_vendor_is_named(cli, server):
    cli.env.update(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=server.url)
    server.script({"gpt-6-luna": PASS})
    assert (cli.review(judges=None).code, server.seen) == (5, [])
    assert (
        cli.review(judges="openai:gpt-6-luna").code == 0 and server.seen[0].headers["authorization"] == f"Bearer {KEY}"
    )


def test_a_retired_model_falls_back_to_a_sibling_and_the_report_names_it(cli, server):
    vendors(cli, server, "glm")
    server.script({"glm-5.3": by_stage(PASS)})
    document = cli.review(judges="glm:glm-5.3-flash").json
    opinion = document["rounds"][0]["opinions"][0]
    assert (opinion["judge"], opinion["seat"]) == ("glm:glm-5.3", "glm:glm-5.3-flash") and "in its place" in document[
        "notes"
    ][0]


def test_a_seated_sibling_does_not_vote_twice(cli, server):
    vendors(cli, server, "glm")
    server.script({"glm-5.3": PASS})
    assert cli.review(judges="glm:glm-5.3-flash,glm:glm-5.3").code == 5


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.asked.append(self.rfile.readline().decode().split()[:2])
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(self.server.target) as far:
            while data := (ready := select.select([far, self.connection], [], [])[0][0]).recv(65536):
                (self.connection if ready is far else far).sendall(data)


def test_https_goes_through_the_proxy_unless_no_proxy_says_otherwise(cli):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with ScriptedServer(tls) as secure, socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.asked, proxy.target, proxy.daemon_threads = [], secure.server_address, True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        secure.script(a=PASS)
        cli.configure(providers={"lab": secure.provider()})
        assert "certificate" in error_of(cli.review(judges="lab:a"))
        cli.env["SSL_CERT_FILE"] = str(cli.write("ca.pem", authority.cert_pem.bytes()))
        cli.env["HTTPS_PROXY"] = f"http://127.0.0.1:{proxy.server_address[1]}"
        assert (cli.review(judges="lab:a", env={"NO_PROXY": "127.0.0.1"}).code, proxy.asked) == (0, [])
        assert cli.review("--no-cache", judges="lab:a").code == 0
        assert proxy.asked == [["CONNECT", f"127.0.0.1:{secure.server_port}"]]
        proxy.shutdown()


def test_a_connection_is_kept_for_the_next_call(cli, server):
    server.script(a=PASS)
    cli.review("--falsifier", judges="lab:a")
    assert (len(server.seen), server.connections) == (2, 1)
