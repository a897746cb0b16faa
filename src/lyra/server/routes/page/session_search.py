"""The page's search over chats."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from lyra.memory import session_search
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.sessions import Summary

router = APIRouter(prefix="/api/ui", include_in_schema=False)
SHOWN = 100


class Found(Summary):
    position: int | None
    excerpt: str | None


class Results(BaseModel):
    sessions: list[Found]
    more: bool


@router.get("/session-search")
def search(q: Annotated[str, Query(max_length=200)], lyra: Lyra, account: Who) -> Results:
    matches, more = session_search.search(lyra.store, account, q, SHOWN)
    found = [Found(**vars(m.session), position=m.position, excerpt=m.excerpt) for m in matches]
    return Results(sessions=found, more=more)
