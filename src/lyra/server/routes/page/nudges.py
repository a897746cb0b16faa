"""The page's reminder cards, by a long poll that an event from any process ends."""

import asyncio
import hashlib
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from lyra.agenda import inbox, preferences
from lyra.agenda.delivery import answers
from lyra.features.reminders.actions import answer_nudge
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Time
from lyra.store import schema
from lyra.store.accounts import Account
from lyra.store.work import events

router = APIRouter(prefix="/api/ui/nudges", include_in_schema=False)
MOST = 100
WAIT_SECONDS = 20.0  # less than a proxy's patience
LOOK_SECONDS = 2.0  # for changes that nobody announces


class Nudge(BaseModel):
    id: str
    reminder_id: str | None
    text: str
    at: Time
    discreet: bool  # a notification must not say what it is about


class Unread(BaseModel):
    items: list[Nudge]
    version: str


@router.get("")
async def unread(
    request: Request, lyra: Lyra, account: Who, seen: Annotated[str, Query(max_length=64)] = ""
) -> Unread:
    """Where the engine has events, it waits while the version is still `seen`."""
    now, changed = asyncio.get_running_loop().time, asyncio.Event()
    deadline = now() + WAIT_SECONDS
    with lyra.events.watching([events.inbox_topic(account.id)], changed):
        while True:
            changed.clear()
            items = await asyncio.to_thread(_unread, lyra, account)
            version = hashlib.sha256(repr(items).encode()).hexdigest()[:16]
            waits = version == seen and lyra.events.live and now() < deadline
            if not waits or await request.is_disconnected():
                return Unread(items=items, version=version)
            await events.wait(changed, LOOK_SECONDS)


def _unread(lyra: Lyra, account: Account) -> list[Nudge]:
    """Newest first: one for each reminder, and the last briefing."""
    with lyra.store.read() as db:
        found = inbox.where(db, account, ~schema.inbox.c.read, limit=MOST)
        discreet = bool(found) and preferences.load(db, account).discreet
    latest: dict[str | None, inbox.Item] = {}
    for item in found:
        latest.setdefault(item.reminder_id, item)
    return [
        Nudge.model_validate(vars(item) | {"discreet": discreet or item.local_only})
        for item in latest.values()
    ]


@router.post("/{item_id}/{action}")
def answer(item_id: str, action: answers.Action, lyra: Lyra, account: Who) -> dict[str, str]:
    return {"outcome": lyra.do(account, answer_nudge(item_id, action)).value}
