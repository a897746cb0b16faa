"""Notification channels. A URL goes in, and never comes out again."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field, StringConstraints

from lyra.agenda import inbox
from lyra.agenda.delivery import channels, message, records, sending
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Ref, Time
from lyra.store.schema import deliveries

router = APIRouter(prefix="/api", tags=["notifications"])


class New(BaseModel):
    url: Annotated[str, StringConstraints(strip_whitespace=True)]


class Channel(BaseModel):
    id: str
    url: str = Field(description="Only its scheme")
    fixed: bool = Field(description="It comes from LYRA_NOTIFY")

    @classmethod
    def of(cls, channel: channels.Channel) -> "Channel":
        return cls(id=channel.id, url=sending.hidden(channel.url), fixed=channel.fixed)


class Channels(BaseModel):
    channels: list[Channel]


class Delivery(BaseModel):
    channel: str
    state: records.State
    attempts: int
    detail: str | None = Field(description="Why it failed or was skipped")
    sent_at: Time | None


class Deliveries(BaseModel):
    deliveries: list[Delivery]


@router.get("/channels")
def list_channels(lyra: Lyra, account: Who) -> Channels:
    with lyra.store.read() as db:
        found = lyra.agenda.outbox.channels.of(db, account)
    return Channels(channels=[*map(Channel.of, found.values())])


@router.post("/channels")
def add_channel(body: New, lyra: Lyra, account: Who) -> Channel:
    sending.check(body.url)
    with lyra.store.write() as db:
        lyra.jobs.lock(db)
        return Channel.of(lyra.agenda.outbox.channels.add(db, account, body.url))


@router.delete("/channels/{channel_id}")
def remove_channel(channel_id: str, lyra: Lyra, account: Who) -> Ref:
    with lyra.store.write() as db:
        lyra.jobs.lock(db)
        lyra.agenda.outbox.channels.remove(db, account, channel_id)
        lyra.agenda.outbox.clear_failures(db, account, channel_id)
    return Ref(id=channel_id)


@router.post("/channels/{channel_id}/test")
def test_channel(channel_id: str, lyra: Lyra, account: Who) -> Ref:
    """502 if the channel does not accept it."""
    with lyra.store.read() as db:
        channel = lyra.agenda.outbox.channels.get(db, account, channel_id)
    try:
        sending.send(channel.url, message.TITLE, message.TEST)
    except sending.NotAccepted as error:
        raise HTTPException(502, str(error)) from None
    with lyra.store.write() as db:
        lyra.agenda.outbox.clear_failures(db, account, channel_id)
    return Ref(id=channel_id)


@router.get("/inbox/{item_id}/deliveries")
def list_deliveries(item_id: str, lyra: Lyra, account: Who) -> Deliveries:
    with lyra.store.read() as db:
        item = inbox.get(db, account, item_id)
        found = records.where(db, account, deliveries.c.item_id == item.id)
    return Deliveries(deliveries=[Delivery.model_validate(vars(each)) for each in found])
