"""A review from end to end: verifier, cache, screen, committee, debate, falsifier and fact check."""

import json
import time

import pytest

from tests.support.cli import CONTENT, ROOT, THREE
from tests.support.server import HANG, PASS, Reply, Status, by_stage, checks, issue, objects

WRONG = objects("opened in 1958", suggestion="opened in 1932")
UNSURE = {**PASS, "confidence": 0.5}


def statuses(result):
    return [found["status"] for found in result.json["issues"]]


def kinds(result):
    return [held["kind"] for held in result.json["rounds"]]


def test_a_proved_error_blocks_with_no_call(cli, server):
    text = "Submitted Aug 31, merged Sep 5, took 4 days total."
    result = cli("gate", "--stage", "deliver", "--task", "demo", "--content", text, "--judges", THREE)
    assert (result.code, result.json["decided_by"], statuses(result), server.seen) == (2, "verifier", ["certain"], [])
    assert result.out.count("\n") == 1 and "REVISE" in result.err


def test_the_sample_report_has_an_error_on_three_lines(cli):
    result = cli("judge-only", ROOT / "samples/report.md", "--json")
    assert [found["line"] for found in result.json["issues"]] == [3, 5, 7]


def test_with_no_judges_it_is_unreviewed_and_says_how_to_get_some(cli):
    result = cli("judge-only", "--output", CONTENT)
    assert result.code == 5 and "mjc setup" in result.out


def test_offline_passes_and_says_that_no_model_read_it(cli, server):
    result = cli.review("--offline")
    assert (result.code, server.seen) == (0, []) and "No model read it" in result.json["reason"]


def test_passing_judges_cannot_lift_a_proved_error(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    result = cli.review("--full", content="We have 2 + 2 = 5 rooms.")
    assert (result.code, result.json["votes"]["pass"]) == (2, 3)


def test_a_unanimous_pass_is_counted_and_priced(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 5} for name in "abc"})
    document = cli.review().json
    assert (document["verdict"], document["decided_by"], document["api_calls"]) == ("pass", "committee", 3)
    assert document["tokens"] == {"prompt": 300, "completion": 60, "total": 360}
    assert (document["cost_usd"], document["cost_yuan"]) == (0.0006, 0.0042)


