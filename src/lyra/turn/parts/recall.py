"""Recall: what memory holds on the message, and on the talk before it."""

import asyncio
from collections.abc import Sequence

from lyra.hearing import Musing
from lyra.language.kinds.promises import claim_in
from lyra.memory.facts import Fact, queries
from lyra.memory.recall import Memory
from lyra.turn.context import TurnContext

# More than a prompt takes: compose drops those that its history holds already.
CONSIDERED = 60


async def recall(turn: TurnContext) -> None:
    if turn.noticed.reply:
        return
    if turn.services.settings.memory_enabled:
        await _long_term(turn)
    if turn.history:
        turn.earlier = await asyncio.to_thread(
            turn.services.intake.earlier, turn.account, turn.message.session_id, turn.message.id
        )


async def _long_term(turn: TurnContext) -> None:
    turn.profile = await asyncio.to_thread(_profile, turn)
    turn.musings = await asyncio.to_thread(_musings, turn)
    if turn.musings:  # forgetting finds the prompts that showed one by these ids
        turn.trace.current.details["thoughts"] = [
            {"id": musing.id, "kind": musing.kind} for musing in turn.musings
        ]
    asked = max((i for i, e in enumerate(turn.history) if e.role == "user"), default=0)
    last = turn.history[asked : asked + 2]
    private = turn.local_only or any(e.local_only for e in (*last, turn.message))
    if embedder := turn.services.gateway.backends.get(turn.services.settings.embed_backend or ""):
        turn.trace.cloud |= not (embedder.local or private)
    found = await turn.services.recall.search(
        turn.account,
        turn.message.content,
        CONSIDERED,
        now=turn.now,
        earlier=[entry.content for entry in last],
        favoured=[ref for outcome in turn.noticed.outcomes for ref in outcome.favoured],
        without=[turn.message.id],
        local_only=private,
    )
    turn.recalled = [memory for memory in found.memories if memory.relevant]
    if turn.noticed.news:  # a small model repeats how she confirmed another, with its time
        turn.recalled = [memory for memory in turn.recalled if not _is_her_promise(memory)]
    turn.trace.current.degraded = found.degraded


def _is_her_promise(memory: Memory) -> bool:
    return memory.item.role == "assistant" and bool(claim_in(memory.item.text))


def _profile(turn: TurnContext) -> list[Fact]:
    with turn.services.store.read() as db:
        often = turn.services.often_said(db, turn.account, turn.now)
        return [*queries.profile(db, turn.account, turn.now.date()), *often]


def _musings(turn: TurnContext) -> Sequence[Musing]:
    with turn.services.store.read() as db:
        return turn.services.musings(db, turn.account, turn.message.content, turn.now)
