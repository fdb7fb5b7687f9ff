"""`calibrate`, the weighted rule in live reviews, trust scores and `replay`."""

import json
import random
from statistics import fmean

import pytest

import mjc
from mjc import settings
from mjc.arbiter.rules import Rule
from mjc.bench import leak, learning, replay, trust, votes
from mjc.dispositions import dispose
from mjc.testing import ScriptedJudge
from tests.support.cli import CONTENT, THREE
from tests.support.judges import JUDGES, Simulated, chances
from tests.support.server import PASS, Status, by_stage, checks, issue, objects
from tests.support.web import serving

EVEN = dict.fromkeys(JUDGES, 1.0)
ONE_GOOD = Simulated(chances((0.45, 0.05, 0.4), 1), chances((0.5, 0.95, 0.45), 1))
ALL_MISS = Simulated(chances((0.02, 0.02, 0.02), 1), chances((0.6, 0.6, 0.6), 1))
OBJECTS = objects("opened in 1958")


def write_votes(cli, panel, number=400, name="votes.jsonl"):
    lines = (
        json.dumps({"id": row.id, "label": votes.LABELS[row.defective], "votes": row.votes}) + "\n"
        for row in panel.rows(random.Random(1), number)
    )
    return cli.write(name, "".join(lines))


def write_profile(cli, pass_below=1, block_at=1, **weights):
    named = {f"lab:{judge}": weight for judge, weight in weights.items()}
    profile = {"judges": JUDGES, "weights": named, "pass_below": pass_below, "block_at": block_at}
    cli.write("p.json", json.dumps({"profile_version": 1, **profile}))


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_it_learns_to_trust_the_one_good_judge_and_says_that_one_is_enough(cli):
    write_votes(cli, ONE_GOOD)
    report = cli("calibrate", "--votes", "votes.jsonl", "--save", "p.json", "--json").json
    accuracy = {name: scored["balanced_accuracy"]["value"] for name, scored in report["held_out"].items()}
    assert report["rule"]["weights"] == {"lab:b": 1} and report["best_single"] == "lab:b"
    assert accuracy["weighted"] == accuracy["best_single"] > accuracy["majority"] + 0.1 > accuracy["veto"]
    assert report["judges"][1]["catch_rate"]["low"] > 0.85 and report["screen"]["miss_rate"]["value"] > 0.4
    assert "One judge is enough: lab:b" in cli("calibrate", "--votes", "votes.jsonl").out

    cli.write("new.jsonl", '{"id": 7, "votes": {"lab:a": "pass", "lab:b": "fail", "lab:c": "pass"}}\n')
    replayed = ("replay", "--votes", "new.jsonl", "--judges", THREE, "--format", "json")
    assert lines(cli(*replayed, "--profile", "p.json")) == [{"id": 7, "verdict": "revise", "calls": 1}]
    assert lines(cli(*replayed)) == [{"id": 7, "verdict": "pass", "calls": 3}]
    assert lines(cli(*replayed, "--rule", "veto", "--without", "lab:b")) == [{"id": 7, "verdict": "pass", "calls": 2}]


def test_judges_that_miss_much_get_a_veto_the_cheapest_first_and_their_overlap_is_shown(cli):
    write_votes(cli, Simulated(chances((0.01,) * 3, 2), chances((0.5,) * 3, 2)), 1000)
    cli.configure(models={judge: {"input": price, "output": price} for judge, price in zip(JUDGES, (3, 2, 1))})
    report = cli("calibrate", "--votes", "votes.jsonl", "--json").json
    assert (list(report["rule"]["weights"]), report["rule"]["block_at"]) == (["lab:c", "lab:b", "lab:a"], 1)
    assert report["overlap"]["all_wrong"]["low"] > report["overlap"]["if_independent"]


def test_held_out_figures_never_see_their_own_group(cli):
    # Judge a is right on one group and b on the other, so what is learnt from one fails on the other.
    rows = [
        {"group": good, "label": label, "votes": {judge: (wrong, right)[judge == good] for judge in "ab"}}
        for good in "ab"
        for label, right, wrong in (("clean", "pass", "fail"), ("defective", "fail", "pass")) * 20
    ]
    cli.write("votes.jsonl", "\n".join(map(json.dumps, rows)))
    held_out = cli("calibrate", "--votes", "votes.jsonl", "--json").json["held_out"]
    assert held_out["weighted"]["balanced_accuracy"]["value"] == 0


