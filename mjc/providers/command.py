"""A judge that is a program: the prompt on stdin, the reply on stdout or in a file. No shell."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mjc.providers.deadline import Deadline
from mjc.providers.seat import MAX_REPLY_BYTES, CallError, Completion, Request

INSIDE_JUDGE = "MJC_INSIDE_JUDGE"  # set for the program, so that an agent acting as a judge fires no hook of ours
_POLL_S = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Command:
    argv: tuple[str, ...]
    folder: Path | None  # None: an empty one, where an agent finds no project to obey
    output_file: str | None = None
    wait_for_output_s: float = 0

    def complete(self, request: Request, deadline: Deadline) -> Completion:
        environ = {k: v for k, v in os.environ.items() if not (k.startswith("MJC_") and k.endswith(("_KEY", "_TOKEN")))}
        try:
            with tempfile.TemporaryDirectory(prefix="mjc-judge-") as scratch:
                folder = self.folder or Path(scratch)
                output = folder / Path(self.output_file).expanduser() if self.output_file else None
                if output:
                    output.unlink(missing_ok=True)  # an earlier reply is no vote on this content
                environ[INSIDE_JUDGE] = "1"
                data = run(self.argv, request.prompt, deadline, folder, environ, output, self.wait_for_output_s)
        except OSError as error:
            raise CallError("final", f"cannot run {self.argv[0]}: {error.strerror or error}") from None
        return Completion(data.decode("utf-8-sig", "replace"))


def run(
    argv: Sequence[str],
    stdin: str,
    deadline: Deadline,
    folder: Path | None = None,
    environ: Mapping[str, str] | None = None,
    output: Path | None = None,
    wait_for_output_s: float = 0,
) -> bytes:
    """Run a program to its end and return what it wrote. Nothing that it started outlives the call."""
    # Files, not pipes: a program that never reads, or a grandchild that holds stdout open, cannot stall us.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin.encode())
        given.seek(0)
        program = argv[0] if os.path.dirname(argv[0]) else shutil.which(argv[0]) or argv[0]  # finds .cmd on Windows
        try:
            process = subprocess.Popen(
                [program, *argv[1:]],
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=folder,
                env=environ,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise CallError("final", f"cannot run {argv[0]}: {getattr(error, 'strerror', error)}") from None
        try:
            with deadline.on_cancel(lambda: _end_tree(process)):
                while process.poll() is None and max(_size(out), _size(err)) <= MAX_REPLY_BYTES:
                    if not deadline.sleep(_POLL_S):
                        break
                if deadline.over:
                    raise CallError("timeout", "no answer in time")
                if process.returncode:
                    err.seek(max(0, _size(err) - 300))
                    said = err.read(300).decode("utf-8", "replace").strip()
                    raise CallError(
                        "final", f"{argv[0]} exited with {process.returncode}" + (f": {said}" if said else "")
                    )
                if process.returncode is None:
                    raise CallError("final", f"{argv[0]} wrote over {MAX_REPLY_BYTES:,} bytes")
                if output:
                    return _await_file(output, wait_for_output_s, deadline)
                out.seek(0)
                return _bounded(out)
        finally:
            _end_tree(process)
            process.wait()


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _bounded(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_REPLY_BYTES + 1)
    if len(data) > MAX_REPLY_BYTES:
        raise CallError("final", f"the reply is over {MAX_REPLY_BYTES:,} bytes")
    return data


def _await_file(path: Path, seconds: float, deadline: Deadline) -> bytes:
    """The file's bytes, once it has stopped growing."""
    data = b""
    with deadline.within(seconds) as wait:
        while True:
            before = data
            with contextlib.suppress(FileNotFoundError), open(path, "rb") as stream:
                data = _bounded(stream)
            if (data and data == before) or wait.over:
                break
            wait.sleep(0.1)
    if not data:
        raise CallError("final", f"the command wrote no reply to {path.name}")
    return data


def _end_tree(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        return
    strays = _descendants(process.pid) if process.poll() is None else []
    for pid in (-process.pid, *strays):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _descendants(root: int) -> list[int]:
    """Children may have left the process group, as the shells that agents start do."""
    try:
        table = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, check=False).stdout
    except OSError:
        return []
    pairs = [tuple(map(int, row.split())) for row in table.splitlines()]
    tree = [root]
    for parent in tree:
        tree.extend(pid for pid, ppid in pairs if ppid == parent and pid not in tree)
    return tree[1:]
