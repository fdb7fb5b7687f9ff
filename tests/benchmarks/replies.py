"""Feeds recorded replies to the reader: `python -m tests.benchmarks.replies FILE`.

FILE has one JSON object a line, with `content`, `source`, `reply` and `finish_reason`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from mjc.committee.opinions import OpinionReader
from mjc.committee.rubrics import rubric_for
from mjc.providers.caller import Unreadable
from mjc.providers.seat import Completion
from mjc.records import Case, Source


def outcome(row):
    reader = OpinionReader(Case(row["content"], sources=(Source("source", row["source"]),)), rubric_for("answer"))
    try:
        return "vote: " + reader.read(Completion(row["reply"], row["finish_reason"]), row["content"]).verdict
    except Unreadable as error:
        return f"abstention: {error}"


if __name__ == "__main__":
    rows = map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())
    for name, number in sorted(Counter(map(outcome, rows)).items()):
        print(f"{number:4}  {name}")
