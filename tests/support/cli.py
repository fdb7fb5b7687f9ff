"""Runs mjc as a user would: in its own process, with a scrubbed environment and a home of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONTENT = "The Kessel Bridge is 410 metres long.\nIt opened in 1958, and its engineer was Ilse Varga.\n"
THREE = "lab:a,lab:b,lab:c"
_KEPT = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")


def scrubbed(home):
    return {
        **{name: os.environ[name] for name in _KEPT if name in os.environ},
        "HOME": str(home),
        "USERPROFILE": str(home),
        "MJC_HOME": str(home),
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(ROOT),
        "PYTHONPYCACHEPREFIX": str(Path(tempfile.gettempdir()) / "mjc-test-bytecode"),
    }


def wait_until(condition, seconds=30):
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return value


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Cli:
    def __init__(self, home, folder):
        self.home = home
        self.folder = folder
        self.env = scrubbed(home)
        self.settings = {}

    def configure(self, **sections):
        """Merge sections into the home's settings.json."""
        for name, section in sections.items():
            self.settings[name] = {**self.settings.get(name, {}), **section} if isinstance(section, dict) else section
        (self.home / "settings.json").write_text(json.dumps(self.settings))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *args, env=None, **popen):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        command = [sys.executable, "-m", "mjc", *map(str, args)]
        return subprocess.Popen(command, env={**self.env, **(env or {})}, **{**pipes, **popen})

    def __call__(self, *args, stdin="", env=None, **popen):
        with self.start(*args, env=env, **popen) as process:
            try:
                out, err = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, timeout=120)
            finally:
                process.kill()
        assert b"Traceback" not in err, err.decode()
        return Result(process.returncode, out.decode(), err.decode())

    def review(self, *args, content=CONTENT, judges=THREE, command="judge-only", **more):
        named = ("--judges", judges) if judges else ()
        return self(command, "--output", content, "--json", *named, *args, **more)
