"""Plans: clauses, clusters, the second round, diversity, confidence and teams' rubrics."""

import json

import pytest

from tests.support.cli import ROOT, THREE
from tests.support.server import PASS, Status, by_stage, objects

WEAK, GOOD = ROOT / "samples/plan-weak.md", ROOT / "samples/plan-good.md"


def plan(cli, *args, judges=THREE, path=WEAK):
    return cli("plan", path, "--json", *(("--judges", judges) if judges else ()), *args)


def omits(description, **more):
    return objects("", type="omission", description=description, **more)


def statuses(result):
    return {row["key"]: row["status"] for row in result.json["clauses"]}


def test_one_located_issue_blocks_a_plan_with_no_screen_or_debate(cli, server):
    server.script(a=objects("Drop the old `orders` table", type="risk"), b=PASS, c=PASS)
    result = plan(cli)
    assert (result.code, result.json["rule"], len(server.seen)) == (2, "veto", 3)
    assert "rollback" in server.seen[0].prompt and len(server.seen[0].prompt) < 2000


def test_key_and_status_spellings_are_normalised(cli, server):
    listed = [{"key": "rollback.plan", "status": "Satisfied"}, {"clause": "Testing", "status": "N/A"}]
    keyed = {"Acceptance-Criteria": "MET", "safetyAssumptions": {"status": "partial"}, "dependency": "met"}
    server.script(a={**PASS, "clauses": listed}, b={**PASS, "clauses": keyed}, c=PASS)
    result = plan(cli)
    assert result.json["unresolved_for_human"] == []
    assert statuses(result) == {
        "acceptance_criteria": "met",
        "rollback": "met",
        "tests": "not_applicable",
        "dependencies": "met",
        "safety_assumptions": "partial",
        "security": "unclear",
        "observability": "unclear",
    }


def test_contradictions_unknown_keys_and_abstentions_go_to_a_person(cli, server):
    server.script(
        a={**PASS, "clauses": {"rollback": "met", "vibes": "met"}}, b={**PASS, "clauses": {"rollback": "missing"}}
    )
    server.script(c=Status(401))
    result = plan(cli)
    contradiction, unknown, abstention = result.json["unresolved_for_human"]
    assert statuses(result)["rollback"] == "contested" and "lab:b says missing" in contradiction
    assert "vibes" in unknown and "lab:c abstained" in abstention


def test_an_objection_that_only_marks_a_clause_missing_names_that_clause(cli, server):
    server.script(a={"verdict": "revise", "issues": [], "clauses": {"rollback": "missing"}})
    result = plan(cli, judges="lab:a")
    assert (result.code, result.json["issues"][0]["clause"]) == (2, "rollback")


def test_one_omission_in_other_words_is_one_cluster(cli, server):
    server.script(a=omits("There is no rollback."), b=omits("The change cannot be backed out."), c=PASS)
    (found,) = plan(cli).json["issues"]
    assert [member["judge"] for member in found["members"]] == ["lab:a", "lab:b"] and "rollback" in found["matched_by"]


@pytest.mark.parametrize(
    "pair",
    [
        (omits("The plan is missing a rollback."), omits("The plan is missing tests.")),
        (omits("The plan is missing an owner.", clause="security"), omits("Missing plan for keys.", clause="security")),
    ],
)
def test_omissions_that_share_only_common_words_stay_apart(cli, server, pair):
    server.script(a=pair[0], b=pair[1], c=PASS)
    assert [found["raised_by"] for found in plan(cli).json["issues"]] == [["lab:a"], ["lab:b"]]


def test_an_omissions_words_win_over_a_clause_that_they_do_not_bear_out(cli, server):
    server.script(a=omits("No rollback if the copy fails.", clause="acceptance_criteria"))
    assert plan(cli, judges="lab:a").json["issues"][0]["clause"] == "rollback"


