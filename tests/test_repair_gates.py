"""The pure rules on what a revision may change: tables, and seeded properties."""

import itertools
import json
import random

import pytest

from mjc.factcheck.facts import find_facts, sentence_around
from mjc.factcheck.snippets import Attempt, Evidence, Snippet
from mjc.records import Case, Issue, Options, Review, Round
from mjc.repair import gates
from mjc.repair.edits import combined
from mjc.repair.run import repair
from mjc.repair.setback import setback
from mjc.rewrite import Edit, apply
from mjc.settings import load
from tests.support.repairs import revisions
from tests.support.server import PASS, checks, objects

OLD = "It opened in 1958 under Ilse Varga."
NEW = "It opened in 1932 under Ilse Varga."
(SWAP,) = gates.swaps_between(OLD, NEW)


def result(passage, one, other, context=""):
    decision = gates.weigh(passage, [(0, len(passage))], [one, other], context)
    return decision, apply(passage, [Edit(swap.old.start, swap.old.end, swap.text) for swap in decision.swaps])


@pytest.mark.parametrize(
    ("one", "other", "outcome", "rule"),
    [
        (NEW, NEW, "applied", "agreed"),
        (NEW, "Ilse Varga saw it open in 1932.", "applied", "agreed"),
        (NEW, "It opened in March 1932 under Ilse Varga, at 410 metres.", "applied", "agreed"),
        (NEW, "It opened in 1932, not 1958, under Ilse Varga.", "applied", "agreed"),
        (NEW, "1932", "applied", "agreed"),
        (NEW, "It opened in 1941 under Ilse Varga.", "refused", "disagreement"),
        (NEW, OLD, "refused", "disagreement"),
        (NEW, "", "refused", "disagreement"),
        (NEW, "It opened under Ilse Varga.", "refused", "disagreement"),
        (NEW, "It did not open in 1932 under Ilse Varga.", "refused", "disagreement"),
        (NEW, "It opened in 1932 under Tomas Novak.", "refused", "disagreement"),
        (OLD, OLD, "refused", "unchanged"),
        ("It opened under Ilse Varga.", None, "refused", "drop"),
        ("It opened in 1958 or 1932 under Ilse Varga.", None, "refused", "addition"),
        ("It opened in March 1958 under Ilse Varga.", None, "refused", "addition"),
        ("It opened in March 1932 under Ilse Varga.", None, "refused", "addition"),
        ("It closed in 1932 under Ilse Varga.", None, "suggested", "reworded"),
        ("It opened before 1932 under Ilse Varga.", None, "suggested", "reworded"),
        ("It opened in 1932.", None, "suggested", "reworded"),
        ("Under Ilse Varga it was opened in 1958.", None, "suggested", "wording"),
        ("It opened long ago.", None, "suggested", "emptied"),
    ],
)
def test_what_two_revisions_allow_in_either_order(one, other, outcome, rule):
    for pair in itertools.permutations([one, one if other is None else other]):
        decision, text = result(OLD, *pair)
        assert (decision.outcome, decision.rule, text) == (outcome, rule, NEW if outcome == "applied" else OLD)


@pytest.mark.parametrize(
    ("passage", "one", "other", "applied"),
    [
        ("It cost $1.5 million.", "It cost $1.2 million.", "It cost $1,200,000.", True),
        ("It fell on 3 May 1958.", "It fell on 5 May 1958.", "It fell on May 5, 1958.", True),
        ("It is -5 degrees.", "It is 5 degrees.", None, True),
        ("Mars has three moons.", "Mars has two moons.", "Mars has 2 moons.", True),
        ("It needs Python 3.8.1 or later.", "It needs Python 3.9.0 or later.", None, True),
        ("2. The engineer was Ilse Varga.", "2. The engineer was Ilse Novak.", "The engineer was Ilse Novak.", True),
        ("Sydney is the capital.", "Canberra is the capital.", None, True),
        ("In 1958 and again in 1958 it shut.", "In 1932 and again in 1958 it shut.", None, True),
        ("大桥于1958年建成。", "大桥于1968年建成。", "大桥建成于1968年。", True),
        ("《红楼梦》的作者是罗贯中。", "《红楼梦》的作者是曹雪芹。", None, True),
        ("澳大利亚的首都是悉尼。", "澳大利亚的首都是堪培拉。", None, True),
        ("Revenue was 5.", "Turnover was 5.", None, False),
        ("It is 410 metres long.", "It is 300 feet long.", None, False),
        ("Sales rose to 5.", "Sales fell to 3.", None, False),
        ("It cost $5.", "It cost €7.", None, False),
        ("It cost 5.", "It cost 7%.", None, False),
        ("It has 2 lanes and 3 towers.", "It has 4 lanes and 6 towers.", "It has 6 lanes and 4 towers.", False),
        ("It has 2 lanes and 3 towers.", "It has 3 lanes and 3 towers.", "It has 3 towers.", False),
    ],
)
def test_only_a_value_for_a_value_is_applied(passage, one, other, applied):
    assert result(passage, one, other or one, "The capital is Canberra.")[1] == (one if applied else passage)


