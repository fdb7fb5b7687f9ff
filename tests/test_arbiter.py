"""Seeded properties of the rules."""

import math
import random
from dataclasses import replace

import pytest

from mjc.arbiter.rules import Rule, after_fact_check, decide, seats_needed, settled, vote
from mjc.arbiter.weighted import Weighting
from mjc.records import OBJECTIONS, VOTES, Issue, Opinion

RULES = [Rule("majority"), Rule("veto")]


def random_opinion(rng, seat):
    verdict = rng.choice((*VOTES, "pass", "pass", "abstain"))
    issues = tuple(
        Issue("factual_error", rng.choice(("blocking", "advice")), rng.choice(("unchecked", "unlocated")), "q", "d")
        for _ in range(0 if verdict == "abstain" else rng.choice((0, 0, 1, 2)))
    )
    return Opinion(seat, seat, verdict, rng.choice((None, 0.2, 0.9)), issues=issues, seat=seat)


def panels():
    rng = random.Random(2)
    for _ in range(3000):
        seats = list("abcdefg"[: rng.randint(1, 7)])
        yield rng, seats, [random_opinion(rng, seat) for seat in seats]


@pytest.mark.parametrize("rule", RULES)
def test_the_order_of_seats_never_matters(rule):
    for rng, seats, opinions in panels():
        assert decide(rule, rng.sample(opinions, len(seats)), seats[::-1]) == decide(rule, opinions, seats)


@pytest.mark.parametrize("rule", RULES)
def test_abstentions_never_lower_the_passing_votes_needed(rule):
    passed = 0
    for rng, seats, opinions in panels():
        thinned = [o if rng.random() < 0.7 else replace(o, verdict="abstain", issues=()) for o in opinions]
        if decide(rule, thinned, seats).verdict == "pass":
            passed += 1
            assert [vote(opinion) for opinion in thinned].count("pass") >= math.ceil(len(seats) * 2 / 3)
    assert passed > 50


@pytest.mark.parametrize("rule", RULES)
def test_every_block_names_an_issue(rule):
    blocks = [opinions for _, seats, opinions in panels() if decide(rule, opinions, seats).verdict in OBJECTIONS]
    assert len(blocks) > 50 and all(any(opinion.blocking for opinion in opinions) for opinions in blocks)


@pytest.mark.parametrize("rule", RULES)
def test_no_late_vote_lifts_a_settled_block(rule):
    for rng, seats, opinions in panels():
        if settled(rule, opinions[: rng.randint(0, len(seats))], seats):
            assert decide(rule, opinions, seats).verdict in OBJECTIONS


def weighted_panels():
    for rng, seats, opinions in panels():
        weights = tuple((seat, rng.randint(1, 3)) for seat in rng.sample(seats, rng.randint(1, len(seats))))
        thresholds = sorted(rng.randint(1, sum(weight for _, weight in weights)) for _ in range(2))
        yield rng, Rule("weighted", Weighting(weights, *thresholds)), seats, opinions


def test_the_seats_that_weighted_spares_could_not_have_changed_its_ruling():
    spared = 0
    for rng, rule, seats, opinions in weighted_panels():
        asked = seats_needed(rule.weighting, opinions)
        spared += len(asked) < len(rule.weighting.weights)
        redrawn = [o if o.seat in asked else random_opinion(rng, o.seat) for o in opinions]
        heard = [o for o in opinions if o.seat in asked]
        assert decide(rule, heard, seats) == decide(rule, redrawn[::-1], seats) == decide(rule, opinions, seats)
    assert spared > 500


def test_under_weighted_an_outage_never_makes_a_pass_or_a_block():
    lost = 0
    for rng, rule, seats, opinions in weighted_panels():
        thinned = [o if rng.random() < 0.7 else replace(o, verdict="abstain", issues=()) for o in opinions]
        whole, partial = (decide(rule, heard, seats).verdict for heard in (opinions, thinned))
        lost += partial == "unreviewed" != whole
        assert partial != "pass" or whole == "pass"
        assert partial not in OBJECTIONS or whole in OBJECTIONS
        assert decide(rule, [], seats).verdict == "unreviewed"
    assert lost > 100


def test_under_weighted_a_block_names_an_issue_and_nothing_is_debated():
    blocks = 0
    for _, rule, seats, opinions in weighted_panels():
        ruling, asked = decide(rule, opinions, seats), seats_needed(rule.weighting, opinions)
        blocks += ruling.verdict in OBJECTIONS
        assert ruling.verdict not in OBJECTIONS or any(o.blocking for o in opinions if o.seat in asked)
        assert not ruling.contested
    assert blocks > 50


def test_no_fact_check_turns_a_weighted_ruling_into_a_pass_or_a_pass_into_a_doubt():
    for rng, rule, seats, opinions in weighted_panels():
        ruling = decide(rule, opinions, seats)
        status = rng.choice(("refuted", "unknown"))
        checked = [replace(issue, status=status) for opinion in opinions for issue in opinion.blocking]
        assert (after_fact_check(ruling, checked, ()).verdict == "pass") == (ruling.verdict == "pass")


def test_a_stand_in_does_not_carry_the_weight_of_the_seat():
    rule = Rule("weighted", Weighting((("a", 1),), 1, 1))
    assert decide(rule, [Opinion("a", "f", "pass", seat="a")], ["a"]).verdict == "pass"
    assert decide(rule, [Opinion("a-mini", "f", "pass", seat="a")], ["a"]).verdict == "unreviewed"
