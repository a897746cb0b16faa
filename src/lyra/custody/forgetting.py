"""Forgetting: what would go, removing it in one transaction, and purging the files."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Table, delete, select

from lyra.clock import Clock
from lyra.custody import erasing
from lyra.custody.matching import Words
from lyra.custody.plan import Plan, Planner, among
from lyra.errors import DiskFull, InvalidInput, StoreError
from lyra.memory import forgotten, sessions
from lyra.memory.facts import Facts
from lyra.memory.facts.reader import MODEL_JOB, Reader
from lyra.memory.summaries.cache import drop_near
from lyra.store import Store, accounts, new_id, schema
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.forgettable import Forgettable, Found
from lyra.store.index.items import INDEX_JOB
from lyra.store.schema import facts, jobs, marks, statements, submissions
from lyra.store.work.jobs import Job, Jobs

log = logging.getLogger(__name__)
PURGE_JOB = "purge"
BACKUPS = (
    "Backups are the exception: one made earlier still holds it, until you delete that backup."
)
BUSY = "The database is busy, so its files will be wiped in a moment."
NO_ROOM = "The disk is full, so the database's files will be wiped only once you free some space."
_TABLES = (
    *(schema.accounts, schema.tokens, schema.forgotten),  # nothing that was said
    *(schema.sessions, schema.messages, schema.unread, schema.summaries),
    *(schema.facts, schema.statements, schema.fact_keys, schema.relations, schema.submissions),
    *(schema.items, schema.vectors, schema.marks, schema.receipts),
    *(schema.turns, schema.turn_memories, schema.feedback, schema.jobs),
)


@dataclass(frozen=True)
class Report:
    found: Sequence[Found]
    put_off: str = ""  # why the files hold remains until a job has purged them
    warning: str = ""  # a trained voice has seen some of it

    @property
    def note(self) -> str:
        return " ".join(filter(None, (self.put_off, BACKUPS, self.warning)))


class Forgetting:
    """Blocking. Each call makes its own transaction, and the caller must have none open."""

    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        facts: Facts,
        reader: Reader,
        clock: Clock,
        parts: Sequence[Forgettable] = (),
        warn: Callable[[Account, Collection[str]], str] = lambda account, ids: "",
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._facts = facts
        self._reader = reader
        self._clock = clock
        self._parts = parts
        self._warn = warn

    @property
    def tables(self) -> set[Table]:
        return {*_TABLES, *(table for part in self._parts for table in part.tables)}

    def preview(self, account: Account, text: str | None, ids: Collection[str] = ()) -> list[Found]:
        words = _words(text, ids)
        with self._store.read() as db:
            return Planner(db, account, self._parts).forget(words, ids).found

    def preview_sessions(self, account: Account, ids: Collection[str]) -> list[Found]:
        """What deleting them would remove."""
        with self._store.read() as db:
            return Planner(db, account, self._parts).sessions(ids).found

    def report(self, account: Account, found: Sequence[Found], *, put_off: str = "") -> Report:
        return Report(found, put_off, self._warn(account, {thing.id for thing in found}))

    def forget(
        self,
        account: Account,
        text: str | None,
        ids: Collection[str] = (),
        *,
        confirmed_in: str | None = None,
    ) -> Report:
        """Remove what `preview` gives. `confirmed_in` is the message that said yes."""
        words = _words(text, ids)

        def work(db: Connection, planner: Planner) -> Plan:
            return self._erase(db, account, planner.forget(words, ids), confirmed_in)

        return self._run(account, work, thorough=True)

    def delete_session(self, account: Account, session_id: str) -> Report:
        """With all that was made from it. Raises `NotFound`."""

        def work(db: Connection, planner: Planner) -> Plan:
            sessions.get(db, account, session_id)
            return self._erase(db, account, planner.sessions([session_id]))

        return self._run(account, work, thorough=False)

    def discard_sessions(self, account: Account, ids: Collection[str]) -> None:
        """As if they had never been here, so that they may be imported again."""

        def work(db: Connection, planner: Planner) -> Plan:
            return self._erase(db, account, planner.sessions(ids), for_good=False)

        self._run(account, work, thorough=False)

    def delete_facts(self, account: Account, ids: Collection[str], *, mute: bool = True) -> Report:
        """The journal keeps the messages that said them. Unknown ids are passed over."""

        def work(db: Connection, planner: Planner) -> Plan:
            plan = planner.facts(ids)
            rows = among(db, select(statements.c.message_id), statements.c.fact_id, plan.facts)
            sources = {row.message_id for row in rows if row.message_id}
            for some in batches(sources):
                self._reader.leave(db, account, some)
                drop_near(db, account, some)
            if mute and sources:
                muted = [{"ref": ref, "mark": "muted", "account_id": account.id} for ref in sources]
                db.execute(self._store.engine.insert_if_new(marks), muted)
            return self._erase(db, account, plan)

        return self._run(account, work, thorough=False)

    def remove_account(self, account: Account, owner: Account) -> None:
        """With every row of theirs. A purge that is cut short becomes the owner's job."""
        with self._store.write() as db:
            owed = self._owe_purge(db, owner)
            accounts.remove(db, account)
        self._purge(owner, owed, thorough=True)

    async def purge_later(self, job: Job) -> None:
        """For a purge that a crash or a busy database cut short."""
        await asyncio.to_thread(self._store.purge, thorough=True)
        await asyncio.to_thread(self._index_again, job.account_id)

    def _index_again(self, account_id: int) -> None:
        """A purge drops the database's own vector indexes."""
        if self._store.engine.vectors:
            with self._store.write() as db:
                self._jobs.add(db, account_id, INDEX_JOB)

    def _run(
        self, account: Account, work: Callable[[Connection, Planner], Plan], *, thorough: bool
    ) -> Report:
        with self._store.write() as db:
            self._facts.lock(db, account)  # which every write to the journal takes too
            self._store.engine.lock(db, "vectors")
            plan = work(db, Planner(db, account, self._parts))
            if not (plan.found or plan.facts or thorough):
                return Report([])
            owed = self._owe_purge(db, account)
        put_off = self._purge(account, owed, thorough=thorough)
        return self.report(account, plan.found, put_off=put_off)

    def _owe_purge(self, db: Connection, account: Account) -> str:
        """Gives the key of the job that purges unless `_purge` gets through."""
        owed = new_id()
        self._jobs.add(db, account.id, PURGE_JOB, owed, self._clock() + timedelta(minutes=1))
        return owed

    def _purge(self, account: Account, owed: str, *, thorough: bool) -> str:
        """Gives the reason if it is left to the job."""
        try:
            self._store.purge(thorough=thorough)
            self._index_again(account.id)
            with self._store.write() as db:
                db.execute(delete(jobs).where(jobs.c.kind == PURGE_JOB, jobs.c.key == owed))
        except StoreError as error:
            log.warning("Purging is put off: %s", error)
            return NO_ROOM if isinstance(error, DiskFull) else BUSY
        return ""

    def _erase(
        self,
        db: Connection,
        account: Account,
        plan: Plan,
        spared: str | None = None,
        *,
        for_good: bool = True,
    ) -> Plan:
        if for_good:
            forgotten.keep(self._store, db, account, erasing.hashes(db, account, plan))
        erasing.drop_copies(db, account, plan)
        for part, found in plan.others:
            if found:
                part.remove(db, account, found)
        rows = among(db, select(statements.c.message_id), statements.c.id, plan.statements)
        for sources in batches({row.message_id for row in rows if row.message_id}):
            self._reader.leave(db, account, sources)
        for fact_ids in batches(plan.facts):
            self._facts.remove(db, account, fact_ids)
        for statement_ids in batches(plan.statements):
            self._facts.unsay(db, account, statement_ids)
        for waiting in batches(found.id for found in plan.submissions):
            db.execute(delete(submissions).where(submissions.c.id.in_(waiting)))
        partly = (facts.c.id, schema.notes.c.id)  # these may lose a part and stay
        standing = {row.id for id_ in partly for row in among(db, select(id_), id_, plan.refs)}
        erasing.drop_pointers(db, account, plan.refs - standing)
        erasing.remove_messages(db, self._jobs, account, plan)
        erasing.mend_sessions(db, account, plan, spared)
        if plan.found or plan.statements:
            self._ask_again(db, account)
        return plan

    def _ask_again(self, db: Connection, account: Account) -> None:
        """A model that is reading another message was shown talk and facts, and may repeat them."""
        self._jobs.hold(db, account.id, MODEL_JOB)
        thinking = delete(jobs).where(
            jobs.c.account_id == account.id, jobs.c.kind == MODEL_JOB, jobs.c.state == "running"
        )
        for message_id in db.scalars(thinking.returning(jobs.c.key)).all():
            self._jobs.add(db, account.id, MODEL_JOB, message_id)


def _words(text: str | None, ids: Collection[str]) -> Words | None:
    if text is None and not ids:
        raise InvalidInput("Say what to forget: some words, or ids.")
    return None if text is None else Words(text)
