"""Adding, refreshing and removing calendars."""

import asyncio
from datetime import timedelta

from sqlalchemy import delete, insert, update

from lyra.agenda.calendars import fetching, keeping, keys, reading
from lyra.agenda.calendars.keeping import Calendar, Expanded
from lyra.clock import Clock
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.language.text.clean import one_line
from lyra.store import Store, accounts, new_id
from lyra.store.accounts import Account
from lyra.store.schema import calendars
from lyra.store.work.jobs import Job, Jobs

JOB = "calendar"
MOST_CALENDARS = 20
FETCH_EVERY, AFTER_FAILURE = timedelta(hours=1), timedelta(minutes=15)
EXPAND_EVERY = timedelta(days=7)  # a file's repeats, so that they keep reaching two years ahead


class Calendars:
    def __init__(self, store: Store, jobs: Jobs, clock: Clock) -> None:
        self._store = store
        self._jobs = jobs
        self._clock = clock

    def every(self, account: Account) -> list[Calendar]:
        with self._store.read() as db:
            return keeping.every(db, account)

    async def add(
        self, account: Account, source: str | bytes, name: str | None, *, local_only: bool = False
    ) -> Calendar:
        """From an address or a file's bytes. Nothing is kept unless it can be read.

        The same address, or a file of the same name, replaces the calendar that has it.
        """
        url = fetching.checked(source) if isinstance(source, str) else None
        data = source if isinstance(source, bytes) else await fetching.fetch(url or "")
        return await asyncio.to_thread(self._add, account, data, url, name, local_only)

    async def refresh(self, account: Account, calendar_id: str) -> Calendar:
        """A failure keeps the last good copy, and is told in `error`."""
        old = await asyncio.to_thread(self._get, account, calendar_id)
        try:
            data = await fetching.fetch(old.url) if old.url else None
            return await asyncio.to_thread(self._renew, account, old, data)
        except InvalidInput as error:
            return await asyncio.to_thread(self._failed, account, old, str(error))

    def remove(self, account: Account, calendar_id: str) -> None:
        with self._store.write() as db:
            self._jobs.move(db, account.id, JOB, calendar_id, None)
            db.execute(delete(calendars).filter_by(id=keeping.get(db, account, calendar_id).id))

    async def run(self, job: Job) -> timedelta | None:
        def owner() -> Account:
            with self._store.read() as db:
                return accounts.get(db, job.account_id)

        try:
            calendar = await self.refresh(await asyncio.to_thread(owner), job.key)
        except NotFound:
            return None
        return _wait(calendar)

    def _get(self, account: Account, calendar_id: str) -> Calendar:
        with self._store.read() as db:
            return keeping.get(db, account, calendar_id)

    def _read(self, account: Account, data: bytes) -> tuple[str, Expanded]:
        copy = keeping.hashed(account, reading.read(data, keys.uid_ending(account)))
        return copy.name, keeping.expand(copy, self._clock())

    def _add(
        self, account: Account, data: bytes, url: str | None, name: str | None, local_only: bool
    ) -> Calendar:
        own_name, expanded = self._read(account, data)
        given = one_line(name or "", reading.MAX_TITLE)
        with self._store.write() as db:
            self._jobs.lock(db)
            present = keeping.every(db, account)
            name = given or own_name or (fetching.host(url) if url else "")
            old = next((c for c in present if c.url == url and (url or c.name == name)), None)
            values: dict[str, object] = {
                "read_at": self._clock(),
                "error": None,
                "local_only": local_only,
            }
            calendar_id = old.id if old else new_id()
            if old:
                values |= {"name": given or old.name, "local_only": local_only or old.local_only}
                db.execute(update(calendars).filter_by(id=old.id).values(values))
            elif len(present) >= MOST_CALENDARS:
                raise Conflict(f"There are {MOST_CALENDARS} calendars. Remove one first.")
            else:
                new = insert(calendars).values(id=calendar_id, account_id=account.id, url=url)
                db.execute(
                    new.values(name=name or "Calendar", zones={}, events=0, skipped={}, **values)
                )
            keeping.save(db, account, calendar_id, expanded)
            calendar = keeping.get(db, account, calendar_id)
            self._jobs.move(db, account.id, JOB, calendar_id, self._clock() + _wait(calendar))
            return calendar

    def _renew(self, account: Account, old: Calendar, data: bytes | None) -> Calendar:
        if data is None:
            with self._store.read() as db:
                copy = keeping.stored_copy(db, old)
            expanded = keeping.expand(copy, self._clock())
        else:
            _, expanded = self._read(account, data)
        with self._store.write() as db:
            self._jobs.lock(db)
            if keeping.get(db, account, old.id).read_at == old.read_at:  # or a newer copy came
                keeping.save(db, account, old.id, expanded)
                read_at = self._clock() if old.url else old.read_at
                db.execute(
                    update(calendars).filter_by(id=old.id).values(error=None, read_at=read_at)
                )
            return keeping.get(db, account, old.id)

    def _failed(self, account: Account, old: Calendar, cause: str) -> Calendar:
        with self._store.write() as db:
            db.execute(update(calendars).filter_by(id=old.id).values(error=cause))
            return keeping.get(db, account, old.id)


def _wait(calendar: Calendar) -> timedelta:
    if not calendar.url:
        return EXPAND_EVERY
    return AFTER_FAILURE if calendar.error else FETCH_EVERY
