"""Recall: what memory holds on the message."""

from lyra.turn.context import TurnContext

# More than a prompt takes: compose drops those that its history holds already.
CONSIDERED = 30


async def recall(turn: TurnContext) -> None:
    if not turn.services.settings.memory_enabled:
        return
    found = await turn.services.recall.search(
        turn.account, turn.message.content, CONSIDERED, without=[turn.message.id]
    )
    turn.recalled = [memory for memory in found.memories if memory.relevant]
    turn.trace.current.degraded = found.degraded