@pytest.mark.parametrize(
    ("one", "other", "dropped", "agreed"),
    [
        ("ab", "ab", True, True),
        ("ab", "ab", False, False),
        ("a", "ab", False, True),
        ("ab", "ac", True, False),
        ("", "a", True, False),
    ],
)
def test_agreement_is_equal_sets_without_the_old_value_or_a_true_subset(one, other, dropped, agreed):
    assert gates.agree(frozenset(one), frozenset(other), dropped) is agreed


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["1932", "In May 1932.", "1941"], "support"),
        (["1932", "", None], "inconclusive"),
        (["1932", "1941", "no idea"], "inconclusive"),
        (["1932", "1958", "1941"], "conflict"),
        (["1932 or 1958", "", ""], "conflict"),
        ([None, None, None], "inconclusive"),
    ],
)
def test_the_resample_gate(answers, expected):
    assert gates.resample_gate(SWAP, answers).result == expected


@pytest.mark.parametrize(
    ("texts", "status", "supported"),
    [
        (["Opened 3 May 1932.", "1932年通车"], "ok", True),
        (["In 1932.", "In 1932, rebuilt in 1958."], "ok", False),
        (["In 1932.", "Part 19320."], "ok", False),
        (["In 1932."], "blocked", False),
        ([], "error", False),
    ],
)
def test_the_evidence_gate(texts, status, supported):
    evidence = Evidence("q", tuple(Snippet("", "", text) for text in texts), (Attempt("bing", status),))
    gate = gates.evidence_gate(SWAP, evidence, 2)
    assert (gate.result == "support", "retrieval failed" in gate.reason) == (supported, status != "ok")


def test_which_gates_results_let_a_value_through():
    pairs = itertools.product((None, "support", "conflict", "inconclusive"), (None, "support", "inconclusive"))
    passing = {pair for pair in pairs if gates.passes_gates(*(name and gates.Gate(name, "") for name in pair))}
    by_resampling = {("support", None), ("support", "support"), ("support", "inconclusive")}
    assert passing == {(None, None), (None, "support"), ("inconclusive", "support"), *by_resampling}


def issue(quote, status, kind="factual_error", text=OLD):
    start = text.find(quote)
    span = {"start": start, "end": start + len(quote)} if start >= 0 else {}
    return Issue(kind, "blocking", status, quote, "No.", **span)


DRAFT = "The iron bridge opened in 1958. Its engineer, Ilse Varga, thought that it would never need any paint."


@pytest.mark.parametrize(
    ("old", "new", "issues", "rule"),
    [
        ("never need any", "need little", [("never need", "confirmed")], "rewritten"),
        ("The iron", "Reportedly, the iron", [("iron bridge", "unknown")], "rewritten"),
        ("iron", "stone", [("iron bridge", "unknown")], "unconfirmed"),
        ("iron", "stone", [("iron bridge", "refuted")], "refuted"),
        ("1958", "1932", [("1958", "confirmed")], "unconfirmed"),
        ("Ilse Varga", "Tomas Novak", [], "unconfirmed"),
        (" in 1958", "", [("1958", "confirmed")], "drop"),
        ("paint.", "paint. It is 410 metres long.", [], "addition"),
        ("paint.", "paint. It is 410 metres long.", [("length", "unchecked", "omission")], "rewritten"),
        ("paint.", "paint. It is 999 metres long.", [("length", "unchecked", "omission")], "addition"),
        (DRAFT, "I cannot say.", [], "emptied"),
        ("iron", "iron", [], "unchanged"),
    ],
)
def test_a_rewrite_keeps_the_facts(old, new, issues, rule):
    found = [issue(*about, text=DRAFT) for about in issues]
    assert gates.weigh_rewrite(DRAFT, DRAFT.replace(old, new), found, "It is 410 metres long.").rule == rule


