"""Throughput and memory of `mjc batch`, and the time of `mjc savings` on the store that it leaves.

python -m tests.benchmarks.batch [ROWS]      the scripted server stands in for the models; POSIX only
"""

import collections
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.cli import THREE, Cli
from tests.support.server import PASS, Reply, ScriptedServer

CONCURRENCY = 64
TEXT = "Report {} says that the bridge is sound, and that its paint should be renewed before the winter."


# A child's peak memory starts at its parent's, so the command is started from a small process.
LAUNCHER = """import os, sys
_, status, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, [sys.executable, "-m", "mjc", *sys.argv[1:]]), 0)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)"""


def measured(cli, *args):
    """Wall seconds, CPU seconds and peak megabytes of one command."""
    started, command = time.monotonic(), [sys.executable, "-S", "-c", LAUNCHER, *map(str, args)]
    ran = subprocess.run(command, cwd=cli.folder, env=cli.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    status, cpu, peak = map(float, ran.stderr.split()[-3:])
    assert status == 0, ran.stderr.decode()
    return time.monotonic() - started, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10)


def prepared(folder, server, rows):
    home = Path(tempfile.mkdtemp(dir=folder))
    cli = Cli(home, home)
    cli.configure(providers={"lab": server.provider()})
    with open(home / "rows.jsonl", "w") as stream:
        stream.writelines(json.dumps({"output": TEXT.format(number)}) + "\n" for number in range(rows))
    return cli


def throughput(folder, judges, rows):
    with ScriptedServer() as server:
        server.script(dict.fromkeys("abc", Reply(PASS, delay_s=1)))
        cli = prepared(folder, server, rows)
        wall, cpu, _ = measured(cli, "batch", "rows.jsonl", "--judges", judges, "--concurrency", CONCURRENCY)
        calls = len(server.seen)
        print(
            f"{rows:,} rows, {calls:,} one-second calls at concurrency {CONCURRENCY}: {wall:.1f} s with start-up, "
            f"{calls / CONCURRENCY / wall:.0%} of the ideal rate, {server.connections} connections, CPU {cpu:.1f} s"
        )


def memory(folder, rows):
    with ScriptedServer() as server:
        server.seen = collections.deque(maxlen=1)
        server.script(dict.fromkeys("abc", PASS))
        cli = prepared(folder, server, rows)
        command = ("batch", "rows.jsonl", "--judges", THREE, "--screen", "--out", "out.jsonl")
        for name, args in {
            "batch": command,
            "resumed": command,
            "savings": ["savings"],
            "savings again": ["savings"],
        }.items():
            wall, cpu, megabytes = measured(cli, *args)
            print(f"{rows:,} rows, {name}: {wall:.2f} s, CPU {cpu:.2f} s, peak {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    most = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdigit() else 100_000
    with tempfile.TemporaryDirectory() as scratch:
        throughput(scratch, "lab:a", 1920)
        throughput(scratch, THREE, 640)
        for size in (most // 20, most):
            memory(scratch, size)
