"""`setup` and `doctor`."""

import json
import os

from tests.support.server import PASS, Status

KEY = "glm-key-0123456789"


def saved(cli, name):
    path = cli.home / name
    return json.loads(path.read_text()) if path.exists() else {}


def test_a_typed_key_is_probed_saved_privately_and_seated(cli, server):
    cli.configure(providers={"glm": {"base_url": server.url}})
    server.script({"glm-5.3-flash": PASS})
    result = cli("setup", stdin=f"glm, deepseek\n{KEY}\n\n")
    assert "glm: ok" in result.out and "deepseek: skipped" in result.out and KEY not in result.out
    assert saved(cli, "keys.local.json") == {"glm": KEY} and server.seen[0].headers["authorization"].endswith(KEY)
    assert os.name != "posix" or (cli.home / "keys.local.json").stat().st_mode & 0o777 == 0o600
    assert cli.review(judges=None).code == 0


def test_a_key_that_fails_its_probe_is_not_saved_unasked(cli, server):
    cli.configure(providers={"glm": {"base_url": server.url}})
    server.script({"glm-5.3-flash": Status(401)})
    assert "glm: failed" in cli("setup", "--provider", "glm", stdin=KEY + "\n").out
    assert saved(cli, "keys.local.json") == {}


def test_a_vendors_variable_is_accepted_only_by_name(cli, server):
    cli.env.update(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=server.url)
    assert "--provider openai" in cli("setup", "--yes").out and not server.seen
    server.script({"gpt-6-luna": PASS})
    assert "openai:gpt-6-luna" in cli("setup", "--yes", "--provider", "openai").out
    assert saved(cli, "settings.json")["providers"]["openai"] == {}


def test_a_running_ollama_is_found_and_distinct_families_seated(cli, server):
    server.script(dict.fromkeys(["qwen2.5:14b", "qwen3:8b", "nomic-embed-text", "llama3.2:3b", "gemma3:4b"], PASS))
    cli("setup", "--yes")
    assert cli.review(judges=None).json["seats"] == ["ollama:qwen2.5:14b", "ollama:llama3.2:3b", "ollama:gemma3:4b"]


def test_local_states_the_size_and_pulls_only_once_agreed(cli, server):
    assert "5.4 GB" in cli("setup", "--local", stdin="n\n").out and not server.pulled
    result = cli("setup", "--local", "--yes")
    assert len(server.pulled) == 3 and "100%" in result.err
    document = cli.review(judges=None).json
    assert (document["votes"]["pass"], document["diversity"]) == (3, "ok")


def test_doctor_shows_seats_and_usage_and_never_a_key(cli, server):
    cli.configure(providers={"glm": {"base_url": server.url}})
    server.script({"glm-5.3-flash": PASS})
    cli.env["MJC_GLM_KEY"] = KEY
    cli.review(judges=None)
    out = cli("doctor").out
    assert (
        "glm (MJC_GLM_KEY)" in out
        and "glm:glm-5.3 " in out
        and "1 review, 1 call, 120 tokens" in out
        and KEY not in out
    )


def test_doctor_gives_each_problem_its_remedy(cli):
    assert "mjc setup" in cli("doctor", "--json").json["problems"][0]["remedy"]
    cli.configure(current={"committee": ["ollama:olmo2", "ollama:smollm2"]})
    assert "ollama pull olmo2" in cli("doctor").out
