"""Perceive: the moment, and whether the message asks for or tells something. It only reads."""

import asyncio

from lyra.language import moments
from lyra.turn.context import TurnContext


async def perceive(turn: TurnContext) -> None:
    async with turn.services.acting.seats:
        await asyncio.to_thread(_read, turn)


def _read(turn: TurnContext) -> None:
    said = turn.message
    earlier = [moments.Before(e.content, said.at - e.at) for e in turn.history if e.role == "user"]
    try:
        turn.moment = moments.read(said.content, turn.services.minilm(), earlier)
    finally:
        turn.gate = turn.services.acting.gate(turn.heard)
    turn.trace.current.details["gate"] = turn.gate.kind
