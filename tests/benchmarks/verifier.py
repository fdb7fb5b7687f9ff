"""What the verifier catches in public text, what else it raises, and how fast it reads.

python -m tests.benchmarks.verifier DATA_FOLDER [--quiet]

The folder holds text/*.jsonl and ragtruth.jsonl; docs/verifier.md gives their sources and row formats.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mjc.verifier import verify

SCORED = ("gsm8k-planted", "bigbench-mistake")
HOSTILE = {
    "tower of powers": lambda size: "9^9^9^9 = 1. " * (size // 13),
    "digits": lambda size: "1 + " + "7" * size + " = 2",
    "nested brackets": lambda size: "(" * (size // 2) + "1+1" + ")" * (size // 2) + " = 3",
    "a line of 1+": lambda size: "1+" * (size // 2) + "=",
}


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def certain(text):
    return [issue for issue in verify(text) if issue.status == "certain"]


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})"


def planted(folder):
    """A catch must quote the planted number."""
    data = rows(folder / "gsm8k-planted.jsonl")
    caught = mended = 0
    for row in data:
        found = [i for i in certain(row["text"]) if holds(i.quote, row["planted"])]
        caught += bool(found)
        mended += any(holds(issue.suggestion, row["right"]) for issue in found)
    print(f"gsm8k-planted: caught {share(caught, len(data))}; the suggestion has the right value in {mended:,}")


def holds(text, number):
    return re.search(rf"(?<![\d.]){number}(?!\d)", text.replace(",", ""))


def mistakes(folder, quiet):
    data = rows(folder / "bigbench-mistake.jsonl")
    labelled = [row for row in data if row["mistake_line"] is not None]
    caught = sum(bool(certain(row["text"])) for row in labelled)
    print(f"bigbench-mistake: caught {share(caught, len(labelled))} rows with a labelled mistake")
    list_issues("bigbench-mistake, labelled clean", [row for row in data if row["mistake_line"] is None], quiet)


def list_issues(name, data, quiet):
    found = [(row, issue) for row in data for issue in certain(row.get("text") or row["output"])]
    print(f"{name}: {len(found)} certain issues in {len(data):,} rows")
    for row, issue in [] if quiet else found:
        text = row.get("text") or row["output"]
        around = text[max(0, issue.start - 50) : issue.start] + f"«{issue.quote}»" + text[issue.end : issue.end + 40]
        print(f"    {row['id']} [{issue.check}] {' '.join(around.split())}\n        {issue.description}")


def leads(data):
    flagged = [row for row in data if any(i.check == "source" for i in verify(row["output"], row["sources"]))]
    bad = sum(bool(row["spans"]) for row in data)
    hits = sum(bool(row["spans"]) for row in flagged)
    print(f"ragtruth: rows with a lead that hold a labelled hallucination: {share(hits, len(flagged))}")
    print(f"ragtruth: rows with a labelled hallucination that have a lead: {share(hits, bad)}")


def seconds(text):
    started = time.process_time()
    found = verify(text)
    return time.process_time() - started, len(found)


def speed(folder):
    for name in ("halueval-chat", "halluqa-chinese", "tatqa-reports", "gsm8k-reference"):
        text = "\n\n".join(row["text"] for row in rows(folder / f"{name}.jsonl") if "```" not in row["text"])
        print(f"speed, {name}: {len(text.encode()) / 1e6 / seconds(text)[0]:.2f} MB/s of CPU time")
        if name == "halueval-chat":
            small, large = (seconds((text * 12)[:size])[0] for size in (10**6, 10**7))
            print(f"speed, {name}: 1 MB in {small:.2f} s, 10 MB in {large:.2f} s")
    for name, make in HOSTILE.items():
        (small, _), (large, raised) = (seconds(make(size)) for size in (10**5, 10**6))
        print(f"hostile, {name}: 0.1 MB in {small:.2f} s, 1 MB in {large:.2f} s, {raised} issues")


def start_up():
    plan = "## Step 1\nMove 3 tables in 2 batches by March 5, and keep errors under 1% for 30 days. Roll back if not.\n"
    script = (
        "import time, mjc.records, mjc.errors; started = time.process_time(); from mjc.verifier import verify; "
        f"verify({plan!r} * 20); print((time.process_time() - started) * 1000)"
    )
    with tempfile.TemporaryDirectory() as cache:  # with bytecode, as once installed
        command = [sys.executable, "-E", "-X", f"pycache_prefix={cache}", "-c", script]
        runs = [float(subprocess.check_output(command)) for _ in range(8)][1:]
    print(f"start-up: import and check a 2 KB plan in {sorted(runs)[3]:.1f} ms of CPU time (median of 7)")


def main(arguments):
    quiet = "--quiet" in arguments
    folders = [Path(argument) for argument in arguments if argument != "--quiet"]
    if len(folders) != 1 or not folders[0].is_dir():
        sys.exit(__doc__)
    folder = folders[0] / "text" if (folders[0] / "text").is_dir() else folders[0]
    planted(folder)
    mistakes(folder, quiet)
    for path in sorted(folder.glob("*.jsonl")):
        if path.stem not in SCORED:
            list_issues(path.stem, rows(path), quiet)
    if (ragtruth := folder.parent / "ragtruth.jsonl").exists():
        list_issues("ragtruth", rows(ragtruth), quiet)
        leads(rows(ragtruth))
    speed(folder)
    start_up()


if __name__ == "__main__":
    main(sys.argv[1:])
