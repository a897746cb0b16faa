"""From lessons to bounded weights. Pure functions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

RATE = 0.1  # the newest rating's share of a register's weight, so that a taste may change
PULL = 6.0  # one thumb down outweighs any built-in leaning, except that for distress
MOST_DEPTH = 0.3  # added to a question's difficulty
MOST_WORTH = 0.25  # added to a memory's score
_VALUES = {"up": 1, "down": -1}
_LENGTHS = {"too_long": -0.4, "too_short": 0.4}
_DEPTHS = {"wrong": 0.1, "too_slow": -0.15}
# A thumb does not say what it is about, so it moves length and path only a little.
_THUMB_LENGTH, _THUMB_DEPTH = 0.05, 0.03


@dataclass(frozen=True)
class Lesson:
    """A verdict, and how she had answered."""

    verdict: str
    situation: str
    register: str
    length: int = 0  # -1 if she was told to be terse, 1 to be full
    path: str = "fast"


@dataclass
class Weights:
    registers: dict[str, dict[str, float]] = field(default_factory=dict)  # by situation; -1 to 1
    verbosity: float = 0.0  # -1 to 1
    depth: float = 0.0
    lessons: int = 0

    def pull(self, situation: str, register: str) -> float:
        return PULL * self.registers.get(situation, {}).get(register, 0.0)


def verdicts(by_source: Mapping[str, str]) -> list[str]:
    """Of one reply. A thumb overrules bare praise or blame; a reason explains a thumb down."""
    thumb, reaction = by_source.get("thumb"), by_source.get("reaction")
    if thumb is None or reaction is None:
        return [*by_source.values()]
    if reaction in _VALUES:
        return [thumb]
    return [reaction] if thumb == "down" else [thumb, reaction]


def learned(lessons: Iterable[Lesson]) -> Weights:
    """Oldest first."""
    weights = Weights()
    for lesson in lessons:
        value = _VALUES.get(lesson.verdict, 0)
        if value:
            known = weights.registers.get(lesson.situation, {})
            faded = {register: (1 - RATE) * weight for register, weight in known.items()}
            faded[lesson.register] = faded.get(lesson.register, 0.0) + RATE * value
            weights.registers[lesson.situation] = faded
        longer = _LENGTHS.get(lesson.verdict, _THUMB_LENGTH * value * lesson.length)
        thought = (-1 if lesson.path == "fast" else 1) * (lesson.situation == "strategic")
        deeper = _DEPTHS.get(lesson.verdict, _THUMB_DEPTH * value * thought)
        weights.verbosity = _within(1.0, weights.verbosity + longer)
        weights.depth = _within(MOST_DEPTH, weights.depth + deeper)
        weights.lessons += 1
    return weights


def worth(given: Iterable[str]) -> float:
    """Of a memory, from the verdicts on the replies that used it."""
    balance = sum(-1 if verdict == "wrong" else _VALUES.get(verdict, 0) for verdict in given)
    return MOST_WORTH * math.tanh(balance / 3)


def _within(bound: float, value: float) -> float:
    return round(max(-bound, min(bound, value)), 4)