def test_an_unknown_price_makes_the_cost_null(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    assert cli.review().json["cost_usd"] is None


def test_one_defect_from_two_judges_is_one_located_issue(cli, server):
    server.script(a=WRONG, b=objects("It OPENED in  1958"), c=by_stage(PASS, factcheck=checks("confirmed")))
    result = cli.review()
    (found,) = result.json["issues"]
    assert (result.code, found["line"], found["column"], found["quote"]) == (2, 2, 4, "opened in 1958")
    assert (found["raised_by"], found["status"], found["checked_by"]) == (["lab:a", "lab:b"], "confirmed", ["lab:c"])


def test_two_thirds_rejecting_gives_reject(cli, server):
    server.script({name: objects("opened in 1958", "reject") for name in "abc"})
    assert cli.review().code == 3


@pytest.mark.parametrize(("finding", "code"), [("confirmed", 2), ("refuted", 0), ("unknown", 4)])
def test_a_lone_objection_is_checked_and_not_outvoted(cli, server, finding, code):
    passing = by_stage(PASS, factcheck=checks(finding))
    server.script(a=WRONG, b=passing, c=passing)
    result = cli.review()
    assert (result.code, statuses(result), result.json["decided_by"]) == (code, [finding], "factcheck")
    assert kinds(result) == ["committee", "debate"], "nobody moved, so there is no second round"
    assert not server.asked("a", "factcheck")


def test_a_fact_check_that_fails_is_no_pass(cli, server):
    passing = by_stage(PASS, factcheck=Status(400))
    server.script(a=WRONG, b=passing, c=passing)
    assert cli.review().code == 4


def test_a_block_whose_issues_are_all_refuted_goes_to_a_person(cli, server):
    server.script(a=WRONG, b=WRONG, c=by_stage(PASS, factcheck=checks("refuted")))
    assert cli.review().code == 4


def test_the_fact_check_prefers_another_family(cli, server):
    passing = by_stage(PASS, factcheck=checks("refuted"))
    server.script({"qwen-7b": WRONG, "qwen-32b": passing, "glm-5": passing})
    result = cli.review(judges="lab:qwen-7b,lab:qwen-32b,lab:glm-5")
    assert (result.json["issues"][0]["checked_by"], result.json["diversity"]) == (["lab:glm-5"], "low")


@pytest.mark.parametrize(
    ("batch", "reply", "calls"), [(True, checks("confirmed", "confirmed"), 1), (False, checks("confirmed"), 2)]
)
def test_the_fact_check_is_batched_or_per_issue(cli, server, batch, reply, calls):
    two = {**WRONG, "issues": [issue("opened in 1958"), issue("410 metres")]}
    server.script(a=two, b=two, c=by_stage(PASS, factcheck=reply))
    cli.configure(factcheck={"batch": batch})
    assert statuses(cli.review()) == ["confirmed", "confirmed"]
    assert len(server.asked(stage="factcheck")) == calls


def test_a_debate_shows_issues_without_names_and_can_move_votes(cli, server):
    server.script(a=WRONG, b=by_stage(PASS, debate=WRONG), c=by_stage(PASS, debate=WRONG))
    result = cli.review()
    assert (result.code, result.json["decided_by"], result.json["votes"]["revise"]) == (2, "debate", 3)
    prompt = server.asked("b", "debate")[0].prompt
    assert "The source disagrees." in prompt and "lab:a" not in prompt


def test_an_objector_that_fails_in_debate_keeps_its_objection(cli, server):
    passing = by_stage(PASS, factcheck=checks("confirmed"))
    server.script(a=by_stage(WRONG, debate=Status(400)), b=passing, c=passing)
    assert cli.review().code == 2


def test_a_split_that_remains_goes_to_a_person(cli, server):
    server.script(a=WRONG, b=by_stage(PASS, factcheck=checks("unknown")))
    assert cli.review(judges="lab:a,lab:b").code == 4


def test_veto_blocks_on_one_located_issue(cli, server):
    server.script(a=objects("opened in 1958", type="risk"), b=PASS, c=PASS)
    assert cli.review("--rule", "veto", "--debate-rounds", "0").code == 2


def test_fail_fast_does_not_wait_for_a_vote_that_cannot_lift_the_block(cli, server):
    server.script(a=objects("opened in 1958", "reject"), b=PASS, c=HANG)
    result = cli.review("--rule", "veto", "--fail-fast", "--timeout", "1000")
    assert (result.code, result.json["votes"]["abstain"]) == (3, 0)


def test_fail_fast_waits_for_the_last_vote_on_a_pass(cli, server):
    passing = by_stage(PASS, factcheck=checks("confirmed"))
    server.script(a=passing, b=passing, c=Reply(WRONG, delay_s=0.3))
    assert cli.review("--fail-fast").code == 2


@pytest.mark.parametrize(
    "reply", [objects("closed in 2001"), {**WRONG, "issues": []}, objects("410 metres", type="style")]
)
def test_objections_that_point_at_no_blocking_text_go_to_a_person(cli, server, reply):
    server.script(a=reply, b=reply, c=reply)
    assert cli.review().code == 4


def test_a_quote_from_the_source_is_not_in_the_content(cli, server):
    cli.write("source.md", "It opened in 1958, and its engineer was Elsa Varga.")
    server.script(a=objects("It opened in 1958, and its engineer was Elsa Varga."))
    issues = cli.review("--source", "source.md", judges="lab:a").json["issues"]
    assert [found["status"] for found in issues if found["check"] != "source"] == ["unlocated"]


def test_an_omission_may_quote_the_task(cli, server):
    server.script(a=objects("name its cost", type="omission"))
    assert cli.review("--task", "Describe the bridge and name its cost.", judges="lab:a").code == 2


def test_a_pass_that_lists_a_located_blocking_issue_counts_as_revise(cli, server):
    server.script(a={**WRONG, "verdict": "pass"})
    assert cli.review(judges="lab:a").code == 2


def test_a_confident_screen_ends_the_review(cli, server):
    server.script(a=PASS, b=WRONG, c=WRONG)
    result = cli.review("--screen")
    assert (result.code, result.json["decided_by"], len(server.seen)) == (0, "screen", 1)


def test_an_agreeing_pair_spares_the_flagship_and_reuses_the_screen(cli, server):
    server.script(a=WRONG, b=WRONG, c=PASS)
    result = cli.review("--screen", "--no-factcheck")
    assert (result.code, [seen.model for seen in server.seen]) == (2, ["a", "b"])


def test_an_unsure_pair_goes_on_to_the_flagship(cli, server):
    server.script(a=UNSURE, b=PASS, c=PASS)
    assert cli.review("--screen").json["votes"]["pass"] == 3
    assert [seen.model for seen in server.seen] == ["a", "b", "c"]


def test_what_a_screen_without_a_seat_found_is_still_checked(cli, server):
    cli.configure(current={"screen_model": "lab:s"})
    server.script({name: by_stage(PASS, factcheck=checks("confirmed")) for name in "abc"}, s=WRONG)
    assert cli.review("--screen").code == 2


@pytest.mark.parametrize(("finding", "code"), [("confirmed", 2), ("refuted", 0), ("unknown", 0)])
def test_only_a_confirmed_challenge_of_the_falsifier_changes_a_gate(cli, server, finding, code):
    server.script({name: by_stage(PASS, falsifier=WRONG, factcheck=checks(finding)) for name in "abc"})
    result = cli.review("--stage", "design", command="gate")
    assert (result.code, kinds(result), statuses(result)) == (code, ["committee", "falsifier"], [finding])


def test_a_gate_whose_falsifier_never_ran_is_unreviewed(cli, server):
    server.script({name: by_stage(PASS, falsifier=HANG) for name in "abc"})
    assert cli.review("--stage", "code", "--timeout", "2", command="gate").code == 5


def test_each_stage_of_a_gate_has_its_own_rubric(cli, server):
    server.script(a=PASS)
    for stage in ("design", "code", "deliver"):
        cli.review("--stage", stage, "--no-falsifier", command="gate", judges="lab:a")
    assert len({seen.prompt for seen in server.seen}) == len(server.seen) == 3


def test_auto_shows_judges_only_the_relevant_notes(cli, server):
    server.script(a=PASS)
    cli.write("notes.md", "- The Kessel Bridge was rebuilt in 1987.\n- Lunch is at noon.\n")
    result = cli("auto", "--output", CONTENT, "--memory", "notes.md", "--judges", "lab:a")
    assert result.json["verdict"] == "pass"
    assert "rebuilt in 1987" in server.seen[0].prompt and "Lunch" not in server.seen[0].prompt


def test_the_prompt_is_short_and_tells_the_date(cli, server):
    server.script(a=PASS)
    cli.review("--task", "Describe the bridge.", judges="lab:a", content=CONTENT * 2)
    prompt = server.seen[0].prompt
    assert len(prompt) < 2000 and time.strftime("%Y-") in prompt and "unknown to you" in prompt


def test_the_same_review_again_comes_from_the_cache(cli, server):
    server.script(a=WRONG, b=WRONG, c=WRONG)
    first, second = cli.review().json, cli.review().json
    assert (second["cached"], second["api_calls"], second["cost_usd"], len(server.seen)) == (True, 0, 0, 3)
    assert second["issues"] == first["issues"] and second["id"] != first["id"]


def test_every_input_and_setting_is_in_the_cache_key(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    cli.write("one.md", "The Kessel Bridge is long.")
    cli.review()
    changes = [("--task", "x"), ("--source", "one.md"), ("--kind", "code"), ("--rule", "veto"), ("--screen",)]
    changes += [("--falsifier",), ("--no-factcheck",), ("--debate-rounds", "1"), ("--no-cache",)]
    results = [cli.review(*change) for change in changes]
    results += [cli.review(content=CONTENT + "More."), cli.review(judges="lab:a,lab:b")]
    results += [cli.review("--memory", "one.md", command="auto")]
    cli.configure(providers={"lab": server.provider("anthropic")})
    assert not any(result.json["cached"] for result in [*results, cli.review()])


def test_cache_entries_expire(cli, server):
    server.script(a=PASS)
    cli.configure(cache={"ttl_hours": 0})
    assert [cli.review(judges="lab:a").json["cached"] for _ in range(2)] == [False, False]


def test_a_review_that_lost_a_seat_is_not_cached(cli, server):
    server.script(a=PASS, b=PASS, c=Status(400))
    assert [cli.review().json["cached"] for _ in range(2)] == [False, False]


def test_a_dry_run_shows_the_worst_case_and_calls_nobody(cli, server):
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 5} for name in "abc"})
    estimate = cli.review("--dry-run").json
    assert ([seat["judge"] for seat in estimate["seats"]], server.seen) == (THREE.split(","), [])
    server.script(a=WRONG, b=by_stage(PASS, factcheck=checks("refuted")), c=by_stage(PASS, factcheck=checks("refuted")))
    spent = cli.review().json
    assert spent["api_calls"] <= estimate["max_calls"] and 0 < spent["cost_usd"] <= estimate["max_cost_usd"]


