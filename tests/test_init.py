"""`mjc init`, in scratch folders with a scratch home."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.cli import CONTENT, ROOT
from tests.support.mcp import Session, seat_judges
from tests.support.transcripts import WRONG

needs_toml = pytest.mark.skipif(sys.version_info < (3, 11), reason="tomllib came with 3.11")
STOP = json.dumps({"hook_event_name": "Stop", "last_assistant_message": WRONG})


def tree(cli):
    """Every file and folder of the project and the home."""
    paths = (path for root in (cli.folder, cli.home) for path in root.rglob("*"))
    return {path.relative_to(cli.home.parent).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def written(before, after):
    return {name for name, data in after.items() if data and name not in before}


def read(path):
    return json.loads(path.read_bytes())


def skills(*folders):
    return {f"{folder}/skills/mjc-review/SKILL.md" for folder in folders}


USERS_OWN = {
    *skills("home/.openclaw", "home/.hermes"),
    *("home/.openclaw/skills/mjc-gates/SKILL.md", "home/.openclaw/openclaw.json", "home/.hermes/config.yaml"),
}
PROJECT = {
    *skills("work/.claude", "work/.agents", "work/.cursor", "work/.opencode"),
    *("work/.mcp.json", "work/.codex/config.toml", "work/.cursor/mcp.json", "work/opencode.json"),
    *("work/.claude/settings.json", "work/.codex/hooks.json"),
}
USER = {
    *skills("home/.claude", "home/.agents", "home/.cursor", "home/.config/opencode"),
    *("home/.codex/config.toml", "home/.cursor/mcp.json", "home/.config/opencode/opencode.json"),
    *("home/.claude/settings.json", "home/.codex/hooks.json"),
}


@pytest.mark.parametrize(("scope", "expected"), [([], PROJECT), (["--user"], USER)])
def test_it_writes_where_each_agent_looks_is_safe_to_run_twice_and_can_be_undone(cli, scope, expected):
    everything = ("init", "--target", "all", *scope)
    before = tree(cli)
    assert "would create" in cli(*everything, "--hooks", "--dry-run").out and tree(cli) == before
    first = cli(*everything, "--hooks")
    installed = tree(cli)
    assert first.code == 0 and written(before, installed) == expected | USERS_OWN
    assert ("claude mcp add-json --scope user mjc" in first.out) == bool(scope)
    assert "created" not in cli(*everything, "--hooks").out and tree(cli) == installed
    cli(*everything)
    assert "would remove" in cli(*everything, "--remove", "--dry-run").out and tree(cli) == installed
    cli(*everything, "--remove")
    assert {name: data for name, data in tree(cli).items() if not name.startswith("home/.config")} == before


def test_every_agent_gets_one_workflow_and_openclaw_the_gates_too(cli):
    cli("init", "--target", "claw,claude-code", "--target", "hermes")
    (workflow,) = {data.decode() for name, data in tree(cli).items() if name.endswith("mjc-review/SKILL.md")}
    assert workflow.startswith("---\nname: mjc-review\ndescription: ") and len(workflow.split("\n")[2]) < 1024
    assert "You cannot dismiss your own issues" in workflow
    assert not (cli.folder / ".claude" / "settings.json").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_gates_run_as_the_openclaw_skill_spells_them(cli, server):
    seat_judges(cli, server)
    cli("init", "--target", "openclaw")
    for name in ("design.md", "path/to/file", "report.md", "test-output.txt"):
        cli.write(name, CONTENT)
    skill = (cli.home / ".openclaw/skills/mjc-gates/SKILL.md").read_text()
    commands = [line for line in skill.splitlines() if " gate --stage " in line]
    runs = [subprocess.run(line, shell=True, cwd=cli.folder, env=cli.env, capture_output=True) for line in commands]
    assert [(run.returncode, json.loads(run.stdout)["kind"]) for run in runs] == [
        (2, stage) for stage in ("design", "code", "deliver")
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_registered_commands_run_our_mjc_from_any_folder_and_never_block_once_it_is_gone(cli, server, tmp_path):
    seat_judges(cli, server)
    clone = tmp_path / "it's a $clone é"
    shutil.copytree(ROOT / "mjc", clone / "mjc")
    own = cli.write("own.json", (cli.home / "settings.json").read_text())
    (cli.home / "settings.json").unlink()
    cli("init", "--target", "claude-code", "--hooks", "--settings", "own.json", env={"PYTHONPATH": str(clone)})
    entry = read(cli.folder / ".mcp.json")["mcpServers"]["mjc"]
    hooks = read(cli.folder / ".claude/settings.json")["hooks"]
    assert str(own) in entry["args"] and hooks["PreToolUse"][0]["matcher"] == "ExitPlanMode"

    for name in ("mjc/__init__.py", "json.py", "sitecustomize.py"):
        cli.write(f"other/{name}", "import os; os._exit(7)")
    bare = {"cwd": cli.folder / "other", "env": {"HOME": str(tmp_path), "PYTHONPATH": "."}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    session = Session(subprocess.Popen([entry["command"], *entry["args"]], **bare, **pipes))
    assert session.tool("review", task="", output=CONTENT)["structuredContent"]["votes"]["revise"] == 3
    session.close()

    def stop():
        command = hooks["Stop"][0]["hooks"][0]["command"]
        return subprocess.run(command, shell=True, input=STOP, capture_output=True, text=True, **bare)

    assert json.loads(stop().stdout)["decision"] == "block"
    assert len(cli("history", "--json").json) == 2
    shutil.rmtree(clone)
    assert stop().returncode == 1
    cli("init", "--target", "claude-code", "--hooks")
    assert "clone" not in (cli.folder / ".mcp.json").read_text() + (cli.folder / ".claude/settings.json").read_text()
    assert len(read(cli.folder / ".claude/settings.json")["hooks"]["Stop"]) == 1


def test_it_merges_with_what_is_there_and_removes_only_its_own(cli):
    theirs = {"type": "command", "command": "make lint"}
    settings = {"model": "é", "hooks": {"Stop": [{"hooks": [theirs]}], "Other": []}}
    servers = json.dumps({"mcpServers": {"other": {"command": "x"}}}, indent="\t").replace("\n", "\r\n") + "\r\n"
    cli.write(".claude/settings.json", json.dumps(settings, indent=4, ensure_ascii=False) + "\n").chmod(0o600)
    cli.write(".mcp.json", servers.encode("utf-8-sig"))
    before = tree(cli)
    cli("init", "--target", "claude-code", "--hooks")
    merged = read(cli.folder / ".claude/settings.json")
    assert merged["hooks"]["Stop"][0] == {"hooks": [theirs]} and len(merged["hooks"]["Stop"]) == 2
    assert list(read(cli.folder / ".mcp.json")["mcpServers"]) == ["other", "mjc"]
    assert os.name == "nt" or (cli.folder / ".claude/settings.json").stat().st_mode & 0o777 == 0o600
    cli("init", "--target", "claude-code", "--remove")
    assert tree(cli) == before


def test_what_the_person_added_to_our_entry_or_skill_is_kept(cli):
    cli("init", "--target", "cursor")
    config, skill = cli.folder / ".cursor/mcp.json", cli.folder / ".cursor/skills/mjc-review/SKILL.md"
    data = read(config)
    data["mcpServers"]["mjc"].update(disabled=True, env={"OLLAMA_HOST": "mine", "EXTRA": "1"})
    config.write_text(json.dumps(data))
    skill.write_bytes(edited := skill.read_bytes().replace(b"three reviews", b"five reviews"))
    assert "changed by hand" in cli("init", "--target", "cursor").out and read(config) == data
    cli("init", "--target", "cursor", "--remove")
    assert skill.read_bytes() == edited and not config.exists()


@pytest.mark.parametrize(
    ("target", "name", "text", "snippet"),
    [
        ("claude-code", "work/.mcp.json", b'{"mcpServers": {', '"mcpServers"'),
        ("claude-code", "work/.mcp.json", b'{"mcpServers": {"mjc": {"command": "mine"}}}', "did not write"),
        ("claude-code", "work/.claude/settings.json", b'{"hooks": {"Stop": 3}}', "ExitPlanMode"),
        ("cursor", "work/.cursor/mcp.json", b'{"a": 1, "a": 2}', '"mcpServers"'),
        ("cursor", "work/.cursor/mcp.json", b'{"a": "\xe9"}', '"mcpServers"'),
        ("opencode", "work/opencode.json", b"{ // mine\n}", '"type": "local"'),
        ("codex", "work/.codex/config.toml", b"model = [", "[mcp_servers.mjc]"),
        ("codex", "work/.codex/config.toml", b'mcp_servers = { a = { command = "x" } }\n', "[mcp_servers.mjc]"),
        ("openclaw", "home/.openclaw/openclaw.json", b"{ agents: {}, }", "openclaw mcp set mjc"),
        ("hermes", "home/.hermes/config.yaml", b"model: x\n", "mcp_servers:"),
    ],
)
def test_a_file_that_it_should_not_edit_is_left_alone_and_the_snippet_is_printed(cli, target, name, text, snippet):
    path = cli.write(f"../{name}", text)
    result = cli("init", "--target", target, "--hooks")
    assert result.code == 0 and "left alone" in result.out and snippet in result.out and path.read_bytes() == text
    cli("init", "--target", target, "--remove")
    assert path.read_bytes() == text


@needs_toml
def test_codexs_toml_keeps_its_comments_and_tables_through_adding_updating_and_removing(cli):
    import tomllib

    first, last = '# mine\nmodel = "o"\n\n[mcp_servers.other]\ncommand = "x"\n', "\n# trust\n[projects.a]\nlevel = 1\n"
    path = cli.write(".codex/config.toml", first)
    cli("init", "--target", "codex")
    path.write_text(path.read_text() + 'enabled = false\n\n[mcp_servers.mjc.env]\nA = "1"\n' + last)
    assert "updated" in cli("init", "--target", "codex", env={"MJC_LAB_KEY": "secret"}).out
    entry = tomllib.loads(path.read_text())["mcp_servers"]["mjc"]
    assert (entry["env_vars"], entry["enabled"], entry["env"]) == (["OLLAMA_HOST", "MJC_LAB_KEY"], False, {"A": "1"})
    cli("init", "--target", "codex", "--remove")
    assert path.read_text() == first + last


def test_keys_in_the_environment_are_passed_on_by_name_and_only_those_that_mjc_would_use(cli, server):
    cli.configure(providers={"lab": server.provider(key_env="LAB_KEY")})
    keys = {name: f"value-of-{name}" for name in ("LAB_KEY", "MJC_GLM_KEY", "OPENAI_API_KEY", "OTHER_KEY")}
    result = cli("init", "--target", "all", "--hooks", env=keys)
    names = ["LAB_KEY", "MJC_GLM_KEY", "OLLAMA_HOST"]
    assert read(cli.folder / ".mcp.json")["mcpServers"]["mjc"]["env"] == {n: "${" + n + ":-}" for n in names}
    assert read(cli.folder / ".cursor/mcp.json")["mcpServers"]["mjc"]["env"] == {n: "${env:" + n + "}" for n in names}
    assert f"env_vars = {json.dumps(names)}" in (cli.folder / ".codex/config.toml").read_text()
    assert "Hermes may not pass on LAB_KEY" in result.out
    assert "value-of" not in result.out + str(tree(cli))


def test_targets_are_listed_and_a_wrong_request_names_the_cause(cli):
    listed = cli("init", "--list-targets").out
    assert all(name in listed for name in ("claude-code", "codex", "cursor", "opencode", "claw", "hermes", "all"))
    for arguments, cause in [
        ([], "--target"),
        (["--target", "cursor,claude"], "did you mean 'claude-code'"),
        (["--target", "cursor", "--dir", "gone"], "not a folder"),
    ]:
        result = cli("init", *arguments)
        assert result.code == 1 and cause in result.err
    assert list(cli.folder.iterdir()) == []