def test_fifty_labels_beat_a_majority_of_correlated_judges():
    rng, gains, calls = random.Random(5), [], []
    for _ in range(150):
        panel = Simulated.strong(rng)
        accuracy, asked = panel.measure(Rule("weighted", learning.learn(panel.rows(rng, 50), JUDGES, EVEN)), JUDGES)
        gains.append(accuracy - panel.measure(Rule(), JUDGES)[0])
        calls.append(asked)
    assert fmean(gains) > 2 and fmean(calls) < 2


def test_a_judge_that_is_often_silent_is_not_leant_on():
    rows = Simulated(chances((0.05, 0.08, 0.5)), chances((0.95, 0.92, 0.5))).rows(random.Random(3), 400)
    rows = [row._replace(votes={**row.votes, "lab:a": None}) if row.id % 2 else row for row in rows]
    assert learning.learn(rows, JUDGES, EVEN).judges == ("lab:b",)


@pytest.mark.parametrize("catches", [(0.55, 0.55, 0.55), (0.87, 0.87, 0.87)])
def test_the_leak_promise_is_seldom_broken_even_where_rules_lie_just_past_it(catches):
    rng, panel = random.Random(4), Simulated(chances((0.3,) * 3, 1, 0.2), chances(catches, 1, 0.2))
    leaks = [panel.leak_and_referrals(rule)[0] for rule in (Rule("veto"), Rule("majority"))]
    for most, fewest_made in ((leaks[0] - 0.001, 0), (leaks[1] - 0.001, 40)):
        made = []
        for _ in range(150):
            try:
                weighting = leak.learn(panel.rows(rng, 400), JUDGES, EVEN, most)
            except leak.Unsupported:
                continue
            made.append(panel.leak_and_referrals(Rule("weighted", weighting))[0])
        assert len(made) >= fewest_made and sum(leaked > most for leaked in made) <= 12  # 5% of 150, with its margin


def test_the_promise_rests_neither_on_repeated_rows_nor_on_an_outage():
    rows = ALL_MISS.rows(random.Random(1), 600)
    assert leak.learn(rows, JUDGES, EVEN, 0.2).pass_below == 1
    with pytest.raises(leak.Unsupported, match="takes 14 independent defects"):
        leak.learn([row._replace(group=str(row.id % 10)) for row in rows], JUDGES, EVEN, 0.2)
    with pytest.raises(leak.Unsupported):
        leak.learn([row._replace(votes=dict.fromkeys(JUDGES)) for row in rows], JUDGES, EVEN, 0.2)


def test_max_leak_sends_doubt_to_a_person_or_exits_4_and_saves_nothing(cli):
    write_votes(cli, Simulated(chances((0.05, 0.3, 0.3)), chances((0.8, 0.6, 0.6))), 1000)
    refused = cli("calibrate", "--votes", "votes.jsonl", "--max-leak", "0.01", "--save", "p.json", "--apply")
    assert refused.code == 4 and "supports no less than" in refused.out
    assert not (cli.folder / "p.json").exists() and "current" not in (cli.home / "settings.json").read_text()
    report = cli("calibrate", "--votes", "votes.jsonl", "--max-leak", "12%", "--save", "p.json", "--json").json
    verdicts = [
        row["verdict"] for row in lines(cli("replay", "--votes", "votes.jsonl", "--profile", "p.json", "--json"))
    ]
    assert report["promise"]["need_human"] == verdicts.count("need_human") > 0
    assert report["held_out"]["with_promise"]["defects_passed"]["value"] < 0.12


def test_votes_may_be_a_spreadsheet_with_a_column_for_each_judge(cli):
    cli.write("votes.csv", "\ufeffID;GPT-4;Other\r\nx;Fail;pass\r\ny; PASS;\r\n")
    ruled = lines(cli("replay", "--votes", "votes.csv", "--judges", "GPT-4,Other", "--rule", "veto", "--json"))
    assert [(row["id"], row["verdict"]) for row in ruled] == [("x", "revise"), ("y", "unreviewed")]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ('{"label": "clean", "votes": {"a": "yes"}}', (), "row 1 (line 1): the vote of 'a' must be pass, fail or null"),
        ('{"votes": {"a": "pass"}}', (), "the label must be clean or defective"),
        ('{"label": "clean", "votes": {"a": "pass"}}', (), "both kinds of label"),
        ('{"label": "clean", "votes": {"abc": "pass"}}', ("--judges", "abd"), "did you mean 'abc'"),
        ('{"label": "clean", "votes": {"a": "pass"}}', ("--apply",), "needs judges that mjc can call"),
        ("", ("--max-leak", "5"), "a share between 0 and 1"),
    ],
)
def test_bad_votes_name_their_cause(cli, rows, flags, message):
    cli.write("votes.jsonl", rows)
    refused = cli("calibrate", "--votes", "votes.jsonl", *flags)
    assert refused.code == 1 and message in refused.err


