"""Derives stored verdicts again from their votes, under their own rule and panel or another. No model is called."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from mjc.arbiter import rules
from mjc.bench.alone import FIRST_ROUNDS, WORST_FIRST
from mjc.bench.labels import JUDGED
from mjc.committee.profiles import weighting_from
from mjc.committee.rounds import standing_votes
from mjc.records import OBJECTIONS, Issue, Opinion, Review, Round
from mjc.settings import Settings
from mjc.store import reviews
from mjc.store.database import open_store


def stored(settings: Settings, review_id: str | None, limit: int) -> list[Review]:
    """One review, or the latest that judges were asked for, newest first."""
    store = open_store(settings.store_path)
    if review_id is not None:
        return [reviews.load(store, review_id).review]
    return [record.review for record in reviews.select(store, f"{JUDGED} ORDER BY seq DESC LIMIT ?", (limit,))]


def judges_of(review: Review) -> set[str]:
    return {*review.panel, *(opinion.seat for held in review.rounds for opinion in held.opinions)}


def replay(review: Review, rule: rules.Rule | None = None, without: Collection[str] = ()) -> dict[str, Any]:
    weighting = review.sections.get("weighting")
    own = rules.Rule(review.rule, weighting and weighting_from(weighting))
    ruling = _derived(review, rule or own, without)
    if review.verdict == "unreviewed" and ruling.verdict not in (*OBJECTIONS, "unreviewed"):
        cut_short = _derived(review, own, ()).verdict != "unreviewed"
        if cut_short or _parts(review) < len(review.sections.get("coverage", {}).get("parts", ())):
            ruling = rules.Ruling("unreviewed", review.reason)
    debated = any(held.kind == "debate" for held in review.rounds)
    return {
        "id": review.id,
        "was": review.verdict,
        "verdict": ruling.verdict,
        "changed": ruling.verdict != review.verdict,
        "rule": (rule or own).name,
        "reason": ruling.reason,
        "would_debate": ruling.contested and not debated and (rule or own).name == "majority",
    }


def _derived(review: Review, rule: rules.Rule, without: Collection[str]) -> rules.Ruling:
    if not review.rounds:  # code alone decided, or there were no judges
        return rules.Ruling(review.verdict, review.reason)
    rulings = [
        _of_part(review, [held for held in review.rounds if held.part == part], rule, without)
        for part in range(1, _parts(review) + 1)
    ]
    raised = {issue.clause for held in review.rounds for opinion in held.opinions for issue in opinion.blocking}
    for issue in review.issues:
        if issue.blocks and issue.status == "certain":
            rulings.insert(0, rules.Ruling("revise", "Code proved an error, which no vote can change."))
        elif issue.blocks and issue.clause and issue.clause not in raised:
            rulings.append(rules.Ruling("revise", "No part of the content meets a required clause."))
    return min(rulings, key=lambda ruling: WORST_FIRST.index(ruling.verdict))


def _parts(review: Review) -> int:
    return max((held.part for held in review.rounds), default=0)


def _of_part(review: Review, rounds: Sequence[Round], rule: rules.Rule, without: Collection[str]) -> rules.Ruling:
    first = {o.seat: o for held in rounds if held.kind in FIRST_ROUNDS for o in held.opinions}
    standing = {opinion.seat: opinion for opinion in standing_votes(rounds)}
    if not standing and not rule.weighting and not first.keys() & without:
        ruling, heard = rules.Ruling("pass", "The screen passed it, so no rule was applied."), []
    else:
        # Votes from a debate count only under the rule that held it, or one that would have.
        debated = rule.name in (review.rule, "majority") and not rule.weighting
        screened = standing and any(held.kind == "screen" for held in rounds)
        seats = [seat for seat in (standing if screened else review.panel or review.seats) if seat not in without]
        votes = {**first, **standing} if debated else first
        heard = [votes[seat] for seat in seats if seat in votes]
        ruling = rules.decide(rule, heard, seats)
    others = [o for held in rounds if held.kind in ("screen", "falsifier") for o in held.opinions if o not in heard]
    challenges = _as_checked(review, [o for o in others if o.seat not in without], without)
    return rules.after_fact_check(ruling, _as_checked(review, heard, without), challenges)


def _as_checked(review: Review, opinions: Sequence[Opinion], without: Collection[str]) -> list[Issue]:
    """The opinions' blocking issues, each with what the fact check found, unless only a dropped judge found it."""
    statuses = {
        (words["quote"], words["description"]): issue.status
        for issue in review.issues
        if not set(issue.checked_by) <= set(without)
        for words in (vars(issue), *issue.members)
    }
    issues = (issue for opinion in opinions for issue in opinion.blocking)
    return [replace(issue, status=statuses.get((issue.quote, issue.description), "unchecked")) for issue in issues]
