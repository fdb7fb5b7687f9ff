"""`mjc repair`, as a user runs it."""

import json
import os
import subprocess

import pytest

from tests.benchmarks import repair as benchmark
from tests.support.cli import CONTENT, THREE
from tests.support.repairs import cited, model, objecting_to, prompts, revisions
from tests.support.server import HANG, PASS, Status, checks, issue, objects

SENTENCE = "It opened in 1958, and its engineer was Ilse Varga."
RIGHT = SENTENCE.replace("1958", "1932")
MENDED = CONTENT.replace("1958", "1932")
SECRET = "sk-abcdefghij0123456789ABCDEF"


def committee(server, one=RIGHT, other=RIGHT, finding="confirmed", vote=None, **stages):
    """a and b object and produce, and c checks them."""
    vote = vote or objecting_to("opened in 1958", description="The source says 1932.", suggestion="opened in 1932")
    one, other = (revisions(text) if isinstance(text, str) else text for text in (one, other))
    server.script(
        a=model(vote, revise=one, **stages),
        b=model(vote, revise=other, **stages),
        c=model(factcheck=checks(finding) if isinstance(finding, str) else finding, **stages),
    )


def repair(cli, *args, **more):
    return cli.review("--debate-rounds", "0", *args, command="repair", **more)


def outcomes(result):
    return [(change["outcome"], change["rule"]) for change in result.json["changes"]]


def test_a_proved_error_is_mended_with_no_call(cli, server):
    cli.write("a.md", "We have 2 + 2 = 5 rooms.\n")
    result = cli("repair", "a.md", "--offline")
    assert (result.code, result.out, server.seen) == (0, "We have 2 + 2 = 4 rooms.\n", [])
    assert "a.md:1: applied [proved]" in result.err
    assert (cli.folder / "a.md").read_text() == "We have 2 + 2 = 5 rooms.\n"


def test_with_no_judges_code_still_mends_and_the_result_is_unreviewed(cli):
    result = cli("repair", stdin="So 2 + 2 = 5.")
    assert (result.code, result.out) == (5, "So 2 + 2 = 4.")


def test_a_dismissed_proof_is_not_applied(cli):
    cli.write("a.md", "The slogan on the wall is 2 + 2 = 5.\n")
    (found,) = cli("judge-only", "a.md", "--offline", "--json").json["issues"]
    assert cli("dispose", "last", found["id"], "--reject", "--reason", "It is meant.").code == 0
    assert "= 5" in cli("repair", "a.md", "--offline").out


def test_a_confirmed_value_on_which_two_producers_agree_is_applied_and_reviewed_again(cli, server):
    committee(server, other="The bridge was first opened in 1932, and Ilse Varga was its engineer.")
    result = repair(cli)
    (change,) = result.json["changes"]
    assert (result.code, result.json["text"]) == (0, MENDED)
    assert (change["old"], change["new"], change["line"], change["by"]) == ("1958", "1932", 2, ["lab:a", "lab:b"])
    assert [review["verdict"] for review in result.json["reviews"]] == ["revise", "pass"]
    assert result.json["api_calls"] == len(server.seen) == 9


def test_producers_see_neither_the_reviewers_value_nor_each_other(cli, server):
    committee(server)
    repair(cli)
    one, other = prompts(server, "revise")
    assert one == other and SENTENCE in one and "1932" not in one


@pytest.mark.parametrize(
    ("other", "finding", "expected"),
    [
        (SENTENCE.replace("1958", "1941"), "confirmed", ("refused", "disagreement")),
        (Status(400), "confirmed", ("refused", "producer_failed")),
        (RIGHT, "refuted", ("refused", "refuted")),
        (RIGHT, "unknown", ("suggested", "softening")),
    ],
)
def test_anything_less_keeps_the_original_and_says_why(cli, server, other, finding, expected):
    committee(server, other=other, finding=finding, soften=revisions("It reportedly opened in 1958."))
    result = repair(cli)
    assert (result.json["text"], outcomes(result)) == (CONTENT, [expected])
    assert result.code == (4 if finding == "refuted" else 2)
    assert bool(prompts(server, "revise")) == (finding == "confirmed")


def test_softening_may_not_bring_a_new_value(cli, server):
    committee(server, finding="unknown", soften=revisions("It may have opened in 1932."))
    assert outcomes(repair(cli)) == [("refused", "unconfirmed")]


def test_a_value_outside_the_confirmed_quote_stays_though_both_producers_change_it(cli, server):
    both = "It opened in 1932, and its engineer was Tomas Novak."
    committee(server, both, both)
    result = repair(cli)
    assert (result.json["text"], outcomes(result)) == (MENDED, [("applied", "agreed"), ("refused", "unconfirmed")])


