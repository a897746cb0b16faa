"""One Lyra: starting and stopping her. This package is the only place that wires things."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from lyra.agenda import presence
from lyra.app.parts import Parts
from lyra.app.work import Work
from lyra.clock import Clock, system_clock
from lyra.dream import power
from lyra.errors import DiskFull, StoreError
from lyra.llm.embedded.supervisor import Supervise, Supervisor
from lyra.settings import EMBEDDED, Role, Settings
from lyra.settings.watching import Watch
from lyra.store.accounts import Account
from lyra.turn import act_job
from lyra.turn.unrecorded.talks import Talks
from lyra.voice import warning
from lyra.voice.shelf import Shelf

log = logging.getLogger(__name__)


class App(Parts):
    """Making one opens the database. Models and jobs start with `running()`."""

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock = system_clock,
        on_battery: Callable[[], bool] = power.on_battery,
        supervise: Supervise = Supervisor,
        talks: Talks | None = None,
    ) -> None:
        self.watch = Watch(settings)
        super().__init__(settings, clock, on_battery, supervise, talks)
        self._work = Work(self)
        self._warm = False

    @asynccontextmanager
    async def running(self, *, warm: bool = True) -> AsyncIterator[Self]:
        """Without `warm`, the embedded model and recall's cache load when first needed."""
        tasks: list[asyncio.Task[None]] = []
        try:
            self._warm = warm
            self.embedder.start()
            if warm and self.embedded:
                self.embedded.start()
            try:
                await asyncio.to_thread(self._work.resume)
            except DiskFull as error:  # what is stored can still be read
                log.warning("%s", error)
                tasks.append(asyncio.create_task(self._resume_when_there_is_room()))
            if warm:
                tasks.append(asyncio.create_task(self.recall.warm(self.owner)))
                tasks.append(asyncio.create_task(self._keep_act_step_warm()))
            self.events.start()
            tasks += [asyncio.create_task(worker.run(self.events)) for worker in self._work.workers]
            tasks.append(asyncio.create_task(self._follow_settings()))
            tasks.append(asyncio.create_task(self.mirror.watch()))
            with presence.marked(self.settings.home):
                yield self
        finally:
            self.events.close()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self.gateway.close()
            await self.mouths.close()
            self.embedder.close()
            self.minilm.close()
            self.store.close()

    async def reconfigure(self) -> None:
        """Take up the backends and roles in `$LYRA_HOME/.env`, if the file has changed."""
        if settings := self.watch.fresh():
            self._take_up(settings)
            if self._warm and self.embedded:
                self.embedded.start()
            await asyncio.to_thread(self.jobs.hasten, [*self._work.with_model])
        await self.gateway.close_retired()

    async def settle(self, seconds: float) -> None:
        """Give pending jobs this long to finish. They are durable, so leaving loses nothing."""
        with suppress(TimeoutError, StoreError):
            async with asyncio.timeout(seconds):
                while (await asyncio.to_thread(self.jobs.counts))["pending"]:
                    for worker in self._work.workers:
                        worker.wake()
                    await asyncio.sleep(0.02)

    def remove_account(self, account: Account) -> None:
        """With its files. Running servers drop what they have cached within moments. Blocking."""
        uploads = self.library.uploads_of(account)
        self.forgetting.remove_account(account, self.owner)
        for path in uploads:
            with suppress(PermissionError):  # Windows, while it is read; a sweep takes it later
                path.unlink(missing_ok=True)
        Shelf(self.settings.home, account.id).clear()

    def voice_warning(
        self, account: Account, chats: Collection[str] = (), others: Collection[str] = ()
    ) -> str:
        """Ask before deleting these. Empty unless a trained voice has seen any. Blocking."""
        if not Shelf(self.settings.home, account.id).names():
            return ""
        going = self.forgetting.preview_sessions(account, chats)
        return warning.about(self.settings.home, account, {*others, *(thing.id for thing in going)})

    def health(self) -> dict[str, Any]:
        parts: dict[str, str] = {
            "store": "ok",
            "model": self.gateway.status(Role.SPEAK).state,
            "embedder": self.embedder.status().state,
        }
        if self.store.full:
            parts["disk"] = "full"
        if self.mirror.settings:
            parts["neo4j"] = self.mirror.state()
        try:
            jobs, backup = self.jobs.counts(), self.nightly.standing()
        except StoreError:
            parts["store"], jobs = "unavailable", {"pending": 0, "failed": 0}
            backup = None
        well = "unavailable" not in parts.values() and not jobs["failed"]
        well = well and not (self.store.full or (backup and backup.error))
        report = {"status": "ok" if well else "degraded", "parts": parts, "jobs": jobs}
        return report | ({"backup": vars(backup)} if backup else {})

    async def _resume_when_there_is_room(self) -> None:
        while True:
            await asyncio.sleep(Watch.SECONDS)
            with suppress(StoreError):
                return await asyncio.to_thread(self._work.resume)

    async def _keep_act_step_warm(self) -> None:
        """On two cores the built-in model needs over a minute for that prompt's examples."""
        warmed = None
        while True:
            await asyncio.sleep(Watch.SECONDS)
            if self.settings.roles[Role.ACT][:1] == (EMBEDDED,):
                status = self.gateway.status_of(EMBEDDED)
                if status.state == "ok" and status.model != warmed:
                    await act_job.warm(self.acting, self.gateway)
                    warmed = status.model

    async def _follow_settings(self) -> None:
        """Another process, or an editor, may change the file."""
        while True:
            await asyncio.sleep(Watch.SECONDS)
            with suppress(StoreError):  # jobs keep their own times then
                await self.reconfigure()
                await self.mouths.close_unused()
                await asyncio.to_thread(self.recall.drop_removed, self.owner)
