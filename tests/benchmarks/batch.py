"""Throughput and memory of `mjc batch`, and the time of `mjc savings` on the store that it leaves.

python -m tests.benchmarks.batch [ROWS]      the scripted server stands in for the models; POSIX only
"""

import collections
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.cli import THREE, Cli
from tests.support.server import PASS, Reply, ScriptedServer

CONCURRENCY = 64
TEXT = "Report {} says that the bridge is sound, and that its paint should be renewed before the winter."


def measured(cli, *args):
    """Wall seconds, CPU seconds and peak megabytes of one command."""
    started = time.monotonic()
    with cli.start(*args, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0, args
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.monotonic() - started, used.ru_utime + used.ru_stime, megabytes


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
