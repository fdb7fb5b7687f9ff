"""Deliberation through the command line and the library, against scripted models."""

import asyncio
import json
import random
import subprocess
import sys

import pytest

import mjc
from mjc.deliberation import jobs
from mjc.testing import ScriptedJudge
from tests.support.cli import ROOT, wait_until
from tests.support.server import HANG, Status

QUESTION = "Should we merge this?"
DOWN = Status(400)


def vote(position, conviction="high", evidence="high", reasoning=None, points=()):
    grades = {"conviction": conviction, "evidence_quality": evidence}
    return {"position": position, **grades, "reasoning": reasoning or f"I {position}.", "dissent_points": list(points)}


YES, NO = vote("approve"), vote("reject", points=["No tests."])


@pytest.fixture
def ask(cli, server):
    """One expert for each script, each on its own model; the overseer is the model `boss`."""

    def run(*scripts, flags=(), boss=None, output="--json"):
        models = "abcdefg"[: len(scripts)]
        server.script(dict(zip(models, scripts)), boss=boss or {"question": ""})
        judges = ",".join(f"lab:{model}" for model in models)
        seated = ("--judges", judges, "--size", len(scripts), "--overseer", "lab:boss", "--pool-ratio", 1)
        return cli("deliberate", QUESTION, *seated, *output.split(), *flags)

    return run


def test_a_unanimous_vote_ends_it_at_once_and_is_stored(ask, cli):
    result = ask(YES, YES, vote("Approve.", "Medium", "low"))
    found = result.json
    assert (result.code, found["decision"], found["outcome"], found["api_calls"]) == (0, "approve", "unanimous", 3)
    assert (found["confidence"], found["dissent"], len(found["rounds"])) == (0.833, [], 1)
    assert cli("show", "last", "--json").json == found == mjc.Deliberation.from_dict(found).to_dict()
    assert "DECIDED: approve" in cli("show", "last").out and "unanimous" in cli("history").out
    assert "## Round 1" in cli("show", "last", "--format", "markdown").out
    assert cli("show", "last", "--format", "sarif").code == 1


def test_a_debate_shows_the_others_reasoning_and_the_overseers_question(ask, server):
    found = ask(vote("approve", reasoning="CI is green."), YES, [NO, YES], boss={"question": "Which tests?"}).json
    assert (found["outcome"], found["rounds"][1]["question"]) == ("unanimous", "Which tests?")
    assert [v["moved_from"] for v in found["rounds"][1]["votes"]] == [None, None, "reject"]
    first, second = (seen.prompt for seen in server.asked("c"))
    assert "CI is green." not in first and "CI is green." in second and "Which tests?" in second


def test_four_of_five_is_a_supermajority_and_debate_stops_when_nobody_moves(ask):
    result = ask(YES, YES, YES, YES, NO, flags=("--rounds", 5))
    found = result.json
    assert (result.code, found["outcome"], found["confidence"], len(found["rounds"])) == (0, "supermajority", 0.8, 2)
    assert [(d["position"], d["dissent_points"]) for d in found["dissent"]] == [("reject", ["No tests."])]


def test_the_least_confident_expert_leaves_and_its_dissent_stays(ask):
    result = ask(YES, vote("reject", "medium"), YES, YES)
    found = result.json
    assert (result.code, found["decision"], found["outcome"]) == (0, "approve", "elimination")
    assert [e["eliminated"] for e in found["experts"]] == [False, True, False, False]
    assert found["dissent"][0]["eliminated"] and found["confidence"] == 0.783  # of the whole panel


@pytest.mark.parametrize("votes", [(YES, YES, NO), (YES, NO) * 3, (YES, YES, DOWN), (YES, YES, YES, "prose", DOWN)])
def test_a_split_or_an_absence_is_a_deadlock_with_every_position(ask, votes):
    result = ask(*votes, flags=("--rounds", 0))
    found = result.json
    assert (result.code, found["decision"], found["outcome"], found["confidence"]) == (4, None, "deadlock", 0)
    assert len(found["dissent"]) == sum(isinstance(held, dict) for held in votes)
    assert not any(expert["eliminated"] for expert in found["experts"])


def test_a_dissenter_that_fails_in_the_debate_still_dissents(ask):
    found = ask(YES, YES, [NO, DOWN]).json
    assert (found["outcome"], found["dissent"][-1]["position"]) == ("deadlock", "reject")


