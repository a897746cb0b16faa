"""What she knows: facts, the graph, and marks on any memory."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import ColumnElement, Connection, select, true, tuple_

from lyra.actions import Caller
from lyra.features.facts import actions
from lyra.memory import graph, journal, marks
from lyra.memory.facts import Fact, queries
from lyra.memory.facts.history import versions
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Deleted, Limit, NoLocalOnly, Ref, Time
from lyra.store.accounts import Account
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import facts

router = APIRouter(prefix="/api", tags=["facts"])
Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]


class NewFact(BaseModel):
    text: Wording
    pinned: bool = False
    local_only: bool = False


class FactChange(NoLocalOnly):
    text: Wording | None = None
    pinned: bool | None = None


class Marks(BaseModel):
    outdated: bool | None = None
    muted: bool | None = Field(None, description="Don't bring this up")


class ShownFact(Ref):
    text: str
    quote: str
    message_id: str | None
    true_from: Time
    true_until: Time | None
    strength: int = Field(description="How often it was said")
    pinned: bool
    critical: bool
    muted: bool
    local_only: bool
    as_of: int | None = Field(description="The year, while only imports have said it")

    @classmethod
    def of(cls, fact: Fact, muted: bool, **rest: Any) -> Self:
        return cls(**vars(fact), as_of=fact.as_of, muted=muted, **rest)


class Saying(BaseModel):
    quote: str
    at: Time
    made_by: str
    session_id: str | None
    position: int | None


class ShownVersion(BaseModel):
    text: str
    true_from: Time
    true_until: Time | None
    said: list[Saying]


class WholeFact(ShownFact):
    history: list[ShownVersion] = Field(description="Oldest first")


class FactList(BaseModel):
    facts: list[ShownFact]
    next_cursor: str | None


class Edge(BaseModel):
    source: str
    relation: str
    target: str
    fact_id: str
    true_from: Time
    true_until: Time | None


class Graph(BaseModel):
    entities: list[graph.Entity]
    relations: list[Edge]


@router.get("/facts")
def list_facts(
    lyra: Lyra,
    account: Who,
    status: Annotated[Literal["current", "ended", "all"], Query()] = "current",
    limit: Limit = 100,
    cursor: str | None = None,
) -> FactList:
    """The chat's facts, newest first."""
    which = {"current": queries.HOLDS, "ended": ~queries.HOLDS, "all": true()}[status]
    with lyra.store.read() as db:
        found = queries.read(db, newest_first(account, which, cursor).limit(limit + 1))
        shown = shown_facts(db, found[:limit])
    following = cursor_after(found, limit, lambda fact: (fact.created_at, fact.id))
    return FactList(facts=shown, next_cursor=following)


@router.post("/facts")
def add_fact(body: NewFact, lyra: Lyra, account: Who) -> WholeFact:
    """Tell her something. It may strengthen or update a fact that she has."""
    call = actions.remember(body.text, pinned=body.pinned, local_only=body.local_only)
    return get_fact(lyra.do(account, call).data["id"], lyra, account)


@router.get("/facts/review")
def review_facts(lyra: Lyra, account: Who) -> FactList:
    """The twenty unconfirmed facts from imports that matter most."""
    today = lyra.now(account).date()
    with lyra.store.read() as db:
        found = queries.to_review(db, account, today)
    return FactList(facts=[ShownFact.of(fact, False) for fact in found], next_cursor=None)


@router.post("/facts/{fact_id}/confirm")
def confirm_fact(fact_id: str, lyra: Lyra, account: Who) -> WholeFact:
    """Say that a fact from an import is still true."""
    lyra.do(account, actions.confirm_fact(fact_id))
    return get_fact(fact_id, lyra, account)


@router.get("/facts/{fact_id}")
def get_fact(fact_id: str, lyra: Lyra, account: Who) -> WholeFact:
    with lyra.store.read() as db:
        return _whole(db, account, fact_id)


@router.patch("/facts/{fact_id}")
def change_fact(fact_id: str, body: FactChange, lyra: Lyra, account: Who) -> WholeFact:
    lyra.do(account, actions.edit_fact(fact_id, body.text, body.pinned))
    return get_fact(fact_id, lyra, account)


@router.post("/facts/{fact_id}/undo")
def undo_fact(fact_id: str, lyra: Lyra, account: Who) -> WholeFact:
    """Take back its last change."""
    lyra.do(account, actions.take_back_fact(fact_id))
    return get_fact(fact_id, lyra, account)


@router.delete("/facts/{fact_id}")
def delete_fact(fact_id: str, lyra: Lyra, account: Who) -> Deleted:
    """With its history and relations. The messages that said it stay, muted."""
    return Deleted(id=fact_id, note=lyra.do(account, actions.delete_fact(fact_id)).value)


@router.patch("/marks/{memory_id}")
def mark(memory_id: str, body: Marks, lyra: Lyra, account: Who) -> Ref:
    """Mark any memory, by the `id` that recall gives."""
    given: dict[marks.Mark, bool | None] = {"outdated": body.outdated, "muted": body.muted}
    calls = [
        actions.mark_memory(memory_id, name, on) for name, on in given.items() if on is not None
    ]
    lyra.actions.run_all(Caller(account, lyra.now(account)), calls)
    return Ref(id=memory_id)


@router.get("/graph")
def get_graph(lyra: Lyra, account: Who) -> Graph:
    """Whom and what the chat's facts speak of, and how they are related."""
    with lyra.store.read() as db:
        edges = graph.relations_where(db, account, facts.c.user_id == account.name)
    shown = [
        Edge(**vars(replace(edge, source=edge.source or edge.speaker or account.name)))
        for edge in edges
    ]
    return Graph(entities=graph.entities(edges), relations=shown)


def newest_first(
    account: Account, which: ColumnElement[bool], cursor: str | None = None
) -> queries.Query:
    query = queries.facts_where(account, facts.c.user_id == account.name, which)
    if cursor:
        query = query.where(tuple_(facts.c.created_at, facts.c.id) < decode_cursor(cursor))
    return query.order_by(facts.c.created_at.desc(), facts.c.id.desc())


def shown_facts(db: Connection, found: list[Fact]) -> list[ShownFact]:
    muted = _muted(db, found)
    return [ShownFact.of(fact, fact.id in muted) for fact in found]


def _muted(db: Connection, among: list[Fact]) -> set[str]:
    these = facts.c.id.in_([fact.id for fact in among])
    return set(db.scalars(select(facts.c.id).where(these, queries.MUTED)))


def _whole(db: Connection, account: Account, fact_id: str) -> WholeFact:
    fact, history = queries.get(db, account, fact_id), []
    for version in versions(queries.statements_of(db, fact_id)):
        said = []
        for statement in version.said:
            source = journal.find(db, account, statement.message_id or "")
            said.append(
                Saying(
                    quote=statement.quote,
                    at=statement.said_at,
                    made_by=statement.made_by,
                    session_id=source.session_id if source else None,
                    position=source.position if source else None,
                )
            )
        history.append(
            ShownVersion(
                text=version.said[0].text,
                true_from=version.true_from,
                true_until=version.true_until,
                said=said,
            )
        )
    return WholeFact.of(fact, bool(_muted(db, [fact])), history=history)
