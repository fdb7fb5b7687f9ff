"""Processor time and memory at one, ten and a hundred times a usual review: `python -m tests.benchmarks.scaling`."""

import json
import os
import random
import tempfile
import time
import tracemalloc

import mjc
from mjc.testing import ScriptedJudge
from tests.support.server import checks, issue

USUAL = {"content": 40, "sources": 100, "issues": 2, "history": 100}  # sentences, sentences, issues a judge, reviews


def sentences(number, seed):
    rng = random.Random(seed)
    return [
        f"Depot {n} of the northern line shipped {rng.randint(10, 9999)} crates last spring." for n in range(number)
    ]


def judge(quotes):
    vote = json.dumps({"issues": [issue(quote.upper()) for quote in quotes], "verdict": "revise"})

    def answer(prompt):
        return checks(*["confirmed"] * 10) if "You are the fact checker" in prompt else vote

    scripted = ScriptedJudge(answer)
    scripted.context = 10**6
    return scripted


def cost(sizes):
    content = sentences(max(sizes["content"], 3 * sizes["issues"]), 1)
    source = " ".join(sentences(sizes["sources"], 2))

    def review():
        judges = [judge(content[seat::3][: sizes["issues"]]) for seat in range(3)]
        result = mjc.review("\n".join(content), sources=[source], judges=judges, subject="same", max_chars=10**7)
        assert result.verdict == "revise"

    with tempfile.TemporaryDirectory() as home:
        os.environ["MJC_HOME"] = home
        for number in range(sizes["history"]):
            mjc.review("An earlier text.", offline=True, subject=f"file {number % 50}")
        review()
        started = time.process_time()
        review()
        seconds = time.process_time() - started
        tracemalloc.start()
        review()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return f"{seconds * 1000:7.0f} ms {peak / 1e6:5.1f} MB"


if __name__ == "__main__":
    print(f"{'':<10}{'usual':>19}{'ten times':>19}{'a hundred times':>19}")
    for name in USUAL:
        print(f"{name:<10}" + "".join(cost({**USUAL, name: USUAL[name] * times}) for times in (1, 10, 100)), flush=True)