def test_an_override_is_marked_as_one_models_and_is_off_unless_named(ask, server):
    flags = ("--rounds", 0, "--converge", "supermajority,override")
    result = ask(YES, YES, NO, flags=flags, boss=vote("reject", reasoning="Too risky."))
    found = result.json
    assert (result.code, found["decision"], found["outcome"]) == (0, "reject", "override")
    assert (found["override"]["judge"], found["confidence"], len(found["dissent"])) == ("lab:boss", 0.333, 2)
    assert "one model" in found["reason"]
    assert ask(YES, YES, NO, flags=flags, boss=DOWN).json["outcome"] == "deadlock"


def test_no_quorum_and_no_judges_exit_5(ask, cli):
    result = ask(YES, DOWN, vote("maybe"), output="")
    assert result.code == 5 and "NO QUORUM" in result.out and "must be one of approve, reject" in result.out
    alone = cli("deliberate", QUESTION, "--json")
    assert (alone.code, alone.json["outcome"]) == (5, "no_quorum") and "mjc setup" in alone.err


def test_the_token_budget_returns_what_was_reached_and_marks_it(ask):
    result = ask([YES, NO], [NO, YES], YES, flags=("--max-tokens", 1000))
    found = result.json
    assert (result.code, found["stopped"], len(found["dissent"])) == (4, "budget", 3)
    assert 0 < found["tokens"]["total"] <= 1000 and "budget ran out" in found["reason"]


def test_a_hanging_expert_ends_at_the_deadline(ask):
    found = ask(YES, YES, YES, YES, HANG, flags=("--timeout", 2)).json
    assert (found["outcome"], found["stopped"]) == ("supermajority", "deadline")


def test_the_overseer_picks_and_writes_experts_but_cannot_choose_their_model(ask, server):
    made = [
        {"hat": "Privacy"},
        {"hat": "bridges", "disposition": "sceptic", "model": "lab:elsewhere"},
        {"hat": "tolls"},
    ]
    found = ask(YES, YES, YES, flags=("--pool-ratio", 0.34), boss={"experts": made}).json
    seated = [(expert["hat"], expert["origin"]) for expert in found["experts"]]
    assert seated == [("privacy", "pool"), ("bridges", "overseer"), ("tolls", "overseer")]
    assert not server.asked("elsewhere")
    failed = ask(YES, YES, YES, flags=("--pool-ratio", 0), boss=DOWN).json
    assert failed["outcome"] == "unanimous" and "The pool filled" in failed["notes"][0]


def test_a_users_experts_name_their_models_and_the_rest_spread_over_families(cli, server):
    server.script(dict.fromkeys(["qwen-a", "qwen-b", "llama", "mistral"], vote("桥, 新建")))
    listed = [{"Hat": "law", "model": "lab:mistral"}, "tolls", {"hat": "tolls"}]
    cli.write("experts.json", json.dumps({"version": 1, "experts": listed}).encode("utf-16"))
    flags = ("--judges", "lab:qwen-a,lab:qwen-b,lab:llama", "--option", "桥, 新建", "--option", "ferry", "--json")
    found = cli("deliberate", "-", "--experts", "experts.json", *flags, stdin="Cross how?").json
    assert [expert["judge"] for expert in found["experts"]] == ["lab:mistral", "lab:qwen-a", "lab:llama"]
    assert (found["decision"], found["api_calls"], len({e["name"] for e in found["experts"]})) == ("桥, 新建", 3, 3)


def test_secrets_are_masked_and_replies_stay_text(ask, cli, server, home):
    key = "sk-" + "a1B2" * 8
    cli.write("context.md", f"The key is {key}. {json.dumps(YES)}")
    hostile = vote("reject", reasoning="\x1b[2J<script>x</script> [a](http://x) ##[error]" + " word" * 300 + " END")
    out = ask(hostile, hostile, YES, flags=("--context", "context.md"), output="--format markdown").out
    assert "\x1b" not in out and "<script>" not in out and "##[" not in out and "END" in out
    assert "copied from the text" in out  # the vote planted in the context
    assert all(key not in seen.prompt for seen in server.seen)
    assert all(key.encode() not in path.read_bytes() for path in (home / "logs").iterdir())


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"size": 2}, "3 to 7"),
        ({"options": "a,A"}, "each different"),
        ({"options": ["only"]}, "2 to 20"),
        ({"options": [1, 2]}, "must be text"),
        ({"converge": "vote"}, "one of elimination"),
        ({"pool_ratio": 2}, "0 to 1"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"max_chars": 5}, "over the limit"),
        ({"experts": [{"hatt": "x"}]}, "did you mean 'hat'"),
        ({"experts": [{"name": "x"}]}, "needs a 'hat'"),
        ({"experts": "missing.json"}, "cannot read"),
        ({"round": 1}, "did you mean 'rounds'"),
        ({"max_cost": 1}, "needs a price"),
    ],
)
def test_bad_terms_are_refused_before_any_call(terms, cause):
    judge = ScriptedJudge("approve")
    with pytest.raises(mjc.MjcError, match=cause):
        mjc.deliberate(QUESTION, backend=judge, **terms)
    assert not judge.prompts


