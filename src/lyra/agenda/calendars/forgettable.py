"""Forgetting events, so that no refresh brings them back."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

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
        mine = select(_e.id, _e.text).filter_by(account_id=account.id)
        return [
            *(
                Found("calendar", c.id, c.name)
                for c in keeping.every(db, account)
                if c.id in target.ids or target.holds(c.name, c.url)
            ),
            *(
                Found("event", id_, text)
                for id_, text in db.execute(mine)
                if id_ in target.ids or target.holds(text)
            ),
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        self._jobs.lock(db)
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
