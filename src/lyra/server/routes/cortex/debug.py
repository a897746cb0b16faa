"""A look at short-term memory."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from lyra.memory import sessions
from lyra.memory.summaries import buffer
from lyra.server.access import Granted, Lyra, Who
from lyra.server.shapes import Limit, SessionId, Time

router = APIRouter(prefix="/debug", tags=["debug"])
WAIT_SECONDS = 20


class Exchange(BaseModel):
    position: int
    at: Time
    user_msg: str
    assistant_msg: str


class Buffer(BaseModel):
    session_id: str
    buffer_size: int = Field(description=f"Exchanges, at most {buffer.SIZE}")
    recent: list[Exchange]


class Buffers(BaseModel):
    sessions: list[Buffer]
    next_cursor: str | None


class Summaries(BaseModel):
    session_id: str
    L1: str
    L5: str
    L10: str
    L20: str
    L30: str
    rolling: str = Field(description="Of the talk before the last thirty exchanges")
    by_model: list[str] = Field(description="Those that a model wrote; the rest are extractive")
    pending: bool = Field(description="A model is still writing")
    degraded: str | None = Field(description="Why the model failed")


@router.get("/sessions")
def list_buffers(
    lyra: Lyra,
    account: Who,
    limit: Limit = 100,
    cursor: str | None = None,
    recent: Annotated[int, Query(ge=1, le=buffer.SIZE, description="Exchanges to show")] = 5,
) -> Buffers:
    """Each session's buffer, newest session first."""
    with lyra.store.read() as db:
        found, following = sessions.page(db, account, limit, cursor)
        buffers = [
            Buffer(
                session_id=s.id,
                buffer_size=buffer.size(db, account, s.id),
                recent=[Exchange(**vars(e)) for e in buffer.exchanges(db, account, s.id, recent)],
            )
            for s in found
        ]
    return Buffers(sessions=buffers, next_cursor=following)


@router.get("/summary")
async def summarise(
    session_id: SessionId,
    lyra: Lyra,
    grant: Granted,
    wait: Annotated[float, Query(ge=0, le=120, description="Seconds for a model")] = WAIT_SECONDS,
) -> Summaries:
    """A session's summaries, from one line on the last exchange to the last thirty in full.

    A read-only token sets no model to work, and gets what is written already.
    """
    found = await lyra.intake.overview(
        grant.account, sessions.checked_id(session_id), wait, may_ask=not grant.read_only
    )
    return Summaries(
        session_id=session_id,
        **{level: summary.text for level, summary in found.summaries.items()},
        by_model=[level for level, summary in found.summaries.items() if summary.account],
        pending=found.pending,
        degraded=found.trouble,
    )
