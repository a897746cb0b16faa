"""Sends inbox items: one durable job for each item and channel."""

import asyncio
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import Connection

from lyra.agenda import inbox
from lyra.agenda.delivery import message, records, sending
from lyra.agenda.delivery.channels import Channels
from lyra.agenda.delivery.records import Delivery, State
from lyra.agenda.inbox import Item
from lyra.clock import Clock
from lyra.errors import LyraError
from lyra.settings import Settings
from lyra.store import Store, accounts, preferences
from lyra.store.accounts import Account
from lyra.store.schema import deliveries
from lyra.store.work.jobs import MAX_ATTEMPTS, Job, Jobs

JOB = "notify"
WORKERS = 4
SLOW_SECONDS = 1.0  # no worker waits longer than this for a channel that is busy
LATER = timedelta(seconds=3)
STALE = timedelta(days=1)
_ADDRESS = "address of the server"
_d = deliveries.c


class Courier:
    def __init__(self, store: Store, jobs: Jobs, settings: Settings, clock: Clock) -> None:
        self.channels = Channels(settings.notify)
        self._store = store
        self._jobs = jobs
        self._public_url = settings.public_url
        self._clock = clock
        # Channels that hang must not use up the threads that the database work runs in.
        self._threads = ThreadPoolExecutor(WORKERS, "notify")
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._busy_since: dict[str, float] = {}

    def has_channels(self, db: Connection, account: Account) -> bool:
        return bool(self.channels.ids(db, account))

    def queue(self, db: Connection, account: Account, item: Item) -> None:
        for channel in self.channels.ids(db, account):
            self._jobs.add(db, account.id, JOB, records.add(db, account, item.id, channel))

    def serving_at(self, address: str) -> None:
        """Kept in the database, since any process on it may be the one that sends."""
        owner = self._owner()
        with self._store.write() as db:
            self._jobs.lock(db)
            preferences.put(db, owner, _ADDRESS, self._public_url or address)
            self.channels.note_served(db, owner)

    def clear_failures(self, db: Connection, account: Account, channel: str) -> None:
        """The channel works again, or is gone, so what it missed is no longer a fault."""
        for missed in records.where(db, account, _d.channel == channel, _d.state == "failed"):
            self._jobs.move(db, account.id, JOB, missed.id, None)

    async def run(self, job: Job) -> timedelta | None:
        found = await asyncio.to_thread(self._find, job)
        if not found:
            return None
        account, delivery = found
        if not await self._take_turn(delivery.channel):
            return LATER
        work = asyncio.wrap_future(self._threads.submit(self._deliver, job, account, delivery))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            with suppress(LyraError):
                await work  # left unrecorded, it would be sent again after the restart
            raise
        finally:
            del self._busy_since[delivery.channel]
            self._turns[delivery.channel].release()

    async def _take_turn(self, channel: str) -> bool:
        """A channel gets one notification at a time, so one that hangs holds one worker."""
        busy = time.monotonic() - self._busy_since.get(channel, time.monotonic())
        try:
            async with asyncio.timeout(SLOW_SECONDS - busy):
                await self._turns[channel].acquire()
        except TimeoutError:
            return False
        self._busy_since[channel] = time.monotonic()
        return True

    def _find(self, job: Job) -> tuple[Account, Delivery] | None:
        with self._store.read() as db:
            account = accounts.get(db, job.account_id)
            unsent = records.where(db, account, _d.id == job.key, _d.sent_at.is_(None))
        return (account, unsent[0]) if unsent else None

    def _deliver(self, job: Job, account: Account, delivery: Delivery) -> timedelta | None:
        address = self.address()
        with self._store.read() as db:
            item = inbox.find(db, account, delivery.item_id)
            if not item:
                return None
            needless = self._needless(db, account, item, delivery)
            channel = self.channels.of(db, account).get(delivery.channel)
            body = message.body(db, account, item, address)
        if needless:
            self._record(delivery, "skipped", detail=needless)
            return None
        if not channel:
            return LATER  # only the server knows its URL
        attempts = delivery.attempts + 1
        try:
            sending.send(channel.url, message.TITLE, body)
        except LyraError as error:
            state: State = "failed" if job.attempts >= MAX_ATTEMPTS else "waiting"
            self._record(delivery, state, attempts=attempts, detail=str(error))
            raise
        with self._store.write() as db:
            self._jobs.lock(db)
            records.change(
                db, delivery, "sent", attempts=attempts, detail=None, sent_at=self._clock()
            )
            self.clear_failures(db, account, delivery.channel)
        return None

    def _needless(
        self, db: Connection, account: Account, item: Item, delivery: Delivery
    ) -> str | None:
        if item.read:  # closing or snoozing a reminder marks its items too
            return "It was read or answered first."
        if inbox.has_later(db, item):
            return "A later nudge took its place."
        if self._clock() - item.at > STALE:
            return "It was over a day old."
        if delivery.channel not in self.channels.ids(db, account):
            return "The channel was removed."
        return None

    def address(self) -> str | None:
        """Her public URL, or else where she last served."""
        owner = self._owner()
        with self._store.read() as db:
            address = self._public_url or preferences.get(db, owner, _ADDRESS)
        return address.rstrip("/") if address else None

    def _owner(self) -> Account:
        return next(account for account in accounts.everyone(self._store) if account.owner)

    def _record(self, delivery: Delivery, state: State, **values: object) -> None:
        with self._store.write() as db:
            records.change(db, delivery, state, **values)