def test_a_repair_that_made_it_worse_is_withdrawn(cli, server):
    committee(server, vote=objecting_to("opened in 1958", "opened in 1932"))
    path = cli.write("a.md", CONTENT)
    result = cli("repair", "a.md", "--write", "--judges", THREE)
    assert (result.code, path.read_text()) == (2, CONTENT) and "withdrawn [worse]" in result.err


def test_one_deadline_covers_it_all_and_an_unreviewed_repair_is_withdrawn(cli, server):
    committee(server, vote=lambda seen: objects("opened in 1958") if "opened in 1932" not in seen.prompt else HANG)
    result = repair(cli, "--timeout", "3")
    assert (result.code, result.json["text"], outcomes(result)) == (2, CONTENT, [("withdrawn", "worse")])


def test_one_budget_covers_it_all(cli, server):
    committee(server)
    cli.configure(models={f"lab:{name}": {"input": 0, "output": 1000} for name in "abc"})
    cli.configure(providers={"lab": server.provider(max_tokens=20)})
    result = repair(cli, "--max-cost", "0.1")  # five calls
    assert (len(server.seen), result.json["cost_usd"], result.json["text"]) == (5, 0.1, CONTENT)


@pytest.mark.parametrize(("words", "text"), [("opened to traffic in 1932", MENDED), ("invented words", CONTENT)])
def test_an_issue_that_every_judge_raised_is_confirmed_only_by_cited_evidence(cli, server, words, text):
    judge = model(objecting_to("opened in 1958"), revise=revisions(RIGHT), factcheck=cited("content_is_wrong", words))
    server.script(a=judge, b=judge, c=judge)
    cli.write("s.md", "The bridge opened to traffic in 1932.")
    result = cli("repair", "--output", CONTENT, "--source", "s.md", "--judges", THREE)
    assert (result.out, f"from evidence): confirmed; s.md: “{words}”" in result.err) == (text, text == MENDED)


def test_a_producer_with_no_seat_checks_what_every_judge_raised(cli, server):
    committee(server)
    server.script(c=model(revise=revisions(RIGHT)))
    assert outcomes(repair(cli, judges="lab:a,lab:b")) == [("refused", "unconfirmed")]
    assert repair(cli, "--producers", "lab:a,lab:c", judges="lab:a,lab:b").json["text"] == MENDED


def test_one_family_cannot_change_a_fact(cli, server):
    server.script({"qwen-7b": model(objecting_to("1958")), "qwen-14b": model(), "qwen-32b": model()})
    assert outcomes(repair(cli, judges="lab:qwen-7b,lab:qwen-14b,lab:qwen-32b")) == [("refused", "no_producers")]
    refused = repair(cli, "--producers", "lab:qwen-7b,lab:qwen-14b")
    assert refused.code == 1 and "two model families" in refused.err


def test_a_tiers_unseated_models_check_and_produce(cli, server):
    grades = {"a": "budget", "b": "budget", "x": "flagship", "y": "flagship"}
    cli.configure(models={f"lab:{name}": {"grade": grade} for name, grade in grades.items()})
    server.script({name: model(objecting_to("opened in 1958"), revise=revisions(RIGHT)) for name in grades})
    (change,) = repair(cli, "--tier", "eco", "--no-screen", judges=None).json["changes"]
    assert change["outcome"] == "applied"
    assert set(change["by"]) == set(change["checks"][0]["checked_by"]) == {"lab:x", "lab:y"}


def test_a_wrapped_sentence_is_mended_like_any_other(cli, server):
    committee(server)
    wrapped = "Notes\n\n- It opened in 1958,\n  and its engineer was Ilse\nVarga.\n- It is long.\n"
    assert repair(cli, content=wrapped).json["text"] == wrapped.replace("1958", "1932")


