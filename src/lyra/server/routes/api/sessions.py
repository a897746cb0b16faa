"""Saved conversations."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.clock import localize
from lyra.memory import journal, privacy, sessions
from lyra.server.access import Lyra, Who
from lyra.server.shapes import (
    MAX_MESSAGES,
    Content,
    Deleted,
    Limit,
    Name,
    Receipt,
    Ref,
    SessionId,
    Speaker,
    Time,
)
from lyra.store import receipts, traces
from lyra.turn.recording import PastMessage

router = APIRouter(prefix="/api/sessions", tags=["sessions"])
Title = Annotated[str, Field(max_length=500)]


class GivenMessage(BaseModel):
    role: Speaker
    content: Content
    name: Name | None = None
    at: datetime | None = None


class NewSession(BaseModel):
    id: SessionId | None = None
    title: Title | None = None
    local_only: bool = False
    even_forgotten: bool = Field(False, description="Also save copies of forgotten messages")
    messages: list[GivenMessage] = Field(max_length=MAX_MESSAGES)


class Change(BaseModel):
    title: Title | None = None
    local_only: bool | None = None


class SavedSession(Ref):
    dropped: int = Field(description="How many messages were copies of forgotten ones")


class Summary(Ref):
    title: str | None
    local_only: bool
    created_at: Time
    updated_at: Time


class StoredMessage(BaseModel):
    id: str
    role: str
    content: str
    name: str | None
    at: Time
    position: int
    cut: bool
    turn_id: str | None
    rating: int | None
    receipts: list[Receipt] = Field(description="What it changed, unless that was undone")


class WholeSession(Summary):
    messages: list[StoredMessage]


class SessionList(BaseModel):
    sessions: list[Summary]
    next_cursor: str | None


@router.post("")
def save_session(body: NewSession, lyra: Lyra, account: Who) -> SavedSession:
    """Save past talk as given, less what was forgotten."""
    past = [PastMessage(m.role, m.content, m.name, m.at) for m in body.messages]
    saved = lyra.recorder.session(
        account,
        past,
        session_id=body.id,
        title=body.title,
        local_only=body.local_only,
        even_forgotten=body.even_forgotten,
    )
    return SavedSession(**saved._asdict())


@router.get("")
def list_sessions(
    lyra: Lyra, account: Who, limit: Limit = 100, cursor: str | None = None
) -> SessionList:
    """Newest first."""
    with lyra.store.read() as db:
        found, following = sessions.page(db, account, limit, cursor)
    return SessionList(sessions=[Summary(**vars(s)) for s in found], next_cursor=following)


@router.get("/{session_id:path}")
def get_session(session_id: str, lyra: Lyra, account: Who) -> WholeSession:
    """Its active branch, in a shape that can be saved again."""
    with lyra.store.read() as db:
        session = sessions.get(db, account, session_id)
        entries = journal.branch(db, account, session_id)
        given = defaultdict[str | None, list[Receipt]](list)
        for receipt in receipts.of_session(db, account, session_id):
            given[receipt.message_id] += [] if receipt.undone else [Receipt.of(receipt)]
        turn_of = traces.turns_by_reply(db, account.id, session_id)
        ratings = traces.ratings_by_reply(db, account.id, session_id)
    messages = [
        StoredMessage(
            **vars(replace(e, at=localize(e.at, e.tz))),
            turn_id=turn_of.get(e.id),
            rating=ratings.get(e.id),
            receipts=given[e.id],
        )
        for e in entries
    ]
    return WholeSession(**vars(session), messages=messages)


@router.patch("/{session_id:path}")
def change_session(session_id: str, body: Change, lyra: Lyra, account: Who) -> Summary:
    with lyra.store.write() as db:
        lyra.journal.lock(db, account, session_id)
        if body.title is not None:
            sessions.rename(db, account, session_id, body.title)
        if body.local_only is not None:
            privacy.set_local_only(db, account, session_id, body.local_only)
        return Summary(**vars(sessions.get(db, account, session_id)))


@router.delete("/{session_id:path}")
def delete_session(session_id: str, lyra: Lyra, account: Who) -> Deleted:
    """Delete it, with all that was made from it."""
    return Deleted(id=session_id, note=lyra.forgetting.delete_session(account, session_id).warning)
