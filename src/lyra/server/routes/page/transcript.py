"""A chat as the page shows it, a part at a time. Private."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel
from sqlalchemy import Connection, exists, select

from lyra.errors import Conflict
from lyra.identity.modes import choices
from lyra.memory import branches, sessions
from lyra.memory.journal import Entry
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Name, Receipt, Ref, SessionId, Time
from lyra.store import receipts
from lyra.store.accounts import Account
from lyra.store.schema import turn_memories, turns
from lyra.turn import late
from lyra.turn.unrecorded import is_off

router = APIRouter(prefix="/api/ui/transcript", include_in_schema=False)
Count = Annotated[int, Query(ge=0, le=500)]


class Shown(BaseModel):
    id: str
    role: str
    content: str
    name: str | None
    at: Time
    position: int
    cut: bool
    unrecorded: bool = False
    versions: list[str] = []
    receipts: list[Receipt] = []
    pending: bool = False  # the model has yet to read it, so more receipts may come
    turn_id: str | None = None
    rating: int | None = None
    cloud: bool = False
    has_memories: bool = False


class Transcript(BaseModel):
    title: str | None
    stored: bool  # False if it was off the record from the start
    local_only: bool
    off_the_record: bool
    mode: str
    messages: list[Shown]
    earlier: bool
    later: bool


class Version(BaseModel):
    session_id: SessionId
    message_id: Name


@router.get("")
def transcript(
    lyra: Lyra,
    account: Who,
    session_id: str,
    position: Annotated[int | None, Query(ge=0, lt=2**31)] = None,
    back: Count = 0,
    on: Count = 0,
) -> Transcript:
    """`back` messages before `position` or the end, and `on` from there."""
    held = lyra.turns.unrecorded(account, session_id)
    with lyra.store.read() as db:
        off = is_off(db, account, session_id)
        session = (sessions.find if off else sessions.get)(db, account, session_id)
        window = branches.window(db, account, session_id, position, back, on)
        messages = shown(db, account, window.entries)
        mode = choices.current(db, account, session_id)
    if not window.later and (on or position is None):
        messages += [Shown(**vars(entry), unrecorded=True) for entry in held]
    return Transcript(
        title=session.title if session else None,
        stored=session is not None,
        local_only=bool(session and session.local_only)
        or any(entry.local_only for entry in held if entry.role == "user"),
        off_the_record=off,
        mode=mode.id,
        messages=messages,
        earlier=window.earlier,
        later=window.later,
    )


@router.put("/version")
async def choose_version(body: Version, lyra: Lyra, account: Who) -> Ref:
    if await asyncio.to_thread(_is_off, lyra, account, body.session_id):
        raise Conflict("This chat is off the record, so what it had stored stays as it is.")
    await lyra.turns.switch(account, body.session_id, body.message_id)
    return Ref(id=body.message_id)


def _is_off(lyra: Lyra, account: Account, session_id: str) -> bool:
    with lyra.store.read() as db:
        return is_off(db, account, session_id)


def shown(db: Connection, account: Account, entries: Sequence[Entry]) -> list[Shown]:
    """Stored messages of one session, in order."""
    versions, of_turn = branches.versions(db, account, entries), _turns(db, account, entries)
    return [
        Shown(
            **vars(entry),
            **of_turn.get(entry.id, {}),
            versions=versions[entry.id],
            receipts=_receipts(db, account, entry),
            pending=entry in entries[-4:] and bool(late.job_of(db, account, entry.id)),
        )
        for entry in entries
    ]


def _receipts(db: Connection, account: Account, entry: Entry) -> list[Receipt]:
    given = receipts.of_message(db, account, entry.id) if entry.role == "user" else []
    return [Receipt.of(receipt) for receipt in given if not receipt.undone]


def _turns(db: Connection, account: Account, entries: Sequence[Entry]) -> dict[str, dict[str, Any]]:
    quoted = exists().where(turn_memories.c.turn_id == turns.c.id).label("quoted")
    found = select(turns.c.reply_id, turns.c.id, turns.c.rating, turns.c.trace, quoted).where(
        turns.c.account_id == account.id, turns.c.reply_id.in_([entry.id for entry in entries])
    )
    return {
        row.reply_id: {
            "turn_id": row.id,
            "rating": row.rating,
            "has_memories": row.quoted,
            "cloud": any(part.get("cloud") for part in (row.trace, *row.trace["steps"])),
        }
        for row in db.execute(found)
    }
