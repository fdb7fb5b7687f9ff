"""Comments that switch checks off for a passage: <!-- mjc-disable arithmetic --> ... <!-- mjc-enable -->."""

from __future__ import annotations

import bisect
import re

CHECKS = ("arithmetic", "percentage", "date-span", "weekday", "date", "duration", "unit", "table", "source")
_SWITCH = (
    r"(?:<!--|\[//\]: # \(|//|#|%) *mjc[-: ] ?(disable-next-line|disable-line|disable|enable|off|on)\b([-a-z, ]{0,200})"
)


class Switches:
    """The text under review cannot switch `injection` off."""

    def __init__(self, text: str) -> None:
        self._starts = [0]
        self._states = [frozenset[str]()]
        self._lines: dict[int, frozenset[str]] = {}
        self._breaks = [match.start() for match in re.finditer("\n", text)] if "mjc" in text else []
        for match in re.finditer(_SWITCH, text) if "mjc" in text else ():
            names = frozenset(re.findall("[a-z]+(?:-[a-z]+)*", match[2].partition("--")[0]) or CHECKS)
            if match[1].endswith("line"):
                line = bisect.bisect_left(self._breaks, match.start()) + ("next" in match[1])
                self._lines[line] = self._lines.get(line, frozenset()) | names.intersection(CHECKS)
            else:
                off = self._states[-1]
                self._states.append(off - names if match[1] in ("enable", "on") else off | names.intersection(CHECKS))
                self._starts.append(match.start())

    def silence(self, check: str, at: int) -> bool:
        on_line = self._lines.get(bisect.bisect_left(self._breaks, at), ())
        return check in on_line or check in self._states[bisect.bisect_right(self._starts, at) - 1]
