"""Locks that last longer than a transaction, and hold across processes where the engine can."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from lyra.store.database import Store
from lyra.store.work.threads import to_the_end

RETRY_SECONDS = 0.05


class Locks:
    def __init__(self, store: Store) -> None:
        self._peers = store.engine.peers
        self._here: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def holding(self, name: str) -> AsyncIterator[None]:
        async with self._here.setdefault(name, asyncio.Lock()):
            if not self._peers.connected:
                yield
                return
            # Whoever is next holds this, so that a busy process cannot keep the lock to itself.
            next_up = f"next for {name}"
            try:
                await self._take(next_up)
                await self._take(name)
                await to_the_end(self._peers.unlock, next_up)
                yield
            finally:
                await to_the_end(self._let_go, next_up, name)

    async def is_held(self, name: str) -> bool:
        if (here := self._here.get(name)) and here.locked():
            return True
        return self._peers.connected and await asyncio.to_thread(self._peers.is_locked, name)

    async def _take(self, name: str) -> None:
        while not await to_the_end(self._peers.try_lock, name):
            await asyncio.sleep(RETRY_SECONDS)

    def _let_go(self, *names: str) -> None:
        for name in names:
            self._peers.unlock(name)
