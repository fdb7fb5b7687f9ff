"""Puts our part into a file that belongs to an agent, and takes it out again. No I/O.

Each edit maps the file's text to new text, where "" stands for no file. What it cannot change safely it leaves alone.
"""

from __future__ import annotations

import copy
import json
import re
import sys
from dataclasses import dataclass
from typing import Any, Protocol

from mjc.text import digest

Json = dict[str, Any]
NAME = "mjc"  # of the server, in every agent's settings
_NOT_OURS = f"it has a server named {NAME} that `mjc init` did not write"
_SEAL = "<!-- Written by `mjc init`, which leaves this file alone once you change it. {} -->\n"


class LeftAlone(Exception):
    """The message says why the file was not edited."""


class Edit(Protocol):
    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str: ...


def names_our_launcher(value: Any) -> bool:
    """Any copy of it, so that an entry is brought up to date after a clone has moved."""
    return bool(re.search(r"mjc[/\\]+agents[/\\]+launch\.py", str(value)))


@dataclass(frozen=True)
class Skill:
    body: str

    def add(self, text: str) -> str:
        self.remove(text)
        return self.body + _SEAL.format(digest(self.body)[:12])

    def remove(self, text: str) -> str:
        body = text[: text.rfind("<!--")]
        if text and text != body + _SEAL.format(digest(body)[:12]):
            raise LeftAlone("it was changed by hand; delete it to have a fresh one")
        return ""


@dataclass(frozen=True)
class JsonServer:
    keys: tuple[str, ...]  # lead to the object of servers
    entry: Json

    def add(self, text: str) -> str:
        data = _parse_json(text)
        servers = _descend(data, self.keys)
        before = _our_entry(servers)
        # What the person added to the entry stays, and their own values for its variables too.
        kept = {
            key: {**value, **before[key]}
            for key, value in self.entry.items()
            if isinstance(value, dict) and isinstance(before.get(key), dict)
        }
        servers[NAME] = {**before, **self.entry, **kept}
        return _dump_json(data, text)

    def remove(self, text: str) -> str:
        data = _parse_json(text)
        if not _our_entry(_descend(data, self.keys)):
            return text
        _drop(data, (*self.keys, NAME))
        return _dump_json(data, text)


@dataclass(frozen=True)
class JsonHooks:
    groups: dict[str, Json]  # our one matcher group for each event

    def add(self, text: str) -> str:
        data = _parse_json(text)
        events = _descend(data, ("hooks",))
        for event, group in self.groups.items():
            listed = events.setdefault(event, [])
            if not isinstance(listed, list):
                raise LeftAlone(f"its hooks.{event} is not a list")
            ours = [hook for present in listed for hook in _our_hooks(present)]
            for hook in ours:
                hook["command"] = group["hooks"][0]["command"]
            if not ours:
                listed.append(group)
        return _dump_json(data, text)

    def remove(self, text: str) -> str:
        data = _parse_json(text)
        found = False
        for event, listed in list(_descend(data, ("hooks",)).items()):
            for group in list(filter(_our_hooks, listed)) if isinstance(listed, list) else ():
                found = True
                group["hooks"] = [hook for hook in group["hooks"] if not names_our_launcher(hook)]
                if not group["hooks"]:
                    listed.remove(group)
                if not listed:
                    _drop(data, ("hooks", event))
        return _dump_json(data, text) if found else text


@dataclass(frozen=True)
class TomlServer:
    """Edits lines, so that comments stay, then parses the result to prove that nothing else changed."""

    entry: Json

    def add(self, text: str) -> str:
        before = _parse_toml(text)
        expected = copy.deepcopy(before)
        servers = _descend(expected, ("mcp_servers",))
        entry = {**_our_entry(servers), **self.entry}
        if "env_vars" in self.entry and isinstance(listed := servers.get(NAME, {}).get("env_vars"), list):
            entry["env_vars"] = [*listed, *(name for name in self.entry["env_vars"] if name not in listed)]
        servers[NAME] = entry
        if expected == before:
            return text
        own = "".join(f"{key} = {json.dumps(entry[key], ensure_ascii=False)}\n" for key in self.entry)
        table = re.search(_TOML_TABLE, text)
        if table is None:
            gap = "\n" if text.endswith("\n") else "\n\n" if text else ""
            return _proved(f"{text}{gap}{_TOML_HEADER}{own}", expected)
        theirs = re.sub(rf"(?m)^(?:{'|'.join(self.entry)}) *=.*\n?", "", table[1])
        return _proved(text[: table.start(1)] + own + theirs + text[table.end(1) :], expected)

    def remove(self, text: str) -> str:
        expected = _parse_toml(text)
        if not _our_entry(_descend(expected, ("mcp_servers",))):
            return text
        _drop(expected, ("mcp_servers", NAME))
        return _proved(re.sub(_TOML_TABLE_OR_CHILD, "", text), expected)