def test_a_profile_is_never_saved_over_another_kind_of_file(cli):
    before = write_votes(cli, ONE_GOOD, 40).read_bytes()
    assert cli("calibrate", "--votes", "votes.jsonl", "--save", "votes.jsonl").code == 1
    assert (cli.folder / "votes.jsonl").read_bytes() == before


def test_an_applied_profile_decides_live_reviews_with_one_call_and_they_are_cached(cli, server):
    write_votes(cli, ONE_GOOD)
    server.script(a=PASS, b=OBJECTS, c=PASS)
    assert cli("calibrate", "--votes", "votes.jsonl", "--apply").code == 0
    review = cli.review(judges=None).json
    assert (review["verdict"], review["rule"], review["api_calls"]) == ("revise", "weighted", 1)
    assert review["votes"]["abstain"] == 0 and review["seats"] == list(JUDGES)
    assert cli.review(judges=None).json["cached"] and [seen.model for seen in server.seen] == ["b"]
    assert "weighted, with the profile current" in cli("doctor").out
    assert "--rule majority" in cli.review(judges="lab:a,lab:z").err
    assert mjc.review(CONTENT + "More.", avoid_families=("b",)).verdict == "revise"
    settings.change(settings.load(), {"current": {"committee": ["lab:a", "lab:c"]}})
    assert "profile needs lab:b" in cli("doctor").out and cli.review(judges=None).code == 1


def test_seats_are_asked_in_order_and_an_outage_is_neither_a_pass_nor_a_finding(cli, server):
    write_profile(cli, c=1, a=1)
    server.script(c=Status(401), a=[PASS, OBJECTS])
    assert cli.review("--profile", "p.json").json["verdict"] == "unreviewed"
    assert cli.review("--profile", "p.json", "--no-factcheck").json["verdict"] == "revise"
    assert [seen.model for seen in server.seen] == ["c", "a", "c", "a"]


def test_neither_debate_nor_a_refuting_fact_check_passes_what_the_thresholds_hold_back(cli, server):
    write_profile(cli, pass_below=1, block_at=2, a=1, b=1, c=1)
    refuting = by_stage(PASS, factcheck=checks("refuted"))
    server.script(a=by_stage(OBJECTS, debate=PASS), b=refuting, c=refuting)
    assert cli.review("--profile", "p.json").json["verdict"] == "need_human"
    assert server.asked(stage="factcheck") and not server.asked(stage="debate")


def test_a_gate_checks_the_falsifier_though_seats_were_spared(cli, server):
    write_profile(cli, a=1)
    confirming = by_stage(PASS, factcheck=checks("confirmed"))
    server.script(a=by_stage(PASS, falsifier=OBJECTS), b=confirming, c=confirming)
    review = cli.review("--profile", "p.json", "--stage", "deliver", command="gate").json
    assert (review["verdict"], review["decided_by"]) == ("revise", "factcheck")


def test_a_profile_alone_seats_its_judges_and_takes_no_screen(cli, server):
    write_profile(cli, b=1)
    server.script(b=PASS)
    assert cli.review("--profile", "p.json", judges=None).json["verdict"] == "pass"
    assert cli.review("--profile", "p.json", "--screen").code == cli.review("--profile", "p.json", "--round2").code == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"profile_version": 2}, "newer mjc"), ({"pass_below": 2}, "damaged"), ({"weights": {"lab:a": -1}}, "damaged")],
)
def test_a_profile_that_cannot_be_trusted_is_refused(cli, change, message):
    write_profile(cli, a=1)
    cli.write("p.json", json.dumps({**json.loads((cli.folder / "p.json").read_text()), **change}))
    refused = cli.review("--profile", "p.json")
    assert refused.code == 1 and message in refused.err


