"""Which rule a review uses, and the profiles in which `mjc calibrate` keeps what `weighted` learnt."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mjc import files
from mjc.arbiter.rules import Rule
from mjc.arbiter.weighted import Weighting
from mjc.committee.panel import Panel, convene
from mjc.committee.rubrics import Rubric, rubric_for
from mjc.errors import InputError, MjcError, SettingsError
from mjc.records import Options
from mjc.settings import Settings
from mjc.shapes import misfit

FORMAT_VERSION = 1
_WEIGHT = range(1, 1_000_001)
_SHAPE = {"judges": [str], "weights": {"*": _WEIGHT}, "pass_below": _WEIGHT, "block_at": _WEIGHT}


class Profile(NamedTuple):
    judges: tuple[str, ...]  # all who were measured; those who add nothing have no weight
    weighting: Weighting


def rule_for(options: Options, settings: Settings, rubric: Rubric, panel: Panel) -> Rule:
    name = _rule_name(options, settings, rubric)
    if name != "weighted" or options.offline:
        return Rule(name)
    return rule_of(chosen(options.profile, settings), [seat.name for seat in panel.seats])


def usual_panel(settings: Settings) -> tuple[Panel, str | None]:
    """Who reviews an answer when no option says otherwise, and what stops them, if anything."""
    panel, rubric = Panel(), rubric_for("answer")
    try:
        panel = convene(seated(Options(), settings, rubric), settings)
        rule_for(Options(), settings, rubric, panel)
    except MjcError as error:
        return panel, str(error)
    return panel, None


def seated(options: Options, settings: Settings, rubric: Rubric) -> Options:
    """`weighted` seats all its profile's judges, unless others are named, and no screen to pass what it would not."""
    if _rule_name(options, settings, rubric) != "weighted" or options.offline:
        return options
    if options.screen:
        raise InputError("--screen does not go with the weighted rule, which already asks the best-value judge first")
    if options.round2:
        raise InputError("--round2 does not go with the weighted rule, whose weights are for first votes")
    named = options.judges or options.tier or (settings.get("current.committee") and not options.profile)
    judges = options.judges if named else chosen(options.profile, settings).judges
    return replace(options, judges=judges, screen=False, avoid_families=())


def rule_of(profile: Profile, seats: Sequence[str]) -> Rule:
    """The profile's rule, if it was learnt for these seats."""
    absent = [judge for judge in profile.weighting.judges if judge not in seats]
    strangers = [seat for seat in seats if seat not in profile.judges]
    if absent or strangers:
        problem = f"needs {', '.join(absent)}" if absent else f"knows nothing of {', '.join(strangers)}"
        raise SettingsError(
            f"the weighted rule's profile {problem}: use --judges {','.join(profile.judges)}, "
            "or --rule majority, or run `mjc calibrate` again"
        )
    return Rule("weighted", profile.weighting)


def chosen(name: str | None, settings: Settings) -> Profile:
    """The named profile, or else the current one."""
    if name:
        return load(path_of(name, settings))
    if not settings.get("current.profile"):
        raise SettingsError("the weighted rule needs a profile: run `mjc calibrate --apply`, or give --profile")
    return load(settings.path.parent / path_of(settings.get("current.profile"), settings))


def path_of(name: str, settings: Settings) -> Path:
    """A bare word names a profile in the home, and anything else is a path."""
    return settings.home / "profiles" / f"{name}.json" if re.fullmatch(r"[\w-]+", name) else Path(name).expanduser()


def load(path: Path) -> Profile:
    data = files.read_json(path)
    version = data.get("profile_version") if isinstance(data, dict) else None
    if type(version) is not int:
        raise SettingsError(f"{path} is not a profile from `mjc calibrate`")
    if version > FORMAT_VERSION:
        raise SettingsError(f"{path} is from a newer mjc (profile version {version}); upgrade mjc")
    problem = next((f"it lacks '{key}'" for key in _SHAPE if not data.get(key)), None)
    problem = problem or misfit({key: data[key] for key in _SHAPE}, _SHAPE)
    if problem or None in data["weights"].values():
        raise SettingsError(f"the profile {path} is damaged: {problem or 'a weight is null'}")
    weighting = weighting_from(data)
    if not weighting.pass_below <= weighting.block_at <= weighting.total:
        raise SettingsError(f"the profile {path} is damaged: it needs pass_below <= block_at <= the sum of the weights")
    return Profile(tuple(dict.fromkeys((*data["judges"], *weighting.judges))), weighting)


def save(path: Path, profile: Profile, evidence: Mapping[str, Any]) -> None:
    """`evidence` is kept for people to read. A file that is not a profile is never overwritten."""
    if os.path.exists(path) and os.path.getsize(path) and b'"profile_version"' not in files.read_bytes(path):
        raise InputError(f"{path} exists and is not a profile; choose another name")
    head = {"profile_version": FORMAT_VERSION, "judges": list(profile.judges)}
    files.write_json(path, {**head, **as_data(profile.weighting), "evidence": evidence})


def as_data(weighting: Weighting) -> dict[str, Any]:
    return {**weighting._asdict(), "weights": dict(weighting.weights)}


def weighting_from(data: Mapping[str, Any]) -> Weighting:
    return Weighting(tuple(data["weights"].items()), data["pass_below"], data["block_at"])


def named_rule(rule: str | None, profile: str | None) -> str | None:
    """A profile alone names the weighted rule."""
    if profile and rule not in (None, "weighted"):
        raise InputError(f"--profile is for the weighted rule, not --rule {rule}")
    return "weighted" if profile else rule


def _rule_name(options: Options, settings: Settings, rubric: Rubric) -> str:
    return str(named_rule(options.rule, options.profile) or rubric.rule or settings.get("current.rule") or "majority")
