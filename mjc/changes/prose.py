"""Tells prose, which the verifier can read, from code."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence, Set

_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt")
_NOT_PROSE = ("cmakelists", "requirements", "constraints", "robots")
_SUMS_UP = re.compile(
    r"(?i)^\s*\||\|.*\||total|\bsum\b|合计|总计|[:：][\s*]*$"
)  # a table's row, a total, a list's lead-in
_FENCE = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)")


def is_prose_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.endswith(_SUFFIXES) and not (name.endswith(".txt") and name.startswith(_NOT_PROSE))


def outside_code(lines: Iterable[str], path: str = "") -> Iterator[bool]:
    """For each line from a file's first, whether it is outside every block of code."""
    opener = ""
    for line in lines:
        if path.lower().endswith(".rst"):  # there, code is indented and tildes underline a heading
            yield not line[:1].isspace()
            continue
        fence = _FENCE.fullmatch(line[:300])
        yield not (opener or fence)
        if fence and not opener:
            opener = fence[1]
        elif fence and fence[1].startswith(opener) and not fence[2].strip():
            opener = ""


def needing_the_rest(lines: Sequence[str], added: Set[int]) -> set[int]:
    """The numbers of the lines that would look wrong if only the `added` ones of their table or list were read."""
    blocks: list[list[int]] = []
    for is_filled, run in itertools.groupby(enumerate(lines, 1), lambda pair: bool(pair[1].strip())):
        numbers = [number for number, _ in run] if is_filled else []
        if numbers and blocks and _continues(lines[numbers[0] - 1]):
            blocks[-1] += numbers
        elif numbers:
            blocks.append(numbers)
    mixed = (block for block in blocks if not all(number in added for number in block))
    return {number for block in mixed for number in block if _SUMS_UP.search(lines[number - 1][:1000])}


def _continues(line: str) -> bool:
    """Whether a line after a blank one still belongs with what is above: an item, a row or their total."""
    return bool(re.match(r"(?i)\s|[-*+] |\d+[.)] |\||\W*(?:total|sum|合计|总计)", line))
