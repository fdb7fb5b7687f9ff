"""Input beyond a seat's context is read in parts, and a part unread allows no pass."""

import random

import pytest

import mjc
from mjc.testing import ScriptedJudge
from mjc.text import estimate_tokens
from tests.support.server import PASS, Status, objects

SECTIONS = [
    f"## Section {n}\n\n" + f"Ordinary words about topic {n}. " * 60 + f"\nMarker {n} ends it.\n\n" for n in range(12)
]
LONG = "".join(SECTIONS)


@pytest.fixture(autouse=True)
def small_context(cli):
    cli.configure(models={"lab:a": {"context": 4000}})


def review(cli, *args, **more):
    return cli.review("--task", "Write the handbook.", *args, **{"content": LONG, "judges": "lab:a", **more})


def test_every_part_is_read_with_the_task_and_an_outline(cli, server):
    server.script(a=PASS)
    result = review(cli)
    coverage = result.json["coverage"]
    assert (result.code, coverage["read_chars"], len(coverage["parts"])) == (0, len(LONG), len(server.seen))
    assert len(server.seen) > 3 and all(any(section.strip() in s.prompt for s in server.seen) for section in SECTIONS)
    assert all("Write the handbook." in s.prompt and "## Section 11" in s.prompt for s in server.seen)


def test_an_issue_in_a_late_part_has_its_line_in_the_whole(cli, server):
    server.script(a=lambda seen: objects("Marker 9 ends it") if "Marker 9 " in seen.prompt else PASS)
    result = review(cli)
    assert (result.code, result.json["issues"][0]["line"]) == (2, LONG.split("\n").index("Marker 9 ends it.") + 1)


def test_a_part_that_went_unread_allows_no_pass(cli, server):
    server.script(a=lambda seen: Status(400) if "Marker 9 " in seen.prompt else PASS)
    result = review(cli)
    coverage = result.json["coverage"]
    assert result.code == 5 and [part["read"] for part in coverage["parts"]].count(False) == 1
    assert coverage["read_chars"] < len(LONG)


def test_long_sources_are_all_read_against_the_content(cli, server):
    server.script(a=PASS)
    assert review(cli, "--source", cli.write("source.md", LONG), content="A short claim.").code == 0
    assert all("A short claim." in seen.prompt for seen in server.seen)
    assert all(any(f"Marker {n} " in seen.prompt for seen in server.seen) for n in range(12))


@pytest.mark.parametrize(("met_in", "code"), [("Marker 9 ", 0), ("nowhere at all", 2)])
def test_a_clause_is_missing_only_when_no_part_has_it(cli, server, met_in, code):
    server.script(a=lambda seen: {**PASS, "clauses": {"acceptance": "met" if met_in in seen.prompt else "missing"}})
    assert review(cli, command="plan").code == code


def test_a_task_that_fills_the_context_is_refused_before_any_call(cli, server):
    result = cli.review("--task", LONG, judges="lab:a")
    assert (result.code, server.seen) == (1, []) and "context" in result.err


def test_any_text_is_covered_whole_by_prompts_that_fit():
    rng = random.Random(4)
    for _ in range(15):
        pieces = rng.sample(["word ", "字", "🌉", "\n", "\n\n", "\n# Title\n", "x" * 50, "。"], 3)
        content, source = ("a" + "".join(rng.choices(pieces, k=rng.randint(1, 1500))) for _ in range(2))
        judge = ScriptedJudge("pass")
        judge.context = 6000
        coverage = mjc.review(content, sources=[source], judges=[judge], store=False, max_chars=10**6).coverage
        assert coverage["read_chars"] == len(content) and max(map(estimate_tokens, judge.prompts)) <= 4500
