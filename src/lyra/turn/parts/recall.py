"""Recall: what memory holds on the message."""

import asyncio

from lyra.memory.facts import Fact, queries
from lyra.turn.context import TurnContext

# More than a prompt takes: compose drops those that its history holds already.
CONSIDERED = 60


async def recall(turn: TurnContext) -> None:
    if not turn.services.settings.memory_enabled or turn.noticed.reply:
        return
    turn.profile = await asyncio.to_thread(_profile, turn)
    asked = max((i for i, e in enumerate(turn.history) if e.role == "user"), default=0)
    last = turn.history[asked : asked + 2]
    found = await turn.services.recall.search(
        turn.account,
        turn.message.content,
        CONSIDERED,
        now=turn.now,
        earlier=[entry.content for entry in last],
        without=[turn.message.id],
        local_only=turn.local_only or any(e.local_only for e in (*last, turn.message)),
    )
    turn.recalled = [memory for memory in found.memories if memory.relevant]
    turn.trace.current.degraded = found.degraded


def _profile(turn: TurnContext) -> list[Fact]:
    with turn.services.store.read() as db:
        return queries.profile(db, turn.account, turn.now.date())
