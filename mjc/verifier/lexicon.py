"""The words for numbers. Kept apart from their readers, so that a text with nothing to check imports little."""

from __future__ import annotations


def wordset(spelt: str) -> frozenset[str]:
    return frozenset(spelt.split())


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ENGLISH = {word: n for n, word in enumerate(_SMALL.split())} | {w: n * 10 for n, w in enumerate(_TENS.split(), 2)}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

DIGITS = dict(zip("零一二三四五六七八九〇两兩", (*range(10), 0, 2, 2)))
PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
CHINESE = "".join([*DIGITS, *PLACES])
