"""Reminders."""

from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import tuple_

from lyra.agenda.reminders import book, editing, shapes
from lyra.agenda.reminders.shapes import Status
from lyra.clock import localize
from lyra.features.reminders import actions
from lyra.language.commitments import Kind
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Limit, NoLocalOnly, Ref, Time, Zone
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import reminders

router = APIRouter(prefix="/api/reminders", tags=["agenda"])
Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=editing.MAX_TEXT)
]
Due = Annotated[str, Field(max_length=160, description='ISO 8601, or words: "friday at 4"')]
Rule = Annotated[str, Field(max_length=500, description="RFC 5545: FREQ=WEEKLY;BYDAY=TU")]


class Reminder(BaseModel):
    id: str
    text: str
    quote: str
    due: Time | None = Field(description="Of a repeating one, its next occurrence")
    rrule: str | None
    status: Status
    timed: bool = Field(description="False if only the day was given")
    tz: str
    kind: Kind
    explicit: bool = Field(description="It was asked for, and not just mentioned")
    someday: bool
    topic: str | None
    snoozed_until: Time | None
    message_id: str | None
    local_only: bool

    @classmethod
    def of(cls, reminder: shapes.Reminder) -> "Reminder":
        snoozed = reminder.snoozed_until and localize(reminder.snoozed_until, reminder.tz)
        return cls.model_validate(
            vars(reminder) | {"due": reminder.local_due, "snoozed_until": snoozed}
        )


class Page(BaseModel):
    reminders: list[Reminder]
    next_cursor: str | None


class New(BaseModel):
    text: Text
    due: Due | None = None
    rrule: Rule | None = None
    tz: Zone | None = None
    kind: Kind = "task"
    topic: Text | None = Field(None, description="With no `due`: bring it up when this comes up")
    local_only: bool = False


class Changes(NoLocalOnly):
    text: Text | None = None
    due: Due | None = None
    rrule: Rule | None = None
    tz: Zone | None = None
    kind: Kind | None = None
    status: Status | None = None
    someday: bool | None = None


class Snooze(BaseModel):
    until: Due | None = None
    minutes: int = Field(default=60, ge=1, le=525_600)


@router.get("")
def list_reminders(
    lyra: Lyra,
    account: Who,
    status: Status | Literal["all"] = "all",
    limit: Limit = 100,
    cursor: str | None = None,
) -> Page:
    """Newest first."""
    r = reminders.c
    which = [r.status == status] if status != "all" else []
    if cursor:
        which.append(tuple_(r.created_at, r.id) < decode_cursor(cursor))
    with lyra.store.read() as db:
        found = book.where(db, account, *which, limit=limit + 1, newest_first=True)
    return Page(
        reminders=[*map(Reminder.of, found[:limit])],
        next_cursor=cursor_after(found, limit, lambda row: (row.created_at, row.id)),
    )


@router.post("")
def add_reminder(body: New, lyra: Lyra, account: Who) -> Reminder:
    """One whose time has passed is brought up at once."""
    given = body.model_dump(include={"rrule", "kind", "topic", "local_only"})
    call = actions.set_reminder(body.text, body.due, **given, as_given=True)
    return Reminder.of(lyra.do(account, call, body.tz).value)


@router.get("/{reminder_id}")
def get_reminder(reminder_id: str, lyra: Lyra, account: Who) -> Reminder:
    with lyra.store.read() as db:
        return Reminder.of(book.get(db, account, reminder_id))


@router.patch("/{reminder_id}")
def change_reminder(reminder_id: str, body: Changes, lyra: Lyra, account: Who) -> Reminder:
    """A null `due` or `rrule` removes it. A new `tz` keeps the time on the clock."""
    call = actions.edit_reminder(reminder_id, given=body.model_dump(exclude_unset=True))
    return Reminder.of(lyra.do(account, call).value)


@router.post("/{reminder_id}/snooze")
def snooze(reminder_id: str, lyra: Lyra, account: Who, body: Snooze | None = None) -> Reminder:
    body, now = body or Snooze(), lyra.now(account)
    later = lyra.clock() + timedelta(minutes=body.minutes)
    until = editing.read_when(body.until, now) if body.until else later
    return Reminder.of(lyra.do(account, actions.snooze_reminder(reminder_id, until=until)).value)


@router.delete("/{reminder_id}")
def delete_reminder(reminder_id: str, lyra: Lyra, account: Who) -> Ref:
    """The message that set it stays. `/api/forget` removes both."""
    return Ref(id=lyra.do(account, actions.delete_reminder(reminder_id)).value)
