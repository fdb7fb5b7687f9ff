"""Runs git so that no setting of the user or the checkout starts a program or hides a change."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from mjc.errors import InputError
from mjc.text import one_line

_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "diff.autoRefreshIndex=true")
# A partial clone fetches on demand, through whatever command its settings name.
_ENVIRONMENT = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_FILTER_OFF = ("clean=", "smudge=", "process=", "required=false")


def run(
    arguments: Sequence[str], folder: str | Path, env: Mapping[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    if os.name == "nt":  # or a git.exe in the checkout comes before the real one
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    try:
        return subprocess.run(["git", *arguments], cwd=folder, env=env, input=stdin, capture_output=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run git in {folder}: {error}; a patch on standard input needs no git") from None


def failure(done: subprocess.CompletedProcess[bytes]) -> InputError:
    said = one_line(done.stderr.decode("utf-8", "replace").replace("fatal: ", ""), 600)
    hint = "; this clone lacks some files, and one `git diff` of the same change fetches them"
    return InputError(f"git: {said or f'exit code {done.returncode}'}{hint if 'promisor' in said else ''}")


class Repository:
    def __init__(self, folder: str | Path) -> None:
        self.root = Path(folder)
        self._settings = list(_SETTINGS)
        self.root = Path(os.fsdecode(self.read("rev-parse", "--show-toplevel").removesuffix(b"\n"))).resolve()
        keys = os.fsdecode(self.read("config", "--list", "--name-only", "-z")).split("\0")
        for driver in {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}:
            if "=" in driver:
                raise InputError(f"git's setting '{driver}' names a filter that cannot be switched off; rename it")
            self._settings += [f"{driver}.{setting}" for setting in _FILTER_OFF]

    def read(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self._run(arguments, stdin)
        if done.returncode:
            raise failure(done)
        return done.stdout

    def ask(self, *arguments: str) -> str | None:
        """A one-line answer, or None where git has none."""
        done = self._run(arguments)
        return None if done.returncode else done.stdout.decode("utf-8", "replace").strip()

    def commit(self, name: str) -> str | None:
        if name.startswith(("-", "^")):  # git would take it for an option, or a negation
            return None
        return self.ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        rows = self.read("cat-file", "--batch-check", stdin="\n".join(blobs).encode()).decode().splitlines()
        if missing := [row for row in rows if row.endswith(" missing")]:
            raise InputError(f"git: the object {missing[0]}; in a partial clone, `git diff` of this change fetches it")
        return {blob: int(row.split()[2]) for blob, row in zip(blobs, rows)}

    def contents(self, blobs: Sequence[str]) -> dict[str, bytes]:
        stream = self.read("cat-file", "--batch", stdin="\n".join(blobs).encode())
        found, at = {}, 0
        for blob in blobs:
            start = stream.index(b"\n", at) + 1
            end = start + int(stream[at:start].split()[2])
            found[blob], at = stream[start:end], end + 1
        return found

    def _run(self, arguments: Sequence[str], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        settings = [word for setting in self._settings for word in ("-c", setting)]
        # GIT_CONFIG would make `git config` list other settings than those that `git diff` obeys.
        inherited = {name: value for name, value in os.environ.items() if name != "GIT_CONFIG"}
        return run([*settings, *arguments], self.root, {**inherited, **_ENVIRONMENT}, stdin)
