"""People, places, projects and things, as the ends of dated relations that facts state."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, or_, select

from lyra.language.claims import Link, relation_named
from lyra.language.text.terms import STOP_WORDS, fold
from lyra.store.accounts import Account
from lyra.store.schema import facts, relations

ALIAS = "alias"
MOST_NAMES = 3  # a role with more bearers, such as "friend", points at nobody
_WORD = re.compile(r"[^\W_]+")
_r = relations.c


class Dated(NamedTuple):
    link: Link
    true_from: datetime
    true_until: datetime | None


@dataclass(frozen=True)
class Relation:
    source: str  # empty for the speaker
    relation: str
    target: str
    kind: str
    fact_id: str
    true_from: datetime
    true_until: datetime | None
    speaker: str
    user_id: str


@dataclass
class Entity:
    name: str
    kind: str
    aliases: list[str] = field(default_factory=list)
    fact_ids: list[str] = field(default_factory=list)


def key(name: str) -> str:
    return " ".join(_WORD.findall(fold(name)))[:200]


def set_relations(db: Connection, account: Account, fact_id: str, edges: Sequence[Dated]) -> None:
    db.execute(delete(relations).where(_r.fact_id == fact_id))
    rows = [
        link._asdict()
        | {"source_key": key(link.source), "target_key": key(link.target)}
        | {"account_id": account.id, "fact_id": fact_id, "true_from": start, "true_until": end}
        for link, start, end in edges
    ]
    if rows:
        db.execute(insert(relations), rows)


def relations_where(
    db: Connection, account: Account, *conditions: ColumnElement[bool]
) -> list[Relation]:
    """Oldest first. Conditions may be on `facts` or `relations`."""
    own = (_r.source, _r.relation, _r.target, _r.kind, _r.fact_id, _r.true_from, _r.true_until)
    found = select(*own, facts.c.speaker, facts.c.user_id).join_from(relations, facts)
    found = found.where(_r.account_id == account.id, *conditions).order_by(_r.true_from, _r.id)
    return [Relation(*row) for row in db.execute(found)]


def entities(edges: Sequence[Relation]) -> list[Entity]:
    """Names that stand for one being are joined: an alias, or a role that has one bearer."""
    same = {key(edge.target): edge.source for edge in edges if edge.relation == ALIAS}
    bearers: dict[str, set[str]] = {}
    for edge in edges:
        if not edge.source and not edge.true_until and relation_named(edge.relation):
            bearers.setdefault(edge.relation, set()).add(edge.target)
    same |= {key(role): min(names) for role, names in bearers.items() if len(names) == 1}
    found: dict[str, Entity] = {}
    for edge in edges:
        role = edge.relation if key(edge.relation) in same and not edge.source else ""
        for name, kind in ((edge.target, edge.kind), (edge.source, ""), (role, "")):
            main = same.get(key(name), name)
            if not main:
                continue
            entity = found.setdefault(key(main), Entity(main, kind))
            entity.kind = entity.kind or kind
            if key(name) not in map(key, (main, *entity.aliases)):
                entity.aliases.append(name)
            if edge.fact_id not in entity.fact_ids:
                entity.fact_ids.append(edge.fact_id)
    for entity in found.values():
        entity.kind = entity.kind or "person"
    return list(found.values())


_NEAR = (
    select(_r.source_key, _r.relation, _r.target_key, facts.c.speaker)
    .join_from(relations, facts)
    .where(_r.true_until.is_(None), facts.c.user_id == bindparam("scope"))
    .where(~facts.c.local_only | bindparam("private"))
    .where(
        or_(
            (_r.account_id == bindparam("account"))
            & _r.source_key.in_(bindparam("sources", expanding=True))
            & _r.relation.in_(bindparam("roles", expanding=True)),
            (_r.account_id == bindparam("account"))
            & _r.target_key.in_(bindparam("targets", expanding=True)),
        )
    )
    .limit(200)
)


def spread(
    db: Connection, account: Account, text: str, speakers: Collection[str], *, private: bool
) -> dict[str, str]:
    """Other names for those whom a query speaks of, within two hops, each with the word it is for.

    "my sister's dog" gives Ida and then Rex; "Ida" gives "sister". Only with `private` are
    local-only facts used.
    """
    words = [word for word in _WORD.findall(fold(text)) if word not in STOP_WORDS][:60]
    roles = {role: word for word in words if (role := relation_named(word))}
    named = {word: word for word in words} | {f"{a} {b}": a for a, b in pairwise(words)}
    sources, found = {"": ""} | named | roles, dict[str, str]()
    asked = {"account": account.id, "scope": account.name, "private": private}
    for _ in range(2):
        ends = {"sources": list(sources), "roles": [*roles, ALIAS], "targets": list(named)}
        reached: dict[tuple[str, str], set[str]] = {}
        for source, relation, target, speaker in db.execute(_NEAR, asked | ends):
            if speakers and speaker not in speakers:
                continue
            if source in sources and (relation in roles or relation == ALIAS):
                reached.setdefault((source, relation), set()).add(target)
            elif relation == ALIAS and source:
                found[source] = named[target]
            elif not source and relation_named(relation):
                found[relation] = named[target]
        sources = {
            name: roles.get(relation) or sources[source]
            for (source, relation), names in reached.items()
            for name in names
            if len(names) <= MOST_NAMES
        }
        found, named = found | sources, {}
        if not sources:
            break
    return {name: word for name, word in found.items() if word and name not in words}
