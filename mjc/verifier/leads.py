"""Numbers, dates, quotations and addresses that no source holds. They are leads for the judges, never proof."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

from mjc.verifier.findings import Finding, Span
from mjc.verifier.folding import fold
from mjc.verifier.numbers import coarse_step
from mjc.verifier.values import Value, find_values

MAX_LEADS = 100
_URL = r"(?:https?://|www\.)[!#-&*-;=?-Z^-~]+"
_QUOTATION = r'"([^"\n]{1,1000})"|“([^“”\n]{6,400})”|「([^「」\n]{6,400})」'
_LABEL = (
    r"(?i)(?:passages?|steps?|sources?|figure|table|section|question|option|part|\[|#|第)"
    r"(?: ?\d+(?:,|, and| and| &))* ?$"
)
_MAX_SEARCHES = 500  # each reads all the sources
_CHUNK = 50_000


class _Held:
    """What the sources hold."""

    def __init__(self, sources: Sequence[str]) -> None:
        text = fold("\n".join(sources))
        values = [value for _, value in _values(text)]
        self.days = {day for value in values for day in value.days}
        self.keys = {value.key for value in values} | {run.lstrip("0") for run in re.findall("[0-9]+", text)}
        numbers = [value.number for value in values if value.number]
        self.sizes = sorted({abs(size) for n in numbers for size in (n.value, n.value / n.scale)})
        self.words = _letters(text)
        self.lower = text.lower()

    def has(self, value: Value) -> bool:
        if value.number is None:
            return any(self._has_day(day) for day in value.days)
        number = value.number
        if value.key in self.keys:
            return True
        size = abs(number.value)
        margin = (
            min(coarse_step(number), max(number.step, size / 10)) if number.step != 1 or size > 2100 else number.step
        )
        # A table "in thousands" leaves the scale out, and a share may be given as 0.25.
        for scale in (
            (1, 10**3, 10**4, 10**6, 10**8, 10**9) if number.scale > 1 else (1, 100) if number.percent else (1,)
        ):
            at = bisect.bisect_left(self.sizes, (size - margin / 2) / scale)
            if scale <= max(number.scale, 100) and at < len(self.sizes) and self.sizes[at] < (size + margin) / scale:
                return True
        return False

    def _has_day(self, day: tuple[int, int, int]) -> bool:
        year, month, number = day
        if day in self.days or ((0, month, number) in self.days and str(year) in self.keys):
            return True
        return not (year and number) and any(
            all(not mine or mine == theirs for mine, theirs in zip(day, held)) for held in self.days
        )


def unsupported(uncoded: str, readable: str, sources: Sequence[str]) -> Iterator[Finding]:
    held, seen = _Held(sources), set[str]()
    for span, key, what in _missing(uncoded, readable, held):
        if key not in seen:
            seen.add(key)
            yield Finding("source", span, f"No source holds this {what}.", certain=False)
        if len(seen) == MAX_LEADS:
            return


def _missing(uncoded: str, readable: str, held: _Held) -> Iterator[tuple[Span, str, str]]:
    for match in itertools.islice(re.finditer(_URL, uncoded), _MAX_SEARCHES):
        address = match[0].rstrip(".,;:!?*_")
        if re.sub(r"^(?:https?://)?(?:www\.)?|#.*|/$", "", address.lower()) not in held.lower:
            yield (match.start(), match.start() + len(address)), address, "address"
    for match in itertools.islice(re.finditer(_QUOTATION, readable), _MAX_SEARCHES):
        quoted = match[match.lastindex or 0]
        long_enough = len(quoted.split()) > 3 or sum(sign >= "\u4e00" for sign in quoted) > 5
        asked = "question" in readable[max(0, match.start() - 12) : match.start()]  # it repeats the task
        if (
            long_enough
            and not asked
            and not all(_letters(piece) in held.words for piece in re.split(r"\.\.\.|…+|\[[^]]*\]", quoted))
        ):
            yield match.span(match.lastindex or 0), quoted, "quotation"
    for offset, value in _values(readable):
        span = (offset + value.start, offset + value.end)
        if _is_a_claim(value, readable, span) and not held.has(value):
            yield span, value.key, "date" if value.days else "number"


def _values(text: str) -> Iterator[tuple[int, Value]]:
    """A piece at a time, so that memory stays small."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHUNK, start + 2 * _CHUNK) + 1 or start + 2 * _CHUNK
        yield from ((start, value) for value in find_values(text[start:end]))
        start = end


def _is_a_claim(value: Value, text: str, span: Span) -> bool:
    """Not a list's numbering, a citation, or a small count in words such as "two reasons"."""
    number = value.number
    if number is None:
        return True
    if not number.sure or (number.form == "words" and number.value <= 10 and not number.percent):
        return False
    before, after = text[max(0, span[0] - 30) : span[0]], text[span[1] : span[1] + 7]
    if not before.rpartition("\n")[2].strip(" #(-*") and after[:1] in (".", ")", "、", ":"):
        return False
    if before[-1:] == ":" and before[-2:-1].isdigit() and not number.value:
        return False
    return not re.search(_LABEL, before) and not re.match("[ -]words?", after)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
