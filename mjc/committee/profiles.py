"""Which rule a review uses."""

from __future__ import annotations

from mjc.arbiter.rules import Rule
from mjc.committee.panel import Panel
from mjc.committee.rubrics import Rubric
from mjc.errors import SettingsError
from mjc.records import Options
from mjc.settings import Settings


def rule_for(options: Options, settings: Settings, rubric: Rubric, panel: Panel) -> Rule:
    name = options.rule or rubric.rule or settings.get("current.rule") or "majority"
    if name == "weighted":
        raise SettingsError("the weighted rule needs a profile: run `mjc calibrate --apply`")
    return Rule(name)
