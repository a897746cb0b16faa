"""Searching memory."""

import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.clock import zone
from lyra.errors import InvalidInput
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Content, Hit

router = APIRouter(prefix="/api", tags=["memory"])


class Query(BaseModel):
    query: Content
    top_k: int = Field(10, ge=1, le=1000)
    kinds: list[Literal["message", "fact", "note", "document"]] | None = None


class Results(BaseModel):
    results: list[Hit]
    degraded: str | None = Field(description="Set when only keywords could be used")


@router.post("/recall")
async def recall(body: Query, lyra: Lyra, account: Who) -> Results:
    """The ranking that a turn uses, without its cut-off. No language model is called."""
    if not body.query.strip():
        raise InvalidInput("The query is empty.")
    found = await lyra.recall.search(account, body.query, body.top_k)
    tz = zone(await asyncio.to_thread(lyra.turns.zone, account, None))
    wanted = [m for m in found.memories if not body.kinds or m.item.kind in body.kinds]
    return Results(results=[Hit(**m.shown(tz)) for m in wanted], degraded=found.degraded)
