"""Keeping the mirror in step.

Nothing logs changes for it. Each run compares the whole graph with what Neo4j holds, so no outage
is too long, and a process that knows nothing of Neo4j can change the graph too.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from lyra.clock import Clock
from lyra.errors import ConfigError, StoreError
from lyra.memory.mirror import former, link, picture
from lyra.memory.mirror.link import MirrorError
from lyra.memory.mirror.picture import Picture
from lyra.settings.neo4j import Neo4jSettings
from lyra.store import Store, preferences
from lyra.store.accounts import Account
from lyra.store.work.jobs import Job, Jobs

log = logging.getLogger(__name__)
JOB = "neo4j"
LOOK_SECONDS = 2
RETRY = timedelta(seconds=30)
RECHECK = timedelta(minutes=5)  # Neo4j may have been emptied or stopped


class _Run(NamedTuple):
    """The last one, kept in the database so that every process knows of it."""

    stamp: str
    at: str
    error: str | None


class Mirror:
    def __init__(
        self, store: Store, jobs: Jobs, owner: Account, settings: Neo4jSettings | None, clock: Clock
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._owner = owner
        self._clock = clock
        self._logged: str | None = None
        self.settings = settings

    async def watch(self) -> None:
        """Queue the job at the start, and then whenever it is due."""
        starting = True
        while self.settings:
            with suppress(StoreError):
                await asyncio.to_thread(self._queue, starting)
                starting = False
            await asyncio.sleep(LOOK_SECONDS)

    async def run(self, job: Job) -> None:
        """It never gives up: `watch` queues it again, also if a process without Neo4j took it."""
        if self.settings:
            with suppress(MirrorError):  # logged, and shown by health
                await self.update()

    async def update(self, *, rebuild: bool = False) -> Picture:
        """`rebuild` also writes what looks right already."""
        if not self.settings:
            raise ConfigError("No Neo4j is set up. Set NEO4J_URI and NEO4J_PASSWORD.")
        # Taken first, so that a change made meanwhile leads to another run.
        stamp, _ = await asyncio.to_thread(self._look)
        try:
            async with link.connected(self.settings) as neo4j:
                await neo4j.version()  # during an outage, the graph need not be read
                for mark in await asyncio.to_thread(self._former_marks):
                    await neo4j.match(mark, Picture(), rebuild=False)
                wanted = await asyncio.to_thread(
                    picture.draw, self._store, self._owner, private=self.settings.local
                )
                await neo4j.match(picture.mark(self._owner), wanted, rebuild=rebuild)
        except MirrorError as error:
            await asyncio.to_thread(self._record, stamp, str(error))
            raise
        await asyncio.to_thread(self._record, stamp, None)
        return wanted

    def state(self) -> Literal["ok", "loading", "unavailable"]:
        """`loading` while it is behind. Blocking."""
        try:
            stamp, last = self._look()
        except StoreError:
            return "unavailable"
        if last and last.error:
            return "unavailable"
        return "ok" if last and last.stamp == stamp else "loading"

    def _queue(self, anyway: bool) -> None:
        stamp, last = self._look()
        if last and not anyway:
            age = abs(self._clock() - datetime.fromisoformat(last.at))
            patience = RETRY if last.error else RECHECK
            if age < patience and (last.error or last.stamp == stamp):
                return
        with self._store.write() as db:
            self._jobs.add(db, self._owner.id, JOB)

    def _look(self) -> tuple[str, _Run | None]:
        where = self.settings and (self.settings.uri, self.settings.local)
        with self._store.read() as db:
            stamp = picture.digest(self._owner, where, picture.stamp(db))
            kept = preferences.get(db, self._owner, former.STATE)
        return stamp, _Run(**kept) if kept else None

    def _former_marks(self) -> set[str]:
        with self._store.read() as db:
            return former.marks(db, self._owner)

    def _record(self, stamp: str, error: str | None) -> None:
        with self._store.write() as db:
            self._store.engine.lock(db, "neo4j")
            run = _Run(stamp, self._clock().isoformat(), error)
            preferences.put(db, self._owner, former.STATE, run._asdict())
            if not error:
                former.clear(db, self._owner)
        if error and error != self._logged:
            log.warning("The graph is not being mirrored. %s", error)
        self._logged = error
