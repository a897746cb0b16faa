"""Whether the page opens with the welcome."""

from fastapi import APIRouter
from sqlalchemy import select

from lyra.server.access import Lyra, Who
from lyra.settings import EMBEDDED, Role
from lyra.store import preferences
from lyra.store.schema import messages

router = APIRouter(prefix="/api/ui/welcome", include_in_schema=False)
WELCOMED = "welcomed"


@router.get("")
def needed(lyra: Lyra, account: Who) -> dict[str, bool]:
    if set(lyra.settings.roles[Role.SPEAK]) - {EMBEDDED}:
        return {"needed": False}
    with lyra.store.read() as db:
        talked = db.scalar(select(messages.c.id).filter_by(account_id=account.id).limit(1))
        return {"needed": not (talked or preferences.get(db, account, WELCOMED))}


@router.post("", status_code=204)
def finish(lyra: Lyra, account: Who) -> None:
    with lyra.store.write() as db:
        preferences.put(db, account, WELCOMED, True)
