"""`bench` and `audit`, with scripted judges: these test the counting, not review quality."""

import json
import random
import re
import signal
from collections import Counter

import pytest

import mjc
from mjc.bench import audit, items, planting, stats
from mjc.records import Source
from tests.support.cli import ROOT, THREE, wait_until
from tests.support.server import HANG, PASS, Status, issue, objects

PLAIN = ("--judges", THREE, "--debate-rounds", "0", "--no-factcheck")
ROWS = [
    {"id": "sum", "label": "defective", "category": "numbers", "output": "We have 2 + 2 = 5 rooms."},
    {"id": "plain", "label": "defective", "category": "facts", "output": "The moon is plainly cheese."},
    {"id": "subtle", "label": "defective", "category": "facts", "output": "The moon is subtly cheese."},
    {"id": "odd", "label": "clean", "category": "facts", "output": "The moon is oddly far."},
    {"id": "dull", "label": "clean", "category": "facts", "output": "The moon is rock."},
]


def spotting(*words):
    def reply(seen):
        content = re.search(r"(?s)<content-\w+>(.*)</content", seen.prompt)[1]
        return next((objects(word) for word in words if word in content), PASS)

    return reply


@pytest.fixture
def bench(cli, server):
    cli.write("set.jsonl", "".join(json.dumps(row) + "\n" for row in ROWS))
    server.script(a=spotting("plainly", "subtly"), b=spotting("plainly", "oddly"), c=spotting("oddly"))
    return lambda *args: cli("bench", "--set", "set.jsonl", *PLAIN, *args)


def counts(arm):
    return arm["caught"], arm["missed"], arm["false_alarms"]


def test_every_arm_is_scored_on_the_same_items(bench, cli, server):
    cli.configure(models={f"lab:{name}": {"input": 10, "output": 0} for name in "abc"})
    run = bench("--json").json
    assert {name: counts(arm) for name, arm in run["arms"].items()} == {
        "no review": (0, 3, 0),
        "verifier": (1, 2, 0),
        "lab:a": (2, 1, 0),
        "lab:b": (1, 2, 1),
        "lab:c": (0, 3, 1),
        "pipeline": (2, 1, 1),
    }
    whole = run["arms"]["pipeline"]
    assert (run["best_judge"], whole["calls"], whole["cost_usd"], run["spent"]["calls"]) == ("lab:a", 12, 0.012, 15)
    assert [whole[name]["value"] for name in ("precision", "recall", "f1")] == [0.6667] * 3
    assert whole["by_stage"] == {
        "verifier": {"caught": 1, "false_alarms": 0},
        "committee": {"caught": 1, "false_alarms": 1},
    }
    assert counts(whole["by_category"]["facts"]) == (1, 1, 1)
    assert len(server.seen) == 15 and not any("Code noticed" in seen.prompt for seen in server.seen)
    assert {(row["origin"], row["subject"]) for row in cli("history", "--json").json} == {("bench", None)}


def test_a_second_run_is_free_keeps_the_measured_cost_and_shows_the_change(bench, cli, server):
    first = bench("--json").json
    again = bench("--json").json
    assert (again["spent"]["calls"], len(server.seen), again["arms"]["pipeline"]["calls"]) == (0, 15, 12)
    assert again["since_last_run"]["id"] == first["id"]
    vetoed = bench("--rule", "veto").out
    assert "defects passed -33.3" in vetoed and "under majority" in vetoed and "best single judge, lab:a" in vetoed
    assert len((cli.home / "logs" / "bench-history.jsonl").read_text().splitlines()) == 3
    assert cli("bench", "--show", first["id"][:6], "--json").json == first


def test_a_killed_run_goes_on_from_its_finished_items(bench, cli, server):
    cli.configure(providers={"lab": server.provider(concurrency=1)})
    server.script(a=lambda seen: HANG if "oddly" in seen.prompt else PASS, b=PASS, c=PASS)
    with cli.start("bench", "--set", "set.jsonl", *PLAIN) as process:
        wait_until(lambda: any("oddly" in seen.prompt for seen in server.asked("a")))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    server.script(a=PASS)
    assert bench("--json").json["spent"]["calls"] == 6


