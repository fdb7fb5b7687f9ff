"""A scripted model server on loopback that speaks all four dialects. It tests machinery, never review quality.

`server.script(a=PASS, b=[Status(500), objects("words")])` gives each model its replies: in turn, then the last again.
A reply is a dict (sent as JSON), text, a `Reply`, a `Status`, a fault, or a function from the `Seen` request to one.
"""

import contextlib
import json
import re
import socket
import struct
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

DIALECTS = ("openai", "anthropic", "gemini", "ollama")
HANG, DRIP, DRIP_HEADERS, RESET, CUT, HUGE = (object() for _ in range(6))
PASS = {"issues": [], "verdict": "pass", "confidence": 0.9}


def issue(quote, **changes):
    found = {"type": "factual_error", "severity": "blocking", "quote": quote, "description": "The source disagrees."}
    return {**found, "suggestion": "", **changes}


def objects(quote, verdict="revise", confidence=0.9, **changes):
    return {"issues": [issue(quote, **changes)], "verdict": verdict, "confidence": confidence}


def checks(*statuses):
    return {"checks": [{"number": n, "reason": "Checked.", "status": status} for n, status in enumerate(statuses, 1)]}


def by_stage(vote, debate=None, factcheck=None, falsifier=None):
    """A judge that answers each stage in its own way, and otherwise repeats its vote."""
    replies = {"debate": debate, "factcheck": factcheck, "falsifier": falsifier}
    return lambda seen: replies.get(seen.stage) or vote


@dataclass
class Reply:
    text: object
    finish: str = "stop"  # or "length", "filtered"
    delay_s: float = 0
    prompt_tokens: int = 100


@dataclass
class Status:
    code: int
    body: object = None
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    dialect: str
    model: str
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        if self.dialect == "gemini":
            return self.body["contents"][0]["parts"][0]["text"]
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def stage(self):
        cues = {
            "You are the fact checker": "factcheck",
            "You are the falsifier": "falsifier",
            "This is a debate round": "debate",
        }
        return next((stage for cue, stage in cues.items() if cue in self.prompt), "vote")


def wire_reply(dialect, model, reply):
    text = reply.text if isinstance(reply.text, str) else json.dumps(reply.text)
    ending, asked = ("stop", "length", "filtered").index(reply.finish), reply.prompt_tokens
    if dialect == "openai":
        choice = {"index": 0, "message": {"role": "assistant", "content": text}}
        choice["finish_reason"] = ("stop", "length", "content_filter")[ending]
        usage = {"prompt_tokens": asked, "completion_tokens": 20, "total_tokens": asked + 20}
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": model,
            "choices": [choice],
            "usage": usage,
        }
    if dialect == "anthropic":
        return {
            "id": "1", "type": "message", "role": "assistant", "model": model,
            "content": [{"type": "thinking", "thinking": json.dumps(PASS), "signature": ""},
                        {"type": "text", "text": text}],
            "stop_reason": ("end_turn", "max_tokens", "refusal")[ending],
            "usage": {"input_tokens": asked - 10, "cache_creation_input_tokens": 10, "output_tokens": 20},
        }  # fmt: skip
    if dialect == "gemini":
        content = {"role": "model", "parts": [{"text": json.dumps(PASS), "thought": True}, {"text": text}]}
        usage = {"promptTokenCount": asked, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}
        candidate = {"content": content, "finishReason": ("STOP", "MAX_TOKENS", "SAFETY")[ending]}
        return {"candidates": [candidate], "usageMetadata": usage}
    return {
        "model": model, "message": {"role": "assistant", "content": text}, "done": True,
        "done_reason": ("stop", "length", "stop")[ending], "prompt_eval_count": asked, "eval_count": 20,
    }  # fmt: skip


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.scripts = {}
        self.seen = []
        self.pulled = []
        self.connections = 0
        self.lock = threading.Lock()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, named=None, **scripts):
        for model, replies in {**(named or {}), **scripts}.items():
            self.scripts[model] = list(replies) if isinstance(replies, list) else [replies]

    def provider(self, dialect="openai", **more):
        base = {"ollama": "", "gemini": "/v1beta"}.get(dialect, "/v1")
        return {"dialect": dialect, "base_url": self.url + base, **more}

    def asked(self, model=None, stage=None):
        return [seen for seen in self.seen if model in (None, seen.model) and stage in (None, seen.stage)]

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], OSError):  # clients hang up on purpose
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        with self.server.lock:
            self.server.connections += 1

    def log_message(self, *args):
        pass

    def do_GET(self):
        models = [{"id": name, "name": name} for name in self.server.scripts]
        self.send(200, {"data": models, "models": models})

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        if not sent:  # the caller gave up after the headers
            return
        body = json.loads(sent)
        path = urlsplit(self.path).path
        if path == "/api/pull":
            self.pull(body["model"])
            return
        endings = zip(("/chat/completions", "/messages", ":generateContent", "/api/chat"), DIALECTS)
        dialect = next(dialect for ending, dialect in endings if path.endswith(ending))
        model = body.get("model") or unquote(re.search("/models/(.*):", path)[1])
        seen = Seen(dialect, model, self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        with self.server.lock:
            self.server.seen.append(seen)
            replies = self.server.scripts.get(model) or [Status(404, {"error": {"message": "model not found"}})]
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        while callable(reply):
            reply = reply(seen)
        self.answer(seen, Reply(reply) if isinstance(reply, (str, dict)) else reply)

    def answer(self, seen, reply):
        if isinstance(reply, Reply):
            self.server.closing.wait(reply.delay_s)
            self.send(200, wire_reply(seen.dialect, seen.model, reply))
        elif isinstance(reply, Status):
            self.send(reply.code, reply.body or {"error": {"message": "scripted failure"}}, reply.headers)
        elif reply is HUGE:
            self.send(200, wire_reply(seen.dialect, seen.model, Reply(json.dumps(PASS) + " " * 3_000_000)))
        else:
            self.close_connection = True
            self.misbehave(reply, json.dumps(wire_reply(seen.dialect, seen.model, Reply(PASS))).encode())

    def misbehave(self, fault, passing):
        if fault is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif fault is CUT:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(passing) + 50, passing))
        elif fault is HANG:
            with contextlib.suppress(OSError):
                self.connection.recv(1)  # until the client gives up
        else:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n" + (b"Content-Length: 999999\r\n\r\n" if fault is DRIP else b"X: "))
            while not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def pull(self, model):
        self.server.pulled.append(model)
        self.server.script({model: PASS})
        steps = [{"status": "pulling", "digest": "d", "total": 2 * 10**9, "completed": n * 10**9} for n in range(3)]
        self.send(200, "".join(json.dumps(step) + "\n" for step in (*steps, {"status": "success"})))

    def send(self, code, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(code)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
