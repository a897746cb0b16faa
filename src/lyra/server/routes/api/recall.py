"""Searching memory."""

import asyncio
from collections.abc import Collection
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.clock import zone
from lyra.errors import InvalidInput
from lyra.server.access import Granted, Lyra
from lyra.server.access.limits import project_for
from lyra.server.shapes import Content, Hit, Name, Zone

router = APIRouter(prefix="/api", tags=["memory"])


class Query(BaseModel):
    query: Content
    top_k: int = Field(10, ge=1, le=1000)
    kinds: list[Literal["message", "fact", "note", "document"]] | None = None
    project: Name | None = Field(None, description="An id or name; what is its own is favoured")
    tz: Zone | None = None


class Results(BaseModel):
    results: list[Hit]
    degraded: str | None = Field(description="Set when only keywords could be used")


@router.post("/recall")
async def recall(body: Query, lyra: Lyra, grant: Granted) -> Results:
    """The ranking that a turn uses, without its cut-off. No language model is called."""
    if not body.query.strip():
        raise InvalidInput("The query is empty.")
    account = grant.account
    tz = zone(body.tz or await asyncio.to_thread(lyra.turns.zone, account, None))
    now = lyra.clock().astimezone(tz)

    def things() -> Collection[str]:
        with lyra.store.read() as db:
            project = project_for(db, grant, body.project)
        return lyra.notebook.things_of(account, project)

    favoured = await asyncio.to_thread(things)
    among = favoured if grant.project_id else None
    found = await lyra.recall.search(
        account, body.query, body.top_k, now=now, kinds=body.kinds, among=among, favoured=favoured
    )
    return Results(results=[Hit(**m.shown(tz)) for m in found.memories], degraded=found.degraded)
