"""Keeping reminders. Writes join the caller's transaction."""

from collections.abc import Collection
from dataclasses import asdict, fields, replace
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from lyra.agenda.reminders import repeats, timing
from lyra.agenda.reminders.shapes import Reminder, Status
from lyra.clock import Clock
from lyra.errors import Conflict, NotFound
from lyra.store.accounts import Account
from lyra.store.locality import said_locally
from lyra.store.receipts import Receipt
from lyra.store.schema import inbox, messages, reminders
from lyra.store.work.jobs import Jobs

JOB = "remind"
RECEIPT = "reminder"
MOST_OPEN = 10_000
_r = reminders.c
IS_LOCAL = _r.local_only | said_locally(_r.message_id)
_COLUMNS = [IS_LOCAL if f.name == "local_only" else _r[f.name] for f in fields(Reminder)]
_JSON = TypeAdapter(Reminder)
# Fields that are undone together, or not at all.
_EDITABLE = (
    ("kind",),
    ("status", "closed_at"),
    ("due", "timed", "tz", "rrule", "start", "snoozed_until", "someday", "topic"),
)


def where(
    db: Connection,
    account: Account,
    *conditions: ColumnElement[bool],
    limit: int | None = None,
    newest_first: bool = False,
) -> list[Reminder]:
    order = [column.desc() if newest_first else column for column in (_r.created_at, _r.id)]
    found = select(*_COLUMNS).where(_r.account_id == account.id, *conditions)
    return [Reminder(*row) for row in db.execute(found.order_by(*order).limit(limit))]


def still_open(db: Connection, account: Account) -> list[Reminder]:
    return where(db, account, _r.status == "open")


def find(db: Connection, account: Account, reminder_id: str) -> Reminder | None:
    return next(iter(where(db, account, _r.id == reminder_id)), None)


def get(db: Connection, account: Account, reminder_id: str) -> Reminder:
    if found := find(db, account, reminder_id):
        return found
    raise NotFound("No reminder has that id.")


class Reminders:
    def __init__(self, jobs: Jobs, clock: Clock) -> None:
        self._jobs = jobs
        self._clock = clock

    def lock(self, db: Connection) -> None:
        """Take it before reading what is to be changed."""
        self._jobs.lock(db)

    def save(
        self, db: Connection, account: Account, reminder: Reminder, since: datetime | None = None
    ) -> Reminder:
        """Add or change one, and plan when to bring it up. What fell due `since` is not missed."""
        now = self._clock()
        pending = (
            reminder.next_at and reminder.next_at <= now and reminder.next_at - timedelta(seconds=1)
        )
        return self.write(db, account, timing.planned(reminder, since or pending or now))

    def write(self, db: Connection, account: Account, reminder: Reminder) -> Reminder:
        """As it is, with its `next_at`."""
        self._jobs.move(db, account.id, JOB, reminder.id, reminder.next_at)
        row, mine = asdict(reminder), _r.account_id == account.id
        # What is read includes its session's mark, which may be lifted again.
        own = {name: value for name, value in row.items() if name != "local_only"}
        if not db.execute(update(reminders).where(mine, _r.id == reminder.id).values(own)).rowcount:
            if (db.scalar(select(func.count()).where(mine, _r.status == "open")) or 0) >= MOST_OPEN:
                raise Conflict(f"There are {MOST_OPEN:,} open reminders. Close some first.")
            local = reminder.local_only and not reminder.message_id
            db.execute(insert(reminders).values(**own, account_id=account.id, local_only=local))
        return reminder

    def close(
        self, db: Connection, account: Account, reminder: Reminder, status: Status
    ) -> Reminder:
        """Doing a repeating one settles one occurrence; cancelling it ends them all."""
        now = self._clock()
        self._answered(db, reminder)
        reminder = replace(timing.noticed(reminder), snoozed_until=None, next_at=None)
        if status == "done" and reminder.rrule and reminder.due:
            following = next(repeats.occurrences(reminder, reminder.due), None)
            # Only what is nearly due is done ahead of time; otherwise it was the last one.
            due = reminder.due
            if following and due - now < (following - due) / 4:
                reminder = timing.rolled(reminder, due)
            if following or due - now > timing.DAY / 4:
                return self.save(db, account, reminder)
        closed_at = None if status == "open" else now
        return self.save(db, account, replace(reminder, status=status, closed_at=closed_at))

    def snooze(
        self, db: Connection, account: Account, reminder: Reminder, until: datetime
    ) -> Reminder:
        """A task moves. An appointment, a deadline or a repeat keeps its time."""
        if reminder.status != "open":
            raise Conflict(f"That reminder is {reminder.status} already.")
        self._answered(db, reminder)
        reminder = replace(timing.noticed(reminder), next_at=None)
        if reminder.kind == "task" and not reminder.rrule:
            reminder = replace(reminder, due=until, timed=True, explicit=True, snoozed_until=None)
        else:
            reminder = replace(reminder, snoozed_until=until)
        return self.save(db, account, reminder)

    def remove(self, db: Connection, account: Account, ids: Collection[str]) -> None:
        for reminder_id in ids:
            self._jobs.move(db, account.id, JOB, reminder_id, None)
            db.execute(delete(reminders).filter_by(account_id=account.id, id=reminder_id))

    def undo(self, db: Connection, account: Account, receipt: Receipt) -> None:
        self.lock(db)
        present = find(db, account, receipt.ref)
        if not receipt.undo["before"]:
            self.remove(db, account, [receipt.ref])
        elif present:
            before = _JSON.validate_python(receipt.undo["before"])
            if not db.scalar(select(messages.c.id).filter_by(id=before.message_id or "")):
                before = replace(before, message_id=present.message_id)
            untouched = receipt.undo.get("untouched", ())
            if not receipt.undo.get("renamed"):
                before = replace(before, text=present.text)
            self.write(db, account, _restored(before, present, untouched, self._clock()))

    def _answered(self, db: Connection, reminder: Reminder) -> None:
        its = update(inbox).filter_by(reminder_id=reminder.id)
        db.execute(its.values(read=True, told=True, answered=True))


def way_back(before: Reminder | None, after: Reminder) -> dict[str, Any]:
    """What `Reminders.undo` needs in a receipt."""
    if not before:
        return {"before": None}
    same = [g for g in _EDITABLE if all(getattr(before, n) == getattr(after, n) for n in g)]
    return {
        "before": _JSON.dump_python(before, mode="json"),
        "untouched": [name for group in same for name in group],
        "renamed": before.text != after.text,
    }


def _restored(
    before: Reminder, present: Reminder, untouched: Collection[str], now: datetime
) -> Reminder:
    """What the undone change left alone stays as it is now."""
    new = replace(before, **{name: getattr(present, name) for name in (*untouched, "nudged_at")})
    lapsed = present.happens and present.status == "done" and present.is_past(now)
    if lapsed and not new.is_past(now):  # it closed by itself, at the time that is being undone
        new = replace(new, status=before.status, closed_at=before.closed_at)
    return new if new == before else timing.planned(new, now)
