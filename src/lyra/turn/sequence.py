"""The parts of a turn, in order, and which of them each path takes."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict
from typing import Any

from lyra.turn import voicing
from lyra.turn.context import Thinking, TurnContext
from lyra.turn.parts.act import act
from lyra.turn.parts.compose import compose
from lyra.turn.parts.draft import draft
from lyra.turn.parts.perceive import perceive
from lyra.turn.parts.plan import plan
from lyra.turn.parts.recall import recall
from lyra.turn.parts.refine import refine
from lyra.turn.parts.reflect import reflect
from lyra.turn.parts.route import route
from lyra.turn.parts.sense import sense
from lyra.turn.parts.speak import speak
from lyra.turn.parts.verify import is_needed, verify
from lyra.turn.routing import rating, trials

Part = Callable[[TurnContext], Awaitable[None]]
_DOING = {"reflect": "Reflecting", "plan": "Planning", "draft": "Drafting", "refine": "Checking"}


def _parts(turn: TurnContext) -> Iterator[Part]:
    """Lazily, since each choice rests on what the parts before it wrote."""
    yield from (perceive, act, recall, sense, route)
    if turn.route.path == "deep":
        yield reflect
    if turn.wants_plan:
        yield plan
    if turn.route.path != "fast":
        yield draft
    if turn.route.path == "deep" and turn.draft:
        yield refine
    yield from (compose, speak)
    if is_needed(turn):
        yield verify


async def run_parts(turn: TurnContext) -> None:
    for part in _parts(turn):
        blind = turn.trial and turn.trial.of_split
        if (doing := _DOING.get(part.__name__)) and not blind:
            turn.emit(Thinking(part.__name__, doing))
        with turn.trace.step(part.__name__):
            await part(turn)


def trace_of(turn: TurnContext) -> dict[str, Any]:
    chosen = {name: getattr(turn.route, name) for name in ("path", "register", "intent")}
    return chosen | {
        "moment": asdict(turn.moment),
        "mode": turn.mode.id,
        "manner": rating.manner_of(turn),
        "voiced": voicing.voiced(turn),
        "trial": trials.outcome(turn),
        "cloud": turn.trace.cloud,
        "steps": turn.trace.as_json(),
    }
