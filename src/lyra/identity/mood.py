"""Mood and drives: how events move them, and how they settle. Pure functions."""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from lyra.language.moments import Moment

Levels = Mapping[str, float]  # each from 0 to 1


class Nature(NamedTuple):
    rest: float
    half_life: float  # hours


MOOD = {"cheer": Nature(0.55, 4), "energy": Nature(0.5, 2)}
DRIVES = {"curiosity": Nature(0.5, 12), "care": Nature(0.4, 12), "order": Nature(0.4, 24)}
NATURES = MOOD | DRIVES
AT_REST: Levels = {name: nature.rest for name, nature in NATURES.items()}
QUIET, FRESH = timedelta(days=1), 0.72  # after this much silence, curiosity drifts up to here


def settled(levels: Levels, silence: timedelta) -> Levels:
    """Silence leaves her rested and curious. Nothing in her grows sad or needy by it."""
    now = {
        name: _drift(levels.get(name, rest), rest, silence, half_life)
        for name, (rest, half_life) in NATURES.items()
    }
    now["curiosity"] = _drift(now["curiosity"], FRESH, silence - QUIET, 24)
    return now


def moved(levels: Levels, pushes: Levels) -> Levels:
    """A push covers that share of the way to 1, or if negative to 0, so none overshoots."""
    return {
        name: level + (push := pushes.get(name, 0.0)) * (1 - level if push > 0 else level)
        for name, level in levels.items()
    }


def stirred_by(moment: Moment, things_done: int) -> Levels:
    """The pushes of one message, and of what code got done for it."""
    glad, hurt = max(0.0, moment.sentiment), max(0.0, -moment.sentiment)
    weight = 1.0 if moment.kind in ("emotional", "existential") else 0.4
    heat = max(moment.tilt, moment.urgency)
    interest = {"existential": 0.25, "strategic": 0.08, "meta": 0.05}.get(moment.kind, -0.02)
    done = min(things_done, 3)
    return {
        "cheer": 0.35 * weight * (glad - hurt) + 0.05 * done,
        "energy": 0.3 * weight * (glad - hurt) + 0.15 * moment.urgency,
        "curiosity": interest * (1 - heat) - 0.15 * hurt,
        "care": 0.7 if moment.distress else 0.3 * weight * hurt - 0.15 * glad,
        "order": 0.25 * heat + 0.05 * (moment.kind == "strategic") - 0.15 * done,
    }


def _drift(level: float, towards: float, time: timedelta, half_life: float) -> float:
    hours = max(0.0, time / timedelta(hours=1))  # a clock may be set back
    return towards + (level - towards) * float(0.5 ** (hours / half_life))