def test_an_omission_that_names_no_clause_cannot_block(cli, server):
    server.script(a=omits("It has no poem."))
    assert plan(cli, judges="lab:a").code == 4


def test_round2_reports_each_verdict_before_and_after(cli, server):
    flaw = omits("There is no rollback.")
    server.script(a=flaw, b=by_stage(PASS, debate=flaw), c=PASS)
    moves = [(row["before"], row["after"]) for row in plan(cli, "--round2").json["round2"]]
    assert moves == [("revise", "revise"), ("pass", "revise"), ("pass", "pass")]


def test_round2_is_held_even_when_all_object(cli, server):
    server.script({name: omits("There is no rollback.") for name in "abc"})
    plan(cli, "--round2")
    assert len(server.asked(stage="debate")) == 3


@pytest.mark.parametrize("judges", ["lab:gpt-4.1,lab:gpt-4.1-mini", "ollama:qwen2.5:14b,lab:Qwen/Qwen2.5-32B"])
def test_require_diversity_refuses_one_family_before_any_call(cli, server, judges):
    result = plan(cli, "--require-diversity", judges=judges)
    assert (result.code, server.seen) == (1, []) and "family" in result.err


def test_confidence_is_discounted_as_the_docs_say(cli, server):
    flaw = omits("There is no rollback.")
    server.script({"qwen2": PASS, "qwen3": PASS}, a=PASS, b=PASS, c=PASS, down=Status(401), x=flaw, y=flaw)
    panels = ["lab:a,lab:b,lab:c", "lab:a,lab:b,lab:down", "lab:qwen2,lab:qwen3", "lab:x,lab:y", "lab:x,lab:a,lab:b"]
    assert [plan(cli, judges=judges).json["confidence"] for judges in panels] == [0.9, 0.6, 0.72, 0.9, 0.61]


def test_offline_lists_what_a_plan_never_addresses(cli):
    weak, good = (plan(cli, "--offline", judges=None, path=path) for path in (WEAK, GOOD))
    assert (weak.code, set(statuses(weak).values()), len(weak.json["issues"])) == (2, {"missing"}, 7)
    assert (good.code, good.json["issues"]) == (0, [])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ship it. There are no acceptance criteria.", 2),
        ("Acceptance criteria: TBD\nShip it.", 2),
        ("## Acceptance criteria\n\n## Steps\nShip it.", 2),
        ("## Acceptance criteria\nNone.\n", 2),
        ("## Acceptance criteria\n### Speed\nUnder 300 ms.", 0),
        ("**Done when:**\n- the page loads in 1 s", 0),
        ("验收标准：页面一秒内打开。", 0),
    ],
)
def test_offline_is_not_fooled_by_a_bare_mention(cli, text, code):
    assert cli("plan", "--output", text, "--offline").code == code


@pytest.mark.parametrize(
    "rubric",
    [
        json.dumps({"clauses": [{"key": "data_retention", "description": "Says how long data is kept."}]}),
        json.dumps({"clauses": {"Data retention": "Says how long data is kept."}}).encode("utf-16"),
        "# Ours\r\n\r\n- **Data retention**: Says how long\r\n  data is kept.\r\n",
    ],
)
def test_a_teams_clauses_serve_any_reviewing_command(cli, server, rubric):
    server.script(a=omits("It does not say for how long.", clause="Data Retention"))
    result = cli.review("--rubric", cli.write("rubric", rubric), judges="lab:a")
    assert (result.code, result.json["issues"][0]["clause"]) == (2, "data_retention")
    assert "Says how long data is kept." in server.seen[0].prompt


@pytest.mark.parametrize(
    ("rubric", "cause"), [("Be good.", "clauses"), ('{"clause": []}', "did you mean"), ("{", "line 1")]
)
def test_a_bad_rubric_is_named(cli, rubric, cause):
    result = cli.review("--rubric", cli.write("rubric", rubric))
    assert result.code == 1 and cause in result.err
