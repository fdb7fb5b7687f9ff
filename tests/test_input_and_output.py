"""Files as people save them, bad input, and the terminal."""

import json
import os
import subprocess

import pytest

from tests.support.cli import CONTENT, THREE
from tests.support.server import PASS, Reply, Status, objects

CHINESE = "大桥全长410米。\n大桥于1958年通车。\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_reviews_alike_however_it_was_saved(cli, server, encoding):
    server.script(a=objects("opened in 1958"))
    cli.write("clean.md", CONTENT)
    cli.write("saved.md", CONTENT.replace("\n", "\r\n").encode(encoding))
    (cli.home / "settings.json").write_bytes(json.dumps(cli.settings).encode(encoding))
    (cli.home / "keys.local.json").write_bytes('{"lab": " lab-key-01234 "}\r\n'.encode(encoding))
    for name in ("clean.md", "saved.md"):
        assert cli("judge-only", name, "--source", name, "--judges", "lab:a", "--no-cache").code == 2
    assert server.seen[0].prompt == server.seen[1].prompt
    assert server.seen[0].headers["authorization"] == "Bearer lab-key-01234"


def test_another_encoding_can_be_named_and_stdin_read(cli, server):
    server.script(a=PASS)
    assert cli("judge-only", "-", "--encoding", "gbk", "--judges", "lab:a", stdin=CHINESE.encode("gbk")).code == 0
    assert CHINESE in server.seen[0].prompt


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["missing.md"], "missing.md: No such file"),
        (["."], "cannot read ."),
        (["empty.md"], "empty.md is empty"),
        (["picture.png"], "picture.png is binary"),
        (["gbk.md"], "--encoding"),
        (["ok.md", "--encoding", "nope"], "nope"),
        (["ok.md", "--source", "empty.md"], "empty.md is empty"),
        (["ok.md", "--output", "x"], "not both"),
        (["long.md"], "120,000"),
        (["ok.md", "--max-chars", "5"], "--max-chars"),
        (["ok.md", "--judges", "olama:x"], "did you mean 'ollama'"),
        (["ok.md", "--judges", "gpt-6"], "provider:model"),
        (["ok.md", "--judges", "command:nope"], "nope"),
        (["ok.md", "--judges", "lab:a,lab:a"], "twice"),
        (["ok.md", "--judges", "deepseek:deepseek-flash"], "MJC_DEEPSEEK_KEY"),
        (["ok.md", "--timeout", "nan"], "timeout"),
        (["ok.md", "--kind", "poem"], "poem"),
        (["ok.md", "--nope"], "--nope"),
        (["ok.md", "--settings", "missing.json"], "missing.json"),
        (["ok.md", "--settings", "ok.md"], "line 1"),
        (["ok.md", "--settings", "typo.json"], "did you mean 'screen_conf'"),
        (["ok.md", "--settings", "type.json"], "current.screen_conf"),
    ],
)
def test_bad_input_exits_1_with_one_line_before_any_call(cli, server, args, cause):
    given = {"ok.md": CONTENT, "empty.md": " \n", "picture.png": b"GIF8\0\0\1", "gbk.md": CHINESE.encode("gbk")}
    given["long.md"] = "word " * 24_001
    given["typo.json"], given["type.json"] = '{"current": {"screen_cnf": 1}}', '{"current": {"screen_conf": "high"}}'
    for name, content in given.items():
        cli.write(name, content)
    result = cli("judge-only", "--judges", THREE, "--json", *args)
    assert (result.code, result.err.count("\n"), server.seen) == (1, 1, [])
    assert cause in result.err and cause in result.json["error"]


def test_an_unknown_command_suggests_the_nearest(cli):
    result = cli("histroy")
    assert result.code == 1 and "'history'" in result.err


def test_the_report_underlines_the_quote_and_says_who_abstained(cli, server):
    server.script(a=objects("1958年"), b=objects("1958年"), c=Status(401))
    cli.write("answer.md", CHINESE)
    out = cli("judge-only", "answer.md", "--judges", THREE).out
    assert "answer.md:2:4: error" in out and "   2 | 大桥于1958年通车。\n     |       ^^^^^^\n" in out
    assert "raised by lab:a, lab:b" in out and "lab:c  abstain    HTTP 401" in out and "2 revise, 1 abstain" in out


@pytest.mark.parametrize("code_page", ["cp1252", "gbk", "ascii"])
def test_pipes_are_utf8_under_any_code_page(cli, server, code_page):
    server.script(a=objects("1958年", description="应为1932年 🌉"))
    result = cli("judge-only", "-", "--judges", "lab:a", stdin=CHINESE, env={"PYTHONIOENCODING": code_page})
    assert result.code == 2 and "应为1932年 🌉" in result.out


@pytest.mark.parametrize("output", ["text", "json"])
def test_escapes_in_content_and_replies_never_reach_the_terminal(cli, server, output):
    server.script(a=objects("opened", description="\x1b[2J\x9b31m\u202e\n::error::x"))
    out = cli("judge-only", "--output", "It \x1b]0;x\x07 opened.", "--judges", "lab:a", "--format", output).out
    assert "opened" in out and not set(out) & set("\x1b\x9b\x07\u202e") and "\n::" not in out


def on_a_terminal(cli, *args, **env):
    import pty

    ours, theirs = pty.openpty()
    with cli.start(*args, env=env, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", 0) as screen, pytest.raises((OSError, EOFError)):
            while chunk := screen.read(4096):
                shown += chunk
            raise EOFError
    return shown.decode()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_colour_unless_no_color(cli, server):
    server.script(a=Reply(PASS, delay_s=0.8))
    args = ("judge-only", "--output", CONTENT, "--judges", "lab:a")
    shown = on_a_terminal(cli, *args)
    assert "waiting" in shown and "\x1b[1;32mPASS" in shown
    assert "PASS  " in on_a_terminal(cli, *args, NO_COLOR="1", PYTHONIOENCODING="ascii")
