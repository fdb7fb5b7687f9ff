"""Seeded properties of the rules."""

import math
import random
from dataclasses import replace

import pytest

from mjc.arbiter.rules import Rule, decide, settled, vote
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
