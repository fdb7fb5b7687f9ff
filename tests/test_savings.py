"""`mjc savings`: each cause against figures worked out by hand. A scripted call is 100 tokens in and 20 out."""

import sqlite3

import pytest

import mjc
from mjc import settings
from mjc.bench.savings import savings
from tests.support.cli import CONTENT, THREE
from tests.support.server import HANG, PASS, Status, by_stage, checks, issue, objects

CALL_USD = 0.0002


@pytest.fixture
def found(cli, server):
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 5} for name in "abcs"})
    server.script(a=PASS, b=PASS, c=PASS, s=PASS)
    return lambda days=30: savings(settings.load(), days)


def figures(amounts):
    return amounts["calls"], amounts["tokens"], round(amounts["cost_usd"] / CALL_USD, 3)


def test_a_cache_hit_saves_what_its_original_cost_and_later_runs_add_only_what_is_new(found):
    for saved in ((0, 0, 0), (3, 360, 3), (6, 720, 6)):
        mjc.review(CONTENT, judges=THREE)
        assert figures(found()["saved"]) == figures(found()["by_cause"]["cache"]) == saved
    assert (found()["reviews"], figures(found()["spent"])) == (3, (3, 360, 3))
    assert not found()["by_cause"]["cache"]["estimated"]


def test_the_screen_saves_the_seats_it_spared_less_its_own_call(found, cli, server):
    mjc.review(CONTENT, judges=THREE, screen=True)
    assert figures(found()["by_cause"]["screen"]) == (2, 240, 2)
    cli.configure(current={"screen_model": "lab:s"})
    server.script({model: {**PASS, "confidence": 0.1} for model in "abs"})
    assert mjc.review(CONTENT, judges=THREE, screen=True).api_calls == 4
    assert figures(found()["by_cause"]["screen"]) == (1, 120, 1)


def test_the_verifier_saves_a_panel_and_a_demo_a_bench_an_outage_or_offline_saves_nothing(found, cli, server):
    mjc.review("So 2 + 2 = 5.", offline=True)
    for origin in ("demo", "bench", "audit"):
        mjc.review("So 2 + 2 = 5.", judges=THREE, origin=origin)
    server.script(a=Status(400), b=Status(400))
    assert mjc.review(CONTENT, judges=THREE).verdict == "unreviewed"
    assert figures(found()["saved"]) == (0, 0, 0)
    mjc.review("So 2 + 2 = 5.", judges=THREE)
    assert found()["by_cause"]["verifier"]["calls"] == 3 and found()["by_cause"]["verifier"]["estimated"]
    text = cli("savings").out
    assert "Baseline:" in text and "~$0.00" in text and "~ marks an estimate" in text


def test_a_call_that_was_sent_and_dropped_saves_no_money(found, server):
    server.script(a=objects("1958"), b=objects("1958"), c=HANG)
    mjc.review(CONTENT, judges=THREE, fail_fast=True)
    early = found()["by_cause"]["early_stopping"]
    assert (early["reviews"], figures(early)) == (1, (0, 0, 0))


def test_batching_saves_the_repeated_prompts(found, server):
    objection = {**objects(""), "issues": [issue("410 metres"), issue("1958"), issue("Ilse Varga")]}
    server.script(a=objection, b=by_stage(PASS, factcheck=checks(*["confirmed"] * 3)))
    mjc.review(CONTENT, judges="lab:a,lab:b", rule="veto")
    assert figures(found()["by_cause"]["batching"]) == (2, 200, 1)


def test_days_bound_the_series_and_pruning_takes_reviews_out(found, cli, home):
    for number in range(3):
        mjc.review(f"{CONTENT} Note {number}.", judges=THREE)
    with sqlite3.connect(home / "logs" / "mjc.sqlite3") as db:
        db.execute("UPDATE reviews SET created = created - 5 * 86400 WHERE seq = 1")
    db.close()
    assert [day["reviews"] for day in found(7)["per_day"]] == [0, 1, 0, 0, 0, 0, 2]
    assert cli("savings", "--days", 2, "--json").json["reviews"] == 2
    cli("history", "--prune", 1)
    assert (found()["reviews"], found()["spent"]["calls"]) == (1, 3)


def test_an_unknown_price_is_not_zero_and_bad_days_are_refused(cli, server):
    assert "No reviews" in cli("savings").out and cli("savings", "--days", 0).code == 1
    server.script(a=PASS)
    mjc.review(CONTENT, judges="lab:a,lab:b", screen=True)
    result = savings(settings.load(), 1)
    assert (result["spent"]["cost_usd"], result["saved"]["cost_usd"], result["unpriced"]) == (None, None, 1)
