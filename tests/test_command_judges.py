"""Programs as judges, on stand-in scripts."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.cli import CONTENT, wait_until
from tests.support.server import PASS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are POSIX scripts")
SAY_PASS = f"print({json.dumps(PASS)!r})"
SPAWN_AND_HANG = """import subprocess, time
child = subprocess.Popen(['sleep', '300'], start_new_session=True)
open('child', 'w').write(str(child.pid))
time.sleep(300)"""


def judge(cli, code, *args, **more):
    (cli.home / "judge.py").write_text(code)
    cli.configure(commands={"mine": {"command": [sys.executable, "judge.py", *args], **more}})


def review(cli, *args, **more):
    return cli.review(*args, judges="command:mine", **more)


def has_ended(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout.strip()[:1] in (b"", b"Z")


def test_the_prompt_goes_to_stdin_with_no_shell_and_no_key(cli):
    record = "import json, os, sys; json.dump([sys.stdin.read(), sys.argv[1], dict(os.environ)], open('got', 'w'))\n"
    judge(cli, record + SAY_PASS, "$(echo x); y")
    assert review(cli, env={"MJC_LAB_KEY": "lab-key-0123456789"}).code == 0
    prompt, argument, environ = json.loads((cli.home / "got").read_text())
    assert CONTENT in prompt and argument == "$(echo x); y" and "MJC_LAB_KEY" not in environ


def test_the_folder_under_review_cannot_supply_the_program_or_settings(cli):
    judge(cli, "print('no vote')")
    cli.write("judge.py", SAY_PASS)
    cli.write("settings.json", json.dumps({"commands": {"mine": {"command": ["echo", json.dumps(PASS)]}}}))
    assert review(cli).code == 5


def test_a_failing_program_has_no_vote_and_its_reason_is_shown(cli):
    judge(cli, SAY_PASS + "; raise SystemExit('not logged in')")
    result = review(cli)
    assert result.code == 5 and "not logged in" in result.out


def test_a_reply_may_come_late_in_a_file(cli):
    writer = f"import time; time.sleep(0.3); open('reply', 'w').write({json.dumps(PASS)!r})"
    start = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {writer!r}])"
    judge(cli, start, output_file="reply", wait_for_output_s=30)
    assert review(cli).code == 0


def test_an_earlier_reply_in_the_file_is_no_vote(cli):
    (cli.home / "reply").write_text(json.dumps(PASS))
    judge(cli, "pass", output_file="reply")
    assert review(cli).code == 5


def test_endless_output_is_stopped(cli):
    judge(cli, "while True: print('x' * 9999)")
    assert "wrote over" in review(cli).out


def test_the_whole_process_tree_ends_at_the_time_out(cli):
    judge(cli, SPAWN_AND_HANG, timeout_s=3)
    assert review(cli).code == 5
    assert wait_until(lambda: has_ended((cli.home / "child").read_text()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_review_and_its_judges(cli, stop):
    judge(cli, SPAWN_AND_HANG)
    child = cli.home / "child"
    with cli.start("judge-only", "--output", CONTENT, "--judges", "command:mine") as process:
        pid = wait_until(lambda: child.exists() and child.read_text())
        process.send_signal(stop)
        assert process.communicate(timeout=30)[1] == b"mjc: interrupted\n"
    assert process.returncode == 130 and wait_until(lambda: has_ended(pid))


@pytest.mark.parametrize(("name", "first"), [("codex", "exec --sandbox read-only"), ("claude", "-p"), ("gemini", "")])
def test_presets_run_the_agents_command_line_in_an_empty_folder(cli, name, first):
    script = f"#!/bin/sh\necho \"$MJC_INSIDE_JUDGE|$(ls -A)|$*\" > '{cli.home}/got'\necho '{json.dumps(PASS)}'\n"
    stand_in = cli.write(f"bin/{name}", script)
    stand_in.chmod(0o755)
    result = cli.review(judges=f"command:{name}", env={"PATH": f"{stand_in.parent}:/usr/bin:/bin"})
    assert result.code == 0 and (cli.home / "got").read_text().startswith(f"1||{first}")
