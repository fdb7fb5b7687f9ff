"""Whether the text itself stands behind a statement: it may hedge, quote, deny or correct it, or be source code."""

from __future__ import annotations

import re
from functools import cached_property

from mjc.verifier.findings import Finding, Span

_HEDGE_BEFORE = (
    r"(?:\b(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost|circa|some|estimated|over|under|above|below"
    r"|(?:more|less|fewer|longer) than|at (?:least|most)|(?<!add )(?<!adds )(?<!added )(?<!adding )(?<!sum )up to"
    r"|close to|upwards of|maybe|perhaps|within|say)(?: an?)?"
    r"|[~≈<≥≤]|(?<![-=])>|\\approx|\\sim|(?:约|大概|近|超过?|逾|不到|不足|至少|最多|差不多|估计"
    r"|[高低多少大小]于)[为是有了合]?) *[-+]?$"
)
_HEDGE_AFTER = (
    r"\+(?! ?[0-9($])|-?ish\b|(?: ?[a-z]+)?,? \(?(?:or so|or more|or less|give or take|roughly|approx|at least|at most"
    r"|rounded)"
    r"|[^\x00-\x7f，。]{0,3}(?:左右|上下|以上|以下|以内|出头)| ?[个万]?[多余来几]| ?±"
)
_DENIAL = (
    r"\b(?:wrong(?:ly)?|incorrect(?:ly)?|mistak(?:es?|en(?:ly)?)|erroneous(?:ly)?|false(?:ly)?(?![ -](?:pos|neg|alarm))"
    r"|untrue|typos?|misprint|miscalcul\w+|misstat\w+|fallac\w+|myth|absurd|nonsense|contradict\w*|impossible|invalid"
    r"|bogus|buggy|bad (?:sum|math\w*|arithmetic|example|answer)|bug (?:made|makes|caus\w+|where)|oops|hallucinat\w+"
    r"|nonexistent|non-existent|no such|corrected|correction|erratum|(?:an|the|this|that) error(?! rate| count| budget)"
    r"|(?:not|n't|never)(?: be| a| an)? (?:true|correct|right|valid|possible|hold|add up|work|exist|equal|the case|real"
    r"|solution|match|satisf\w+))\b"
    r"|[≠❌✗✘]|\\neq?\b|错误(?!率|数)|[是算写说弄搞记出有]错|错[了的在]|不对|有误|不正确|不成立|不存在|不可能"
    r"|[误谬][写算称认以为论]|笔误|矛盾|更正|纠正|无效"
)
_REPORTED = (
    r"\b(?:claim(?:s|ed|ing)|claim that|says?|said|saying|wrote|(?:don't|not|never) write|thinks?|thought|believe[sd]?"
    r"|insist(?:s|ed)?"
    r"|argue[sd]|declare[sd]|(?:earlier|previously|originally) (?:put|had|gave)|(?:draft|version) (?:had|read|gave)"
    r"|assert(?:s|ed)?|stat(?:ed|ing)|states that|answered|student's answer|but got|suppose|imagine|pretend|whether"
    r"|prove that|instead of"
    r"|rather than|rejects?|rejected|flags?|catch(?:es)?|no way|neither|nor|(?:there is|there's) no"
    r"|(?:not|n't) (?:mean|make|imply))\b"
    r"|\b(?:if|unless|never|not|assum(?:e|ing)(?: that)?) *$|声称|[他她们人]说|说[:，]? *$|以为|认为|写[成着道了]|算成"
    r"|假[设如]|如果 *$|并非|不是|是否|没有 *$"
)
_CORRECTED = (
    r"\b(?:should (?:be|have|read)|actually|in fact|really|i mean"
    r"|but (?:it|that|the (?:answer|result|sum|total))(?:'s| is| was| equals)|(?:fixed|changed) (?:it|this|that)|sorry"
    r"|wait|correct (?:answer|value|figure|result|total|sum|date))\b"
    r"|(?:[-—–(,→]|\\text\{) *(?:no|nope|too (?:high|low|big|small|large|much|many|few))\b[.,!)\n]"
    r"|应该?[为是]|其实|实际[上为是应]|正确[的答结]|抱歉"
)
_LOOKS_BACK = (
    r"\W*(?:(?:but|however|well|hmm|sorry|no),? )*(?:this|that|it|which|these|both|the above|wrong|incorrect|false|oops"
    r"|correction"
    r"|wait|actually|not|since|the (?:correct|right)|[这那此显不错但更抱其应正]|实际|以上)"
)
_QUOTES = (("“", "”"), ("‘", "’"), ("「", "」"), ("『", "』"), ("《", "》"), ("«", "»"))
_CODE_LINE = (
    r"\s*(?:(?:def|class|func|fn|function) [\w.]+ ?[(:{<]|import [\w.{\"(*]+(?: as \w+|;|,.*| .*from .*)?\s*$"
    r"|from [\w.]+ import "
    r"|(?:const|let|var|val|int|double|float|export|static|public|private) [\w ]+ ?[=(:]\s?[^=]*$|#include|#define|#!"
    r"|//|/\*|\*/"
    r"|assert\b|return\b[^.]*$|>>> |\$ [a-z]|[})\]]+[;,]?\s*$|(?:if|elif|for|while|with) .*[=(<>].*:\s*$|(?:else|try):"
    r"|[A-Za-z_][\w.]*(?:\[[^]]*\])? [-+*]?= [^=]*(?:#|//|[\"'\[{]|\w\()|\w+_\w+ = [^=]*$"
    r"|[a-z_][\w.]*\(.*\);?\s*(?:$|#|//)"
    r"|(?:SELECT|INSERT|UPDATE|WHERE) )|.*(?:[)\]\"'];|\) ?\{)\s*$|.*[^\s:]\s+(?://|#) "
)
_REACH = 400


