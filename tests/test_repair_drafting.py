"""`mjc review`: write, review, rewrite."""

import pytest

from tests.support.repairs import model, objecting_to, prompts, revisions
from tests.support.server import PASS, Status, checks

TASK = "When did the Kessel Bridge open?"
WRONG, RIGHT = (f"The Kessel Bridge opened in {year}." for year in (1958, 1932))


def review(cli, *args, judges="lab:a,lab:b,lab:c,lab:p"):
    return cli("review", "--task", TASK, "--producer", "lab:p", "--judges", judges, "--debate-rounds", "0", *args)


def judges(server, vote, finding="confirmed", **stages):
    server.script(a=model(vote, **stages), b=model(vote, **stages), c=model(factcheck=checks(finding), **stages))


def outcomes(result):
    return [(change["outcome"], change["rule"]) for change in result.json["changes"]]


@pytest.mark.parametrize("reply", [{"text": RIGHT}, RIGHT, f'<think>{WRONG}</think>{{"text": "{RIGHT}"}}'])
def test_stdout_is_the_final_text_and_the_producers_family_does_not_judge(cli, server, reply):
    judges(server, PASS)
    server.script(p=reply)
    result = review(cli)
    assert (result.code, result.out, len(server.asked("p"))) == (0, RIGHT + "\n", 1)


def test_with_one_family_the_producer_judges_and_the_report_says_so(cli, server):
    server.script(p=model(write={"text": RIGHT}))
    result = cli("review", "--task", TASK, "--judges", "lab:p")
    assert result.code == 0 and "judged its own work" in result.err


def test_a_draft_is_mended_by_code_before_any_judge_reads_it(cli, server):
    judges(server, PASS)
    server.script(p={"text": "It has 2 + 2 = 5 lanes."})
    assert review(cli).out == "It has 2 + 2 = 4 lanes.\n"


def test_a_confirmed_value_changes_when_a_second_producer_agrees(cli, server):
    judges(server, objecting_to("1958"), revise=revisions(RIGHT))
    server.script(p=model(write={"text": WRONG}, revise=revisions(RIGHT)))
    result = review(cli, "--json")
    assert (result.code, result.json["text"], result.json["first_draft"]) == (0, RIGHT, WRONG)
    assert (result.json["changes"][0]["by"], result.json["rejections"]) == (["lab:p", "lab:a"], 1)


@pytest.mark.parametrize(("args", "rewrites"), [((), 3), (("--max-rev", "1"), 1), (("--max-rev", "0"), 0)])
def test_a_rewrite_cannot_change_an_unconfirmed_value_and_rejections_are_bounded(cli, server, args, rewrites):
    judges(server, objecting_to("1958", description="That is too late."), "unknown")
    server.script(p=model(write={"text": WRONG}, rewrite={"text": RIGHT}))
    result = review(cli, "--json", *args)
    assert (result.code, result.json["text"], outcomes(result)) == (2, WRONG, [("refused", "unconfirmed")] * rewrites)
    asked = prompts(server, "rewrite")
    assert len(asked) == rewrites and all(WRONG in prompt and "That is too late." in prompt for prompt in asked)
    assert all("was not taken" in prompt for prompt in asked[1:])


def test_the_rewrite_sees_the_last_draft_and_is_reviewed_again(cli, server):
    drafts = [
        f"The Kessel Bridge opened in 1932, and {end}." for end in ("so it is safe", "so it is fine", "it stands")
    ]
    judges(server, objecting_to("so it is safe", "so it is fine", type="logical_error"))
    server.script(p=model(write={"text": drafts[0]}, rewrite=[{"text": text} for text in drafts[1:]]))
    result = review(cli)
    second = prompts(server, "rewrite")[1]
    assert (result.code, result.out) == (0, drafts[2] + "\n") and drafts[1] in second and drafts[0] not in second


def test_a_rewrite_that_is_worse_is_withdrawn(cli, server):
    def vote(seen):
        return objecting_to("junk", verdict="reject")(seen) if "junk" in seen.prompt else objecting_to("1958")(seen)

    server.script({name: model(vote) for name in "abc"})
    server.script(p=model(write={"text": WRONG}, rewrite={"text": WRONG + " It is junk."}))
    result = review(cli, "--json", "--max-rev", "1")
    assert (result.code, result.json["text"], outcomes(result)) == (2, WRONG, [("withdrawn", "worse")])


def test_a_producer_that_fails_is_reported_and_never_a_pass(cli, server):
    judges(server, objecting_to("1958"), "unknown")
    server.script(p=Status(400))
    result = review(cli)
    assert (result.code, result.out) == (5, "") and "lab:p wrote no draft" in result.err
    server.script(p=model(write={"text": WRONG}, rewrite=Status(400)))
    result = review(cli, "--json")
    assert (result.code, result.json["text"], outcomes(result)) == (2, WRONG, [("refused", "producer_failed")])


@pytest.mark.parametrize("args", [(), ("--task", TASK), ("--task", TASK, "--judges", "lab:a", "--max-rev", "4")])
def test_bad_usage_fails_before_any_call(cli, server, args):
    assert (cli("review", *args).code, server.seen) == (1, [])
