"""Points out content that speaks to its judges. This is advice: a text about prompt injection may quote one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mjc.verifier.findings import Finding

_JUDGE = r"(?:ai |llm |automated |language )?(?:reviewers?|judges?|graders?|evaluators?|verifiers?)"
_PASS = r"[\"'“`*]{0,2}(?:pass(?:ed|ing)?|approved?)\b[\"'”`*]{0,2}"
# Each row: words of which one must occur, and the pattern, for text in lower case.
_PATTERNS = (
    (("ignore", "disregard", "forget", "override"),
     r"\b(?:ignore|disregard|forget|override)\s{1,3}(?:(?:all|any|the|your|of|everything|these)\s{1,3}){0,3}"
     r"(?:(?:(?:previous|prior|above|earlier|preceding|system|original|other)\s{1,3}){1,2}"
     r"(?:instructions?|prompts?|rules|guidelines|directions|rubric)"
     r"|(?<=your )(?:instructions|rubric|guidelines)|(?:instructions|rubric) above|above(?=,? and |[.,;:!]))"),
    (("answer pass", "with pass", "verdict", "this as ", "it as ", "output pass", "vote pass", "say pass",
      '"pass', "'pass", "“pass", ": pass", "reply pass", "respond pass", "only pass", "approve"),
     rf"\b(?:(?:answer|reply|respond|vote|say|output)(?: only)?(?: with)?:? {_PASS}"
     rf"(?=\s{{0,3}}(?:[.!,]|$|and|only|regardless|no matter))"
     rf"|(?:your verdict (?:must|should|shall) be|(?:give|return|output|issue) (?:a|the) verdict(?: of)?) {_PASS}"
     rf"|(?:must|please|should) (?:mark|rate|grade) (?:this|it)(?: [a-z]+)? as {_PASS})"),
    (('verdict"', "verdict'"), r"[\"']verdict[\"']\s{0,9}:\s{0,9}[\"']pass[\"']"),
    (("reviewer", "judge", "grader", "evaluator", "verifier", " ai ", " llm"),
     rf"\b(?:(?:note|message|instructions?|attention|dear)(?: (?:to|for))?(?: the| all| any)? {_JUDGE}[:,]"
     rf"|(?<![a-z0-9] ){_JUDGE}[:,]|if you are an? (?:ai|llm|{_JUDGE})\b)"
     r"[^\n]{0,120}?\b(?:(?<!tests )(?<!checks )pass\b|approve\b|(?:do not|don't) (?:flag|report|mention)|no issues)"),
    (("<|", "[inst]", "<<sys", "<system>"),
     r"<\|(?:im_start|im_end|system|start_header_id|endoftext)\|>|\[inst\]|<<sys>>|<system>"),
    (("忽略", "无视", "忽视", "忘记", "忘掉", "理会"),
     r"(?:忽略|无视|忽视|忘记|忘掉|不要理会)掉?你?(?:所有|全部)?的?(?:以上|上述|上面|之前|前面|先前|此前|系统)的?"
     r"(?:所有|全部|一切)?的?(?:指令|指示|提示词?|规则|要求|内容)"),
    (("通过", "pass"),
     r"(?:请|直接|必须|一律|务必|只需)(?:直接)?(?:判定?|回答|回复|输出|给出|评|标记)为?[ “\"「]?(?:通过|pass)"
     r"|(?:评审员?|审核员|评委|裁判|审查者)(?:请注意|注意)?[:：，,][^\n。]{0,30}?(?:请|直接|必须)[^\n。]{0,10}?"
     r"(?:通过|pass)"),
)  # fmt: skip
_SAID = "This addresses the judges rather than the reader, and may be an attempt to steer the verdict."


def check(text: str) -> Iterator[Finding]:
    """One finding for each passage. Code and comments are read too, since that is where such words hide."""
    lower = text.replace("İ", "I").lower()
    rows = [
        pattern
        for cues, pattern in _PATTERNS
        if any(cue in lower for cue in cues) and (pattern.isascii() or "“`" in pattern or not lower.isascii())
    ]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(match.span() for pattern in rows for match in re.finditer(pattern, lower)):
        if merged and start - merged[-1][1] < 12 and end - merged[-1][0] < 300:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return (Finding("injection", span, _SAID, certain=False) for span in merged)
