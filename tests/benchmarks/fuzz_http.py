"""Seeded mutations of valid requests, sent to a server of our own on loopback: `fuzz_http [SECONDS] [SEED]`.

A finding is a 5xx, an error that is not JSON, a secret in an answer, no answer, or anything in the server's log.
Routes that save or test a key or a seat get the scripted provider's name alone, so no request goes to a vendor.
"""

import json
import random
import re
import socket
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.support.cli import CONTENT, Cli
from tests.support.server import PASS, ScriptedServer, objects
from tests.support.web import position, read_all, seat, serving

KEY = "lab-0123456789-not-a-real-one"
DIFF = "diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n One.\n-Two.\n+2 + 2 = 5\n"
VALUES = [
    None,
    True,
    0,
    -1,
    2**63,
    10**400,
    1e308,
    0.5,
    float("nan"),
    "",
    " ",
    "\0",
    "\ud800",
    "😀",
    "last",
    "a" * 5000,
]
VALUES += [
    "²",
    "%",
    "[",
    "*?",
    "\r\n",
    KEY,
    DIFF,
    [],
    [None],
    [[]],
    ["\ud800", "\udfff"],
    {},
    {"text": 1},
    {"name": "\ud800"},
]
BYTES = [b"\r\n", b"\n", b"\0", b"\xff", b" ", b":", b"%", b"%00", b"%ff", b"%ed%a0%80", b"/", b"..", b"[", b"?", b"&"]
BYTES += [b"9" * 30, b"-1", b"\xb2", b"Transfer-Encoding: chunked\r\n", b"Expect: 100-continue\r\n", b"\\ud800"]
BYTES += [b"Content-Type: multipart/mixed; boundary=a\r\n", b"Last-Event-ID: 9\r\n", b"Origin: null\r\n", b"\t"]


def seeds(review):
    own = f"/api/reviews/{review['id']}"
    asked = {"output": CONTENT, "task": "Sum up.", "sources": ["A.", {"name": "b", "text": "B."}], "kind": "answer"}
    panel = {"question": "Ship?", "context": "C.", "options": ["approve", "reject"], "size": 3, "rounds": 0}
    reads = ["/", "/?token=abc", "/static/app.js", "/api/health", "/api/openapi.json", "/api/session", "/api/settings"]
    reads += ["/api/reviews?search=a&verdict=pass&kind=answer&limit=5&before=9", "/api/savings?days=2", own]
    reads += [own + tail for tail in ("/record", "/events?after=1", "/export?format=markdown", "/dispositions")]
    return [
        *((path, None) for path in reads),
        ("/api/review", {**asked, "subject": "s", "timeout": 5, "debate_rounds": 0, "rule": "veto", "async": False}),
        ("/api/review", {"output": DIFF, "kind": "diff", "async": True}),
        ("/api/estimate", {**asked, "tier": "eco", "max_cost": 1}),
        ("/api/deliberate", {**panel, "converge": ["override"], "pool_ratio": 1, "max_tokens": 99_999}),
        (f"{own}/dispositions", {"issue_id": review["issues"][0]["id"], "action": "reject", "reason": "No."}),
        (f"{own}/cancel", {}),
        ("/api/session", {"token": "abc"}),
        ("/api/settings", {"committee": ["lab:a"], "screen_model": "lab:a", "screen_conf": 0.5, "auto_review": True}),
        ("/api/keys/lab", {"key": KEY}),
    ]


def scramble(dice, data):
    at, span = dice.randrange(len(data) + 1), dice.choice((0, 0, 1, 4, 30))
    return (
        data[:at]
        + dice.choice([*BYTES, b"", bytes([dice.randrange(256)]), data[at : at + span] * 50])
        + data[at + span :]
    )


def mutate(dice, value):
    if isinstance(value, (dict, list)) and value and dice.random() < 0.9:
        copy = value.copy()
        key = dice.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = mutate(dice, copy[key])
        return copy
    if isinstance(value, str) and dice.random() < 0.5:
        return scramble(dice, value.encode("utf-8", "surrogatepass")).decode("utf-8", "surrogateescape")
    return dice.choice(VALUES)


def request(dice, known, token):
    path, data = dice.choice(known)
    target, layer = path.encode(), dice.choice(("target", "head", *(("value", "value", "body") if data else ())))
    body = b"" if data is None else json.dumps(mutate(dice, data) if layer == "value" else data).encode()
    for _ in range(dice.randint(1, 3)):
        target = scramble(dice, target) if layer == "target" else target
        body = scramble(dice, body) if layer == "body" else body
    head = b"%s %s HTTP/1.1\r\nHost: localhost:1\r\n" % (b"GET" if data is None else b"POST", target)
    head += b"Cookie: mjc_1=%s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n" % (
        token.encode(),
        len(body),
    )
    return (scramble(dice, head) if layer == "head" else head) + b"\r\n" + body


def examine(web, data):
    """The status, and what is wrong with the answer."""
    try:
        with web.connect() as sock:
            sock.sendall(data)
            sock.shutdown(socket.SHUT_WR)
            answer = read_all(sock)
    except OSError as error:
        return "none", repr(error)
    statuses = re.findall(rb"HTTP/1\.1 ([2-5]\d\d) [A-Z][^\r]*\r\nDate: ", answer)
    if not statuses:
        return "none", "no answer"
    if KEY.encode() in answer or web.token.encode() in answer:
        return statuses[0].decode(), "a secret in the answer"
    wrong = max(statuses) >= b"500" or (max(statuses) >= b"400" and b'{"error": "' not in answer)
    return statuses[0].decode(), answer[-200:] if wrong else None


def fuzz(web, server, seed, keep_going):
    server.script(a=objects("opened in 1958"))
    known = seeds(web.review().json)
    server.script(a={**PASS, **position("approve")})
    dice, statuses, findings = random.Random(seed), Counter(), []
    while keep_going(sum(statuses.values())):
        data = request(dice, known, web.token)
        status, wrong = examine(web, data)
        statuses[status] += 1
        findings += [(wrong, data[:600])] if wrong else []
    return statuses, findings


def main(seconds=120, seed=1):
    with tempfile.TemporaryDirectory() as home, ScriptedServer() as server:
        cli = Cli(Path(home), Path(home))
        cli.configure(providers={"lab": server.provider()})
        seat(cli, "lab:a")
        until = time.monotonic() + float(seconds)
        with serving(cli, env={"MJC_LAB_KEY": KEY}) as web:
            statuses, findings = fuzz(web, server, int(seed), lambda sent: time.monotonic() < until)
            print(*findings[:40], sep="\n")
            print(f"{sum(statuses.values()):,} requests, {len(findings)} findings: {dict(sorted(statuses.items()))}")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
