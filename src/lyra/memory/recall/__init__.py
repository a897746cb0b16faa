"""Finding what was said, with no language model. See docs/architecture/recall.md."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Connection

from lyra.errors import LyraError
from lyra.llm.embedders.protocol import Embedder, EmbedderUnavailable, Passage
from lyra.memory import graph
from lyra.memory.indexer import Indexer
from lyra.memory.recall.areas import Areas
from lyra.memory.recall.candidates import Among, Effort, gather
from lyra.memory.recall.catalog import Catalog
from lyra.memory.recall.citing import with_citations
from lyra.memory.recall.hits import Memory, Recalled
from lyra.memory.recall.pool import Pool
from lyra.memory.recall.query import Query, read_query, with_other_names
from lyra.memory.recall.ranker import fitted, rank
from lyra.memory.recall.standing import with_standing
from lyra.store import Store
from lyra.store.accounts import Account, everyone

__all__ = ["Effort", "Memory", "Recall", "Recalled"]

FRESH = 12  # so few items without a vector are embedded on the spot; more wait for the job
_AREAS: dict[str, Areas] = {}  # by model; they depend on nothing else
Worth = Callable[[Connection, Account, Collection[str]], Mapping[str, float]]  # added, by id


class Recall:
    def __init__(
        self, store: Store, embedder: Embedder, indexer: Indexer, worth: Worth | None = None
    ) -> None:
        self._worth = worth
        self._store = store
        self._embedder = embedder
        self._indexer = indexer
        self._catalogs: dict[int, Catalog] = {}
        self._preparing = asyncio.Lock()

    async def warm(self, account: Account) -> None:
        """Load now what the first search would have to."""
        with suppress(LyraError):
            await self._prepared()
        with suppress(LyraError):
            await asyncio.to_thread(self._catalog, account)

    def drop_removed(self, owner: Account) -> None:
        """Free what is cached of accounts that any process has removed. Blocking."""
        if cached := set(self._catalogs) - {owner.id}:
            for gone in cached - {account.id for account in everyone(self._store)}:
                del self._catalogs[gone]

    async def search(
        self,
        account: Account,
        text: str,
        limit: int,
        *,
        now: datetime,
        kinds: Collection[str] | None = None,
        earlier: Sequence[str] = (),
        without: Collection[str] = (),
        local_only: bool = False,
        effort: Effort | None = None,
        among: Among | None = None,
        favoured: Collection[str] = (),
    ) -> Recalled:
        """Best first, one hit a message.

        `now` is in the user's zone. `earlier` is the exchange that the text follows, `without`
        holds ids to pass over, and `local_only` keeps the text from a cloud embedder. With
        `among`, only the things of those ids are searched, whatever their scope. Those that are
        `favoured` get a lift.
        """
        effort = effort or Effort(each=max(Effort.each, limit))
        pool, degraded = await self.candidates(
            account, text, now, effort, kinds, earlier, without, local_only, among, favoured
        )
        # What replaced a hit may be a fact, so it is fetched only where any kind will do.
        present = not kinds and among is None and bool(pool.query.kinds & {"present", "request"})

        def hits() -> list[Memory]:
            with self._store.read() as db:
                refs = {item.ref for item in pool.items}
                worth = self._worth(db, account, refs) if self._worth else None
                ranked = rank(
                    pool, fitted()[pool.profile], limit, kinds, frozenset(favoured), worth
                )
                standing = with_standing(db, ranked, now.date(), present=present, keep=without)
                return with_citations(db, standing[:limit])

        return Recalled(await asyncio.to_thread(hits), degraded)

    async def candidates(
        self,
        account: Account,
        text: str,
        now: datetime,
        effort: Effort,
        kinds: Collection[str] | None = None,
        earlier: Sequence[str] = (),
        without: Collection[str] = (),
        local_only: bool = False,
        among: Among | None = None,
        favoured: Collection[str] = (),
    ) -> tuple[Pool, str | None]:
        """What `search` ranks, and why only keywords could be used, if so."""
        areas = embedding = degraded = None
        try:
            areas = await self._prepared()
        except EmbedderUnavailable as error:
            degraded = str(error)

        def read() -> tuple[Catalog, Query]:
            catalog = self._catalog(account)
            query = read_query(text, now, catalog.names, earlier)
            if among is not None:
                return catalog, query
            with self._store.read() as db:
                private = self._embedder.local
                names = graph.spread(db, account, query.text, query.speakers, private=private)
            return catalog, with_other_names(query, names)

        catalog, query = await asyncio.to_thread(read)
        # Not worth a wait: the message that asks, and the facts that were just made from it.
        lacking = catalog.unembedded if kinds or among is not None else catalog.usual_unembedded
        worth_it = len(without) < lacking and catalog.unembedded <= FRESH
        try:
            if areas and self._embedder.local and worth_it:
                await self._indexer.embed_some(account.id, live=True)
                catalog = await asyncio.to_thread(self._catalog, account)
            if areas:
                asked = Passage(query.text, local_only=local_only)
                [embedding] = await self._embedder.embed([asked], live=True)
        except EmbedderUnavailable as error:
            degraded = str(error)

        def pool() -> Pool:
            with self._store.read() as db:
                engine = self._store.engine
                found = gather(
                    db, engine, catalog, query, embedding, effort, kinds, without, among, favoured
                )
            return Pool(found, query, embedding, areas)

        return await asyncio.to_thread(pool), degraded

    async def _prepared(self) -> Areas:
        async with self._preparing:
            await self._embedder.ready()
            model = self._embedder.model
            if model not in _AREAS:
                _AREAS[model] = await Areas.seen_by(self._embedder)
            return _AREAS[model]

    def _catalog(self, account: Account) -> Catalog:
        catalog = self._catalogs.get(account.id)
        if catalog is None or catalog.model != self._embedder.model:
            catalog = Catalog(account.id, self._embedder.model, self._store.engine.vectors)
            self._catalogs[account.id] = catalog
        with catalog.lock, self._store.read() as db:
            catalog.follow(db)
        return catalog
