"""What only the page's Memory and Library views need."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel
from sqlalchemy import Connection, true

from lyra.dream import waking
from lyra.memory import graph
from lyra.memory.facts import queries
from lyra.memory.neighbourhood import YOU, Web
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.facts import FactList, ShownFact, newest_first, shown_facts
from lyra.server.routes.page.searching import holds
from lyra.server.shapes import Limit
from lyra.store.accounts import Account
from lyra.store.paging import cursor_after
from lyra.store.schema import facts

router = APIRouter(prefix="/api/ui", include_in_schema=False)
MOST_DRAWN, MOST_NAMED = 40, 12
Words = Annotated[str, Query(max_length=1000)]
_SHOWN = {
    "current": queries.HOLDS,
    "pinned": facts.c.pinned,
    "muted": queries.MUTED,
    "ended": ~queries.HOLDS,
    "all": true(),
}


class Being(BaseModel):
    id: str
    name: str
    kind: str
    aliases: list[str]


class Picture(BaseModel):
    nodes: list[Being]  # the centre comes first
    ties: list[dict[str, str | bool]]
    total: int


@router.get("/facts")
def browse_facts(
    lyra: Lyra,
    account: Who,
    q: Words = "",
    show: Literal["current", "pinned", "muted", "ended", "all"] = "current",
    about: Words | None = None,
    limit: Limit = 30,
    cursor: str | None = None,
) -> FactList:
    """Newest first. Each word of `q` may be a part of one; `about` is a node of the graph."""
    brief = newest_first(account, _SHOWN[show], cursor).with_only_columns(
        facts.c.id, facts.c.created_at, facts.c.text, facts.c.quote
    )
    with lyra.store.read() as db:
        being = None if about is None else _web(db, account).beings.get(graph.key(about))
        among = set(being.fact_ids if being else ())
        # Filtered here, because SQLite folds neither accents nor the case of other scripts.
        rows = db.execute(brief if q or about is not None else brief.limit(limit + 1)).all()
        if about is not None:
            rows = [row for row in rows if row.id in among]
        if q:
            rows = [row for row in rows if holds(q, row.text, row.quote)]
        these = facts.c.id.in_([row.id for row in rows[:limit]])
        page = shown_facts(db, queries.read(db, newest_first(account, these)))
    return FactList(
        facts=page, next_cursor=cursor_after(rows, limit, lambda row: (row.created_at, row.id))
    )


@router.get("/profile")
def get_profile(lyra: Lyra, account: Who) -> list[ShownFact]:
    """What every prompt is offered."""
    now = lyra.now(account)
    with lyra.store.read() as db:
        found = [*queries.profile(db, account, now.date()), *waking.profile(db, account, now)]
        return shown_facts(db, found)


@router.get("/graph")
def draw_graph(lyra: Lyra, account: Who, focus: Words = YOU) -> Picture:
    """Around the user, if `focus` is nobody (any more)."""
    with lyra.store.read() as db:
        web = _web(db, account)
    centre = graph.key(focus)
    drawn = web.around(centre if centre in web.beings else YOU, MOST_DRAWN)
    return Picture(
        nodes=[Being(id=id_, **vars(web.beings[id_])) for id_ in drawn],
        ties=[tie._asdict() for tie in web.ties if tie.source in drawn and tie.target in drawn],
        total=len(web.beings),
    )


@router.get("/graph/names")
def find_names(lyra: Lyra, account: Who, q: Words) -> list[Being]:
    with lyra.store.read() as db:
        web = _web(db, account)
    return [Being(id=id_, **vars(web.beings[id_])) for id_ in web.named(q)[:MOST_NAMED]]


@router.get("/library/clouds")
def get_clouds(lyra: Lyra) -> list[str]:
    """So that the page can ask before it sends a large file."""
    return lyra.library.clouds()


def _web(db: Connection, account: Account) -> Web:
    return Web(graph.relations_where(db, account, facts.c.user_id == account.name))
