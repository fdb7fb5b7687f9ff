"""`--answer-first`: one seat answers on its own, and code compares."""

import pytest

import mjc
from tests.support.cli import CONTENT, THREE
from tests.support.repairs import model, prompts
from tests.support.server import HANG, Status, checks

QUESTION = "When did the Kessel Bridge open?"


@pytest.mark.parametrize(
    ("answer", "finding", "verdict", "outcome", "quotes"),
    [
        ("In 1932.", "confirmed", "revise", "conflict", ["1958"]),
        ("In 1932.", "refuted", "pass", "conflict", ["1958"]),
        ("Tomas Novak", "unknown", "pass", "conflict", ["Ilse Varga"]),
        ("The Kessel Bridge opened in May 1958", "confirmed", "pass", "agrees", []),
        ("Varga", "confirmed", "pass", "agrees", []),
        ("", "confirmed", "pass", "uncheckable", []),
    ],
)
def test_answer_first_turns_a_conflict_into_an_issue_for_the_fact_check(
    cli, server, answer, finding, verdict, outcome, quotes
):
    server.script({name: model(answer={"answer": answer}, factcheck=checks(finding)) for name in "abc"})
    review = mjc.review(CONTENT, QUESTION, judges=THREE, answer_first=True)
    (entry,) = review.answer_first
    assert (review.verdict, entry["outcome"], [issue.quote for issue in review.issues]) == (verdict, outcome, quotes)
    (asked,) = prompts(server, "answer")
    assert QUESTION in asked and "1958" not in asked
    assert all(issue.checked_by and entry["judge"] not in issue.checked_by for issue in review.issues)


def test_answer_first_says_when_it_could_not_work(cli, server):
    server.script({name: model(answer=Status(400)) for name in "abc"})
    assert "--task" in cli.review("--answer-first").json["notes"][-1]
    assert "got no answer" in cli.review("--answer-first", "--task", QUESTION).err


def test_a_deadline_that_cuts_the_answer_off_is_no_pass(cli, server):
    server.script({name: model(answer=HANG) for name in "abc"})
    assert mjc.review(CONTENT, QUESTION, judges=THREE, answer_first=True, timeout=1).verdict == "unreviewed"


@pytest.mark.parametrize(("answer", "quotes"), [("1958", []), ("1932", ["1958"])])
def test_a_long_text_is_asked_about_once_and_compared_as_a_whole(cli, server, answer, quotes):
    cli.configure(providers={"lab": server.provider(context=2500)})
    server.script({name: model(answer={"answer": answer}) for name in "abc"})
    content = "Work on the road began in 1920.\n\n" + "The water below is cold and deep.\n\n" * 120 + CONTENT
    review = mjc.review(content, QUESTION + " The year it opened.", judges=THREE, answer_first=True)
    assert len(review.coverage["parts"]) > 1 and len(prompts(server, "answer")) == 1
    assert [content[issue.start : issue.end] for issue in review.issues] == quotes
