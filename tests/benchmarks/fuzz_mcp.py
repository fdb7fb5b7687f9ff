"""Feeds mutated lines to a real MCP server: `python -m tests.benchmarks.fuzz_mcp [SECONDS] [SEED]`.

After each line the server must still answer. Whatever it prints must be JSON-RPC, it must never report an internal
error, and every plain request must get exactly one reply. The server has no judges, so nothing leaves the process.
"""

import copy
import itertools
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.support.cli import Cli
from tests.support.mcp import STATELESS, Session, call, cancel, request

SEEDS = [
    request(1, "initialize", protocolVersion="2025-03-26", capabilities={}, clientInfo={"name": "fuzz"}),
    request(1, "initialize", protocolVersion="2025-11-25"),
    request(1, "ping"),
    request(1, "tools/list", cursor="a"),
    request(1, "server/discover", _meta=STATELESS),
    call(1, "review", {**STATELESS, "progressToken": 1}, task="t", output="2 + 2 = 5", sources=["s"], kind="plan"),
    call(1, "review", {"progressToken": "p"}, task="t", output="We have 2 + 2 = 5 rooms.", subject="s"),
    call(1, "review", task="t", output="--- a/x.md\n+++ b/x.md\n@@ -1 +1 @@\n-a\n+2 + 2 = 5\n", kind="diff"),
    call(1, "dispose", review_id="last", issue_id="a", action="reject", reason="r"),
    call(1, "deliberate", question="Ship it?", context="c", options=["yes", "no"]),
    call(1, "result", job_id="abc"),
    cancel(0),
    [request(1, "ping"), call(-1, "result", job_id="abc"), cancel(-1)],
]
VALUES = [
    *(None, True, False, 0, -1, 1.5, 1e308, 2**64, 10**400, [], {}, [[]], [None], ["", ""], {"": {}}, {"*": 1}),
    *("", " ", "last", "\0", "\ud800", "\udfff\ud800", "\u2028\x1b[2J", "桥", "%s{0}'\"\\", "a" * 70_000, "2026-07-28"),
]
SPLICES = [b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\\", b'"', b"NaN", b"1e999", b"9" * 5000, b"[" * 990, b"\\u", b","]


def mutate_value(value, rng):
    if isinstance(value, (dict, list)) and value and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        roll = rng.random()
        if roll < 0.12:
            del value[key]
        elif roll < 0.2 and isinstance(value, dict):
            value[rng.choice([v for v in VALUES if isinstance(v, str)])] = value[key]
        else:
            value[key] = mutate_value(value[key], rng)
        return value
    if rng.random() < 0.03:
        return json.loads("[" * (depth := rng.choice((50, 500, 900))) + "]" * depth)
    return copy.deepcopy(rng.choice(VALUES))


def mutate_bytes(line, rng):
    start = rng.randrange(len(line) + 1)
    end = min(len(line), start + rng.choice((0, 1, 5, len(line))))
    middle = rng.choice((b"", rng.choice(SPLICES), rng.randbytes(2), line[start:end] * 2))
    return (line[:start] + middle + line[end:]).replace(b"\n", b" ")


def mutant(number, rng):
    message = copy.deepcopy(rng.choice(SEEDS))
    if isinstance(message, dict) and "id" in message:
        message["id"] = number
    for _ in range(rng.choice((0, 1, 1, 1, 2, 3))):
        deep = isinstance(message, dict) and "params" in message and rng.random() < 0.6
        message = {**message, "params": mutate_value(message["params"], rng)} if deep else mutate_value(message, rng)
    line = json.dumps(message).encode()
    while rng.random() < 0.25:
        line = mutate_bytes(line, rng)
    return line


def owes_a_reply(line, number):
    try:
        message = json.loads(line.decode(), parse_constant=int)
    except (ValueError, RecursionError):
        return False
    return isinstance(message, dict) and "method" in message and repr(message.get("id")) == repr(number)


def check(reply):
    """What kind of message it is."""
    assert reply["jsonrpc"] == "2.0" and sum(key in reply for key in ("result", "error", "method")) == 1
    assert "method" in reply or type(reply["id"]) in (str, int, type(None))
    assert "internal error" not in json.dumps(reply), reply
    if "result" in reply:
        return "tool error" if reply["result"].get("isError") else "result"
    return reply.get("method") or reply["error"]["code"]


def fuzz(cli, seed, enough):
    """Counts of what came back. `enough(lines)` ends it."""
    rng, session, tally = random.Random(seed), Session(cli.start("mcp")), Counter()
    answered = Counter()
    try:
        for number in itertools.takewhile(lambda n: not enough(n - 1000), itertools.count(1000)):
            line = mutant(number, rng)
            tally["lines"] += 1
            answered[number] = 0  # a mutated id may have been this number before
            try:
                session.send(line, request(f"after {number}", "ping"))
                due = {f"after {number}", *([number] if owes_a_reply(line, number) else [])}
                while due:
                    said = session.receive()
                    assert said, "the server ended"
                    for reply in said if isinstance(said, list) else [said]:
                        tally[check(reply)] += 1
                        due.discard(reply.get("id"))
                        answered[reply.get("id")] += 1
                assert answered[number] <= 1, "answered twice"
            except Exception as error:
                raise AssertionError(f"seed {seed}, line {number}: {line[:400]!r}") from error
        session.close()
    finally:
        session.process.kill()
        sys.stderr.write(session.errors.decode())
    tally["result"] -= tally["lines"]  # the pings
    return tally


def main(seconds="120", seed="1"):
    end = time.monotonic() + float(seconds)
    with tempfile.TemporaryDirectory() as scratch:
        tally = fuzz(Cli(Path(scratch), Path(scratch)), int(seed), lambda lines: time.monotonic() > end)
    for kind, number in tally.most_common():
        print(f"{number:>9,}  {kind}")


if __name__ == "__main__":
    main(*sys.argv[1:])
