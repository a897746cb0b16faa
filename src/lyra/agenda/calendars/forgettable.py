"""Forgetting events, so that no refresh brings them back."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from lyra.agenda import inbox
from lyra.agenda.calendars import keeping
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.forgettable import Found, Target
from lyra.store.schema import calendar_events, calendar_forgotten, calendar_times, calendars
from lyra.store.work.jobs import Jobs

_e = calendar_events.c


class ForgettableCalendars:
    tables = (calendars, calendar_events, calendar_times, calendar_forgotten)

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        whole = {
            c.id: c.name
            for c in keeping.every(db, account)
            if c.id in target.ids or target.holds(c.name, c.url)
        }
        mine = select(_e.id, _e.text, _e.calendar_id).filter_by(account_id=account.id)
        every = db.execute(mine).all()
        going = {e.id: e.text for e in every if e.id in target.ids or target.holds(e.text)}
        titles = [e.text for e in every if e.id in going or e.calendar_id in whole]
        return [
            *(Found("calendar", *pair) for pair in whole.items()),
            *(Found("event", *pair) for pair in going.items()),
            *inbox.briefings_listing(db, account, titles, target),
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        self._jobs.lock(db)
        inbox.remove(db, account, found)
        known = set(
            db.scalars(select(calendar_forgotten.c.digest).filter_by(account_id=account.id))
        )
        for ids in batches([thing.id for thing in found]):
            gone = db.execute(
                delete(calendar_events).where(_e.id.in_(ids)).returning(_e.key, _e.text)
            )
            if new := {mark for row in gone for mark in keeping.marks(account, *row)} - known:
                rows = [{"account_id": account.id, "digest": digest} for digest in new]
                db.execute(insert(calendar_forgotten), rows)
                known |= new
            db.execute(delete(calendars).where(calendars.c.id.in_(ids)))
        left = select(func.count()).where(_e.calendar_id == calendars.c.id).scalar_subquery()
        db.execute(
            update(calendars).filter_by(account_id=account.id).values(events=left, digest=None)
        )