@dataclass(frozen=True)
class YamlServer:
    """The standard library reads no YAML, so only a file that is all ours is edited."""

    entry: Json

    def add(self, text: str) -> str:
        rows = "".join(f"    {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in self.entry.items())
        if f"  {NAME}:\n{rows}" in text:
            return text
        if text.strip() and not self._all_ours(text):
            raise LeftAlone("mjc does not edit YAML")
        return f"mcp_servers:\n  {NAME}:\n{rows}"

    def remove(self, text: str) -> str:
        if names_our_launcher(text) and not self._all_ours(text):
            raise LeftAlone("mjc does not edit YAML")
        return "" if self._all_ours(text) else text

    def _all_ours(self, text: str) -> bool:
        shape = rf"mcp_servers:\n  {NAME}:\n(?:    (?:{'|'.join(self.entry)}): .*\n)+"
        return names_our_launcher(text) and bool(re.fullmatch(shape, text))


def _our_entry(servers: Json) -> Json:
    entry = servers.get(NAME, {})
    if entry != {} and not (isinstance(entry, dict) and names_our_launcher(entry)):
        raise LeftAlone(_NOT_OURS)
    return dict(entry)


def _our_hooks(group: Any) -> list[Json]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return [h for h in hooks if isinstance(h, dict) and names_our_launcher(h)] if isinstance(hooks, list) else []


def _descend(data: Json, keys: tuple[str, ...]) -> Json:
    for key in keys:
        data = data.setdefault(key, {})
        if not isinstance(data, dict):
            raise LeftAlone(f"its {key} is not an object")
    return data


def _drop(data: Json, keys: tuple[str, ...]) -> None:
    """Delete a nested key, and the objects that this leaves empty."""
    if len(keys) > 1:
        _drop(data[keys[0]], keys[1:])
    if len(keys) == 1 or not data[keys[0]]:
        del data[keys[0]]


def _parse_json(text: str) -> Json:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise LeftAlone(f"it is not plain JSON (line {error.lineno}: {error.msg})") from None
    except (ValueError, RecursionError):
        raise LeftAlone("it is not plain JSON") from None
    if not isinstance(data, dict):
        raise LeftAlone("it is not a JSON object")
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise LeftAlone("a key stands twice in one of its objects, and one of the two would be lost")
    return dict(pairs)


def _dump_json(data: Json, text: str) -> str:
    """In the file's own indentation, and byte for byte if nothing changed."""
    if data == _parse_json(text):
        return text
    indent = re.search(r"\n([ \t]+)\S", text)
    return json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n" if data else ""


_TOML_HEADER = f"[mcp_servers.{NAME}]\n"
# A table's lines, up to its last that is neither blank nor a comment: those may introduce the next table.
_TOML_BODY = r"(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#\[].*\n?)*"
_TOML_TABLE = rf"(?m)^{re.escape(_TOML_HEADER)}({_TOML_BODY})"
_TOML_TABLE_OR_CHILD = rf"(?m)(?:^\n)?^\[mcp_servers\.{NAME}(?:\..*)?\]\n{_TOML_BODY}"


def _parse_toml(text: str) -> Json:
    if sys.version_info < (3, 11):  # no parser: only a file that is all ours, whose values are JSON too, can be read
        if not text.strip():
            return {}
        try:
            if text.startswith(_TOML_HEADER):
                rows = (line.split(" = ", 1) for line in text.splitlines()[1:])
                return {"mcp_servers": {NAME: {key: json.loads(value) for key, value in rows}}}
        except ValueError:
            pass
        raise LeftAlone("reading TOML takes Python 3.11")
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise LeftAlone(f"it is not valid TOML ({error})") from None


def _proved(text: str, expected: Json) -> str:
    try:
        found = _parse_toml(text)
    except LeftAlone:
        found = None
    if found is None or {"mcp_servers": {}, **found} != {"mcp_servers": {}, **expected}:
        raise LeftAlone("its mcp_servers is laid out in a way that mjc cannot edit safely")
    return text
