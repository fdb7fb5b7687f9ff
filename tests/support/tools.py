"""Installs the outside programs that tests drive, under .venv/tools: `python -m tests.support.tools`.

A test that needs one installs it if need be. Where it cannot be had the test skips, or fails if CI is set.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".venv" / "tools"


class Unavailable(Exception):
    pass


def typescript_clients(environ):
    """The folder that holds their node_modules."""
    manifest = (ROOT / "tests" / "clients" / "package.json").read_bytes()
    _program(environ, "node")

    def install(draft):
        (draft / "package.json").write_bytes(manifest)
        npm = _program(environ, "npm")
        _run([npm, "install", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"], draft, environ)

    return _installed(f"clients-{hashlib.sha256(manifest).hexdigest()[:8]}", install)


def actionlint(environ):
    """The one on PATH, or conda-forge's."""
    found = shutil.which("actionlint", path=environ.get("PATH"))

    def install(draft):
        conda = _program(environ, "micromamba", "mamba", "conda")
        create = [conda, "create", "-y", "-q", "-p", draft / "env", "--override-channels", "-c", "conda-forge"]
        _run([*create, "actionlint"], draft, environ)

    if found:
        return Path(found)
    return next(path for path in _installed("actionlint", install).glob("env/**/bin/actionlint*") if path.is_file())


def need(tool, environ):
    import pytest

    try:
        return tool(environ)
    except Unavailable as reason:
        return (pytest.fail if environ.get("CI") else pytest.skip)(f"{tool.__name__} cannot be had: {reason}")


def _installed(name, install):
    """Built aside and then renamed, so that neither a failure nor a parallel run leaves half of it."""
    folder = TOOLS / name
    if not folder.exists():
        TOOLS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=TOOLS) as scratch:
            draft = Path(scratch) / name
            draft.mkdir()
            install(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder


def _program(environ, *names):
    found = next(filter(None, (shutil.which(name, path=environ.get("PATH")) for name in names)), None)
    if not found:
        raise Unavailable(f"there is no {' or '.join(names)} on PATH")
    return found


def _run(command, folder, environ):
    try:
        done = subprocess.run(command, cwd=folder, env=environ, capture_output=True, text=True, timeout=300)
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{command[0]} took over five minutes") from None
    if done.returncode:
        raise Unavailable(f"{command[0]} failed: {(done.stderr or done.stdout).strip()[-500:]}")


def main():
    missing = False
    for tool in (typescript_clients, actionlint):
        try:
            print(f"{tool.__name__}: {tool(dict(os.environ)).as_posix()}")
        except Unavailable as reason:
            missing = True
            print(f"{tool.__name__}: {reason}; its tests will {'fail' if os.environ.get('CI') else 'skip'}")
    return 1 if missing and os.environ.get("CI") else 0


if __name__ == "__main__":
    sys.exit(main())
