"""Checks JSON that people write against a shape, and names the first thing that does not fit.

A shape is a type, a `range`, a `Between`, a set of allowed words, `[shape]` for a list, or a dict of optional keys,
in which the key "*" stands for any name. null counts as absent.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from mjc.errors import suggest

_TYPE_NAMES = {str: "text", bool: "true or false", dict: "an object", list: "a list"}


class Between(NamedTuple):
    low: float
    high: float


def misfit(value: Any, shape: Any, where: str = "") -> str | None:
    """What is wrong with `value`, or None."""
    name = f"'{where}'" if where else "the top level"
    if isinstance(shape, dict):
        return _object_misfit(value, shape, where) if isinstance(value, dict) else f"{name} must be an object"
    if isinstance(shape, list):
        if not isinstance(value, list):
            return f"{name} must be a list"
        return next(filter(None, (misfit(item, shape[0], f"{where}[{i}]") for i, item in enumerate(value))), None)
    if isinstance(shape, set):
        return (
            None if isinstance(value, str) and value in shape else f"{name} must be one of {', '.join(sorted(shape))}"
        )
    if isinstance(shape, range):
        fits = type(value) is int and value in shape
        return None if fits else f"{name} must be a whole number from {shape[0]:,} to {shape[-1]:,}"
    if isinstance(shape, Between):
        fits = type(value) in (int, float) and shape.low <= value <= shape.high
        return None if fits else f"{name} must be a number from {shape.low:,} to {shape.high:,}"
    return None if isinstance(value, shape) else f"{name} must be {_TYPE_NAMES[shape]}"


def _object_misfit(value: dict[str, Any], shape: dict[str, Any], where: str) -> str | None:
    for key, item in value.items():
        inner = f"{where}.{key}" if where else key
        if key not in shape and "*" not in shape:
            return f"unknown key '{inner}'; {suggest(key, shape)}"
        problem = None if item is None else misfit(item, shape.get(key, shape.get("*")), inner)
        if problem:
            return problem
    return None
