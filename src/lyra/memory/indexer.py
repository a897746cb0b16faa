"""The job that gives items their vectors."""

import asyncio
from datetime import timedelta

from lyra.llm.embedder import Embedder, EmbedderUnavailable
from lyra.memory.vector_index import pack
from lyra.store import Store, vectors
from lyra.store.items import Item
from lyra.store.jobs import Job

BATCH = 64


class Indexer:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder

    async def run(self, job: Job) -> timedelta | None:
        """One batch. The items' own marks say how far it has come, so a kill loses nothing."""
        batch = await asyncio.to_thread(self._next, job.account_id)
        if not batch:
            return None
        try:
            made = await self._embedder.embed([item.text for item in batch])
        except EmbedderUnavailable:
            if self._embedder.status().state == "unavailable":
                return timedelta(seconds=30)
            await asyncio.sleep(0.25)  # on its way: the job stays pending meanwhile
            return timedelta()
        packed = {item.id: pack(vector) for item, vector in zip(batch, made, strict=True)}
        model = self._embedder.model
        await asyncio.to_thread(vectors.save, self._store, job.account_id, model, packed)
        return timedelta()

    def _next(self, account_id: int) -> list[Item]:
        with self._store.read() as db:
            return vectors.unembedded(db, account_id, self._embedder.model, BATCH)
