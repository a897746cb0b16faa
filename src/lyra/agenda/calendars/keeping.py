"""Calendars in the database. Their events are expanded when read, so a look-up is one query."""

import json
import time
from collections import Counter
from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from lyra.agenda.calendars import keys
from lyra.agenda.calendars.expanding import Span, spans
from lyra.agenda.calendars.reading import Copy, Event
from lyra.agenda.calendars.zones import Unusable, Zones
from lyra.errors import InvalidInput, NotFound
from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.schema import calendar_events, calendar_forgotten, calendar_times, calendars

MOST_TIMES = 50_000
SECONDS = 30


@dataclass(frozen=True)
class Calendar:
    id: str
    name: str
    url: str | None
    local_only: bool
    read_at: datetime
    events: int
    skipped: dict[str, int]
    error: str | None

    def __repr__(self) -> str:
        return f"Calendar({self.id})"  # without its address


@dataclass(frozen=True)
class Expanded:
    """The events that are recent or still to come."""

    events: list[tuple[Event, list[Span]]]
    zones: dict[str, str]
    skipped: Counter[str]


def every(db: Connection, account: Account) -> list[Calendar]:
    found = select(*(calendars.c[f.name] for f in fields(Calendar))).filter_by(
        account_id=account.id
    )
    return [Calendar(*row) for row in db.execute(found.order_by(calendars.c.id))]


def get(db: Connection, account: Account, calendar_id: str) -> Calendar:
    for calendar in every(db, account):
        if calendar.id == calendar_id:
            return calendar
    raise NotFound("No calendar has that id.")


def hashed(account: Account, copy: Copy) -> Copy:
    """A UID may hold a name or an address, which forgetting would not find."""
    events = [replace(e, key=keys.digest(account, "event", e.key)) for e in copy.events]
    return replace(copy, events=events)


def stored_copy(db: Connection, calendar: Calendar) -> Copy:
    e = calendar_events.c
    rows = db.execute(select(e.key, e.text, e.busy, e.when).filter_by(calendar_id=calendar.id))
    zones = db.scalar(select(calendars.c.zones).filter_by(id=calendar.id)) or {}
    return Copy(calendar.name, [Event(*row) for row in rows], zones, Counter(calendar.skipped))


def expand(copy: Copy, now: datetime) -> Expanded:
    zones, skipped, events, total = Zones(copy.zones), copy.skipped.copy(), [], 0
    deadline = time.thread_time() + SECONDS
    for event in copy.events:
        try:
            times, goes_on = spans(event.when, zones, now)
        except Unusable as cause:
            skipped[str(cause)] += 1
        else:
            total += len(times)
            events += [(event, times)] if times or goes_on else []
        if total > MOST_TIMES:
            raise InvalidInput(f"The calendar has over {MOST_TIMES:,} occurrences in two years.")
        if time.thread_time() > deadline:
            raise InvalidInput(f"The calendar's repeats take over {SECONDS} seconds to work out.")
    return Expanded(events, copy.zones, skipped)


def save(db: Connection, account: Account, calendar_id: str, expanded: Expanded) -> None:
    """Replace its events. Call it under the lock, so that nothing is forgotten meanwhile."""
    gone = set(db.scalars(select(calendar_forgotten.c.digest).filter_by(account_id=account.id)))
    kept = [
        (event, times)
        for event, times in expanded.events
        if not gone or gone.isdisjoint(marks(account, event.key, event.text))
    ]
    this = update(calendars).filter_by(id=calendar_id)
    db.execute(this.values(zones=expanded.zones, skipped=expanded.skipped, events=len(kept)))
    shape = sorted(
        json.dumps([vars(event), len(times), times[:1]], default=str) for event, times in kept
    )
    digest = keys.digest(account, "copy", json.dumps([shape, expanded.zones]))
    if db.scalar(select(calendars.c.digest).filter_by(id=calendar_id)) == digest:
        return
    db.execute(this.values(digest=digest))
    db.execute(delete(calendar_events).filter_by(calendar_id=calendar_id))
    events, spans_ = [], []
    for event, times in kept:
        event_id = new_id()
        owners = {"account_id": account.id, "calendar_id": calendar_id}
        events.append(vars(event) | owners | {"id": event_id})
        spans_ += [s._asdict() | {"event_id": event_id, "account_id": account.id} for s in times]
    for table, rows in ((calendar_events, events), (calendar_times, spans_)):
        if rows:
            db.execute(insert(table), rows)


def marks(account: Account, key: str, text: str) -> tuple[str, str]:
    """What a forgotten event is known by. The title too, as some servers make up new UIDs."""
    return key, keys.digest(account, "title", text.casefold())
