"""The page's Today view."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from lyra.actions import Caller
from lyra.agenda.calendars import feed
from lyra.agenda.reminders import book, editing, shapes, typed, wording
from lyra.errors import InvalidInput
from lyra.features.reminders import actions
from lyra.features.reminders.rules import setting
from lyra.memory import journal
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.agenda import Entry
from lyra.server.routes.api.calendars import Ics
from lyra.server.routes.api.reminders import Due, Reminder, Text
from lyra.server.shapes import Receipt, Time, Zone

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
        now = lyra.now(account, body.tz)
        asked = [typed.preview(each, now) for each in typed.requests_in(body.text, None, None, now)]
    except InvalidInput as error:
        return Reading(problem=str(error))
    with lyra.store.read() as db:
        clashes = [e.text for new in asked for e in lyra.agenda.overview.clashes(db, account, new)]
    return Reading(reminders=Row.each(asked), clashes=clashes[:3])


@router.post("")
def add(body: Line, lyra: Lyra, account: Who) -> list[Row]:
    now = lyra.now(account, body.tz)
    calls = [*map(setting, typed.requests_in(body.text, None, None, now))]
    return Row.each([made.value for made in lyra.actions.run_all(Caller(account, now), calls)])


@router.post("/clear")
def clear_someday(body: Chosen, lyra: Lyra, account: Who) -> dict[str, int]:
    return {"cleared": lyra.do(account, actions.clear_someday(ids=body.ids)).value}


@router.post("/{reminder_id}/done")
def done(reminder_id: str, lyra: Lyra, account: Who) -> Receipt:
    """Undoing the receipt also takes a repeat back to the occurrence that it was at."""
    return Receipt.of_result(lyra.do(account, actions.complete_reminder(reminder_id)))


@router.post("/{reminder_id}/snooze")
def snooze(reminder_id: str, body: Until, lyra: Lyra, account: Who) -> Receipt:
    until = editing.read_when(body.until, lyra.now(account, body.tz))
    call = actions.snooze_reminder(reminder_id, until=until)
    return Receipt.of_result(lyra.do(account, call, body.tz))


@router.get("/{reminder_id}/source")
def source(reminder_id: str, lyra: Lyra, account: Who) -> Source | None:
    with lyra.store.read() as db:
        said = journal.find(db, account, book.get(db, account, reminder_id).message_id or "")
    return Source(session_id=said.session_id, position=said.position) if said else None


@router.get("/{reminder_id}/event.ics", response_class=Ics)
def event(reminder_id: str, lyra: Lyra, account: Who) -> Ics:
    with lyra.store.read() as db:
        return Ics(feed.write_one(account, book.get(db, account, reminder_id), lyra.clock()))
