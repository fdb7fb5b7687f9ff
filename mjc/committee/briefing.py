"""Checks a request and resolves every choice in it, so that bad input fails before any call."""

from __future__ import annotations

from dataclasses import replace

from mjc.arbiter.confidence import diversity
from mjc.arbiter.rules import Rule
from mjc.committee import dismissals, memory, profiles
from mjc.committee.panel import convene
from mjc.committee.parts import split
from mjc.committee.rubrics import Rubric, rubric_for
from mjc.committee.sitting import Brief
from mjc.errors import InputError, SettingsError
from mjc.masking import mask
from mjc.records import RULES, TIERS, Case, Options, Source
from mjc.settings import Settings
from mjc.shapes import Between, misfit
from mjc.text import well_formed

_CALLS_IN_A_ROW = 3  # the default deadline leaves room for this many slow calls, one after another
_OPTION_SHAPES = {
    "tier": set(TIERS),
    "rule": set(RULES),
    "debate_rounds": range(3),
    "timeout": Between(0.001, 86_400),
    "max_cost": Between(0, 1_000_000),
    "max_chars": range(1, 10_000_001),
    "concurrency": range(1, 1025),
}


def prepare(case: Case, options: Options, settings: Settings) -> Brief:
    _check(case, options)
    case = replace(case, memory=memory.relevant(case.memory, f"{case.task}\n{case.content}"))
    safe = masked(case, settings.secrets())
    rubric = rubric_for(case.kind, options.rubric, safe.commitments)
    options = profiles.seated(options, settings, rubric)
    panel = convene(options, settings, rubric.screen)
    if options.require_diversity and diversity([seat.family for seat in panel.seats]) == "low":
        seated = ", ".join(f"{seat.name} ({seat.family})" for seat in panel.seats)
        raise SettingsError(f"--require-diversity: two seats are of one model family: {seated}")
    notes = list(panel.notes)
    if (safe.content, safe.task, safe.sources, safe.memory) != (case.content, case.task, case.sources, case.memory):
        notes.append("Something that looks like a secret was masked before it could be sent or stored.")
    rule = profiles.rule_for(options, settings, rubric, panel)
    parts = split(safe, rubric, panel.everyone)
    slowest_s = max((seat.timeout_s for seat in panel.everyone), default=60)
    return Brief(
        safe,
        options,
        settings,
        rubric,
        panel,
        rule,
        _debate_rounds(options, rubric, rule),
        options.timeout or _CALLS_IN_A_ROW * slowest_s * len(parts),
        parts,
        dismissals.read_file(options.dismissals) if options.dismissals else (),
        tuple(notes),
    )


def _debate_rounds(options: Options, rubric: Rubric, rule: Rule) -> int:
    if rule.weighting:
        return 0
    if options.round2:
        return options.debate_rounds or 1
    usual = 0 if rule.name == "veto" else rubric.debate_rounds  # a veto needs no one else's consent
    return usual if options.debate_rounds is None else options.debate_rounds


def masked(case: Case, secrets: tuple[str, ...]) -> Case:
    def sources(texts: tuple[Source, ...]) -> tuple[Source, ...]:
        return tuple(Source(well_formed(source.name), mask(source.text, secrets)) for source in texts)

    return replace(
        case,
        content=mask(case.content, secrets),
        task=mask(case.task, secrets),
        sources=sources(case.sources),
        memory=sources(case.memory),
        commitments=tuple(mask(commitment, secrets) for commitment in case.commitments),
        path=case.path and well_formed(case.path),
        subject=case.subject and well_formed(case.subject),
    )


def _check(case: Case, options: Options) -> None:
    problem = misfit({name: getattr(options, name) for name in _OPTION_SHAPES}, _OPTION_SHAPES)
    if problem:
        raise InputError(f"option {problem}")
    texts = [case.content, case.task, *(source.text for source in case.sources)]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("the content, the task and each source must be text")
    name = case.path or "the content"
    if not case.content.strip():
        raise InputError(f"{name} is empty: there is nothing to review")
    size = sum(map(len, texts))
    if size > options.max_chars:
        counted = f"{name}, with its task and sources," if size > len(case.content) else name
        raise InputError(
            f"{counted} has {size:,} characters, over the limit of {options.max_chars:,}; raise --max-chars"
        )
