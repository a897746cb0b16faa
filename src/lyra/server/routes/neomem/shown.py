"""Facts in the shapes that a Mem0 client expects. Routes leave out the fields that are unset."""

import hashlib
import uuid
from collections.abc import Collection, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from lyra.memory import graph
from lyra.memory.facts import Change, Fact, queries, scopes
from lyra.memory.facts.history import versions
from lyra.memory.facts.shapes import Statement
from lyra.server.shapes import Time
from lyra.store.accounts import Account
from lyra.store.schema import relations

Kind = Literal["ADD", "UPDATE", "DELETE"]
Edge = dict[str, str]
_EVENTS: dict[str, Kind] = {"added": "ADD", "updated": "UPDATE", "ended": "DELETE"}


class Done(BaseModel):
    message: str


class Gone(Done):
    note: str | None = Field(description="Only if a trained voice has seen some of it")


class Item(BaseModel):
    id: str
    memory: str
    hash: str
    metadata: dict[str, Any] | None
    created_at: Time
    updated_at: Time | None
    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None
    actor_id: str | None = None
    role: str | None = None
    expiration_date: str | None = None
    score: float | None = None
    score_details: dict[str, float] | None = None


class Event(BaseModel):
    id: str
    memory: str
    event: Kind
    previous_memory: str | None = None
    role: str | None = None
    actor_id: str | None = None


class Added(BaseModel):
    results: list[Event]
    relations: dict[str, list[Edge]]
    pending: str | None = Field(default=None, description="Why the model's share was left to a job")


class Listed(BaseModel):
    results: list[Item]
    relations: list[Edge]
    next_cursor: str | None


class Found(BaseModel):
    results: list[Item]
    relations: list[Edge]
    degraded: str | None = Field(description="Set when only keywords could be used")


class HistoryRow(BaseModel):
    id: str
    memory_id: str
    old_memory: str | None
    new_memory: str | None
    event: Kind
    created_at: Time
    updated_at: Time | None
    is_deleted: bool
    actor_id: str | None
    role: str | None


class Entity(BaseModel):
    id: str
    type: str
    total_memories: int
    created_at: Time
    updated_at: Time


def items(db: Connection, found: Sequence[Fact]) -> list[Item]:
    roles = scopes.roles(db, [fact.id for fact in found])

    def item(fact: Fact) -> Item:
        optional: dict[str, Any] = {name: getattr(fact, name) for name in scopes.IDS}
        optional |= {"actor_id": fact.speaker, "expiration_date": fact.expires}
        optional["role"] = roles.get(fact.id)
        return Item(
            id=fact.id,
            memory=fact.text,
            hash=hashlib.md5(fact.text.encode(), usedforsecurity=False).hexdigest(),
            metadata=dict(fact.details) if fact.details else None,
            created_at=fact.created_at,
            updated_at=fact.updated_at,
            **{name: value for name, value in optional.items() if value},
        )

    return [item(fact) for fact in found]


def added(db: Connection, account: Account, changes: Sequence[Change]) -> Added:
    """Saying a thing again, or too late to matter, is no event."""
    news = [change for change in changes if change.event in _EVENTS]
    events, began, ceased = [], [], []
    for change in news:
        fact = change.fact
        event = Event(id=fact.id, memory=fact.text, event=_EVENTS[change.event])
        if change.previous is not None:
            event.previous_memory = change.previous
        if role := scopes.roles(db, [fact.id]).get(fact.id):
            event.role, event.actor_id = role, fact.speaker or None
        events.append(event)
        for edge in graph.relations_where(db, account, relations.c.fact_id == fact.id):
            if edge.true_until is None:
                began.append(_named(edge, fact))
            elif edge.true_until == (fact.true_until or fact.true_from):
                ceased.append(_named(edge, fact))
    gone = [edge for edge in ceased if edge not in began]
    entities = {"added_entities": _edges(began), "deleted_entities": _edges(gone)}
    return Added(results=events, relations=entities)


def edges_of(db: Connection, account: Account, found: Sequence[Fact], end: str) -> list[Edge]:
    """`end` is what this route calls an edge's target."""
    by_id = {fact.id: fact for fact in found}
    held = (relations.c.fact_id.in_(by_id), relations.c.true_until.is_(None))
    edges = graph.relations_where(db, account, *held)
    return _edges([_named(edge, by_id[edge.fact_id]) for edge in edges], end)


def history(db: Connection, fact: Fact) -> list[HistoryRow]:
    def row(event: Kind, said: Statement, old: str | None, new: str | None) -> HistoryRow:
        return HistoryRow(
            id=str(uuid.uuid5(uuid.NAMESPACE_OID, f"{fact.id} {said.id}")),
            memory_id=fact.id,
            old_memory=old,
            new_memory=new,
            event=event,
            created_at=said.said_at,
            updated_at=None if event == "ADD" else said.said_at,
            is_deleted=event == "DELETE",
            actor_id=said.actor,
            role=said.role,
        )

    rows, text = [], None
    for version in versions(queries.statements_of(db, fact.id)):
        wording = version.said[0]
        rows.append(row("ADD" if text is None else "UPDATE", wording, text, wording.text))
        text = wording.text
        if version.ended_by:
            rows.append(row("DELETE", version.ended_by, text, None))
            text = None
    return rows


def _named(edge: graph.Relation, fact: Fact) -> tuple[str, str, str]:
    speaker = fact.speaker or fact.user_id or fact.agent_id or fact.run_id
    return edge.source or speaker, edge.relation, edge.target


def _edges(named: Collection[tuple[str, str, str]], end: str = "target") -> list[Edge]:
    keys = ("source", "relationship", end)
    return [dict(zip(keys, edge, strict=True)) for edge in dict.fromkeys(named)]
