"""Keeps a CI runner from obeying what a report prints.

GitHub reads `::command` at the start of a line, indented or not, and `##[command]` anywhere in one. Azure Pipelines
and TeamCity read `##vso[` and `##teamcity[` likewise.
"""

from __future__ import annotations

import re
from typing import Any

from mjc.text import json_line

_BRACKETED = r"(?i)(?<=#)#(?=(?:vso|teamcity)?\[)"


def inert(text: str) -> str:
    """Spoil one character of each command, so that columns stay in line."""
    return re.sub(r"(?m)^([^\S\n]*:):", "\\1\ufffd", re.sub(_BRACKETED, "\ufffd", text))


def inert_json(data: Any) -> str:
    """One line of JSON. It loses nothing, since an escape spells the character."""
    return re.sub(_BRACKETED, r"\\u0023", json_line(data))
