"""The user's calendars, and the reminders as a feed."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from lyra.agenda.calendars import feed, fetching, keeping, keys
from lyra.app import App
from lyra.errors import InvalidInput
from lyra.server.access import Lyra, Who, unlimited
from lyra.server.shapes import Ref, Time, from_base64
from lyra.store.accounts import Account

router = APIRouter(prefix="/api", tags=["calendars"])
public = APIRouter(tags=["calendars"])  # its link carries its own secret


class Ics(Response):
    media_type = "text/calendar"


class Calendar(BaseModel):
    id: str
    name: str
    host: str | None = Field(description="Null for a file. The rest of the address is never shown")
    local_only: bool
    events: int
    skipped: dict[str, int] = Field(description="Events that could not be read, by cause")
    read_at: Time
    error: str | None = Field(description="Why the last refresh failed")

    @classmethod
    def of(cls, calendar: keeping.Calendar) -> "Calendar":
        host = fetching.host(calendar.url) if calendar.url else None
        return cls.model_validate(vars(calendar) | {"host": host})


class Calendars(BaseModel):
    calendars: list[Calendar]


class NewCalendar(BaseModel):
    url: str | None = None
    ics: str | None = Field(None, description="A file's text")
    ics_base64: str | None = Field(None, description="A file's bytes")
    name: Annotated[str, Field(max_length=200)] | None = None
    local_only: bool = False

    def source(self) -> str | bytes:
        if [self.url, self.ics, self.ics_base64].count(None) != 2:
            raise InvalidInput("Give one of url, ics and ics_base64.")
        if self.ics_base64 is None:
            return self.url if self.url is not None else (self.ics or "").encode()
        return from_base64(self.ics_base64, "ics_base64")


class Link(BaseModel):
    url: str


@router.get("/calendars")
def list_calendars(lyra: Lyra, account: Who) -> Calendars:
    return Calendars(calendars=[*map(Calendar.of, lyra.agenda.calendars.every(account))])


@router.post("/calendars")
async def add_calendar(body: NewCalendar, lyra: Lyra, account: Who) -> Calendar:
    """The same address, or a file of the same name, replaces the calendar that has it."""
    calendars = lyra.agenda.calendars
    return Calendar.of(
        await calendars.add(account, body.source(), body.name, local_only=body.local_only)
    )


@router.post("/calendars/{calendar_id}/refresh")
async def refresh_calendar(calendar_id: str, lyra: Lyra, account: Who) -> Calendar:
    """A failure keeps the last good copy, and is told in `error`."""
    return Calendar.of(await lyra.agenda.calendars.refresh(account, calendar_id))


@router.delete("/calendars/{calendar_id}")
def remove_calendar(calendar_id: str, lyra: Lyra, account: Who) -> Ref:
    lyra.agenda.calendars.remove(account, calendar_id)
    return Ref(id=calendar_id)


@router.get("/agenda/feed.ics", response_class=Ics)
def own_feed(lyra: Lyra, account: Who) -> Ics:
    return _feed(lyra, account, by_link=False)


@router.get("/agenda/feed", dependencies=[Depends(unlimited)])
def show_link(request: Request, lyra: Lyra, account: Who) -> Link:
    """Whoever has this link can read the feed."""
    base = lyra.settings.public_url or str(request.base_url)
    with lyra.store.read() as db:
        return Link(url=base.rstrip("/") + keys.link_path(db, account))


@router.post("/agenda/feed/renew")
def renew_link(request: Request, lyra: Lyra, account: Who) -> Link:
    """The link before it stops working."""
    with lyra.store.write() as db:
        keys.renew_link(db, account)
    return show_link(request, lyra, account)


@public.get("/feed/{secret}.ics", response_class=Ics)
@public.head("/feed/{secret}.ics", include_in_schema=False)
def linked_feed(secret: str, lyra: Lyra) -> Ics:
    if account := keys.holder_of(lyra.store, secret):
        return _feed(lyra, account, by_link=True)
    raise HTTPException(403, "This link is wrong, or was renewed. `lyra agenda link` shows it.")


def _feed(lyra: App, account: Account, *, by_link: bool) -> Ics:
    with lyra.store.read() as db:
        return Ics(feed.write(db, account, lyra.clock(), by_link=by_link))