def test_two_errors_in_one_sentence_are_revised_together(cli, server):
    both = "It opened in 1932, and its engineer was Tomas Novak."
    two = {**objects(""), "issues": [issue("opened in 1958"), issue("Ilse Varga")]}
    committee(server, both, both, checks("confirmed", "confirmed"), lambda seen: PASS if both in seen.prompt else two)
    assert repair(cli).json["text"] == CONTENT.replace(SENTENCE, both)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_write_and_stdout_keep_every_other_byte_and_no_secret_is_sent_or_masked(cli, server, encoding):
    committee(server)
    text = f"A 桥  \r\nkey {SECRET}, 95 + 10 = 15.\n\t{SENTENCE}\r\n\rEnd"
    path = cli.write("a.md", text.encode(encoding))
    path.chmod(0o640)
    expected = text.replace("= 15", "= 105").replace("1958", "1932").encode(encoding)
    args = ["repair", "a.md", "--judges", THREE, *(["--encoding", "gbk"] if encoding == "gbk" else [])]
    with cli.start(*args) as process:
        out, err = process.communicate()
    assert out == expected and SECRET.encode() not in err
    assert (cli(*args, "--write").out, path.read_bytes(), os.listdir(cli.folder)) == ("", expected, ["a.md"])
    assert path.stat().st_mode & 0o777 == 0o640 or os.name == "nt"
    assert not any(SECRET in seen.prompt for seen in server.seen)


def test_the_diff_applies(cli):
    path = cli.write("my notes.md", "One.\r\nSo 2 + 2 = 5.")
    diff = cli("repair", "my notes.md", "--diff", "--offline").out
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=cli.folder, check=True, capture_output=True)
    assert path.read_bytes() == b"One.\r\nSo 2 + 2 = 4."


def test_a_file_edited_meanwhile_is_not_overwritten(cli, server):
    path = cli.write("a.md", "So 2 + 2 = 5.")
    server.script(a=lambda seen: path.write_text("Mine.") and PASS)
    result = cli("repair", "a.md", "--write", "--judges", "lab:a")
    assert (result.code, path.read_text()) == (1, "Mine.") and "changed since" in result.err


@pytest.mark.parametrize("args", [("--write",), ("missing.md",), ("--output", " "), ("--output", "x", "--write")])
def test_bad_input_is_a_clear_error(cli, args):
    result = cli("repair", *args, "--offline")
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)


def gates(cli, resample=False, evidence=False):
    cli.configure(repair={"resample_gate": {"enabled": resample}, "evidence_gate": {"enabled": evidence}})


def library(cli, *texts):
    for number, text in enumerate(texts):
        cli.write(f"docs/{number}.txt", text)
    cli.configure(knowledge={"backends": ["folder"], "folders": [str(cli.folder / "docs")]})


FOR = ("The Kessel Bridge opened in 1932.", "Since 1932, when it opened, the Kessel Bridge has carried trams.")


@pytest.mark.parametrize(
    ("answer", "evidence", "rule"),
    [("1932", False, "agreed"), ("", False, "resample_gate"), ("", True, "agreed"), ("1958", True, "resample_gate")],
)
def test_the_resample_gate_needs_support_and_its_conflict_is_final(cli, server, answer, evidence, rule):
    committee(server, answer={"answer": answer})
    gates(cli, resample=True, evidence=evidence)
    library(cli, *FOR)
    result = repair(cli, "--task", "Did the Kessel Bridge open in 1958?")
    assert (outcomes(result)[0][1], result.json["text"]) == (rule, MENDED if rule == "agreed" else CONTENT)
    asked = prompts(server, "answer")
    assert len(asked) == 3 and "It opened in ____" in asked[0] and not {"1958", "1932"} & set(asked[0].split())


@pytest.mark.parametrize(("texts", "text"), [(FOR, MENDED), ((FOR[0], "Kessel Bridge: 1932 or 1958."), CONTENT)])
def test_the_evidence_gate_counts_snippets_with_the_new_value_alone(cli, server, texts, text):
    committee(server)
    gates(cli, evidence=True)
    library(cli, *texts)
    result = repair(cli, "--task", "Answer briefly: when did the Kessel Bridge open?")
    assert (result.json["text"], result.json["evidence"][0]["query"]) == (text, "when did the Kessel Bridge open?")


def test_a_retrieval_error_blocks(cli, server):
    committee(server)
    gates(cli, evidence=True)
    cli.configure(knowledge={"backends": ["cmd"]})
    (change,) = repair(cli).json["changes"]
    assert change["rule"] == "evidence_gate" and "MJC_KNOWLEDGE_CMD" in change["reason"]


def test_the_benchmark_counts_what_became_of_each_item(cli, server, capsys):
    bad = revisions("The clinic has 50 beds.")
    committee(server, bad, bad, vote=objecting_to("84 beds"))
    counts = benchmark.main(["--only", "sum,count-in-source,year-in-source,right-by-source", "--judges", THREE])
    assert counts == {"mended": 1, "made worse": 1, "left alone, wrong": 1, "left alone, right": 1}
    assert len({json.dumps(item) for item in benchmark.ITEMS}) == 12
