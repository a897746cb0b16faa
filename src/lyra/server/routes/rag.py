"""Searching what was imported."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, WithJsonSchema

from lyra.library import searching
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Content, Time, Zone

router = APIRouter(prefix="/rag", tags=["library"])


class RagQuery(BaseModel):
    query: Content
    where: Annotated[Any, WithJsonSchema({"type": "object"})] = Field(
        None, description="A filter on the metadata, with Chroma's operators"
    )
    top_k: int = Field(10, ge=1, le=1000)
    tz: Zone | None = None


class RagMetadata(BaseModel):
    id: str
    category: str | None
    source: str
    title: str | None
    role: str | None = Field(description="Null for a document")
    at: Time = Field(description="When it was said, or when a document's slice last changed")
    file_modified: Time
    imported_at: Time
    place: str | None = Field(description="A document's page, chapter or heading")
    session_id: str | None
    position: int = Field(description="Counts a chat's messages, or a document's slices, from 0")


class RagResult(BaseModel):
    text: str
    score: float
    metadata: RagMetadata


class RagResults(BaseModel):
    results: list[RagResult]
    degraded: str | None = Field(description="Set when only keywords could be used")


@router.post("/search")
async def search_imports(body: RagQuery, lyra: Lyra, account: Who) -> RagResults:
    """Imported chats and documents. The filter is applied before the best are picked."""
    now = await asyncio.to_thread(lyra.now, account, body.tz)
    found, degraded = await searching.search(
        lyra.recall, lyra.store, account, body.query, body.top_k, body.where, now=now
    )
    return RagResults(results=[RagResult(**vars(each)) for each in found], degraded=degraded)
