"""The parts of the agenda, put together for `app/`."""

from collections.abc import Callable
from datetime import datetime

from lyra.agenda import briefing
from lyra.agenda.briefing import Briefing
from lyra.agenda.calendars import events, subscribing
from lyra.agenda.calendars.forgettable import ForgettableCalendars
from lyra.agenda.delivery.courier import Courier
from lyra.agenda.forgettable import ForgettableReminders
from lyra.agenda.overview import Overview
from lyra.agenda.projects.standing import stalled
from lyra.agenda.reminders import book
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.nudging import Nudging
from lyra.clock import Clock
from lyra.settings import Settings
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.forgettable import Forgettable
from lyra.store.work.jobs import Jobs
from lyra.store.work.worker import Handler


class Agenda:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        settings: Settings,
        now: Callable[[Account], datetime],
        clock: Clock,
    ) -> None:
        self.reminders = Reminders(jobs, clock)
        self.outbox = Courier(store, jobs, settings, clock)
        self.calendars = subscribing.Calendars(store, jobs, clock)
        self.overview = Overview(events.between)
        self.briefing = Briefing(store, jobs, self.overview, self.outbox, now, [stalled])
        self.forgettable: list[Forgettable] = [ForgettableReminders(self.reminders)]
        self.forgettable.append(ForgettableCalendars(jobs))
        self.fetching: dict[str, Handler] = {subscribing.JOB: self.calendars.run}
        # These touch only the database, so nothing that hangs can make a reminder late.
        self.on_time: dict[str, Handler] = {
            book.JOB: Nudging(store, self.reminders, self.outbox, clock).run,
            briefing.JOB: self.briefing.run,
        }
