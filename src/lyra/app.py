"""Builds one Lyra from settings and runs its jobs. The only place that wires things."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Self

from sqlalchemy import Connection

from lyra.agenda import presence
from lyra.agenda.cash.listener import CashListener
from lyra.agenda.delivery import courier
from lyra.agenda.notebook import Notebook
from lyra.agenda.parts import Agenda
from lyra.clock import Clock, localize, system_clock
from lyra.custody import Forgetting, nightly
from lyra.custody.forgetting import PURGE_JOB
from lyra.custody.listener import ForgetListener, off_the_record
from lyra.dream import dreamer, power, waking
from lyra.dream.forgettable import ForgettableThoughts
from lyra.errors import StoreError
from lyra.hearing import Heard, Listener
from lyra.identity.forgettable import ForgettableCharacter
from lyra.identity.learning import lessons
from lyra.identity.modes import CASH, choices
from lyra.identity.modes import listener as switching
from lyra.identity.modes.forgettable import ForgettableModes
from lyra.library import extracting, library
from lyra.library.forgettable import ForgettableLibrary
from lyra.library.gathering import Gathering
from lyra.library.importer import Importer
from lyra.library.library import Library
from lyra.llm.embedded import EmbeddedBackend
from lyra.llm.embedded.supervisor import Supervise, Supervisor
from lyra.llm.embedders.minilm import MiniLM
from lyra.llm.embedders.protocol import Embedder
from lyra.llm.embedders.remote import RemoteEmbedder
from lyra.llm.lineup import Lineup
from lyra.memory import privacy, summaries
from lyra.memory.facts import Facts, reader, submissions
from lyra.memory.facts.reader import Reader
from lyra.memory.facts.submissions import Submissions
from lyra.memory.indexer import Indexer
from lyra.memory.journal import READ_JOB, Journal
from lyra.memory.mirror import keeping
from lyra.memory.recall import Recall
from lyra.settings import Role, Settings
from lyra.settings.watching import Watch
from lyra.store import Store, accounts, traces
from lyra.store.accounts import Account
from lyra.store.index.items import INDEX_JOB
from lyra.store.receipts import Undoing
from lyra.store.work.events import Events
from lyra.store.work.jobs import Job, Jobs
from lyra.store.work.worker import Handler, Worker
from lyra.turn.context import Services
from lyra.turn.listening import Listening
from lyra.turn.plain import Plain
from lyra.turn.recording import Recorder
from lyra.turn.runner import PRUNE_JOB, Runner
from lyra.turn.talks import OwnTalks, Talks
from lyra.turn.tools import Books, Toolbox, notes
from lyra.turn.tools.confirming import Confirming
from lyra.voice import warning
from lyra.voice.mouths import Mouths
from lyra.voice.shelf import Shelf


class App:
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
        self.settings = settings
        self.watch = Watch(settings)
        self._warm = False
        self.clock = clock
        self.store = Store.open(settings.home, settings.database_url)
        self.owner = accounts.ensure(self.store, accounts.FIRST, clock())
        self.jobs = Jobs(self.store, clock)
        self.events = Events(self.store)

        self._lineup = Lineup(settings, clock, supervise)
        self.gateway = self._lineup.gateway
        self.mouths = Mouths(self.store, settings, clock, supervise)
        self.minilm = MiniLM(settings.cache)  # code's own judgements are fitted to this one
        self.embedder: Embedder = self.minilm
        if name := settings.embed_backend:
            model = settings.embed_model or settings.backends[name].model
            self.embedder = RemoteEmbedder(self.gateway, name, model, clock)

        self.facts = Facts(self.store, self.jobs, clock)
        self.reader = Reader(
            self.store, self.jobs, self.facts, self.gateway, self.minilm.at_hand, settings, clock
        )
        self.submissions = Submissions(
            self.store, self.jobs, self.facts, self.reader, settings, clock
        )
        self.agenda = Agenda(self.store, self.jobs, settings, self.minilm.at_hand, self.now, clock)
        self.notebook = Notebook(self.store, self.jobs, privacy.seal, self.minilm.at_hand, clock)
        self._books = Books(self.agenda, self.notebook, self.reader)
        self.undoing = Undoing(
            {
                reader.RECEIPT: self.reader.undo,
                switching.RECEIPT: switching.undo,
                notes.DELETION: notes.no_way_back,
                **self.agenda.undo,
                **self.notebook.undo,
            }
        )
        self.journal = Journal(
            self.store,
            self.jobs,
            [self.undoing.take_back, self.facts.withdraw],
            self.notebook.is_private,
            self.notebook.any_private,
        )
        self.forgetting = Forgetting(
            self.store,
            self.jobs,
            self.facts,
            self.reader,
            clock,
            [
                ForgettableThoughts(self.store),
                *self.agenda.forgettable,
                ForgettableCharacter(self.store),
                *self.notebook.forgettable,
                ForgettableLibrary(self.store),
                ForgettableModes(),
            ],
            partial(warning.about, settings.home),
        )
        self.nightly = nightly.Nightly(self.store, self.jobs, self.owner, settings, clock)
        importer = Importer(self.store, self.jobs, self.journal, self.facts, self.reader, clock)
        discard = self.forgetting.discard_sessions
        self.library = Library(
            self.store, self.jobs, importer, self.facts, discard, settings, clock
        )
        self.indexer = Indexer(self.store, self.embedder)
        self.recall = Recall(self.store, self.embedder, self.indexer, lessons.worth)
        self.mirror = keeping.Mirror(self.store, self.jobs, self.owner, settings.neo4j, clock)
        self.gathering = Gathering(self.store, self.recall, self.notebook.projects)
        self.dreamer = dreamer.Dreamer(
            self.store, self.jobs, self.gateway, settings, self.now, on_battery
        )
        listening = self._listening()
        self.intake = summaries.Intake(self.store, self.jobs, self.journal, self.gateway, settings)
        services = Services(
            settings,
            self.store,
            listening,
            self.recall,
            self.gateway.pinned(),
            self.intake,
            Toolbox(self._books),
            self.minilm.at_hand,
            waking.musings,
            waking.profile,
            self.mouths.of,
        )
        self.turns = Runner(
            self.store, self.jobs, self.journal, services, talks or OwnTalks(), clock
        )
        self.plain = Plain(self.store, self.gateway)
        self.recorder = Recorder(self.store, self.journal, self.turns, listening, clock)
        quick: dict[str, Handler] = {
            INDEX_JOB: self.indexer.run,
            READ_JOB: self.reader.catch_up,
            PRUNE_JOB: self._prune,
            library.SWEEP_JOB: self.library.sweep,
            PURGE_JOB: self.forgetting.purge_later,
        }
        self._with_model: dict[str, Handler] = {
            submissions.JOB: self.submissions.run,
            reader.MODEL_JOB: self.reader.by_model,
            extracting.JOB: self.library.extracting.run,
            summaries.JOB: self.intake.run,
        }
        self._workers = [Worker(self.jobs, quick), Worker(self.jobs, self._with_model)]
        self._workers.append(Worker(self.jobs, {dreamer.JOB: self.dreamer.run}))
        self._workers.append(Worker(self.jobs, self.agenda.on_time))
        self._workers.append(Worker(self.jobs, {keeping.JOB: self.mirror.run}))
        self._workers.append(Worker(self.jobs, self.agenda.fetching))
        self._workers.append(Worker(self.jobs, {library.JOB: self.library.run_upload}))
        self._workers.append(Worker(self.jobs, {nightly.JOB: self.nightly.run}))
        sending: dict[str, Handler] = {courier.JOB: self.agenda.outbox.run}
        self._workers += [Worker(self.jobs, sending) for _ in range(courier.WORKERS)]

    @property
    def embedded(self) -> EmbeddedBackend | None:
        """The built-in model, if it speaks."""
        return self._lineup.speaking_embedded

    @asynccontextmanager
    async def running(self, *, warm: bool = True) -> AsyncIterator[Self]:
        """Without `warm`, the embedded model and recall's cache load when first needed."""
        tasks: list[asyncio.Task[None]] = []
        try:
            self._warm = warm
            self.embedder.start()
            if warm and self.embedded:
                self.embedded.start()
            await asyncio.to_thread(self._resume_work)
            if warm:
                tasks.append(asyncio.create_task(self.recall.warm(self.owner)))
            self.events.start()
            tasks += [asyncio.create_task(worker.run(self.events)) for worker in self._workers]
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
        if settings := self.watch.fresh():  # nothing is awaited until every part has them
            self._lineup.change(settings)
            self.settings = self.reader.settings = self.submissions.settings = settings
            self.library.settings = self.library.extracting.settings = settings
            self.dreamer.settings = self.intake.settings = settings
            self.turns.services = replace(
                self.turns.services, settings=settings, gateway=self.gateway.pinned()
            )
            if self._warm and self.embedded:
                self.embedded.start()
            await asyncio.to_thread(self.jobs.hasten, [*self._with_model])
        await self.gateway.close_retired()

    async def settle(self, seconds: float) -> None:
        """Give pending jobs this long to finish. They are durable, so leaving loses nothing."""
        with suppress(TimeoutError, StoreError):
            async with asyncio.timeout(seconds):
                while (await asyncio.to_thread(self.jobs.counts))["pending"]:
                    for worker in self._workers:
                        worker.wake()
                    await asyncio.sleep(0.02)

    def now(self, account: Account, tz: str | None = None) -> datetime:
        """In the zone given, or else the account's. Blocking."""
        return localize(self.clock(), tz or self.turns.zone(account, None))

    def remove_account(self, account: Account) -> None:
        """With its files. Running servers drop what they have cached within moments. Blocking."""
        uploads = self.library.uploads_of(account)
        accounts.remove(self.store, account)
        for path in uploads:
            path.unlink(missing_ok=True)
        Shelf(self.settings.home, account.id).clear()

    def health(self) -> dict[str, Any]:
        parts = {
            "store": "ok",
            "model": self.gateway.status(Role.SPEAK).state,
            "embedder": self.embedder.status().state,
        }
        if self.mirror.settings:
            parts["neo4j"] = self.mirror.state()
        try:
            jobs, backup = self.jobs.counts(), self.nightly.standing()
        except StoreError:
            parts["store"], jobs = "unavailable", {"pending": 0, "failed": 0}
            backup = None
        well = "unavailable" not in parts.values() and not jobs["failed"]
        well = well and not (backup and backup.error)
        report = {"status": "ok" if well else "degraded", "parts": parts, "jobs": jobs}
        return report | ({"backup": vars(backup)} if backup else {})

    async def _follow_settings(self) -> None:
        """Another process, or an editor, may change the file."""
        while True:
            await asyncio.sleep(Watch.SECONDS)
            with suppress(StoreError):  # jobs keep their own times then
                await self.reconfigure()
                await self.mouths.close_unused()
                await asyncio.to_thread(self.recall.drop_removed, self.owner)

    def _listening(self) -> Listening:
        reminders = self.agenda.listener
        modes = switching.ModeListener(self.store)
        cash = CashListener(self.store, self.notebook.ledgers, _at_table)
        listeners: dict[str, Listener] = {
            "dream": self.dreamer.listen,  # it only notes the time, also when code replies
            "forget": ForgetListener(self.store, self.forgetting),  # no other may act on a request
            "modes": modes.obey,
            "confirmations": Confirming(self.store, self._books),
            **self.notebook.commands,
            "cash": cash.listen,
            **self.notebook.listeners,
            "reminders": reminders.listen,
            "nudges": reminders.bring_up,
            "facts": self.reader.listen,
        }
        unrecorded: dict[str, Listener] = {
            "forget": off_the_record,
            "modes": modes.off_the_record,
            **self.notebook.off_the_record,
            "cash": cash.off_the_record,
            "reminders": reminders.off_the_record,
        }
        return Listening(self.store, listeners, unrecorded)

    def _resume_work(self) -> None:
        """The embedder or a model may have changed, or come back, since the last start."""
        everyone = accounts.everyone(self.store)
        with self.store.write() as db:
            for account in everyone:
                self.jobs.add(db, account.id, INDEX_JOB)
                self.jobs.add(db, account.id, READ_JOB)
            if self.library.has_uploads():
                self.jobs.add(db, self.owner.id, library.SWEEP_JOB)
        self.jobs.hasten([INDEX_JOB, READ_JOB, courier.JOB, library.JOB, *self._with_model])
        self.nightly.resume()
        self.jobs.revive(self.agenda.on_time)
        self.jobs.revive([*self.agenda.fetching, dreamer.JOB])

    async def _prune(self, job: Job) -> timedelta | None:
        def prune() -> bool:
            with self.store.write() as db:
                return traces.drop_old_prompts(db, job.account_id, self.clock())

        return timedelta(days=1) if await asyncio.to_thread(prune) else None


def _at_table(db: Connection, heard: Heard) -> bool:
    return choices.current(db, heard.account, heard.session_id, heard.mode).id == CASH
