"""The page's Today view."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from lyra.agenda.calendars import feed
from lyra.agenda.reminders import book, editing, shapes, typed, wording
from lyra.errors import Conflict, InvalidInput
from lyra.memory import journal
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.agenda import Entry
from lyra.server.routes.api.calendars import Ics
from lyra.server.routes.api.reminders import Due, Reminder, Text
from lyra.server.shapes import Receipt, Time, Zone
from lyra.store.schema import reminders

router = APIRouter(prefix="/api/ui/today", include_in_schema=False)


class Row(Reminder):
    repeat: str | None

    @classmethod
    def each(cls, found: Sequence[shapes.Reminder]) -> list["Row"]:
        return [
            cls(**vars(Reminder.of(r)), repeat=wording.repeat(r.rrule) if r.rrule else None)
            for r in found
        ]


class Plan(BaseModel):
    now: Time
    first: date
    entries: list[Entry]
    reminders: list[Row]
    overdue: list[str]


class Line(BaseModel):
    text: Text
    tz: Zone | None = None


class Reading(BaseModel):
    reminders: list[Row] = []
    clashes: list[str] = []
    problem: str | None = None


class Until(BaseModel):
    until: Due
    tz: Zone | None = None


class Source(BaseModel):
    session_id: str
    position: int


class Chosen(BaseModel):
    ids: list[str] = Field(max_length=book.MOST_OPEN)


@router.get("")
def plan(
    lyra: Lyra,
    account: Who,
    week: Annotated[int, Query(ge=-520, le=520)] = 0,
    tz: Zone | None = None,
) -> Plan:
    """Every open reminder, and what falls in seven days that start `week` weeks from today."""
    now = lyra.now(account, tz)
    first = now.date() + timedelta(weeks=week)
    with lyra.store.read() as db:
        view = lyra.agenda.overview.view(db, account, now, first, first + timedelta(6))
        every = book.still_open(db, account)
    return Plan(
        now=now,
        first=first,
        entries=[*map(Entry.of, view.entries)],
        reminders=Row.each(sorted(every, key=lambda r: r.due or r.created_at)),
        overdue=[reminder.id for reminder in view.overdue],
    )


@router.post("/reading")
def read_line(body: Line, lyra: Lyra, account: Who) -> Reading:
    """What `add` would set. A line is read while it is typed, so a bad one is no failure."""
    try:
        asked = typed.reminders_in(body.text, None, None, lyra.now(account, body.tz))
    except InvalidInput as error:
        return Reading(problem=str(error))
    with lyra.store.read() as db:
        clashes = [e.text for new in asked for e in lyra.agenda.overview.clashes(db, account, new)]
    return Reading(reminders=Row.each(asked), clashes=clashes[:3])


@router.post("")
def add(body: Line, lyra: Lyra, account: Who) -> list[Row]:
    now, keeper = lyra.now(account, body.tz), lyra.agenda.reminders
    asked = typed.reminders_in(body.text, None, None, now)
    with lyra.store.write() as db:
        keeper.lock(db)
        since = now - timedelta(seconds=1)
        return Row.each([keeper.save(db, account, new, since) for new in asked])


@router.post("/clear")
def clear_someday(body: Chosen, lyra: Lyra, account: Who) -> dict[str, int]:
    """Cancels them, so each can be reopened. One that has left Someday meanwhile is spared."""
    keeper, r, ids = lyra.agenda.reminders, reminders.c, set(body.ids)
    with lyra.store.write() as db:
        keeper.lock(db)
        found = [e for e in book.where(db, account, r.someday, r.status == "open") if e.id in ids]
        for reminder in found:
            keeper.close(db, account, reminder, "cancelled")
    return {"cleared": len(found)}


@router.post("/{reminder_id}/done")
def done(reminder_id: str, lyra: Lyra, account: Who) -> Receipt:
    """Undoing the receipt also takes a repeat back to the occurrence that it was at."""
    keeper = lyra.agenda.reminders
    with lyra.store.write() as db:
        keeper.lock(db)
        old = book.get(db, account, reminder_id)
        if old.status != "open":
            raise Conflict(f"That reminder is {old.status} already.")
        new = keeper.close(db, account, old, "done")
        return Receipt.of(keeper.report(db, account, "Done", old, new, None))


@router.post("/{reminder_id}/snooze")
def snooze(reminder_id: str, body: Until, lyra: Lyra, account: Who) -> Receipt:
    now, keeper = lyra.now(account, body.tz), lyra.agenda.reminders
    with lyra.store.write() as db:
        keeper.lock(db)
        old = book.get(db, account, reminder_id)
        until = typed.snoozed_until(old, editing.read_when(body.until, now), now)
        new = keeper.snooze(db, account, old, until)
        said = f"Snoozed until {wording.moment(until, now)}"
        return Receipt.of(keeper.report(db, account, said, old, new, None))


@router.get("/{reminder_id}/source")
def source(reminder_id: str, lyra: Lyra, account: Who) -> Source | None:
    with lyra.store.read() as db:
        said = journal.find(db, account, book.get(db, account, reminder_id).message_id or "")
    return Source(session_id=said.session_id, position=said.position) if said else None


@router.get("/{reminder_id}/event.ics", response_class=Ics)
def event(reminder_id: str, lyra: Lyra, account: Who) -> Ics:
    with lyra.store.read() as db:
        return Ics(feed.write_one(account, book.get(db, account, reminder_id), lyra.clock()))
