"""Picking the few hundred items that are worth scoring."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import CompoundSelect, Connection

from lyra.llm.embedders.protocol import Embedding
from lyra.memory.recall.catalog import Catalog
from lyra.memory.recall.query import Query
from lyra.store.engines.base import Engine
from lyra.store.index import items, search
from lyra.store.index.items import Item
from lyra.store.index.vectors import Packed

Among = Collection[str] | CompoundSelect[int]  # ids of things, or a query for ids of their items
DAY = 86_400.0
TOLD_WITHIN = 10 * DAY  # things are often told some days after they happen


@dataclass(frozen=True)
class Effort:
    """How widely to look. The defaults keep the time nearly flat as a store grows."""

    each: int = 60  # candidates from words, and as many from vectors
    seeds: int = 15  # the best of each, whose neighbours are candidates too
    postings: int = 15_000  # common terms are left out of the search once this many are read
    exact: bool = False  # compare with every vector


@dataclass(frozen=True)
class Found:
    items: list[Item]
    packed: list[Packed | None]
    rarity: dict[str, float]  # of each query term, with its emphasis


def gather(
    db: Connection,
    engine: Engine,
    catalog: Catalog,
    query: Query,
    embedding: Embedding | None,
    effort: Effort,
    kinds: Collection[str] | None,
    without: Collection[str],
    among: Among | None = None,
    favoured: Collection[str] = (),
) -> Found:
    account_id = catalog.account_id
    asked = [*query.emphasis, *query.stand_ins]
    held = engine.term_counts(db, account_id, asked) if asked else {}
    # As if the store held some more, since a few messages say little about what is rare.
    total = catalog.count + 50
    rarity = {
        term: emphasis * math.log(1 + total / (max(held.get(term, 0), 1) + 0.5))
        for term, emphasis in query.emphasis.items()
    }
    searched: dict[str, float] = {}
    postings = 0
    for term in sorted(held, key=held.__getitem__):
        postings += held[term]
        if postings <= effort.postings or not searched:
            searched[term] = rarity[query.stand_ins.get(term, term)]

    wide = 8 * effort.each  # repeats and questions are thinned out afterwards
    # Where only some items will do, the best matches may all be others.
    matched = wide if among is None and (not kinds or "message" in kinds) else effort.postings
    by_words = engine.match(db, account_id, searched, matched) if searched else []
    only = None if among is None else _item_ids(db, among)
    close = items.ids_of(db, favoured)
    by_date = []
    if query.period:
        start, end = query.period
        by_date.append(search.between(db, account_id, start, end, wide))
        by_date.append(search.between(db, account_id, end, end + TOLD_WITHIN, effort.each))
    secondary = effort.each if "hers" in query.kinds else effort.each // 4
    with catalog.lock:
        allowed = catalog.allowed(kinds, only)
        matches = [catalog.pick(by_words, effort.each, secondary, allowed)]
        if embedding:
            nearest = catalog.nearest(db, embedding.plain, allowed, exact=effort.exact)
            matches.append(catalog.pick(nearest, effort.each, secondary, allowed))
        if embedding and close:  # in a large store they might otherwise not be looked at
            theirs = allowed & catalog.allowed(None, close)
            nearest = catalog.nearest(db, embedding.plain, theirs)
            matches.append(catalog.pick(nearest, effort.seeds, 0, theirs))
        dated = [catalog.pick(ids, effort.each, secondary, allowed) for ids in by_date]
    seeds = [item_id for ids in matches for item_id in ids[: effort.seeds]]
    ids = set(search.neighbours(db, seeds, 2)).union(*matches, *dated)
    if only is not None:
        ids.intersection_update(only)
    rows = [row for row in search.fetch(db, ids, catalog.model) if row[0].ref not in without]
    return Found([item for item, _ in rows], [packed for _, packed in rows], rarity)


def _item_ids(db: Connection, among: Among) -> list[int]:
    if isinstance(among, CompoundSelect):
        return list(db.scalars(among).all())
    return items.ids_of(db, among)
