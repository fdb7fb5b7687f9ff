"""What is sent to a search backend: the question alone. Pure.

A search for "2009" finds "2009" and proves nothing, so neither the disputed value nor a proposed one is in a query.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from mjc.factcheck.facts import Fact, Holdings, blanked, find_facts, sentence_around
from mjc.records import Case, Issue
from mjc.text import printable, terms

MAX_QUERY_CHARS = 80
_TASK_CHARS = 4000
_LEAD_IN = 400
_PHRASE_WORDS = 4
_ASKS = (
    r"(?i)^(?:(?:in|on|at|by|for) )?(?:who|whom|whose|what|when|where|which|why|how)\b"
    r"|[?？]$|什么|哪|谁|多少|几[个年月号岁]|何时|吗$"
)
_INSTRUCTION = (
    r"answer|respon[ds]|reply|question|concise|brief|short|sentence|words?\b|explain|please|output|format"
    r"|you are|do not|don't|回答|作答|问题|简[短要洁]|一句话|请|你是|不要|输出|解释"
)
_WRAPPERS = (
    rf"(?i)^(?:q|[^:：?？]{{0,120}}(?:{_INSTRUCTION})[^:：?？]{{0,120}})[:：]\s*",
    rf"(?i)^(?!wh|how)[^,，?？]{{0,60}}(?:{_INSTRUCTION})[^,，?？]{{0,60}}[,，]\s*",
    r"(?i)^(?:(?:please|can you|could you|do you know|tell me|i want to know|explain)[ ,]+)+",
    r"^(?:请问|请告诉我|请回答|你知道)",
    rf"(?i)\s*[(（][^()（）]{{0,80}}(?:{_INSTRUCTION})[^()（）]{{0,80}}[)）]",
    r"(?i),? (?:please|briefly|in (?:one|a) (?:short )?(?:sentence|word))(?=[?.]?$)",
)


def question_in(task: str) -> str:
    """The task's question without the instructions around it, or "" if it asks none."""
    ends = f"{task[: _TASK_CHARS // 2]}\n{task[-_TASK_CHARS // 2 :]}" if len(task) > _TASK_CHARS else task
    questions = []
    for sentence in re.split(r"\n|(?<=[?？。！!])|(?<=\w{3}\.)\s", re.sub(r"</?\w+>", "\n", ends)):
        sentence = sentence.strip()
        for wrapper in _WRAPPERS:
            sentence = re.sub(wrapper, "", sentence)
        if re.search(_ASKS, sentence) and terms(sentence):
            questions.append(sentence.strip("\"'“”‘’ "))
    return next((question for question in questions if question.endswith(("?", "？"))), "".join(questions[:1]))


def query_about(case: Case, issue: Issue) -> str:
    """The query for an issue, less the values that it disputes and those that it proposes."""
    quoted, in_quote = find_facts(issue.quote, case.content), Holdings(issue.quote)
    suggested = [fact for fact in find_facts(issue.suggestion) if not in_quote.gives(fact.keys)]
    known = Holdings(f"{case.task}\n{case.content}")
    described = [
        fact
        for fact in find_facts(issue.description)
        if fact.sure and not (known if fact.sort == "name" else in_quote).gives(fact.keys)
    ]
    old = _disputed(quoted, issue, Holdings(question_in(case.task)), described)
    # A name that a suggestion adds is a proposal only in place of another name; else it may be the subject.
    renaming = any(fact.sort == "name" for fact in old)
    proposed = [fact for fact in suggested if fact.sort != "name" or renaming or not known.gives(fact.keys)]
    span = None if issue.start is None or issue.end is None else (issue.start, issue.end)
    return query_for(case, span, [*old, *proposed, *described], [] if old else _exchanged(issue))


def query_for(case: Case, span: tuple[int, int] | None, values: Sequence[Fact], phrases: Sequence[str] = ()) -> str:
    """The task's question or, where it asks none, the sentence at `span` and its subject. `case` is masked."""
    question = question_in(case.task)
    if question or span is None:
        return _clipped(_without(question, values, phrases))
    start, end = sentence_around(case.content, *span)
    claim = _without(case.content[start:end], values, phrases)
    if re.match(r"(?i)(?:it|its|he|his|she|her|they|their|this)\b|[它他她其该]", claim) or not find_facts(claim):
        earlier = f"{case.task[:_LEAD_IN]}\n{case.content[max(0, start - _LEAD_IN) : start]}"
        earlier = _without(earlier, values, phrases)
        subjects = [earlier[f.start : f.end] for f in find_facts(earlier) if f.sort == "name" and f.sure]
        claim = " ".join([*subjects[-1:], claim])
    return _clipped(claim)


def _disputed(quoted: Sequence[Fact], issue: Issue, asked: Holdings, described: Sequence[Fact]) -> list[Fact]:
    """Which of a quote's facts are in dispute. The rest are its subject, which a query needs."""
    kept = Holdings(issue.suggestion)
    replaced = [fact for fact in quoted if not kept.gives(fact.keys)]
    if issue.suggestion and not replaced:
        return []
    names = [fact for fact in replaced if fact.sort == "name"]
    numbers = [fact for fact in replaced if fact.sort != "name"]
    unasked = [fact for fact in names if not asked.gives(fact.keys)]
    if any(fact.sort == "name" and fact.sure for fact in (*find_facts(f"to {issue.suggestion}"), *described)):
        return [*numbers, *(unasked or names)]
    return numbers or unasked[-1:] or [fact for fact in names if fact.end - fact.start == len(issue.quote)]


def _exchanged(issue: Issue) -> list[str]:
    """The few plain words that a suggestion exchanges, as "iron" for "stone"."""
    old, new = (
        re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", t.casefold()) for t in (issue.quote, issue.suggestion)
    )
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    if not old or not new or max(len(old), len(new)) > _PHRASE_WORDS:
        return []
    return [("" if "\u4e00" <= words[0] <= "\u9fff" else " ").join(words) for words in (old, new)]


def _without(text: str, values: Sequence[Fact], phrases: Sequence[str]) -> str:
    text = blanked(text, [fact for fact in find_facts(text) if any(fact.fits(value) for value in values)], " ")
    left = Holdings(text)  # a name may be typed without its capitals
    names = (value.keys for value in values if value.sort == "name" and left.gives(value.keys))
    for words in [*phrases, *(key.partition(":")[2] for keys in names for key in keys)]:
        text = re.sub(rf"(?i)(?<![a-z]){re.escape(words)}(?![a-z])", " ", text)
    # Masks go too, with whatever marks a backend would read as markup.
    return re.sub(r" (?=[,.?])", "", " ".join(re.sub(r"[*`#|<>\[\]]+", " ", text).split())).strip(" -")


def _clipped(query: str) -> str:
    if len(query) > MAX_QUERY_CHARS:
        query = " ".join(word for word in query.split() if terms(word) or word.isdigit())
    if len(query) > MAX_QUERY_CHARS:
        query = query[: MAX_QUERY_CHARS + 1]
        query = query.rpartition(" ")[0] if query[-1].isascii() and " " in query else query[:-1]
    return printable(query) if terms(query) else ""
