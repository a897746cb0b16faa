"""Having a model read an import's chats for facts. It is only ever done on request."""

import asyncio
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, exists, select, update

from lyra.clock import Clock
from lyra.errors import Conflict
from lyra.language.claims import may_hold_facts
from lyra.library import records
from lyra.memory.facts.reader import MODEL_JOB
from lyra.settings import BackendSettings, Role, Settings
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL
from lyra.store.schema import imports, jobs, marks, messages, sources
from lyra.store.work.jobs import Job, Jobs

JOB = "facts from an import"
MOST_RETRYING = 3  # with so many calls waiting to be tried again, the model is taken to be down
PAGE = 200


class Estimate(NamedTuple):
    calls: int
    backends: list[str]  # in the order in which they are tried


class Extracting:
    """It queues one message at a time, so a live one waits for at most one call."""

    def __init__(self, store: Store, queue: Jobs, settings: Settings, clock: Clock) -> None:
        self._store = store
        self._queue = queue
        self._clock = clock
        self.settings = settings

    @property
    def _capable(self) -> dict[str, BackendSettings]:
        settings = self.settings
        chain = settings.roles[Role.FACTS] if settings.memory_enabled else ()
        named = {name: settings.backends[name] for name in chain if name in settings.backends}
        return {name: backend for name, backend in named.items() if not backend.small}

    def estimate(self, account: Account, import_id: str) -> Estimate:
        """Raises `Conflict` if no model may read it."""
        with self._store.read() as db:
            record = records.get(db, account, import_id)
            if record.state_at(self._clock()) == "running":
                raise Conflict("The import is still running. Ask again when it is done.")
            private = record.local_only
            names = [name for name, b in self._capable.items() if b.local or not private]
            if not names:
                which = "local model, as a local-only import needs," if private else "model"
                raise Conflict(f"No {which} is set up to read for facts. Name one in NEOMEM_LLM.")
            return Estimate(sum(1 for _ in self._left(db, import_id)), names)

    def start(self, account: Account, import_id: str) -> None:
        with self._store.write() as db:
            self._queue.add(db, account.id, JOB, records.get(db, account, import_id).id)

    async def run(self, job: Job) -> None:
        await asyncio.to_thread(self._queue_next, job)

    def _queue_next(self, job: Job) -> None:
        others = select(jobs.c.run_at).where(jobs.c.kind == MODEL_JOB, jobs.c.state != "failed")
        now = self._clock()
        with self._store.read() as db:
            due = db.scalars(others.order_by(jobs.c.run_at).limit(MOST_RETRYING)).all()
            busy = bool(due) and (due[0] <= now or len(due) == MOST_RETRYING)
            message_id = None if busy else next(self._left(db, job.key), None)
        if not (busy or message_id):
            return
        with self._store.write() as db:
            if message_id:
                self._queue.add(db, job.account_id, MODEL_JOB, message_id, now)
                db.execute(update(imports).filter_by(id=job.key).values(extracted_to=message_id))
            # As a new job it goes to the back of the queue, also behind those of the same moment.
            self._queue.add(db, job.account_id, JOB, job.key, max(now, due[0]) if busy else now)

    def _left(self, db: Connection, import_id: str) -> Iterator[str]:
        """The ids of the messages that a model has yet to read."""
        m, s = messages.c, sources.c
        # Deleting a fact mutes its messages, and a model must not find it there again.
        muted = exists().where(marks.c.ref == m.id, marks.c.mark == "muted")
        its = exists().where(
            s.account_id == m.account_id, s.session_id == m.session_id, s.import_id == import_id
        )
        theirs = select(m.id, m.content).where(
            its, m.role == "user", m.origin != "live", m.active, ~muted
        )
        if not any(backend.local for backend in self._capable.values()):
            theirs = theirs.where(~LOCAL)
        last = db.scalar(select(imports.c.extracted_to).filter_by(id=import_id)) or ""
        while page := db.execute(theirs.where(m.id > last).order_by(m.id).limit(PAGE)).all():
            yield from (row.id for row in page if may_hold_facts(row.content))
            last = page[-1].id
