"""Live events between processes. One can be lost, so whoever waits for one also polls."""

import asyncio
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from lyra.store.database import Store
from lyra.store.engines.peers import announce

__all__ = ["Events", "announce", "inbox_topic", "job_topic", "wait"]


def job_topic(kind: str) -> str:
    return f"job {kind}"


def inbox_topic(account_id: int) -> str:
    return f"inbox {account_id}"


class Events:
    """Used from the event loop."""

    def __init__(self, store: Store) -> None:
        self._peers = store.engine.peers
        self._stop = threading.Event()
        self._watchers: dict[asyncio.Event, Collection[str]] = {}

    @property
    def live(self) -> bool:
        """False on an engine without events, and once Lyra is stopping."""
        return self._peers.connected and not self._stop.is_set()

    def start(self) -> None:
        loop = asyncio.get_running_loop()

        def hear(topic: str | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._heard, topic)

        if self.live:
            arguments = (hear, self._stop)
            threading.Thread(target=self._peers.listen, args=arguments, daemon=True).start()

    def close(self) -> None:
        """Wakes all who wait, so that none holds up a shutdown."""
        self._stop.set()
        self._heard(None)

    @contextmanager
    def watching(self, topics: Collection[str], woken: asyncio.Event) -> Iterator[None]:
        self._watchers[woken] = topics
        try:
            yield
        finally:
            del self._watchers[woken]

    def _heard(self, topic: str | None) -> None:
        for woken, topics in self._watchers.items():
            if topic is None or topic in topics:
                woken.set()


async def wait(woken: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await woken.wait()
