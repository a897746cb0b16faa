"""Bringing a reminder up when its time comes.

The inbox item and the reminder's next time are written in one transaction, so a restart or a
second worker can neither lose it nor repeat it.
"""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from lyra.agenda import inbox, preferences
from lyra.agenda.inbox import Item, Outbox
from lyra.agenda.reminders import book, timing, wording
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import Clock, localize
from lyra.store import Store, accounts, new_id
from lyra.store.accounts import Account
from lyra.store.work.jobs import Job

LEAD = 2 * timing.HOUR  # a warning this close to a requested time is part of the request


class Nudging:
    def __init__(self, store: Store, reminders: Reminders, outbox: Outbox, clock: Clock) -> None:
        self._store = store
        self._reminders = reminders
        self._outbox = outbox
        self._clock = clock

    async def run(self, job: Job) -> None:
        def look() -> None:
            with self._store.read() as db:
                account = accounts.get(db, job.account_id)
            here = accounts.last_zone(self._store, account, None)
            with self._store.write() as db:
                self._reminders.lock(db)
                now = self._clock()
                reminder = book.find(db, account, job.key)
                if reminder and reminder.next_at and reminder.next_at <= now:
                    meant, tz = reminder.next_at, here or reminder.tz
                    reminder = self._look(db, account, reminder, meant, now, tz)
                if reminder:
                    self._reminders.write(db, account, reminder)

        await asyncio.to_thread(look)

    def _look(
        self,
        db: Connection,
        account: Account,
        reminder: Reminder,
        meant: datetime,
        now: datetime,
        tz: str,
    ) -> Reminder:
        snoozed = bool(reminder.snoozed_until and reminder.snoozed_until <= now)
        due = reminder.due
        if not snoozed and (settled := _without_a_word(reminder, meant, now)):
            return timing.planned(settled, now)
        asked = snoozed or bool(reminder.explicit and due and meant <= due <= now + LEAD)
        if not asked and (later := _held_until(db, account, reminder, now, tz)):
            # The time that was asked for, and the next occurrence, do not wait with it.
            if due and due > now and (reminder.explicit or reminder.rrule):
                later = min(later, due)
            return replace(reminder, next_at=later)

        shown = reminder
        if snoozed and reminder.rrule:  # its due time has moved on to the next occurrence
            shown = replace(reminder, due=None)
        item = Item(new_id(), reminder.id, wording.nudge(shown, now), now, asked, due=shown.due)
        inbox.add(db, account, item)
        self._outbox.queue(db, account, item)
        reminder = replace(
            reminder,
            ignored=reminder.ignored + 1,
            nudged_at=now,
            snoozed_until=None if snoozed else reminder.snoozed_until,
        )
        if due and due <= now and reminder.rrule:
            reminder = timing.rolled(reminder, now)
        elif reminder.happens and (lapses := timing.lapses(reminder)) and lapses <= now:
            reminder = replace(reminder, status="done", closed_at=now)
        return timing.planned(reminder, now)


def _without_a_word(reminder: Reminder, meant: datetime, now: datetime) -> Reminder | None:
    """What it becomes, if this look needs no nudge."""
    if not reminder.due:
        tired = reminder.ignored >= len(timing.UNDATED_WAITS) - 1
        return replace(reminder, someday=True) if tired else None
    shelved = timing.shelved_at(reminder)
    if shelved and meant >= shelved:
        return replace(reminder, due=None, timed=False, someday=True)
    warned = reminder.nudged_at and reminder.nudged_at >= timing.moments(reminder)[-1]
    if reminder.rrule and reminder.due <= now and warned:
        return timing.rolled(reminder, now)
    if reminder.happens and meant >= (timing.lapses(reminder) or now) and not reminder.rrule:
        return replace(reminder, status="done", closed_at=now)
    return None


def _held_until(
    db: Connection, account: Account, reminder: Reminder, now: datetime, tz: str
) -> datetime | None:
    """When quiet hours, or the day's cap, next let an unasked nudge through where the user is."""
    chosen, local = preferences.load(db, account), localize(now, tz)
    quiet_ends = chosen.quiet_ends(local)
    # Whoever says it in the night, about that same night, is awake for it.
    said_tonight = quiet_ends == chosen.quiet_ends(localize(reminder.created_at, tz))
    if quiet_ends and not (said_tonight and reminder.timed):
        return quiet_ends.astimezone(UTC)
    # What can wait leaves half of the cap to what cannot.
    pressing = reminder.due and not reminder.is_past(now - timing.HOUR)
    cap = chosen.daily_cap if pressing else (chosen.daily_cap + 1) // 2
    if inbox.unasked_today(db, account, local) < cap:
        return None
    return timing.at(local.date() + timing.DAY, timing.MORNING, tz)
