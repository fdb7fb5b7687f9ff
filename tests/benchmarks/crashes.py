"""Kills mjc at random moments, and runs it out of room: `python -m tests.benchmarks.crashes [TIMES]`. POSIX only.

Room runs out through a random limit on file size, which fails a write midway as a full disk does.
"""

import contextlib
import json
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.cli import CONTENT, Cli
from tests.support.server import PASS, Reply, ScriptedServer

WRONG = "We have 2 + 2 = 5 rooms.\r\n" + "Nothing else is of note.\r\n" * 2000
ROWS = 30


def killed(cli, rng, seconds, *args):
    with cli.start(*args) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(rng.uniform(0.4, 1.1) * seconds)
        process.kill()
        return process.communicate()[0].decode()


def out_of_room(cli, rng, seconds, *args):
    limit = int(2 ** rng.uniform(4, 19))
    no_bytecode = {"PYTHONDONTWRITEBYTECODE": "1"}
    return cli(*args, env=no_bytecode, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))).out


def timed(cli, *args):
    started = time.monotonic()
    cli(*args)
    return time.monotonic() - started


def reviews(cli, server, disturb):
    """A review that was printed as stored is in the store, and the store is sound."""
    args = ("judge-only", "--output", CONTENT, "--judges", "lab:a", "--no-cache", "--json")
    out = disturb(timed(cli, *args), *args)
    if out.endswith("\n") and "not stored" not in out:
        assert cli("show", json.loads(out)["id"]).code == 0
    with contextlib.closing(sqlite3.connect(cli.home / "logs/mjc.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert db.execute("SELECT (SELECT count(*) FROM reviews) - count(*) FROM bodies").fetchone() == (0,)


def batch(cli, server, disturb):
    """Going on gives every row once and in order, and asks again about none that had been written."""
    cli.write("rows.jsonl", "".join(json.dumps({"output": f"Row <{n}> is fine."}) + "\n" for n in range(ROWS)))
    args = ("batch", "rows.jsonl", "--judges", "lab:a", "--no-cache", "--out", "out.jsonl")
    out = cli.folder / "out.jsonl"
    seconds = timed(cli, *args)
    out.unlink()
    disturb(seconds, *args)
    written = out.read_text().count("\n") if out.exists() else 0
    time.sleep(0.1)  # for requests that were on their way
    server.seen.clear()
    assert cli(*args).code == 0
    assert [json.loads(line)["row"] for line in out.read_text().splitlines()] == list(range(1, ROWS + 1))
    assert not [n for n in range(written) for seen in server.seen if f"<{n}>" in seen.prompt]
    out.unlink()


def repair(cli, server, disturb):
    """The file is the old one or the new one."""
    args = ("repair", "text.md", "--write", "--offline")
    path = cli.write("text.md", WRONG)
    seconds, mended = timed(cli, *args), path.read_bytes()
    cli.write("text.md", WRONG)
    disturb(seconds, *args)
    assert mended != WRONG.encode() and path.read_bytes() in (WRONG.encode(), mended)


def settings(cli, server, disturb):
    """The settings are the old ones or the new ones."""
    disturb(timed(cli, "switch", "on"), "switch", "off")
    assert json.loads((cli.home / "settings.json").read_bytes())["providers"] == cli.settings["providers"]


SCENARIOS = (reviews, batch, repair, settings)


def run(scenario, mishap, cli, server, times):
    rng = random.Random(10)
    server.script(a=Reply(PASS, delay_s=0.02))
    for _ in range(times):
        scenario(cli, server, lambda *args: mishap(cli, rng, *args))


def main(times):
    for scenario in SCENARIOS:
        for mishap in (killed, out_of_room):
            with ScriptedServer() as server, tempfile.TemporaryDirectory() as home:
                cli = Cli(Path(home), Path(home))
                cli.configure(providers={"lab": server.provider()})
                run(scenario, mishap, cli, server, times)
            print(f"{scenario.__name__}, {mishap.__name__} {times} times: nothing lost or half written", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 25)
