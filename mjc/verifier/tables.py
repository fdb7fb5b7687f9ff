"""Totals in Markdown tables that do not fit their column or row."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mjc.verifier.findings import Finding
from mjc.verifier.numbers import Number, read_numbers, respell, rounds_to

MAX_RUN = 5000
_RULE = r" *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$"
_PLAIN_TOTAL = (
    r"(?:grand |overall )?(?:totals?|sum)(?: (?:costs?|amount|due|budget|hours|time|price))?(?: ?\(.*\))?:?"
    r"|[合总][ ]*计:?|总和|总数|总额|共计"
)
_ANY_TOTAL = r"\b(?:sub-?)?totals?\b|^sum\b|[合总小共] *计|总[和数额]"
_NOT_ADDITIVE = (
    r"\b(?:avg|average|mean|median|rate|ratio|price|per|each|unit cost|margin|max\w*|min|minimum|peak|unique|distinct"
    r"|rank|year|id|no|age|score"
    r"|growth|change|yoy|p[0-9]{2}|latency|cumulative|running|balance|coverage|accuracy|version|weighted)\b|[#/]|平均"
    r"|均[值价]|率|单价|增[长速幅]|[同环]比|累计|序号|排名|最[大高小低]|余额"
)
_ROUNDED = r"round|thousand|million|billion|approx|000s|'000|\(\$?[mk]\)|四舍五入|[万亿千]元|[万亿]"
_PARTIAL = (
    r"\btop [0-9a-z]+|selected|excerpt|partial|sample of|largest|not shown|omitted|overlap|parallel|more than one"
    r"|multiple|前[0-9三五十]|部分|节选|主要|并行|多选"
)
_UNLIKE_ROWS = r"optional|includ|incl\.|excl|memo|metric|measure|statistic|\bvalue\b|可选|其中|指标|含"
_FACTORS = r"\b(?:qty|quantity|units?|count|hours|days|nights|weight|multiplier)\b|数量|天数|人数|权重"
_PERIOD = r"[0-9]|^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)|[月季周]"
_EMPTY = ("", "-", "–", "—", "--", "n/a", "na", "nil", "$-", "$—", "$–", "无")


class Cell(NamedTuple):
    text: str
    start: int
    number: Number | None = None  # its offsets count from `start`
    value: Fraction | None = None  # negative in accounts' brackets, and 0 for a dash
    unit: str = ""


def check(prose: str, original: str) -> Iterator[Finding]:
    for header, rows, context in _tables(prose):
        for check_one in (_total_rows, _total_columns):
            for cell, parts, sure in check_one(header, rows, context):
                yield _finding(cell, parts, sure, prose, original)


def _tables(prose: str) -> Iterator[tuple[list[Cell], list[list[Cell]], str]]:
    """Each table that speaks of a total: its header, its rows, and the words around it."""
    for block in re.finditer(r"(?m)(?:^[^\n|]*\|[^\n]*(?:\n|\Z)){3,}", prose):
        lines = block[0].rstrip("\n").split("\n")
        rule = next(
            (n for n, line in enumerate(lines[:3]) if n and "-" in line and re.match(_RULE, line[:2000].rstrip())), 0
        )
        if not rule or not re.search(_ANY_TOTAL.replace("^sum", r"\bsum"), block[0].lower()):
            continue
        rows, at = [], block.start()
        for line in lines:
            rows.append(_cells(line, at))
            at += len(line) + 1
        around = (
            prose[max(0, block.start() - 300) : block.start()]
            + "\n".join(lines[:5])[:2000]
            + prose[block.end() : block.end() + 300]
        )
        header = rows[rule - 1]
        if all(len(row) == len(header) for row in rows[rule + 1 :]):
            yield header, rows[rule + 1 :], around.lower()


def _cells(line: str, at: int) -> list[Cell]:
    pieces = re.split(r"(?<!\\)\|", line)
    cells = []
    for piece in pieces:
        cells.append(_cell(piece.strip(), at + len(piece) - len(piece.lstrip())))
        at += len(piece) + 1
    return cells[not pieces[0].strip() : len(cells) - (not pieces[-1].strip())]


def _cell(text: str, start: int) -> Cell:
    if text.lower().replace(" ", "") in _EMPTY:
        return Cell(text, start, None, Fraction(0))
    numbers = read_numbers(text) if len(text) < 40 and re.search("[0-9]", text) else []
    if len(numbers) != 1 or not numbers[0].sure:
        return Cell(text, start)
    (number,) = numbers
    before, after = text[: number.start].replace(" ", ""), text[number.end :].strip()
    if not re.fullmatch(r"[-–+]?(?:[$€£¥]|US|USD|EUR|RMB)?\(?", before) or not re.fullmatch(
        r"\)?%?|[^\W\d]{1,8}|€", after
    ):
        return Cell(text, start)
    negative = "(" in before or before[:1] in ("-", "–")
    unit = "%" if number.percent or "%" in after else after.strip(")").lower().removesuffix("s")
    return Cell(text, start, number, -number.value if negative else number.value, unit)


def _label(row: Sequence[Cell]) -> str:
    return next((cell.text.lower() for cell in row[:3] if cell.value is None), "")


def _total_rows(header: list[Cell], rows: list[list[Cell]], context: str) -> Iterator[tuple[Cell, list[Cell], bool]]:
    labels = [_label(row) for row in rows]
    rounding = bool(re.search(_ROUNDED, context))
    totals = [n for n, label in enumerate(labels) if re.search(_ANY_TOTAL, label)]
    for index in totals[:50]:
        above = rows[:index]
        if (
            not 1 < len(above) <= MAX_RUN
            or re.search(_NOT_ADDITIVE, labels[index])
            or any(label in ("...", "…") for label in labels)
        ):
            continue
        columns = [n for n, cell in enumerate(rows[index]) if cell.number and n]
        usual = _usual(labels[:index], [n for n in totals if n < index], above)
        if all(_adds_up(_parts(above, usual, n), rows[index][n], rounding) for n in columns):
            continue
        ways = _ways(labels[:index], [n for n in totals if n < index], above)
        fitting = {
            n: [way for way in ways if _adds_up(_parts(above, way, n), rows[index][n], rounding)] for n in columns
        }
        witnesses = [
            way for n in columns for way in fitting[n] if sum(bool(p.value) for p in _parts(above, way, n)) > 1
        ]
        plain = (
            _is_plain(labels[index], header) and index == totals[-1] and (index == len(rows) - 1 or len(totals) == 1)
        )
        if witnesses:
            way = max(witnesses, key=lambda way: (witnesses.count(way), way == usual, len(way)))
        elif plain and not re.search(_PARTIAL, context):
            way = usual
        else:
            continue
        loose = not witnesses and bool(
            re.search(_UNLIKE_ROWS, " ".join([*labels, *(cell.text for cell in header)]).lower())
        )
        # Where rows have totals too, the slip may be in a cell that both take in.
        sure = bool(plain) and len(totals) == 1 and not any(re.search(_ANY_TOTAL, c.text.lower()) for c in header[1:])
        for n in columns:
            total, parts = rows[index][n], _parts(above, way, n)
            heading = " ".join([header[n].text, *(row[n].text for row in above[:3] if row[n].value is None)]).lower()
            heading = heading.replace("price", "") if len(columns) == 1 else heading
            if not fitting[n] and _is_wrong(total, parts, heading) and not _has_other_sum(parts, total, loose):
                yield total, parts, sure


def _is_plain(label: str, header: Sequence[Cell]) -> bool:
    """Whether it totals the whole table. "Total assets" may rest on rows that are not shown."""
    named = label.removeprefix("total ")
    return bool(re.fullmatch(_PLAIN_TOTAL, label)) or any(named == cell.text.lower() for cell in header[1:])


Way = tuple[tuple[int, int], ...]  # the rows that make a total, each with its sign


def _signs(labels: Sequence[str]) -> list[int]:
    return [-1 if re.match(r"less\b|minus\b|discount|refund|减|折扣|优惠", label) else 1 for label in labels]


def _usual(labels: list[str], totals: list[int], rows: list[list[Cell]]) -> Way:
    """Every row of figures that is neither a subtotal nor a part of another."""
    signs = _signs(labels)
    kept = (n for n, label in enumerate(labels) if n not in totals and not re.match(r"of which|其中|[-–↳└] ", label))
    return tuple((n, signs[n]) for n in kept if not _is_heading(rows[n]))


def _is_heading(row: Sequence[Cell]) -> bool:
    figures = [cell for cell in row[1:] if cell.number]
    if not figures:
        return not row[0].text or all(cell.value is not None for cell in row[1:])
    return all(re.fullmatch("(?:19|20)[0-9]{2}", cell.text) for cell in figures) and not row[0].text


def _ways(labels: list[str], totals: list[int], rows: list[list[Cell]]) -> list[Way]:
    """The ordinary ways to reach a total from the rows above it."""
    usual = _usual(labels, totals, rows)
    starts = sorted({0, *range(max(0, len(rows) - 30), len(rows) - 1), *totals[-5:], *(n + 1 for n in totals[-5:])})
    every = tuple((n, 1) for n, row in enumerate(rows) if n not in totals and not _is_heading(row))
    ways = [usual, every]
    for start in starts:
        items = tuple(step for step in usual if step[0] >= start)
        subtotals = tuple((n, 1) for n in totals if n >= start)
        after = tuple(step for step in items if totals and step[0] > totals[-1])
        ways += [
            tuple(step for step in every if step[0] >= start),
            items,
            tuple((n, 1) for n, _ in items),
            subtotals + after,
            subtotals[-1:] + after,
        ]
    return [way for way in dict.fromkeys(ways) if way]


def _parts(rows: list[list[Cell]], way: Way, column: int) -> list[Cell]:
    cells = ((rows[n][column], sign) for n, sign in way)
    return [cell if sign > 0 or cell.value is None else cell._replace(value=-abs(cell.value)) for cell, sign in cells]


def _sum(parts: Sequence[Cell]) -> Fraction:
    values = [part.value for part in parts if part.value]
    common = math.lcm(*(value.denominator for value in values))  # far quicker than adding fractions one by one
    return Fraction(sum(value.numerator * (common // value.denominator) for value in values), common)


def _adds_up(parts: Sequence[Cell], total: Cell, rounding: bool) -> bool:
    if total.number is None or total.value is None:
        return False
    whole = abs(_sum(parts))
    if whole == abs(total.value) or abs(whole - abs(total.value)) > total.number.step * 1000 * len(parts):
        return whole == abs(total.value)
    numbers = [part.number for part in parts if part.number]
    cents = total.number.step == Fraction(1, 100) and total.unit != "%" and total.number.scale == 1
    rounded = (
        total.unit == "%" or total.number.scale > 1 or (total.number.step < 1 and not cents)
        or (abs(total.value) >= 1000 and not cents and any(number.value % 5 for number in numbers))
        or total.value == 100 or rounding
    )  # fmt: skip
    slack = sum((number.step / 2 for number in numbers), Fraction()) if rounded else 0
    return rounds_to(whole, abs(total.value), total.number.step, slack)


def _is_wrong(total: Cell, parts: Sequence[Cell], heading: str) -> bool:
    """Whether a total that does not add up was meant to."""
    values = [part.value for part in parts if part.number and part.value is not None]
    if total.value is None or len(values) < 2 or any(part.value is None for part in parts):
        return False
    if (
        len({cell.unit for cell in (*parts, total) if cell.number} - {""}) > 1
        or len({c.number.currency for c in parts if c.number} - {""}) > 1
    ):
        return False
    whole = _sum(parts)
    is_share = (
        total.unit == "%" or any(part.unit == "%" for part in parts) or re.search("%|percent|share|占比|比例", heading)
    )
    if is_share:
        return (
            total.value == 100
            and 75 < whole < 125
            and min(values) >= 0
            and max(values) < 100
            and not re.search("change|growth|rate|率", heading)
        )
    if re.search(
        _NOT_ADDITIVE,
        re.sub(r"(?:total|year) (?:price|end\w+)|/ ?(?:mo|month|yr|year)|per (?:month|year)", "", heading),
    ):
        return False
    if min(values) <= total.value <= max(values) and min(values) >= 0:
        return False  # an average, a largest, or a count of distinct things
    return bool(whole) and Fraction(1, 2) <= total.value / whole <= Fraction(3, 2)


def _has_other_sum(parts: Sequence[Cell], total: Cell, loose: bool) -> bool:
    """A row may be taken away, be an unlabelled subtotal or, in a `loose` table, be left out."""
    whole, values = _sum(parts), [cell.value for cell in parts if cell.value]
    if any(total.value == whole - 2 * value or (loose and total.value == whole - value) for value in values):
        return True
    if len(values) < 4 and math.prod(values) == total.value:
        return True
    sums = (
        value
        for n, value in enumerate(values[:60])
        if any(value in (sum(values[max(0, n - run) : n]), sum(values[n + 1 : n + 1 + run])) for run in range(2, 9))
    )
    return any(abs(total.value or Fraction()) <= abs(whole - value) for value in sums)


def _total_columns(header: list[Cell], rows: list[list[Cell]], context: str) -> Iterator[tuple[Cell, list[Cell], bool]]:
    rounding = bool(re.search(_ROUNDED, context))
    for index, heading in enumerate(header[:100]):
        figured = [row for row in rows if row[index].number] if re.search(_ANY_TOTAL, heading.text.lower()) else []
        if index < 3 or not figured:
            continue
        plain = bool(re.fullmatch(_PLAIN_TOTAL, heading.text.lower()))
        starts = range(max(1, index - 15), index - 1)
        fitting = {start: [_adds_up(row[start:index], row[index], rounding) for row in figured] for start in starts}
        start = max(fitting, key=lambda start: (sum(fitting[start]), -start))
        shown = sum(
            fits and sum(bool(c.value) for c in row[start:index]) > 1 for fits, row in zip(fitting[start], figured)
        )
        headings = " ".join(cell.text for cell in header[start:index]).lower()
        alike = all(re.search(_PERIOD, cell.text.lower()) for cell in header[start:index]) or all(
            cell.number and cell.number.currency for cell in figured[0][start:index]
        )
        obvious = plain and alike and len(figured) < 3 and not re.search(f"{_NOT_ADDITIVE}|{_FACTORS}", headings)
        if (shown * 2 < len(figured) and not obvious) or (re.search(_FACTORS, headings) and shown < 2):
            continue
        sure = plain and not re.search(_ANY_TOTAL, _label(rows[-1]))
        for number, row in enumerate(figured):
            parts, total = row[start:index], row[index]
            if any(fits[number] for fits in fitting.values()) or total.unit == "%":
                continue
            if _is_wrong(total, parts, _label(row)) and not _has_other_sum(parts, total, not shown):
                yield total, parts, sure


def _finding(total: Cell, parts: list[Cell], sure: bool, prose: str, original: str) -> Finding:
    assert total.number is not None
    span = (total.start, total.start + len(total.text))
    right = _sum(parts)
    right = abs(right) if total.value != total.number.value else right
    mended = respell(total.number, right, original[slice(*span)])
    added = (
        " + ".join(" ".join(part.text.split()) for part in parts if part.number)
        if len(parts) < 9
        else f"The {len(parts)} figures"
    )
    signed = any(
        part.number and part.value != part.number.value and "(" not in part.text and "-" not in part.text
        for part in parts
    )
    said = (
        f"{'The figures, less the deductions,' if signed else added} add up to {' '.join(mended.split())}, not"
        f" {' '.join(total.text.split())}."
    )
    edit = (total.start + total.number.start, total.start + total.number.end, mended)
    return Finding("table", span, said, edit, sure and total.unit != "%")
