"""Listing and searching memories."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query

from lyra.errors import InvalidInput
from lyra.llm.embedders.protocol import EmbedderUnavailable
from lyra.memory.facts import filters, queries, scopes
from lyra.memory.recall import Memory
from lyra.server.access import Lyra, Who
from lyra.server.routes.neomem import asked, shown
from lyra.store.schema import facts

router = APIRouter()
ROWS, NEW_ROWS = 100, 20
THRESHOLD = 0.1


@router.get("/memories", response_model_exclude_unset=True)
def list_memories(
    query: Annotated[asked.Listing, Query()], lyra: Lyra, account: Who
) -> shown.Listed:
    """Newest first."""
    today = lyra.now(account).date()
    held = scopes.current(query.scope(), today, expired=bool(query.show_expired))
    with lyra.store.read() as db:
        found, following = scopes.page(db, account, held, query.most(ROWS), query.cursor)
        edges = shown.edges_of(db, account, found, "target")
        return shown.Listed(results=shown.items(db, found), relations=edges, next_cursor=following)


@router.get("/memories/{memory_id}", response_model_exclude_unset=True)
def get_memory(memory_id: str, lyra: Lyra, account: Who) -> shown.Item | None:
    """Null for an id that is unknown, or whose fact has ended."""
    with lyra.store.read() as db:
        fact = queries.find(db, account, memory_id)
        return shown.items(db, [fact])[0] if fact and not fact.true_until else None


@router.get("/memories/{memory_id}/history")
def memory_history(memory_id: str, lyra: Lyra, account: Who) -> list[shown.HistoryRow]:
    """Oldest first. A deleted memory has none."""
    with lyra.store.read() as db:
        fact = queries.find(db, account, memory_id)
        return shown.history(db, fact) if fact else []


@router.get("/entities")
def list_entities(lyra: Lyra, account: Who) -> list[shown.Entity]:
    """The users, agents and runs that have memories."""
    with lyra.store.read() as db:
        return [shown.Entity(**owner._asdict()) for owner in scopes.owners(db, account)]


@router.post("/search", response_model_exclude_unset=True)
async def search_memories(body: asked.Search, lyra: Lyra, account: Who) -> shown.Found:
    """Recall's ranking, over the facts of one scope."""
    if not body.query.strip():
        raise InvalidInput("The query is empty.")
    scope, written = body.split()
    keep = filters.from_mem0(written)
    # Only clients of the new shape keep their ids inside `filters`.
    most = body.most(ROWS if body.user_id or body.agent_id or body.run_id else NEW_ROWS)
    now = await asyncio.to_thread(lyra.now, account)
    held = scopes.current(scope, now.date(), expired=bool(body.show_expired))

    def candidates() -> list[str]:
        with lyra.store.read() as db:
            if written:
                return scopes.matching(db, account, held, keep)
            return scopes.ids_where(db, account, held)

    among = await asyncio.to_thread(candidates)
    if not among or not most:
        return shown.Found(results=[], relations=[], degraded=None)
    with suppress(EmbedderUnavailable):  # clients search straight after adding
        await lyra.indexer.embed_some(account.id, live=True)
    recalled = await lyra.recall.search(account, body.query, most, now=now, among=among)
    least = THRESHOLD if body.threshold is None else body.threshold
    scored = zip(recalled.memories, _scores(recalled.memories), strict=True)
    hits = {memory.item.ref: (memory, score) for memory, score in scored if score >= least}

    def report() -> shown.Found:
        with lyra.store.read() as db:
            found = queries.read(db, queries.facts_where(account, facts.c.id.in_(hits), *held))
            place = {ref: number for number, ref in enumerate(hits)}
            found.sort(key=lambda fact: place[fact.id])
            results = shown.items(db, found)
            edges = shown.edges_of(db, account, found, "destination")
        for item in results:
            memory, item.score = hits[item.id]
            if body.explain:
                item.score_details = {name: round(part, 4) for name, part in memory.why.items()}
        return shown.Found(results=results, relations=edges, degraded=recalled.degraded)

    return await asyncio.to_thread(report)


def _scores(ranked: Sequence[Memory]) -> list[float]:
    """From 0 to 1, in the same order. Those down to recall's own cut-off lie above a half.

    Recall's score only compares hits with each other, so alone it could not serve a threshold.
    """
    passed = max((n for n, memory in enumerate(ranked, 1) if memory.relevant), default=0)
    return [
        round((1 + math.tanh(memory.score / 6)) / 4 + (0.5 if n < passed else 0), 4)
        for n, memory in enumerate(ranked)
    ]
