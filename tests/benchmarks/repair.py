"""Runs `mjc repair` and `mjc review` with real models over items with known answers, and counts what became of each.

python -m tests.benchmarks.repair [--only ID,ID] [--producer JUDGE] [--max-rev N] [OPTIONS FOR BOTH COMMANDS]

An item with a text is repaired; one without is written by `mjc review`. The items were written by a model.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ITEMS = json.loads((Path(__file__).parent / "repair_items.json").read_bytes())


def is_right(item, text):
    plain = text.replace(",", "")
    return item["right"] in plain and not ("wrong" in item and item["wrong"] in plain)


def outcome(item, before, after):
    """Any change that does not end right counts as worse, even from one wrong text to another."""
    if before is None:
        return "no draft"
    if after.strip() == before.strip():
        return "left alone, right" if is_right(item, before) else "left alone, wrong"
    if not is_right(item, after):
        return "made worse"
    return "reworded, right" if is_right(item, before) else "mended"


def run(item, writing, shared):
    with tempfile.TemporaryDirectory() as folder:
        command = ["repair", "--output", item["text"]] if "text" in item else ["review", *writing]
        if "source" in item:
            Path(folder, "source.txt").write_text(item["source"], encoding="utf-8")
            command += ["--source", str(Path(folder, "source.txt"))]
        command += ["--task", item.get("task", ""), "--json", *shared]
        document = json.loads(subprocess.run([sys.executable, "-m", "mjc", *command], stdout=subprocess.PIPE).stdout)
    if "error" in document:
        sys.exit(1)
    return document


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", default="")
    parser.add_argument("--producer")
    parser.add_argument("--max-rev", default="1")
    args, shared = parser.parse_known_args(argv)
    writing = ["--max-rev", args.max_rev, *(["--producer", args.producer] if args.producer else [])]
    counts, calls = Counter(), 0
    for item in ITEMS:
        if args.only and item["id"] not in args.only.split(","):
            continue
        document = run(item, writing, shared)
        result = outcome(item, item.get("text") or document["first_draft"], document["text"])
        counts[result] += 1
        calls += document["api_calls"]
        print(f"{item['id']}: {result}; {document['verdict']}, {document['api_calls']} calls: {document['text']!r}")
        for change in document["changes"]:
            print(f"    {change['outcome']} [{change['rule']}] {change['reason']} {change['revisions'] or ''}")
        sys.stdout.flush()
    print(", ".join(f"{name}: {number}" for name, number in sorted(counts.items())), f"({calls} calls)")
    return counts


if __name__ == "__main__":
    main()
