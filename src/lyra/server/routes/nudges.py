"""The page's reminder cards. It polls, which works with any number of processes."""

from fastapi import APIRouter
from pydantic import BaseModel

from lyra.agenda import inbox, preferences
from lyra.agenda.delivery import answers
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Time
from lyra.store import schema

router = APIRouter(prefix="/api/ui/nudges", include_in_schema=False)
MOST = 100


class Nudge(BaseModel):
    id: str
    reminder_id: str | None
    text: str
    at: Time
    discreet: bool  # a notification must not say what it is about


@router.get("")
def unread(lyra: Lyra, account: Who) -> list[Nudge]:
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
    with lyra.store.write() as db:
        said = answers.answer(db, lyra.agenda.reminders, account, item_id, action, lyra.clock())
    return {"outcome": said}
