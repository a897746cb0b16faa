"""The job that gives items their vectors."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta

from lyra.llm.embedders.protocol import Embedder, EmbedderUnavailable, Passage
from lyra.memory.packing import pack
from lyra.store import Store
from lyra.store.index import vectors
from lyra.store.index.items import Item
from lyra.store.work.jobs import Job

BATCH = 32


class Indexer:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder

    async def run(self, job: Job) -> timedelta | None:
        """One batch. The items' own marks say how far it has come, so a kill loses nothing."""
        try:
            if await self.embed_some(job.account_id, live=False):
                return timedelta()
        except EmbedderUnavailable:
            if self._embedder.status().state == "unavailable":
                return timedelta(seconds=30)
            await asyncio.sleep(0.25)  # on its way: the job stays pending meanwhile
            return timedelta()
        await self._keep_indexes()  # last: building one is quicker than adding to it
        return None

    async def _keep_indexes(self) -> None:
        if search := self._store.engine.vectors:
            try:
                await asyncio.to_thread(search.keep_indexes, self._embedder.model)
            except asyncio.CancelledError:
                search.interrupt()  # or the process could not end before the build does
                raise

    async def embed_some(self, account_id: int, *, live: bool) -> bool:
        """False if there was nothing to do."""
        await self._embedder.ready()
        batch = await asyncio.to_thread(self._next, account_id)
        if batch:
            await self._embed(account_id, batch, live)
        return bool(batch)

    def _next(self, account_id: int) -> list[tuple[Item, Passage]]:
        with self._store.read() as db:
            return [
                (
                    item,
                    Passage(item.text, vectors.text_before(db, account_id, item), item.local_only),
                )
                for item in vectors.unembedded(db, account_id, self._embedder.model, BATCH)
            ]

    async def _embed(
        self, account_id: int, batch: Sequence[tuple[Item, Passage]], live: bool
    ) -> None:
        allowed = [pair for pair in batch if self._embedder.local or not pair[1].local_only]
        made = await self._embedder.embed([passage for _, passage in allowed], live=live)

        def save() -> None:
            packed: dict[int, vectors.Packed | None] = {item.id: None for item, _ in batch}
            for (item, _), embedding in zip(allowed, made, strict=True):
                packed[item.id] = pack(item.text, embedding)
            vectors.save(self._store, account_id, self._embedder.model, packed)

        await asyncio.to_thread(save)
