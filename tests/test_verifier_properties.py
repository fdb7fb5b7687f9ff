"""A true statement, in any spelling, raises nothing; the same with one figure changed is caught."""

import datetime
import random
from fractions import Fraction

import pytest

from mjc.verifier import verify
from mjc.verifier.values import find_values
from tests.support.verifier_statements import TRUE, false_statements, lines

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def chinese(number):
    spelt = ""
    for place, sign in ((1000, "千"), (100, "百"), (10, "十"), (1, "")):
        digit = number // place % 10
        spelt += "零一二三四五六七八九"[digit] + sign * bool(digit)
    return spelt.strip("零").replace("零零", "零")


def speller(rng):
    return rng.choice([str, "{:,}".format, "${:,}".format, "${:,.2f}".format, "**{}**".format, wide])


def wide(number):
    return str(number).translate(WIDE)


def a_date(rng):
    return datetime.date(1990, 1, 1) + datetime.timedelta(rng.randrange(15000))


def date_speller(rng):
    return rng.choice(["{0:%B} {0.day}, {0.year}", "{0.day} {0:%b} {0.year}", "{0:%Y-%m-%d}"]).format


def arithmetic(rng):
    a, b, c, spell = rng.randint(11, 900), rng.randint(2, 90), rng.randint(101, 999), speller(rng)
    times, over, gap = rng.choice(["*", "×", "x", "\\times"]), rng.choice("/÷"), rng.choice(["", " "])
    left, right = rng.choice(
        [
            (f"{spell(a)} {times} {b} + {spell(c)}", a * b + c),
            (f"({spell(a)}{gap}+{gap}{spell(c)}) {times} {b}", (a + c) * b),
            (f"{spell(a * b)} {over} {b}", a),
            (f"{spell(a + c)} - {spell(c)}", a),
        ]
    )
    return lambda off: f"So we get {left} = {spell(right + off)} in all."


def chinese_arithmetic(rng):
    a, b = rng.randint(20, 4000), rng.randint(20, 4000)
    return lambda off: f"{chinese(a)}加{chinese(b)}等于{chinese(a + b + off)}。"


def change(rng):
    before, percent, spell = rng.randint(2, 14) * 100, rng.randint(5, 80), speller(rng)
    up = rng.random() < 0.5
    after = before + before * percent // 100 * (1 if up else -1)
    noun, verb, zh = ("increase", "rose", "增长") if up else ("decrease", "fell", "下降")
    form = rng.choice(
        [
            f"It went from {{0}} to {{1}}, a {{2}}% {noun}.",
            f"It {verb} {{2}} percent, from {{0}} to {{1}}.",
            f"It {verb} by {{2}}% to {{1}} from {{0}}.",
            f"销量从{{0}}{zh}到{{1}}，{zh}了{{2}}%。",
        ]
    )
    return lambda off: form.format(spell(before), spell(after), percent + off)


def share(rng):
    whole = rng.randint(40, 900)
    part = rng.randint(1, whole * 4 // 5)
    form = rng.choice(["{0} of {1} ({2:.1f}%)", "{0} out of {1} users, or {2:.0f}%.", "{1}人中有{0}人，占{2:.1f}%。"])
    return lambda off: form.format(part, whole, 100 * part / whole + off)


def discount(rng):
    price, tenths = rng.randint(20, 90) * 10, rng.randint(6, 9)
    form = rng.choice(
        [f"{100 - tenths * 10}% off ${price} is ${{}}.", f"原价{price}元，打{chinese(tenths)}折后是{{}}元。"]
    )
    return lambda off: form.format(price * tenths // 10 + off * 2)


def average(rng):
    numbers = [rng.randint(20, 99) for _ in range(rng.randint(3, 6))]
    form, comma = rng.choice([("The average of {} is {:.2f}.", ", "), ("{}的平均数是{:.1f}。", "、")])
    return lambda off: form.format(comma.join(map(str, numbers)), sum(numbers) / len(numbers) + off)


def span(rng):
    first, days, spell = a_date(rng), rng.randint(2, 400), date_speller(rng)
    form = rng.choice(["From {} to {} is {} days.", "It began {}, ended {}, and took {} days.", "从{}到{}共{}天。"])
    return lambda off: form.format(spell(first), spell(first + datetime.timedelta(days)), days + off)


def weekday(rng):
    day, spell = a_date(rng), date_speller(rng)
    form = rng.choice(["It was on {0:%A}, {1}.", "{1} is a {0:%A}.", "Due {1} ({0:%a})"])
    return lambda off: form.format(day + datetime.timedelta(off), spell(day))


def duration(rng):
    first, minutes = datetime.datetime(2020, 1, 1, rng.randrange(24), rng.randrange(60)), rng.randint(20, 300)
    spell = rng.choice(["{:%H:%M}", "{:%I:%M %p}"]).format
    last = first + datetime.timedelta(minutes=minutes)
    return lambda off: f"It ran from {spell(first)} to {spell(last)} ({minutes + off} minutes)."


def conversion(rng):
    size = rng.randint(2, 30)
    form, factor, zero = rng.choice(
        [
            ("{} miles is {:.1f} km.", 1.609344, 0),
            ("{} hours = {:.0f} minutes", 60, 0),
            ("{}°C equals {:.1f}°F.", 1.8, 32),
            ("{}公斤等于{:.2f}磅。", 2.20462262, 0),
        ]
    )
    return lambda off: form.format(size, size * factor + zero + off)


def table(rng):
    cells, spell = [rng.randint(20, 150) * 5 for _ in range(rng.randint(2, 3))], speller(rng)
    rows = "".join(f"| Row {letter} | {spell(cell)} |\n" for letter, cell in zip("abc", cells))
    label = rng.choice(["Total", "**Total**", "合计"])
    return lambda off: f"| Item | Amount |\n|---|--:|\n{rows}| {label} | {spell(sum(cells) + off)} |\n"


@pytest.mark.parametrize(
    "make",
    [arithmetic, chinese_arithmetic, change, share, discount, average, span, weekday, duration, conversion, table],
)
def test_a_true_statement_passes_and_one_changed_figure_is_caught(make):
    rng = random.Random(make.__name__)
    for _ in range(150):
        state = make(rng)
        assert verify(state(0)) == [], state(0)
        wrong = state(rng.choice([3, 4, 6]))
        assert [issue.status for issue in verify(wrong)] == ["certain"], wrong


def test_every_spelling_of_a_number_has_one_key():
    rng = random.Random(1)
    for _ in range(200):
        number = rng.randint(20, 9999)
        spellings = (
            f"{number * 10**4:,}",
            f"{number}万",
            f"{chinese(number)}万",
            f"${number / 100}M",
            wide(number * 10**4),
        )
        for spelling in spellings:
            (value,) = find_values(spelling)
            assert (value.key, value.number.value) == (str(number * 10**4), Fraction(number * 10**4)), spelling


def test_mangled_statements_never_crash_and_quotes_stay_exact():
    rng = random.Random(2)
    texts = [text for _, text, _ in false_statements()] + lines(TRUE)
    for _ in range(3000):
        text, other = rng.choice(texts), rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            at, start = rng.randrange(len(text) + 1), rng.randrange(len(other))
            piece = rng.choice([other[start : start + rng.randint(0, 8)], "0", "-", "\r\n", "%", "万"])
            text = text[:at] + piece + text[at + rng.randint(0, 2) :]
        for issue in verify(text, [other]):
            assert issue.quote and issue.quote == text[issue.start : issue.end], text
