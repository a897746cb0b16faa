"""The briefing: today and what is overdue, on request or each morning."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection

from lyra.agenda import inbox, preferences
from lyra.agenda.inbox import Item, Outbox
from lyra.agenda.overview import Overview, in_words
from lyra.agenda.saying import Saying
from lyra.store import Store, accounts, new_id
from lyra.store import preferences as kept
from lyra.store.accounts import Account
from lyra.store.work.jobs import Job, Jobs

JOB = "briefing"
_LAST = "briefed on"
Section = Callable[[Connection, Account, datetime], Saying | None]


class Briefing:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        overview: Overview,
        outbox: Outbox,
        now: Callable[[Account], datetime],
        sections: Sequence[Section] = (),
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._overview = overview
        self._outbox = outbox
        self._now = now
        self._sections = sections

    def write(self, db: Connection, account: Account, now: datetime) -> Saying | None:
        """None if there is nothing to tell."""
        view = self._overview.view(db, account, now, now.date(), now.date())
        found = [section(db, account, now) for section in self._sections]
        if view.entries or view.overdue:
            found.insert(0, Saying.of(in_words(view), *view.entries, *view.overdue))
        return Saying.joined(filter(None, found))

    def plan(self, db: Connection, account: Account, now: datetime) -> None:
        """Call it when the hour is changed."""
        hour = preferences.load(db, account).briefing_at
        at = datetime.combine(now.date(), hour, now.tzinfo) if hour else None
        if at and at <= now:
            at += timedelta(1)
        self._jobs.move(db, account.id, JOB, "", at)

    async def run(self, job: Job) -> None:
        def give() -> None:
            with self._store.read() as db:
                account = accounts.get(db, job.account_id)
            now = self._now(account)
            with self._store.write() as db:
                self._jobs.lock(db)
                hour, today = preferences.load(db, account).briefing_at, now.date().isoformat()
                if hour and hour <= now.time() and kept.get(db, account, _LAST) != today:
                    kept.put(db, account, _LAST, today)
                    if said := self.write(db, account, now):
                        item = Item(
                            new_id(), None, said.text, now, True, local_only=said.local_only
                        )
                        inbox.add(db, account, item)
                        self._outbox.queue(db, account, item)
                self.plan(db, account, now)

        await asyncio.to_thread(give)
