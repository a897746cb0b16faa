"""Perceive: what code notices in the message, and does about it."""

import asyncio

from lyra.turn.context import TurnContext


async def perceive(turn: TurnContext) -> None:
    if turn.request.off_the_record:
        return
    hear = turn.services.listening.hear
    turn.noticed = await asyncio.to_thread(
        hear, turn.account, turn.message, turn.history, local_only=turn.local_only
    )
    turn.trace.current.degraded = "; ".join(turn.noticed.failures) or None