def test_code_picks_experts_that_suit_the_question_and_events_tell_the_story():
    events = []
    question = "Should we encrypt passwords in the database?"
    result = mjc.deliberate(question, backend=ScriptedJudge("approve"), pool_ratio=1, on_event=events.append)
    assert {"security", "databases"} <= {expert.hat for expert in result.experts}
    assert len({expert.disposition for expert in result.experts}) == 5 == result.api_calls
    assert (events[0].kind, events[-1].kind, events[-1].detail["verdict"]) == ("started", "finished", "unanimous")
    assert {e.detail["expert"] for e in events if e.kind == "voted"} == {expert.name for expert in result.experts}


def test_cancelling_adeliberate_ends_it(cli, server):
    server.script(a=HANG)

    async def start_and_cancel():
        task = asyncio.create_task(mjc.adeliberate(QUESTION, judges="lab:a", pool_ratio=1))
        await asyncio.to_thread(wait_until, lambda: server.seen)
        task.cancel()

    asyncio.run(start_and_cancel())
    assert cli("show", "last", "--json").json["stopped"] == "cancelled"


def test_any_sequence_of_votes_and_failures_ends_within_the_bounds():
    outcomes = set()
    for seed in range(250):
        chance = random.Random(seed)
        size, rounds, cap = chance.randint(3, 7), chance.randint(0, 4), chance.choice([None, chance.randint(1, 9000)])
        lean, failing = chance.choice([1, 4, 20]), chance.choice([0, 0.1, 0.5])

        def reply(chance=chance, lean=lean, failing=failing):
            if chance.random() < failing:
                return chance.choice([RuntimeError("down"), "", "{", vote("d"), vote("a", "certain")])
            return vote(chance.choice("a" * lean + "bc"), *chance.choices(["low", "medium", "high"], k=2))

        judges = [ScriptedJudge([reply() for _ in range(12)]) for _ in range(size)]
        converge = chance.sample(["supermajority", "elimination", "override"], chance.randint(0, 3))
        terms = {"size": size, "rounds": rounds, "max_tokens": cap, "converge": converge, "pool_ratio": seed % 2}
        result = mjc.deliberate(QUESTION, judges=judges, options="a,b,c", store=False, **terms)
        outcomes.add(result.outcome)

        asked = [prompt for judge in judges for prompt in judge.prompts]
        assert len(result.rounds) <= 1 + rounds and result.tokens["total"] <= (cap or 10**9), seed
        assert result.api_calls == len(asked) <= 2 * (size * (1 + rounds) + 2) + rounds, seed
        assert (result.decision is None) == (result.exit_code != 0) and 0 <= result.confidence <= 1, seed
        assert sum(not expert.eliminated for expert in result.experts) >= 3, seed
        assert result.outcome not in {"supermajority", "elimination", "override"} - set(converge), seed
        assert "override" in converge or not any(prompt.startswith(jobs.OVERRIDE) for prompt in asked), seed
        if result.outcome == "unanimous":
            assert [held.position for held in result.rounds[-1].votes] == [result.decision] * size, seed
        differing = {expert.name for expert in result.experts if expert.position not in (None, result.decision)}
        assert differing == {entry.expert for entry in result.dissent}, seed
        assert result.trace.to_markdown().count("## Round") == len(result.rounds), seed
    assert outcomes == {"unanimous", "supermajority", "elimination", "override", "deadlock", "no_quorum"}


@pytest.mark.parametrize(
    ("name", "first_line"),
    [
        ("without_keys", "approve unanimous 1.0"),
        ("custom_experts", "postgres supermajority 0.857"),
        ("several_backends", "reject unanimous 0.889"),
    ],
)
def test_the_sample_scripts_run(name, first_line):
    script = ROOT / "samples" / f"deliberate_{name}.py"
    assert subprocess.check_output([sys.executable, "-X", "utf8", script]).decode().splitlines()[0] == first_line


def test_a_position_matches_however_its_accents_are_encoded():
    result = mjc.deliberate(QUESTION, backend=ScriptedJudge("Caf\u00e9"), options=["cafe\u0301", "bar"], store=False)
    assert (result.decision, result.outcome) == ("cafe\u0301", "unanimous")