def test_a_rewrite_cannot_swap_the_name_that_opens_a_sentence():
    decision = gates.weigh_rewrite("Sydney is the capital. It is big.", "Canberra is the capital. It is big.", [], "")
    assert decision.outcome == "refused"


@pytest.mark.parametrize(
    ("verdict", "quotes", "worse"),
    [
        ("pass", [], False),
        ("revise", ["Ilse Varga"], False),
        ("revise", [NEW], False),
        ("need_human", [], False),
        ("revise", ["opened in 1932"], True),
        ("revise", ["Ilse", "Varga", "under"], True),
        ("reject", ["Ilse Varga"], True),
        ("unreviewed", [], True),
    ],
)
def test_what_counts_as_worse(verdict, quotes, worse):
    def review(verdict, quotes, text):
        issues = tuple(issue(quote, "unchecked", text=text) for quote in quotes)
        return Review("", verdict, "committee", "", issues=issues, rounds=(Round("committee", ()),))

    before = review("revise", ["1958", "Ilse Varga"], OLD)
    assert bool(setback(before, review(verdict, quotes, NEW), [Edit(13, 17, "1932")])) is worse


def test_a_sentence_is_not_cut_at_a_title_an_initial_or_a_decimal_point():
    text = "First one. Dr. J. Varga paid 1.5 million in 1958. Next one."
    assert text[slice(*sentence_around(text, text.index("1958"), text.index("1958") + 4))] == text[11:49]


def test_edits_of_edits_combine_into_edits_of_the_original():
    draw = random.Random(1)

    def some_edits(text):
        cuts = sorted(draw.sample(range(len(text) + 1), min(4, len(text) + 1) // 2 * 2))
        return [Edit(a, draw.choice((a, b)), "xyz"[: draw.randrange(4)]) for a, b in zip(cuts[::2], cuts[1::2])]

    for _ in range(2000):
        original = text = "abcdefghijklmnop"
        edits = ()
        for _ in range(3):
            later = some_edits(text)
            edits, text = combined(edits, text, later), apply(text, later)
            assert apply(original, edits) == text


_FORMS = (
    *["It opened in {} with {} lanes."] * 6,
    "It closed in {} with {} lanes.",
    "It opened in {} with {} lanes and 77 lamps.",
    "It opened in {}.",
    "Nobody knows.",
)


def random_revision(draw):
    return draw.choice(_FORMS).format(draw.choice((1958, 1932, 1932, 1932, 1941)), draw.choice((4, 4, 4, 6)))


def test_no_value_is_applied_that_both_producers_did_not_write():
    draw, passage, applied = random.Random(2), _FORMS[0].format(1958, 4), 0
    for _ in range(300):
        pair = random_revision(draw), random_revision(draw)
        decision, text = result(passage, *pair)
        assert text == result(passage, *pair[::-1])[1]
        assert [word for word in text.split() if not word.isdigit()] == ["It", "opened", "in", "with", "lanes."]
        for fact in find_facts(text):
            value = text[fact.start : fact.end]
            assert f" {value} " in passage or all(f" {value}" in revision for revision in pair)
        assert (decision.outcome == "applied") == (text != passage)
        applied += text != passage
    assert 30 < applied < 270


def test_a_whole_repair_applies_only_what_code_computed_or_was_confirmed_and_agreed():
    draw, mended = random.Random(3), 0
    for _ in range(80):
        status = draw.choice(("confirmed", "confirmed", "refuted", "unknown"))
        wrote, total = [random_revision(draw), random_revision(draw)], draw.choice((30, 45))

        def judge(name, revision, status=status):
            def answer(prompt):
                if prompt.startswith(("You are the reviser", "You are the softener")):
                    return json.dumps(revisions(revision))
                if "You are the fact checker" in prompt:
                    return json.dumps(checks(status))
                return json.dumps(objects("1958", suggestion="1999") if revision and "in 1958" in prompt else PASS)

            answer.name = answer.family = name
            return answer

        judges = (judge("a", wrote[0]), judge("b", wrote[1]), judge("c", None))
        text = f"So 10 + 20 = {total}. {_FORMS[0].format(1958, 4)}"
        repaired = repair(Case(text), Options(judges, debate_rounds=0, store=False), load())
        year = repaired.text.split()[9]
        assert repaired.text == f"So 10 + 20 = 30. {_FORMS[0].format(year, 4)}" == apply(text, repaired.edits)
        assert year == "1958" or (status == "confirmed" and all(year in revision for revision in wrote))
        mended += year != "1958"
    assert mended > 2
