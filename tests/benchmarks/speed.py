"""Whole commands against scripted judges, beside krystal-quorum: `python -m tests.benchmarks.speed`. POSIX only.

Each tool runs from its own virtual environment under .venv/, with warm bytecode. Figures are medians.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from tests.support.cli import ROOT, scrubbed
from tests.support.server import PASS, Reply, ScriptedServer, objects

RIVAL = "krystal-quorum==0.7.0"
RIVAL_PASS = {"verdict": "APPROVE", "confidence": 0.9, "blocking_issues": [], "suggestions": [], "per_clause": {}}
PLAN = ROOT / "samples/plan-good.md"


def environment(name, *packages):
    folder = ROOT / ".venv" / name
    if not folder.exists():
        venv.create(folder, symlinks=True)
    if packages:
        subprocess.run([sys.executable, "-m", "pip", "--python", folder, "install", "-q", *packages], check=True)
    return folder / "bin"


def once(command, env, expected):
    started = time.perf_counter()
    process = subprocess.Popen(command, env=env, cwd=env["HOME"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == expected, f"{command} exited with {process.returncode}"
    return time.perf_counter() - started, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def report(label, runs):
    seconds, megabytes = map(statistics.median, zip(*runs[1:]))  # the first run warms the bytecode and the cache
    print(f"{label:<58}{seconds:6.3f} s {megabytes:5.0f} MB", flush=True)
    return seconds


def measure(label, command, env, runs, expected=0):
    report(label, [once(command, env, expected) for _ in range(runs + 1)])


def main():
    rival = environment("rival", RIVAL) / "krystal-quorum"
    plan = [environment("bare") / "python", "-m", "mjc", "plan", PLAN, "--json"]
    judges = "openai:a,openai:b,openai:c"
    ours = [*plan, "--judges", judges]
    with ScriptedServer() as server, tempfile.TemporaryDirectory() as home:
        env = {**scrubbed(Path(home)), "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "scripted-key"}

        their_runs, our_runs = [], []
        for _ in range(32):  # in turns, so that a slow spell of the machine falls on both
            server.script(dict.fromkeys("abc", f"<json>{json.dumps(RIVAL_PASS)}</json>"))
            their_runs.append(once([rival, "review", PLAN, "--reviewers", judges], env, 0))
            server.script(dict.fromkeys("abc", PASS))
            our_runs.append(once([*ours, "--no-cache"], env, 0))
        theirs = report(f"{RIVAL}: three instant judges", their_runs)
        mine = report("mjc: three instant judges", our_runs)
        print(f"{'mjc as a share of that wall time':<58}{mine / theirs:6.2f}")
        measure("mjc: a cache hit", ours, env, 15)
        measure("mjc: --offline", [*plan, "--offline"], env, 15)

        server.script(dict.fromkeys("abc", Reply(PASS, delay_s=1)))
        measure("mjc: three judges that take 1 s", [*ours, "--no-cache"], env, 5)
        rejection = Reply(objects("Turn the flag off.", "reject"), delay_s=0.3)
        server.script(a=rejection, b=Reply(PASS, delay_s=0.5), c=Reply(PASS, delay_s=3))
        fast = [*ours, "--no-cache", "--rule", "veto", "--fail-fast"]
        measure("mjc: --fail-fast; judges at 0.3 (rejects), 0.5 and 3 s", fast, env, 9, expected=3)


if __name__ == "__main__":
    main()