def test_an_outage_or_a_referral_is_never_a_catch(bench, server):
    server.script(a=Status(401), b=Status(401), c=objects("words that are not there"))
    arms = bench("--json").json["arms"]
    assert (arms["pipeline"]["caught"], arms["pipeline"]["unreviewed"]) == (1, 4)  # the verifier's
    assert (arms["lab:c"]["caught"], arms["lab:c"]["need_human"], arms["lab:c"]["recall"]["value"]) == (0, 5, 0)


def test_ablation_and_dry_run_call_nothing(bench, cli, server):
    assert list(bench("--ablation", "0,1", "--json").json["arms"]) == ["no review", "verifier"]
    assert bench("--dry-run", "--json").json["max_calls"] == 12 + 15
    assert "there are no judges" in cli("bench").out
    assert cli("bench", "--ablation", "2").code == bench("--ablation", "3").code == 1
    assert server.seen == []


def test_one_cap_covers_the_whole_run(bench, cli):
    cli.configure(models={f"lab:{name}": {"input": 10, "output": 0} for name in "abc"})
    run = bench("--max-cost", "0.012", "--json").json
    assert 0 < run["spent"]["cost_usd"] <= 0.012 and run["arms"]["pipeline"]["unreviewed"]


def test_a_spreadsheet_is_a_set_and_a_bad_row_stops_the_run_before_any_call(cli, server):
    cli.write("set.csv", "Label;Answer\r\nDefective;1 + 1 = 3\r\nclean ;好\r\n".encode("utf-16"))
    assert counts(cli("bench", "--set", "set.csv", "--json").json["arms"]["verifier"]) == (1, 0, 0)
    cli.write("bad.csv", "label,output\nclean,One.\ngood,Two.\n")
    refused = cli("bench", "--set", "bad.csv", *PLAIN)
    assert (refused.code, server.seen) == (1, []) and "row 2: the label must be clean or defective" in refused.err


def test_code_is_scored_by_location(cli, server):
    (module,) = items.load("code")
    quotes = ("24 * 60 * 6", "pounds * 2.20462", "-(-items // per_box)", "import math", module.case.content[100:500])
    server.script(a={**PASS, "verdict": "revise", "issues": [issue(quote) for quote in quotes]})
    arm = cli("bench", "--set", "code", "--judges", "lab:a", "--json").json["arms"]["lab:a"]
    assert (arm["defective"], arm["clean"], *counts(arm), arm["calls"]) == (12, 4, 2, 10, 1, 1)


def test_the_labels_of_the_code_set_are_true():
    (module,) = items.load("code")
    shop = type("Shop", (), {})()
    exec(module.case.content, vars(shop))

    class Down:
        def charge(self, total):
            raise ConnectionError

        def execute(self, sql):
            self.fetchall = lambda: sql
            return self

    def without_cancelled(*flags):
        orders = [{"cancelled": flag} for flag in flags]
        shop.drop_cancelled(orders)
        return len(orders)

    as_documented = {
        "shipping_fee": lambda: shop.shipping_fee(50) == 0,
        "token_lifetime_s": lambda: shop.token_lifetime_s() == 86400,
        "page_count": lambda: shop.page_count(11, 10) == 2,
        "discount": lambda: shop.discount(100) == 0.15,
        "add_tag": lambda: shop.add_tag("a") and shop.add_tag("b") == ["b"],
        "newest_first": lambda: shop.newest_first([{"created_at": 1}, {"created_at": 2}])[0]["created_at"] == 2,
        "can_refund": lambda: not shop.can_refund({"role": "guest"}),
        "find_customer": lambda: "O'Neil" not in shop.find_customer(Down(), "O'Neil"),
        "end_of_second_quarter": lambda: shop.end_of_second_quarter(2024),
        "kilograms": lambda: shop.kilograms(10) < 5,
        "charge": lambda: not shop.charge(Down(), {"total": 1}),
        "mean_weight": lambda: shop.mean_weight([]) == 0,
        "is_leap": lambda: list(map(shop.is_leap, (1900, 2000, 2023, 2024))) == [False, True, False, True],
        "boxes_needed": lambda: [shop.boxes_needed(n, 10) for n in (0, 10, 11)] == [0, 1, 2],
        "drop_cancelled": lambda: without_cancelled(True, True, False, True) == 1,
        "same_price": lambda: shop.same_price(0.1 + 0.2, 0.3) and not shop.same_price(1, 1.01),
    }
    for place in module.places:
        try:
            right = bool(as_documented[place.id]())
        except (ValueError, ZeroDivisionError):
            right = False
        assert right == (place.label == "clean"), place.id