def test_only_people_train_trust_scores_and_agreement_stands_apart(cli, server):
    server.script(a=OBJECTS, b=PASS, c=PASS)
    for n, (action, actor) in enumerate((("adopt", "person"), ("reject", "person"), ("reject", "agent"))):
        review = cli.review("--rule", "veto", "--no-factcheck", content=CONTENT + "Yes. " * n + "abc"[n]).json
        dispose(settings.load(), review["id"], review["issues"][0]["id"], action, "Checked.", actor)
    assert cli("demo", "--json").out
    figures = cli("doctor", "--json").json["trust"]
    rates = [(j["labelled"], j["catch_rate"]["value"], j["false_alarm_rate"]["value"]) for j in figures["judges"]]
    assert rates == [(2, 1, 1), (2, 0, 0), (2, 0, 0)]
    assert [(pair["share"], pair["reviews"]) for pair in figures["agreement"]] == [(0, 3), (0, 3), (1, 3)]
    assert "Agreement is not accuracy" in cli("doctor").out
    assert cli("calibrate", "--json").json["sources"] == {"dispositions": 2}
    assert cli("calibrate", "--max-leak", "0.99").code == 4


def test_trust_reads_only_recent_reviews(monkeypatch):
    monkeypatch.setattr(trust, "RECENT", 2)
    for name in "abb":
        mjc.review(CONTENT, judges=[ScriptedJudge("pass", name=name)])
    assert [(j["judge"], j["reviews"]) for j in trust.committee_figures(settings.load())["judges"]] == [("b", 2)]


def test_replay_shows_what_another_rule_or_panel_would_change_with_no_call(cli, server):
    server.script(a=OBJECTS, b=PASS, c=PASS)
    cli.review("--debate-rounds", "0", "--no-factcheck")
    assert "0 of 1 verdict would change" in cli("replay").out
    assert "1 from pass to revise" in cli("replay", "--rule", "veto").out
    assert cli("replay", "last", "--without", "lab:b", "--json").json["verdict"] == "need_human"
    write_profile(cli, a=1)
    assert cli("replay", "--profile", "p.json", "--json").json["verdict"] == "revise"
    assert "did you mean" in cli("replay", "--without", "lab:d").err and len(server.seen) == 3


def test_replay_under_the_same_rule_gives_the_stored_verdict(cli):
    rng, seen = random.Random(6), set()
    write_profile(cli, pass_below=2, block_at=3, b=2, a=1, c=1)

    def any_reply(prompt):
        if "You are the fact checker" in prompt:
            return checks(*(rng.choice(("confirmed", "refuted", "unknown")) for _ in range(10)))
        quotes = rng.sample(("opened in 1958", "410 metres", "not there"), rng.choice((0, 0, 1, 2)))
        issues = [
            issue(quote, type=rng.choice(("factual_error", "risk")), description=str(rng.random())) for quote in quotes
        ]
        verdict = rng.choice(("revise", "reject") if quotes else ("pass",) * 8 + ("need_human",))
        return rng.choice(
            ({"issues": issues, "verdict": verdict, "confidence": rng.choice((0.5, 0.9))},) * 9 + (OSError(),)
        )

    for _ in range(250):
        rule = rng.choice(({"rule": "majority"}, {"rule": "veto"}, {"profile": str(cli.folder / "p.json")}))
        stages = {name: rng.random() < 0.3 for name in ("falsifier", "fail_fast", "screen")[: 2 + ("rule" in rule)]}
        judges = [ScriptedJudge(any_reply, name=name) for name in JUDGES]
        review = mjc.review(CONTENT, judges=judges, store=False, **rule, **stages)
        assert replay.replay(mjc.Review.from_dict(review.to_dict()))["verdict"] == review.verdict, review
        seen.add((review.verdict, review.decided_by))
    assert len(seen) >= 10


def test_the_console_says_when_the_seats_no_longer_fit_the_profile_and_can_change_the_rule(cli, server):
    write_votes(cli, ONE_GOOD)
    server.script(a=PASS, b=PASS, c=PASS)
    with serving(cli) as web:
        assert "needs a profile" in web.admin.post("/api/settings", {"rule": "weighted"}).json["error"]
        cli("calibrate", "--votes", "votes.jsonl", "--apply")
        assert "needs lab:b" in web.admin.post("/api/settings", {"committee": ["lab:a", "lab:c"]}).json["problem"]
        assert web.admin.post("/api/settings", {"rule": "majority"}).json["problem"] is None
        assert web.review().json["verdict"] == "pass"
