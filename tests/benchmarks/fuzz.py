"""Mutates good input at random: `python -m tests.benchmarks.fuzz replies|verifier|diff [SECONDS] [SEED]`.

A reader may refuse its input. It may not raise anything else, take over a second, or point at words that are not there.
"""

import contextlib
import json
import random
import sys
import tempfile
import time

import mjc
from mjc.changes import cases
from mjc.committee.opinions import OpinionReader
from mjc.committee.rubrics import rubric_for
from mjc.errors import InputError
from mjc.providers.caller import Unreadable
from mjc.providers.seat import Completion
from mjc.records import Case, plain
from mjc.text import json_line
from tests.support.cli import CONTENT, ROOT
from tests.support.server import PASS, objects

ODDITIES = [
    *"{}[]()\"'\\:,.%$^/*+-=|#@`~<>\0\r\n\t 019²½٣１万点\ud800\u202eİß",
    *("null", "true", "NaN", "1e999", "-0", "9" * 5000, "0/0", "[" * 3000, "<think>", "</think>", "```", "\\ud800"),
]


def mutated(rng, seeds):
    text = rng.choice(seeds)
    for _ in range(rng.randint(1, 5)):
        at, donor = rng.randint(0, len(text)), rng.choice(seeds)
        start = rng.randrange(len(donor))
        piece = rng.choice(
            ["", rng.choice(ODDITIES), donor[start : start + rng.randint(1, 40)] * rng.choice((1, 1, 50))]
        )
        text = text[:at] + piece + text[at + rng.choice((0, 0, 1, 3, 20)) :]
    return text


def replies():
    reader = OpinionReader(
        Case(CONTENT, "Describe it.", commitments=("Add a flag",)), rubric_for("plan", None, ["Add a flag"])
    )
    clauses = {"clauses": {"rollback": "missing", "c1": {"status": "met"}}, "unrequested": ["x"]}
    votes = [PASS, objects("opened in 1958"), {**objects("", type="omission", clause="tests"), **clauses}]
    votes += [
        {"verdict": "revise", "issues": [[1], None, {"quote": {"a": 1}}], "clauses": [{"key": 1}], "confidence": "9%"}
    ]

    def read(text):
        with contextlib.suppress(Unreadable):
            opinion = reader.read(Completion(text, "length" if len(text) % 2 else "stop"), json.dumps(PASS)[:30])
            json_line(plain(opinion)).encode()
            assert all(CONTENT[i.start : i.end] == i.quote for i in opinion.issues if i.start is not None)

    return [*map(json.dumps, votes), f"<think>{json.dumps(PASS)}</think>```json\n{json.dumps(votes[1])}```"], read


def verifier():
    seeds = [
        *(ROOT / "samples/report.md").read_text().split("\n\n"),
        "(3 + 4.5) × 2^3 = 61, and $\\frac{1}{2} \\times 8 = 5$; 15% of 80 is 14; the average of 2, 4 and 9 is 6.",
        "Friday, February 30, 2024 to 2024-03-05 is 3 weeks; from 9:15 am to 1:45 pm is 4 hours 20 minutes.",
        "5 km = 3.5 miles; 100°C is 200°F; 2 GB = 2,100 MB; it fell 25% from 1.2M to (1,577); 3 out of 12 (30%).",
        "| Item | Q1 | Total |\n|---|---|---|\n| a | 1.5 | 2 |\n| b | 2 | 2 |\n| **Total** | 9 | 4 |\n",
        "原价200元，打八折后是150元。从一百万增长到1.5亿，增长了百分之二十五。2024年3月1日是星期一，一点五小时等于80分钟。",
    ]

    def read(text):
        assert all(text[issue.start : issue.end] == issue.quote for issue in mjc.verify(text, [seeds[0]]))

    return seeds, read


def diff():
    header = "diff --git a/{0} b/{0}\nindex 1a..2b 100644\n--- a/{0}\n+++ b/{0}\n".format
    seeds = [
        header("notes.md") + "@@ -1,2 +1,3 @@ Rooms\n Rooms\n-None.\n+We have 2 + 2 = 5.\n+```\n\\ No newline\n",
        'diff --git "a/caf\\303\\251.py" b/new name.py\nrename from "caf\\303\\251.py"\nrename to new name.py\n',
        "diff --git a/x.png b/x.png\nnew file mode 100644\nBinary files /dev/null and b/x.png differ\n",
        "From 1a Mon Sep 17 00:00:00 2001\n---\n" + header("a.py") + "@@ -3 +3,0 @@\n--- x\n-- \n2.39\n",
        "--- old/b.txt\t2024-01-01\r\n+++ /dev/null\r\n@@ -1 +0,0 @@\r\n-gone\r\nOnly in new: c.txt\r\n",
    ]
    empty = tempfile.TemporaryDirectory()

    def read(text):
        with contextlib.suppress(InputError):
            case = cases.case_of(cases.from_patch(text.encode(errors="replace"), "patch", folder=empty.name))
            assert len(case.origins) >= len(case.content.removesuffix("\n").split("\n")), "a line has no origin"

    return [*seeds, "".join(seeds[:3])], read


def main(name, seconds=120, seed=1):
    seeds, read = globals()[name]()
    rng, give_up = random.Random(int(seed)), time.process_time() + float(seconds)
    runs = faults = 0
    while (started := time.process_time()) < give_up and faults < 10:
        text, runs = mutated(rng, seeds), runs + 1
        try:
            read(text)
            assert time.process_time() - started < 1, "too slow"
        except Exception as error:
            faults += 1
            print(f"{error!r:.200} on {text!r:.600}")
    print(f"{name}: {runs:,} inputs, {faults} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
