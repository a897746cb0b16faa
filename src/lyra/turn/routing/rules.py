"""Choosing path, register and intent. Pure functions."""

from collections.abc import Mapping

from lyra.identity.learning.weights import Weights
from lyra.language.kinds.difficulty import asks_for_thought, difficulty, needs_a_tool
from lyra.language.moments import Moment
from lyra.turn.thought import Intent, Path, Register

CONSIDERED, DEEP = 0.3, 0.75  # of difficulty
JOY = 0.35  # of sentiment
MARKED = 0.3  # verbosity beyond this, either way, is put into words
_LEANINGS: Mapping[str, Mapping[Register, float]] = {
    "casual": {"warm": 0.3, "dry": 0.25, "hype": 0.1},
    "strategic": {"coach": 0.4, "warm": 0.2, "dry": 0.1},
    "emotional": {"warm": 0.3, "tender": 0.2},
    "existential": {"warm": 0.3, "tender": 0.2, "dry": 0.1},
    "meta": {"warm": 0.3, "dry": 0.2},
}


def is_hurting(moment: Moment) -> bool:
    serious = moment.kind in ("emotional", "existential")
    return moment.distress or (serious and moment.low)


def registers(moment: Moment) -> dict[Register, float]:
    """Those that suit the moment, each with how well. Nobody in pain gets a flippant one."""
    if moment.distress:
        return {"tender": 1.0, "warm": 0.0}
    if is_hurting(moment) or moment.tilted:
        tilted = moment.tilted
        return {"tender": 0.1 if tilted else 0.4, "warm": 0.2, "coach": 0.4 if tilted else 0.0}
    found: dict[Register, float] = {
        "warm": 0.0,
        "coach": 0.0,
        "dry": 0.0,
        "tender": 0.0,
        "hype": 0.0,
    }
    found |= _LEANINGS[moment.kind]
    if moment.kind == "emotional" and moment.sentiment > JOY:
        found["hype"] = 0.4
    return found


def situation(moment: Moment) -> str:
    """The kind of moment that a rating teaches about. A taste for banter says nothing of grief."""
    if moment.distress:
        return "distress"
    return "tilted" if moment.tilted else "hurting" if is_hurting(moment) else moment.kind


def register_for(moment: Moment, weights: Weights) -> Register:
    suited, kind = registers(moment), situation(moment)
    return max(suited, key=lambda register: suited[register] + weights.pull(kind, register))


def verbosity_for(moment: Moment, own: float, weights: Weights) -> float:
    """A taste for long replies gives way to pain and hurry."""
    grave = is_hurting(moment) or moment.tilted or moment.hurried
    return own + (min(weights.verbosity, 0.0) if grave else weights.verbosity)


def length(verbosity: float) -> int:
    return (verbosity >= MARKED) - (verbosity <= -MARKED)


def intent_for(moment: Moment, text: str, *, acted: bool, watch_tilt: bool) -> Intent:
    if moment.distress:
        return "console"
    if moment.tilted and watch_tilt:
        return "push_back"
    if is_hurting(moment):
        return "console"
    if acted or moment.hurried or needs_a_tool(text):
        return "act"
    return "teach" if moment.kind == "strategic" else "riff"


def path_for(moment: Moment, text: str, *, acted: bool, depth: float = 0.0) -> Path:
    """Someone in distress, on tilt or in a hurry is answered at once."""
    if moment.distress or moment.tilted:
        return "fast"
    if asks_for_thought(text):
        return "deep"
    if needs_a_tool(text) and not acted:
        return "considered"
    if moment.kind != "strategic" or moment.hurried:
        return "fast"
    hard = difficulty(text) + depth
    return "deep" if hard >= DEEP else "considered" if hard >= CONSIDERED else "fast"
