"""Perceive: what code notices in the message, and does about it."""

import asyncio

from lyra.hearing import Outcome
from lyra.turn.context import TurnContext
from lyra.turn.unrecorded import CONFIRMATION, asks_for_it


async def perceive(turn: TurnContext) -> None:
    hear, off = turn.services.listening.hear, turn.request.off_the_record
    turn.noticed = await asyncio.to_thread(
        hear,
        turn.account,
        turn.message,
        turn.history,
        local_only=turn.local_only,
        off_the_record=off,
    )
    turn.local_only |= any(outcome.private for outcome in turn.noticed.outcomes)
    if off and asks_for_it(turn.message.content):
        turn.noticed.outcomes.append(Outcome(aside=CONFIRMATION))
    turn.trace.current.degraded = "; ".join(turn.noticed.failures) or None
