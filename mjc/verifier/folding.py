"""Spells each sign one way. Every character keeps its offset."""

from __future__ import annotations

import re

_KEPT_WIDE = "，；！？"  # these end a clause, where their ASCII forms may be part of a number or of a formula
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in _KEPT_WIDE}
_SIGNS = str.maketrans("\ufeff\xa0\u2009\u202f\u3000\u200b−‐‑✕✖⨯∗⋅∙⁄∕￥İ〜º", "      ---×××*··//¥I~°")
_FOLDS = {**_NARROW, **_SIGNS}


def fold(text: str) -> str:
    """Full-width forms become ASCII, odd spaces become plain, and a line ends in a line feed alone."""
    text = text.replace("\r\n", " \n").replace("\r", "\n").replace("\t", " ")
    if text.isascii():
        return text
    if "，" in text:
        text = re.sub("(?<=[０-９])，(?=[０-９]{3}(?![０-９]))", ",", text)
    if "\u202f" in text or "\u2009" in text or "\xa0" in text:
        text = re.sub("(?<=[0-9])[\u2009\u202f\xa0](?=[0-9]{3}(?![0-9]))", ",", text)
    return text.translate(_FOLDS)
