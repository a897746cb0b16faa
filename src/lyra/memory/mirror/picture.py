"""What the mirror should hold, worked out from SQL."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, func, select

from lyra.memory import graph
from lyra.memory.graph import ALIAS, Relation
from lyra.memory.neighbourhood import Web
from lyra.store import Store, accounts, schema
from lyra.store.accounts import Account
from lyra.store.schema import facts, relations

Properties = dict[str, Any]


@dataclass
class Picture:
    """Both by id. An edge's id covers all that it says; a node has a `digest` for that."""

    nodes: dict[str, Properties] = field(default_factory=dict)
    edges: dict[str, Properties] = field(default_factory=dict)  # source, target, properties


def digest(account: Account, *parts: object) -> str:
    """Keyed, so that it gives away no words and is unlike that of any other account."""
    return hashlib.blake2b(repr(parts).encode(), key=account.secret, digest_size=16).hexdigest()


def mark(owner: Account) -> str:
    """Tells this Lyra's nodes from those of any other in the same Neo4j."""
    return digest(owner, "neo4j")


def stamp(db: Connection) -> list[tuple[Any, ...]]:
    """Changes whenever the graph does, whichever process changed it.

    A fact that is changed or deleted loses its items, which raises `removals`.
    """
    people = schema.accounts.c
    sums = (
        select(relations.c.account_id, facts.c.local_only, func.count(), func.sum(relations.c.id))
        .join_from(relations, facts)
        .group_by(relations.c.account_id, facts.c.local_only)
        .order_by(relations.c.account_id, facts.c.local_only)
    )
    removals = select(people.id, people.removals).order_by(people.id)
    return [tuple(row) for query in (removals, sums) for row in db.execute(query)]


def draw(store: Store, owner: Account, *, private: bool) -> Picture:
    """Only with `private` are local-only facts in it."""
    picture, allowed = Picture(), [] if private else [~facts.c.local_only]
    for account in accounts.everyone(store):
        scopes = defaultdict[str, list[Relation]](list)
        with store.read() as db:
            for edge in graph.relations_where(db, account, *allowed):
                scopes[edge.user_id].append(edge)
        for scope, edges in scopes.items():
            shared = {"lyra": mark(owner), "account": account.name, "scope": scope}
            _add_scope(picture, account, shared, edges)
    return picture


def _add_scope(
    picture: Picture, account: Account, shared: Properties, edges: list[Relation]
) -> None:
    beings = Web(edges).beings
    ids = {key: digest(account, shared, key) for key in beings}
    for key, being in beings.items():
        if being.fact_ids:
            node = shared | {"name": being.name, "kind": being.kind, "aliases": being.aliases}
            picture.nodes[ids[key]] = node | {"id": ids[key], "digest": digest(account, node)}
    ids |= {graph.key(name): ids[key] for key, being in beings.items() for name in being.aliases}
    for edge in edges:
        source = ids.get(graph.key(edge.source or edge.speaker))
        target = ids.get(graph.key(edge.target)) if graph.key(edge.target) else None
        if edge.relation == ALIAS or source == target or {source, target} - picture.nodes.keys():
            continue
        said = shared | {
            "name": edge.relation,
            "fact_id": edge.fact_id,
            "true_from": edge.true_from,
            "true_until": edge.true_until,
        }
        id_ = digest(account, source, target, said)
        picture.edges[id_] = {"source": source, "target": target, "properties": said | {"id": id_}}
