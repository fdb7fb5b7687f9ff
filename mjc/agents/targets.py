"""Where each agent looks for skills, servers and hooks, and what we put there."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mjc.agents.edits import NAME, Edit, Json, JsonHooks, JsonServer, Skill, TomlServer, YamlServer
from mjc.providers import catalogue
from mjc.settings import Settings
from mjc.text import json_line

ALIASES = {"claw": "openclaw"}
_HERE = Path(__file__).resolve().parent
_NETWORK_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")
_SEARCH_VARIABLES = ("BRAVE_API_KEY", "TAVILY_API_KEY")
_SINGLE_SEATS = ("current.screen_model", "current.falsifier_model")
_HOOK_TIMEOUT_S = 600  # the agent's limit; our own deadline comes first, so that an outage is reported
_CALL_TIMEOUT_MS = 120_000


@dataclass(frozen=True)
class Launch:
    """How an agent starts this copy of mjc, with this home and these settings."""

    argv: tuple[str, ...]
    variables: tuple[str, ...]  # set now and read by mjc; passed on by name, never by value
    hook_timeout_s: int

    @classmethod
    def current(cls, settings: Settings, own_settings_file: bool) -> Launch:
        argv = [Path(sys.executable).as_posix(), "-I", (_HERE / "launch.py").as_posix()]
        if settings.environ.get("MJC_HOME"):
            argv += ["--home", settings.home.as_posix()]
        if own_settings_file:
            argv += ["--settings", settings.path.as_posix()]
        return cls(tuple(argv), _variables(settings), max(_HOOK_TIMEOUT_S, int(settings.get("hook.timeout_s")) + 30))

    @property
    def server(self) -> Json:
        return {"command": self.argv[0], "args": [*self.argv[1:], "mcp"]}

    def forwarding(self, key: str, form: str) -> Json:
        return {key: {name: form.replace("VAR", name) for name in self.variables}} if self.variables else {}

    @property
    def hook(self) -> Json:
        # Python exits 2 when its script is gone, as after a clone is moved, and 2 would block the agent for good.
        command = f"{shlex.join([*self.argv, 'hook'])} || exit 1"
        return {"hooks": [{"type": "command", "command": command, "timeout": self.hook_timeout_s}]}


class Part(NamedTuple):
    what: str  # skill, server or hooks
    path: Path
    edit: Edit
    by_hand: str = ""  # the agent's own command for it, where it has one
    editable: bool = True


class Target(NamedTuple):
    title: str
    parts: Callable[[Launch, Path | None], list[Part]]  # for a project's folder, or None for the user
    next_step: str
    forwards_variables: bool = True


def _skill(folder: Path, name: str, launch: Launch) -> Part:
    text = (_HERE / "skills" / f"{name}.md").read_text(encoding="utf-8")
    return Part("skill", folder / name / "SKILL.md", Skill(text.replace("{mjc}", shlex.join(launch.argv))))


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()


def _claude_code(launch: Launch, project: Path | None) -> list[Part]:
    own = project / ".claude" if project else _folder("CLAUDE_CONFIG_DIR", ".claude")
    entry = {"type": "stdio", **launch.server, **launch.forwarding("env", "${VAR:-}")}
    edit = JsonServer(("mcpServers",), entry)
    if project:
        server = Part("server", project / ".mcp.json", edit)
    else:  # a running Claude Code rewrites this file, so a change of ours could be lost, or undo one of its own
        command = shlex.join(["claude", "mcp", "add-json", "--scope", "user", NAME, json_line(entry)])
        server = Part("server", _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", edit, command, editable=False)
    hooks = JsonHooks({"PreToolUse": {"matcher": "ExitPlanMode", **launch.hook}, "Stop": launch.hook})
    return [_skill(own / "skills", "mjc-review", launch), server, Part("hooks", own / "settings.json", hooks)]


def _codex(launch: Launch, project: Path | None) -> list[Part]:
    own = project / ".codex" if project else _folder("CODEX_HOME", ".codex")
    entry = {**launch.server, **({"env_vars": list(launch.variables)} if launch.variables else {})}
    return [
        _skill((project or Path.home()) / ".agents" / "skills", "mjc-review", launch),
        Part("server", own / "config.toml", TomlServer(entry)),
        Part("hooks", own / "hooks.json", JsonHooks({"Stop": launch.hook})),
    ]


def _cursor(launch: Launch, project: Path | None) -> list[Part]:
    own = (project or Path.home()) / ".cursor"
    entry = {"type": "stdio", **launch.server, **launch.forwarding("env", "${env:VAR}")}
    server = Part("server", own / "mcp.json", JsonServer(("mcpServers",), entry))
    return [_skill(own / "skills", "mjc-review", launch), server]


def _opencode(launch: Launch, project: Path | None) -> list[Part]:
    user = _folder("XDG_CONFIG_HOME", ".config") / "opencode"
    entry = {"type": "local", "command": [*launch.argv, "mcp"], "timeout": _CALL_TIMEOUT_MS}
    edit = JsonServer(("mcp",), {**entry, **launch.forwarding("environment", "{env:VAR}")})
    skills = (project / ".opencode" if project else user) / "skills"
    return [_skill(skills, "mjc-review", launch), Part("server", (project or user) / "opencode.json", edit)]


def _openclaw(launch: Launch, project: Path | None) -> list[Part]:
    own = _folder("OPENCLAW_STATE_DIR", ".openclaw")
    path = Path(os.environ.get("OPENCLAW_CONFIG_PATH") or own / "openclaw.json").expanduser().absolute()
    entry = {**launch.server, "requestTimeoutMs": _CALL_TIMEOUT_MS}
    command = shlex.join(["openclaw", "mcp", "set", NAME, json_line(entry)])
    skills = [_skill(own / "skills", name, launch) for name in ("mjc-review", "mjc-gates")]
    return [*skills, Part("server", path, JsonServer(("mcp", "servers"), entry), command)]


def _hermes(launch: Launch, project: Path | None) -> list[Part]:
    own = _folder("HERMES_HOME", ".hermes")
    return [
        _skill(own / "skills", "mjc-review", launch),
        Part("server", own / "config.yaml", YamlServer(launch.server)),
    ]


def _variables(settings: Settings) -> tuple[str, ...]:
    """Agents start servers with a bare environment. A vendor's variable counts once the settings use that vendor."""
    shipped, own = catalogue.shipped()["providers"], settings.get("providers")
    judges = [*(settings.get("current.committee") or ()), *map(settings.get, _SINGLE_SEATS)]
    used = {*own, *(judge.partition(":")[0] for judge in judges if judge)}
    wanted = {*_NETWORK_VARIABLES, *map(str.lower, _NETWORK_VARIABLES)}
    wanted.update(_SEARCH_VARIABLES if settings.get("knowledge.backends") else ())
    wanted.update(provider.get("key_env") for provider in own.values())
    for name, provider in shipped.items():
        wanted.update(provider.get("url_env", ()), provider.get("key_env", ()) if name in used else ())
    present = (name for name, value in settings.environ.items() if value)
    return tuple(sorted(name for name in present if name in wanted or (name[:4], name[-4:]) == ("MJC_", "_KEY")))


TARGETS = {
    "claude-code": Target(
        "Claude Code", _claude_code, "Start Claude Code anew, and approve the mjc server if it asks."
    ),
    "codex": Target("Codex", _codex, "Start Codex anew. Trust the project, and any new hook under /hooks."),
    "cursor": Target("Cursor", _cursor, "Switch the mjc server on in Cursor's MCP settings."),
    "opencode": Target("OpenCode", _opencode, "Start OpenCode anew."),
    "openclaw": Target("OpenClaw", _openclaw, "Start a new OpenClaw session.", forwards_variables=False),
    "hermes": Target("Hermes", _hermes, "Start Hermes anew.", forwards_variables=False),
}
