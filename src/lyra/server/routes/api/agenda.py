"""The days ahead, and the inbox."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlalchemy import tuple_

from lyra.agenda import inbox, overview, preferences
from lyra.agenda.preferences import Preferences
from lyra.errors import NotFound
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.reminders import Reminder
from lyra.server.shapes import Limit, Ref, Time, Zone
from lyra.store import schema
from lyra.store.paging import cursor_after, decode_cursor

router = APIRouter(prefix="/api", tags=["agenda"])


class Entry(BaseModel):
    text: str
    start: Time
    end: Time | None
    timed: bool
    reminder_id: str | None = Field(description="Null for an event in a calendar")

    @classmethod
    def of(cls, entry: overview.Entry) -> "Entry":
        return cls(**vars(entry), reminder_id=entry.reminder.id if entry.reminder else None)


class Days(BaseModel):
    entries: list[Entry]
    overdue: list[Reminder]
    undated: list[Reminder]
    someday: list[Reminder]
    text: str

    @classmethod
    def of(cls, view: overview.View) -> "Days":
        return cls(
            entries=[*map(Entry.of, view.entries)],
            overdue=[*map(Reminder.of, view.overdue)],
            undated=[*map(Reminder.of, view.undated)],
            someday=[*map(Reminder.of, view.someday)],
            text=overview.in_words(view),
        )


class Briefing(BaseModel):
    text: str = Field(description="Empty if there is nothing to tell")


class Item(BaseModel):
    id: str
    reminder_id: str | None = Field(description="Null for a briefing")
    text: str
    at: Time
    read: bool


class Inbox(BaseModel):
    items: list[Item]
    next_cursor: str | None


class Read(BaseModel):
    read: bool


@router.get("/agenda")
def agenda(
    lyra: Lyra,
    account: Who,
    start: Annotated[date | None, Query(ge=date(1900, 1, 1), le=date(2890, 1, 1))] = None,
    days: Annotated[int, Query(ge=1, le=366)] = 7,
    tz: Zone | None = None,
) -> Days:
    now = lyra.now(account, tz)
    first = start or now.date()
    with lyra.store.read() as db:
        view = lyra.agenda.overview.view(db, account, now, first, first + timedelta(days - 1))
    return Days.of(view)


@router.get("/agenda/briefing")
def briefing(lyra: Lyra, account: Who, tz: Zone | None = None) -> Briefing:
    now = lyra.now(account, tz)
    with lyra.store.read() as db:
        said = lyra.agenda.briefing.write(db, account, now)
    return Briefing(text=said.text if said else "")


@router.get("/agenda/preferences")
def get_preferences(lyra: Lyra, account: Who) -> Preferences:
    with lyra.store.read() as db:
        return preferences.load(db, account)


@router.patch("/agenda/preferences")
def set_preferences(body: Preferences, lyra: Lyra, account: Who) -> Preferences:
    """Only the fields given change."""
    now = lyra.now(account)
    with lyra.store.write() as db:
        lyra.jobs.lock(db)
        chosen = preferences.load(db, account).model_copy(
            update=body.model_dump(exclude_unset=True)
        )
        preferences.save(db, account, chosen)
        lyra.agenda.briefing.plan(db, account, now)
    return chosen


@router.get("/inbox")
def list_inbox(
    lyra: Lyra, account: Who, unread: bool = False, limit: Limit = 100, cursor: str | None = None
) -> Inbox:
    """What Lyra brought up by herself, newest first."""
    tz, i = lyra.now(account).tzinfo, schema.inbox.c
    which = [~i.read] if unread else []
    if cursor:
        which.append(tuple_(i.at, i.id) < decode_cursor(cursor))
    with lyra.store.read() as db:
        found = inbox.where(db, account, *which, limit=limit + 1)
    return Inbox(
        items=[
            Item.model_validate(vars(item) | {"at": item.at.astimezone(tz)})
            for item in found[:limit]
        ],
        next_cursor=cursor_after(found, limit, lambda row: (row.at, row.id)),
    )


@router.patch("/inbox/{item_id}")
def mark_item(item_id: str, body: Read, lyra: Lyra, account: Who) -> Ref:
    """One that has been read is not repeated in the next chat."""
    with lyra.store.write() as db:
        if not inbox.mark(db, account, [item_id], read=body.read):
            raise NotFound("Nothing in the inbox has that id.")
    return Ref(id=item_id)