def test_max_cost_stops_calls_that_could_pass_it(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 5} for name in "abc"})
    result = cli.review("--max-cost", "0.001")
    assert (result.code, server.seen) == (5, []) and "budget" in result.json["reason"]
    assert cli.review("--max-cost", "0.03").code == 0, "room for one call at a time is enough"


def test_max_cost_refuses_a_judge_with_no_price(cli, server):
    result = cli.review("--max-cost", "1")
    assert (result.code, server.seen) == (1, []) and "price" in result.err


SECRETS = [
    "sk-proj-" + "a1B2" * 8,
    "ghp_" + "x9Y8" * 9,
    "AKIA" + "Q7" * 8,
    "eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SflKxwRJSMeKKF2Q",
]


def test_secrets_are_masked_before_sending_and_storing(cli, server):
    body, password, own = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "hunter2hunter2", "plainlooking"
    pem = f"-----BEGIN RSA PRIVATE KEY-----\n{body}\nAbc=\n-----END RSA PRIVATE KEY-----"
    content = f"{' '.join(SECRETS)}\n{pem}\npassword = '{password}' and {own}\nIt opened in 1958."
    server.script(a=objects("opened in 1958", description=f"See {SECRETS[0]}"))
    result = cli.review(content=content, judges="lab:a", env={"MJC_LAB_KEY": own})
    stored = b"".join(path.read_bytes() for path in (cli.home / "logs").iterdir()).decode("latin-1")
    everywhere = json.dumps(server.seen[0].body) + result.out + stored
    assert [secret for secret in (*SECRETS, body, "Abc=", password, own) if secret in everywhere] == []
    assert result.json["issues"][0]["line"] == 7


def test_ordinary_code_is_not_masked(cli, server):
    server.script(a=PASS)
    code = "token = tokenizer.encode(text)\napi_key = os.environ['KEY']\nrisk-assessment-for-the-task-2024"
    cli.review(content=code, judges="lab:a")
    assert code in server.seen[0].prompt
