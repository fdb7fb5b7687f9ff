"""Transcripts in the shapes that the agents document."""

import json

FILLER = " The deck was inspected along its whole length, and the report on it is attached below." * 3
WRONG = "The bridge opened in 1958." + FILLER
RIGHT = "The bridge opened in 1932." + FILLER


def claude(role, content, **flags):
    blocks = [{"type": "text", "text": content}] if role == "assistant" and isinstance(content, str) else content
    return {"type": role, "uuid": "u", "parentUuid": None, "message": {"role": role, "content": blocks}, **flags}


def claude_tool(output):
    use = claude("assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {}}])
    return [use, claude("user", [{"type": "tool_result", "tool_use_id": "t", "content": output}])]


def codex(role, text):
    block = {"type": "input_text" if role == "user" else "output_text", "text": text}
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": [block]}}


def openclaw(role, text):
    message = {"role": role, "content": [{"type": "text", "text": text}]}
    return {"type": "message", "id": "e", "parentId": None, "message": message}


def lines(*entries):
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries).encode()


def append(path, data):
    with open(path, "ab") as stream:
        stream.write(data)