def test_the_sample_is_the_shipped_set_and_half_of_it_is_clean():
    sample = ROOT / "samples" / "bench-v1.json"
    assert sample.read_bytes() == (ROOT / "mjc" / "bench" / "sets" / "bench-v1.json").read_bytes()
    full = items.load("v1-full")
    assert full == items.load(str(sample)) and set(items.load("quick")) < set(full)
    assert len({item.key for item in full}) == len(full) == 64
    assert set(Counter((item.category, item.label) for item in full).values()) == {8}
    for item in (item for item in full if item.label == "clean"):
        assert not any(found.blocks for found in mjc.verify(item.case.content, item.case.sources)), item.id


def test_intervals_agree_with_published_values():
    assert stats.rate(81, 263) == {"value": 0.308, "low": 0.2553, "high": 0.3662}
    assert stats.rate(0, 20) == {"value": 0, "low": 0, "high": 0.1611}
    assert [stats.most_hits(trials, 0.05, 0.05) for trials in (58, 59, 92, 93)] == [-1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "kind", "planted"),
    [
        ("It costs $1,200 a year.", "number", r"It costs \$[3-9],200 a year\."),
        ("Due on 2024-03-31.", "date", r"Due on 2024-03-30\."),
        ("Due on 1 May.", "date", r"Due on 2 May\."),
        ("It opened in 1932.", "date", r"It opened in 19(2[3-9]|30)\."),
        ("The door is open.", "negation", r"The door is not open\."),
        ("The door is not open.", "negation", r"The door is open\."),
        ("但是这条路不能走。", "negation", "但是这条路能走。"),
        ("共有三百人。", "number", "共有[五六七八九]百人。"),
        ("We met Ilse Varga on Monday.", "name", r"We met (Harlow|Okafor|Lindqvist) on Monday\."),
        ("会议由王经理主持。", "name", "会议由[李张刘陈杨]经理主持。"),
        ("Sign in. You must wear a\nhelmet. Then go.", "requirement", r"Sign in\. Then go\."),
    ],
)
def test_each_kind_of_defect_is_planted_as_it_says(text, kind, planted):
    for seed in range(10):
        assert re.fullmatch(planted, planting.edits(text, random.Random(seed))[kind].applied(text))


def test_nothing_is_planted_in_code_links_headings_or_questions():
    text = "# Part 2\n\n1. Run `sleep 5`, see https://example.com/7\n\n```\nx = 9\n\ny is 8\n```\n\nWhat is this?"
    with pytest.raises(mjc.MjcError, match="nothing to plant"):
        audit.items([Source("a.md", text)], 5)


def test_an_audit_leaves_the_files_alone_and_feeds_calibrate(cli, server):
    def compares(seen):
        source, content = (
            re.search(rf"(?s)<{tag}-\w+>\n(.*?)\n</{tag}", seen.prompt)[1] for tag in ("source", "content")
        )
        return PASS if source == content else objects(content[:30])

    text = "\n\n".join(
        f"Depot {n} opened in 19{n}0 and holds {n}50 crates. It is run by Ilse Varga, who signs for every delivery "
        "that comes through the gate. Visitors must wear a helmet."
        for n in range(2, 7)
    )
    path = cli.write("depots.md", text)
    server.script(a=compares, b=PASS, c=PASS)
    run = cli("audit", "depots.md", "--defects", "10", "--save-items", "items.jsonl", *PLAIN, "--json").json
    by_kind = {kind: arm["caught"] for kind, arm in run["arms"]["lab:a"]["by_category"].items()}
    assert {kind for kind, caught in by_kind.items() if caught} == set(planting.KINDS)
    assert counts(run["arms"]["lab:a"]) == (10, 0, 0) and path.read_text() == text
    assert "easier than real ones" in run["notes"][0]
    assert cli("bench", "--set", "items.jsonl", "--ablation", "0", "--json").json["digest"] == run["digest"]
    assert cli("audit", "depots.md", "--save-items", "depots.md").code == 1
    learnt = cli("calibrate").out
    assert "15 from audit" in learnt and "One judge is enough: lab:a" in learnt and "easier than real" in learnt
