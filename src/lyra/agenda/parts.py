"""The parts of the agenda, put together for `app.py`."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import Connection

from lyra.agenda import briefing
from lyra.agenda.briefing import Briefing
from lyra.agenda.forgettable import ForgettableReminders
from lyra.agenda.inbox import Item
from lyra.agenda.overview import Overview
from lyra.agenda.reminders import book
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.listener import ReminderListener
from lyra.agenda.reminders.nudging import Nudging
from lyra.clock import Clock
from lyra.language.claims import Embed
from lyra.settings import Settings
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.forgettable import Forgettable
from lyra.store.jobs import Jobs
from lyra.store.receipts import Undo
from lyra.store.worker import Handler


class _Nowhere:
    def has_channels(self, db: Connection, account: Account) -> bool:
        return False

    def queue(self, db: Connection, account: Account, item: Item) -> None:
        return None


class Agenda:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        settings: Settings,
        embed: Callable[[], Embed | None],
        now: Callable[[Account], datetime],
        clock: Clock,
    ) -> None:
        self.reminders = Reminders(jobs, clock)
        self.outbox = _Nowhere()
        self.overview = Overview(lambda *_: ())
        self.briefing = Briefing(store, jobs, self.overview, self.outbox, now)
        self.listener = ReminderListener(
            store,
            self.reminders,
            self.overview,
            self.briefing,
            self.outbox,
            embed,
            clock,
            in_passing=settings.memory_enabled,
        )
        self.undo: dict[str, Undo] = {book.RECEIPT: self.reminders.undo}
        self.forgettable: list[Forgettable] = [ForgettableReminders(self.reminders)]
        # These touch only the database, so nothing that hangs can make a reminder late.
        self.on_time: dict[str, Handler] = {
            book.JOB: Nudging(store, self.reminders, self.outbox, clock).run,
            briefing.JOB: self.briefing.run,
        }
