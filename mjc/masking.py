"""Masks secrets before text is sent or stored. A mask is as long as its secret, so every offset stays true."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mjc.text import well_formed

_EDGE = r"(?<![A-Za-z0-9_-])"
_NAMES = ("key", "secret", "token", "password", "passwd")

# Each row: lower-case words of which one must occur (most text skips most patterns), and the pattern.
# Group 1 is the secret.
_PATTERNS = (
    (("private key",), r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
                       r"((?:\s|\\[nr]|[-+](?=\w)|[\w+/=]{16,}|[\w+/]+={0,2}(?=\s*(?:\\n|[-+])?-----END)"
                       r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*)+)"),
    (("sk-", "tvly-", "glpat-", "xox"), _EDGE + r"((?:sk|tvly|glpat|xox[abeprs])-"
                                                r"(?=[A-Za-z_-]{0,99}\d|[a-z_-]{0,99}[A-Z])[A-Za-z0-9_-]{16,})"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "hf_", "npm_", "k_live_", "k_test_"),
     _EDGE + r"((?:gh[pousr]|hf|npm|[sr]k_live|[sr]k_test)_[A-Za-z0-9]{20,}|github_pat_\w{20,})"),
    (("akia", "asia", "aiza"), _EDGE + r"((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[A-Za-z0-9_-]{30,})"),
    (("eyj",), _EDGE + r"(eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,})"),
    (("bearer ", "basic "), r"(?i)(?:bearer|authorization: basic) ((?=[a-z._~+/-]{0,99}[\d=])[\w.~+/=-]{16,})"),
    (("://",), r"://[^\s:/@]{1,99}:([^\s/@]{3,200})@"),
    (_NAMES, r"""(?ia)(?:(?:api|access|secret|private)[_-]?key|secret|token|passw(?:or)?d)"""
             r"""["']?[ \t]{0,9}[:=][ \t]{0,9}["']?"""
             r"((?=[a-z_.+/-]{0,99}\d)(?=[\d_.+/-]{0,99}[a-z])[\w.+/=!@#$%^&-]{12,200})(?![\w(\[])"),
)  # fmt: skip


def mask(text: str, known: Iterable[str] = ()) -> str:
    """Mask the `known` keys, and whatever has the shape of a key, token, password or private key."""
    text = well_formed(text)
    for secret in known:
        if len(secret) >= 8:  # a stand-in such as "none" would mask ordinary words
            text = text.replace(secret, _cover(secret))
    lowered = text.lower()
    for cues, pattern in _PATTERNS:
        if any(cue in lowered for cue in cues):
            text = re.sub(pattern, _cover_group, text)
    return text


def _cover(secret: str) -> str:
    return re.sub(r"\S", "*", secret)


def _cover_group(match: re.Match[str]) -> str:
    start, end = (offset - match.start() for offset in match.span(1))
    return match[0][:start] + _cover(match[1]) + match[0][end:]
