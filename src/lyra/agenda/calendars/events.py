"""The events of some days, for the week's view, the briefing and clashes."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from sqlalchemy import Connection, select

from lyra.agenda.overview import Entry
from lyra.store.accounts import Account
from lyra.store.schema import calendar_events, calendar_times, calendars

_DAY = timedelta(1)


def between(db: Connection, account: Account, start: datetime, end: datetime) -> list[Entry]:
    """In the zone of `start`. One that lasts several days has an entry on each."""
    t, e = calendar_times.c, calendar_events.c
    near = (
        select(t.start, t.end, t.timed, t.floating, e.text, e.busy, calendars.c.local_only)
        .select_from(
            calendar_times.join(calendar_events).join(calendars, calendars.c.id == e.calendar_id)
        )
        .where(t.account_id == account.id, t.start < end + _DAY, t.end > start - _DAY)
        .order_by(t.start, e.text, calendars.c.local_only.desc(), e.busy.desc())
    )
    found: dict[tuple[str, float, bool], Entry] = {}  # an event in two calendars is shown once
    for row in db.execute(near):
        begins, ends = (
            at.replace(tzinfo=start.tzinfo) if row.floating else at.astimezone(start.tzinfo)
            for at in (row.start, row.end)
        )
        for since, until in _by_day(max(begins, start), min(ends, end)):
            if since < end and (since < until or begins == ends == since):
                text = row.text if since == begins else f"{row.text} (continued)"
                takes_time = row.busy and row.timed and begins != ends
                entry = Entry(
                    text, since, until if takes_time else None, row.timed, None, row.local_only
                )
                found.setdefault((text, since.timestamp(), row.timed), entry)
    return list(found.values())


def _by_day(start: datetime, end: datetime) -> Iterator[tuple[datetime, datetime]]:
    while (midnight := datetime.combine(start.date() + _DAY, time(), start.tzinfo)) < end:
        yield start, midnight
        start = midnight
    yield start, end
