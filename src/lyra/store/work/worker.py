"""Runs durable jobs in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from lyra.errors import DiskFull, LyraError, StoreError
from lyra.store.work.events import Events, job_topic, wait
from lyra.store.work.jobs import LEASE, MAX_ATTEMPTS, Job, Jobs
from lyra.store.work.threads import to_the_end

log = logging.getLogger(__name__)
POLL_SECONDS = 0.5  # for jobs whose time comes, and for events that are lost or never sent

# A handler that returns a delay has more to do, and is run again after it.
Handler = Callable[[Job], Awaitable[timedelta | None]]


class Worker:
    """One job at a time. Slow kinds get a worker of their own, so they hold up no others."""

    def __init__(self, jobs: Jobs, handlers: Mapping[str, Handler]) -> None:
        self._jobs = jobs
        self._handlers = handlers
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def run(self, events: Events) -> None:
        with events.watching({*map(job_topic, self._handlers)}, self._woken):
            while True:
                self._woken.clear()
                try:
                    if not await self.run_one():
                        await wait(self._woken, POLL_SECONDS)
                except StoreError as error:
                    log.warning("Jobs are waiting for the database: %s", error)
                    self._woken.clear()
                    await wait(self._woken, 10 * POLL_SECONDS)
                except Exception:  # a worker that ended would leave its jobs undone for good
                    log.exception("Jobs could not be claimed or settled")
                    await asyncio.sleep(10 * POLL_SECONDS)

    async def run_one(self) -> bool:
        """False if no job was due."""
        job = await self._claim()
        if job is None:
            return False
        renewing = asyncio.create_task(self._keep_lease(job))
        try:
            again = await self._handlers[job.kind](job)
        except asyncio.CancelledError:
            await self._hand_back(job)
            raise
        except Exception as error:
            foreseen = isinstance(error, LyraError)
            cause = str(error) if foreseen else f"internal error ({type(error).__name__})"
            log.warning("Job %s failed: %s", job.kind, cause, exc_info=not foreseen)
            if isinstance(error, DiskFull):  # never given up, however long the disk stays full
                job = replace(job, attempts=min(job.attempts, MAX_ATTEMPTS // 2))
            await to_the_end(self._jobs.fail, job, cause)
        else:
            if again is None:
                await to_the_end(self._jobs.finish, job)
            else:
                await to_the_end(self._jobs.postpone, job, again)
        finally:
            renewing.cancel()
        return True

    async def _claim(self) -> Job | None:
        claimed: list[Job | None] = [None]
        try:
            await to_the_end(lambda: claimed.append(self._jobs.claim(list(self._handlers))))
        except asyncio.CancelledError:
            if claimed[-1]:
                await self._hand_back(claimed[-1])
            raise
        return claimed[-1]

    async def _hand_back(self, job: Job) -> None:
        # An error here must not replace the cancellation. The lease runs out by itself.
        with suppress(StoreError):
            await to_the_end(self._jobs.postpone, job, timedelta())

    async def _keep_lease(self, job: Job) -> None:
        while True:
            await asyncio.sleep(LEASE.total_seconds() / 3)
            with suppress(StoreError):  # the handler meets the same trouble, and reports it
                await asyncio.to_thread(self._jobs.renew, job)
