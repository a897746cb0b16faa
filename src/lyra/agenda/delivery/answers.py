"""Done, Snooze and Dismiss on an inbox item. Each is safe to repeat.

An item stands for one occurrence, so answering an old one never touches a later one.
"""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, update

from lyra.agenda import inbox
from lyra.agenda.inbox import Item
from lyra.agenda.reminders import book, repeats, timing, wording
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.reminders.timing import SNOOZE
from lyra.clock import localize
from lyra.store import schema
from lyra.store.accounts import Account

Action = Literal["done", "snooze", "dismiss"]


def answer(
    db: Connection, keeper: Reminders, account: Account, item_id: str, action: str, now: datetime
) -> str:
    """Says what came of it, in words that hold none of the user's."""
    keeper.lock(db)
    item = inbox.get(db, account, item_id)
    alike = update(schema.inbox).filter_by(account_id=account.id, reminder_id=item.reminder_id)
    earlier = alike.where(schema.inbox.c.at <= item.at)
    db.execute(earlier.values(read=True))
    if action == "dismiss" or not item.reminder_id:
        return "Dismissed."
    reminder = book.get(db, account, item.reminder_id)
    if reminder.status != "open":
        return f"This reminder is {reminder.status} already."
    if item.due != reminder.due and inbox.has_later(db, item):
        return "This reminder has come round again since, so nothing was changed."
    if action == "snooze" and item.answered:
        return "This was answered already, so nothing was changed."
    db.execute(earlier.values(answered=True))
    if action == "snooze":
        _snooze(db, keeper, account, reminder, now + SNOOZE)
        until, here = (localize(at, reminder.tz) for at in (now + SNOOZE, now))
        return f"Snoozed until {wording.moment(until, here)}."
    if reminder.rrule and not _is_last(reminder, item):
        _settle(db, keeper, account, reminder, item)
        return "Done for this time."
    keeper.close(db, account, reminder, "done")
    return "Done."


def _is_last(reminder: Reminder, item: Item) -> bool:
    if not item.due or item.due != reminder.due:
        return False
    return next(repeats.occurrences(reminder, item.due), None) is None


def _snooze(
    db: Connection, keeper: Reminders, account: Account, reminder: Reminder, until: datetime
) -> None:
    if reminder.due and reminder.due > until:  # only a warning is put off
        keeper.save(db, account, replace(timing.noticed(reminder), snoozed_until=until))
    else:
        keeper.snooze(db, account, reminder, until)


def _settle(
    db: Connection, keeper: Reminders, account: Account, reminder: Reminder, item: Item
) -> None:
    reminder = replace(timing.noticed(reminder), snoozed_until=None)
    if reminder.due and reminder.due == item.due:  # otherwise it has moved on by itself
        reminder = timing.rolled(replace(reminder, next_at=None), reminder.due)
    keeper.save(db, account, reminder)
