"""The cache: a review that was whole is reused while nothing that could change it has changed."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from mjc import __version__
from mjc.arbiter import rules
from mjc.committee import dismissals, prompts
from mjc.committee.rounds import standing_votes
from mjc.committee.sitting import Brief, Sitting
from mjc.errors import StoreError
from mjc.records import Issue, Review, plain
from mjc.store import reviews
from mjc.text import digest

# What cannot change a whole review. Whatever is not listed is in the key, so a new option is safe by default.
_IGNORED_OPTIONS = (
    *("judges", "rubric", "dismissals"),  # in the key by what they name
    *("cache", "timeout", "max_cost", "max_chars", "concurrency", "store", "origin"),
)
_IGNORED_SETTINGS = ("cache", "hook", "yuan_per_usd")


def key_for(brief: Brief, dismissed: Sequence[Issue]) -> str | None:
    """None when a judge is an object in this process, whose answers nothing identifies."""
    panel, case = brief.panel, brief.case
    if not panel.seats or any(seat.fingerprint is None for seat in panel.everyone):
        return None
    seats = [
        seat and (seat.name, seat.family, seat.fingerprint) for seat in (*panel.seats, panel.screen, panel.falsifier)
    ]
    options = {name: value for name, value in vars(brief.options).items() if name not in _IGNORED_OPTIONS}
    settings = {name: value for name, value in brief.settings.values.items() if name not in _IGNORED_SETTINGS}
    texts = [case.content, case.task, *([source.text for source in group] for group in (case.sources, case.memory))]
    return digest(
        plain(
            [
                __version__,
                prompts.VERSION,
                case.kind,
                texts,
                dismissed,
                case.origins,
                case.skipped,
                brief.rubric,
                brief.rule,
                seats,
                options,
                settings,
            ]
        )
    )


def look_up(sitting: Sitting) -> Review | None:
    """A review made under today's dismissals, or one made under none to which they can be applied."""
    brief = sitting.brief
    ttl_s = 3600 * brief.settings.get("cache.ttl_hours")
    for dismissed in dict.fromkeys((sitting.dismissed, ())):
        key = key_for(brief, dismissed) if brief.options.cache else None
        with contextlib.suppress(StoreError):  # saving will say so
            if key and sitting.store and (found := reviews.cached(sitting.store, key, ttl_s)):
                return found if dismissed == sitting.dismissed else _after_dismissals(sitting, found)
    return None


def _after_dismissals(sitting: Sitting, review: Review) -> Review | None:
    """None when the stored votes no longer settle it, and judges must be asked again."""
    brief = sitting.brief
    issues = tuple(dismissals.mark(issue, sitting.dismissed, brief.case) for issue in review.issues)
    if issues == review.issues or review.verdict == "pass" or any(issue.blocks for issue in issues):
        return replace(review, issues=issues)
    votes = [dismissals.overrule(opinion, sitting.dismissed, brief.case) for opinion in standing_votes(review.rounds)]
    attacked = not brief.options.falsifier or any(held.kind == "falsifier" for held in review.rounds)
    if len(brief.parts) > 1 or not attacked or any(rules.vote(opinion) != "pass" for opinion in votes):
        return None
    if rules.decide(brief.rule, votes, review.seats).verdict != "pass":
        return None
    reason = "A person has dismissed every issue that the judges objected to."
    return replace(review, verdict="pass", reason=reason, issues=issues, votes=rules.tally(votes))