class Stance:
    def __init__(self, prose: str) -> None:
        self._prose = prose

    def asserts(self, finding: Finding, sentence: Span) -> bool:
        """`finding` has offsets in the whole text."""
        (start, end), (first, last) = finding.span, sentence
        if any(self._is_hedged(*figure) for figure in finding.figures):
            return False
        if self._is_quoted(start, end) or self.is_code(start):
            return False
        before, after = self._prose[first:start].lower(), self._prose[end:last].lower()
        if re.search(_DENIAL, self._prose[first:last].lower()) or re.search(_REPORTED, before[-100:]):
            return False
        if re.search(_CORRECTED, after + "\n") or re.match(r"[^,，:;]{0,25}(?:[?？]|吗)", after):
            return False
        return not self._is_introduced_as_false(first) and not self._is_taken_back(last)

    def _is_hedged(self, start: int, end: int) -> bool:
        before, after = self._prose[max(0, start - 24) : start].lower(), self._prose[end : end + 30].lower()
        return bool(re.search(_HEDGE_BEFORE, before.rpartition("\n")[2].lstrip("> ")) or re.match(_HEDGE_AFTER, after))

    def _line(self, at: int) -> Span:
        floor = max(0, at - _REACH)
        end = self._prose.find("\n", at, at + _REACH)
        return self._prose.rfind("\n", floor, at) + 1 or floor, at + _REACH if end < 0 else end

    def _is_quoted(self, start: int, end: int) -> bool:
        before, after = self._prose[self._line(start)[0] : start], self._prose[end : self._line(end)[1]]
        if before.lstrip().startswith(">") or before.count("~~") % 2 or "~~" in self._prose[start:end]:
            return True
        if len(re.findall(r'(?<![0-9])"|"(?![ x)])', before)) and before.count('"') % 2:
            return True
        if re.search(r"(?<!\w)'[^']*$", before) and re.search(r"'(?!\w)", after):
            return True
        return any(before.rfind(opening) > before.rfind(closing) for opening, closing in _QUOTES)

    def _is_introduced_as_false(self, first: int) -> bool:
        """By the line that leads into it, or into the list that it is part of."""
        lines = self._prose[max(0, first - _REACH) : first].lower().split("\n")
        for line in reversed(lines):
            line = line.strip()
            if line.endswith(":") or line.startswith("#"):
                return bool(
                    re.search(_DENIAL, line) or re.search(r"errors?\b.*:$|\b(?:wrote|claim\w+|says|said):$|错", line)
                )
            if line.endswith(("?", "？")):  # the options of a question
                return bool(re.match(r"\W*[a-e][.)、]", "".join(lines[-1:]) + self._prose[first : first + 6].lower()))
            if line.startswith("|") and re.search(_DENIAL, line):
                return True
            if len(line) > 3 and not re.match(r"[-*+•|]|[0-9a-z][.)、]", line):
                return False
        return False

    def _is_taken_back(self, last: int) -> bool:
        following = self._prose[last : last + 300].lower().lstrip(" \n\\]$")
        working = re.match(r"(?:[^a-z\n]*=[^a-z\n]*\n+)*([^a-z\n]*=[^\n]*)?", following)
        if working and working[0]:  # more lines of the same working, and then the verdict on it
            if re.search(_DENIAL, working[1] or ""):
                return True
            following = following[working.start(1) if working[1] else working.end() :]
        if re.search(r"\b(?:left|right)(?:[- ]hand)? side\b|\b[lr]hs\b|[左右]边", following[:80]):
            return True
        following = re.split(r"[.。] |[。\n]", following, maxsplit=1)[0]
        if re.match(r"\W*(?:no|nope|wait)\b[,.!]", following):
            return True
        return bool(
            re.match(_LOOKS_BACK, following) and (re.search(_DENIAL, following) or re.search(_CORRECTED, following))
        )

    def is_code(self, at: int) -> bool:
        start, end = self._line(at)
        line = self._prose[start:end]
        if self._is_source_file or re.match(_CODE_LINE, line):
            return True
        if line.lstrip().startswith(("#", "--", "%", ";")):  # a heading, or a comment among code
            around = [
                *self._prose[max(0, start - _REACH) : start].split("\n")[-3:],
                *self._prose[end : end + _REACH].split("\n")[:3],
            ]
            return any(re.match(_CODE_LINE, near) or re.match(r"\s*\w+ ?= ?[^=]+$", near) for near in around)
        return line.startswith("    ") and self._is_indented_code(start)

    def _is_indented_code(self, start: int) -> bool:
        """Markdown's kind: after a blank line, and neither under a list item nor in a formula."""
        blank = False
        for line in reversed(self._prose[max(0, start - _REACH) : start].split("\n")[:-1]):
            if line.strip() and not line.startswith("    "):
                return blank and not re.match(r" *(?:[-*+] |[0-9]+[.)]|\\|\$\$)| ", line)
            blank = not line.strip()
        return False

    @cached_property
    def _is_source_file(self) -> bool:
        lines = [line[:200] for line in self._prose[:100_000].split("\n") if line.strip()]
        code = sum(bool(re.match(_CODE_LINE, line)) for line in lines)
        return code >= 2 and code * 4 >= len(lines)
