"""Looking into a turn."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from lyra.clock import zone
from lyra.identity.learning import experiments
from lyra.identity.modes import catalog
from lyra.memory.recall import Memory
from lyra.memory.recall.citing import with_citations
from lyra.memory.recall.standing import with_standing
from lyra.server.access import Lyra, Who
from lyra.server.shapes import (
    Hit,
    Time,
)
from lyra.store import traces
from lyra.turn.routing import trials

router = APIRouter(tags=["chat"])


class Step(BaseModel):
    model_config = ConfigDict(extra="allow")
    part: str
    ms: float
    backend: str | None
    degraded: str | None


class Turn(BaseModel):
    id: str
    session_id: str
    at: Time
    path: str
    moment: dict[str, Any]
    register_: str = Field(alias="register")
    intent: str
    mode: str
    rating: int | None
    trial: dict[str, Any] | None = Field(None, description="Its part in an A/B test")
    recalled: list[Hit]
    steps: list[Step]
    prompt: list[dict[str, Any]] | None = Field(description="Shown with DEBUG_PROMPT=true")


@router.get("/api/turns/{turn_id}")
def get_turn(turn_id: str, lyra: Lyra, account: Who) -> Turn:
    """Why she said that: the memories used, and each part's time and troubles."""
    tz = zone(lyra.turns.zone(account, None))
    with lyra.store.read() as db:
        turn = traces.load(db, account.id, turn_id)
        trace = trials.shown(turn, experiments.get(db, account))
        mode = catalog.find(db, account, turn.trace["mode"])
        used = with_citations(db, [Memory(u.item, u.score, u.why) for u in turn.used])
        used = with_standing(db, used, lyra.clock().astimezone(tz).date(), present=False, keep=())
    return Turn(
        id=turn.id,
        session_id=turn.session_id,
        at=turn.at.astimezone(tz),
        recalled=[Hit(**memory.shown(tz)) for memory in used],
        prompt=[dict(m) for m in turn.prompt]
        if turn.prompt and lyra.settings.debug_prompt
        else None,
        rating=turn.rating,
        **{**trace, "mode": mode.name if mode else "(deleted)"},
    )
